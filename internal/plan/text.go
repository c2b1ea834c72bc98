package plan

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"splittool/internal/text"
)

// A Style adjusts how a plan is written.
type Style struct {
	// Tasks lists each task in text, and adds what it reads and where it ran to JSON.
	Tasks bool
	// Color marks the headings of text for a terminal.
	Color bool
}

// A page writes lines of untrusted text. Its first error sticks, and Flush returns it.
type page struct {
	*bufio.Writer
	color bool
}

func (p page) line(s string, attributes ...color.Attribute) {
	s = text.Printable(strings.TrimRight(s, " "))
	if p.color && len(attributes) > 0 {
		c := color.New(attributes...)
		c.EnableColor()
		s = c.Sprint(s)
	}
	p.raw("%s\n", s)
}

func (p page) raw(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

// table writes rows with their columns lined up, but for a cell too long to pad the others to.
func (p page) table(indent string, rows [][]string) {
	const widest = 60
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = text.Printable(row[i])
			if n := utf8.RuneCountInString(row[i]); n <= widest {
				widths[i] = max(widths[i], n)
			}
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += fmt.Sprintf("%-*s  ", widths[i], cell)
		}
		p.line(line)
	}
}

// WriteText draws each job's stages in the order of submission, and explains them.
func (p *Plan) WriteText(w io.Writer, style Style) error {
	out := page{bufio.NewWriter(w), style.Color}
	out.line(p.title+": "+p.totals(), color.Bold)
	if p.caveat != "" {
		out.line(p.caveat)
	}
	for _, j := range p.jobs {
		out.line("")
		out.line(j.heading(), color.Bold)
		if len(j.stages) == 0 {
			out.line("  No stages: it has no partitions to compute.")
		}
		for i, s := range j.inOrder() {
			if i > 0 {
				out.line("")
			}
			out.stage(s)
			if style.Tasks && len(s.tasks) > 0 {
				out.table("    ", s.taskRows())
			}
		}
	}
	return out.Flush()
}

func (p *Plan) totals() string {
	var stages, skips, tasks int
	for _, j := range p.jobs {
		for _, s := range j.stages {
			if stages++; s.fate == skipped {
				skips++
			} else {
				tasks += s.numTasks
			}
		}
	}
	totals := text.Count(len(p.jobs), "job") + ", " + text.Count(stages, "stage")
	if skips > 0 {
		totals += " (" + text.Number(skips) + " skipped)"
	}
	return totals + ", " + text.Count(tasks, "task")
}

func (p page) stage(s *stage) {
	heading, tint := "  "+s.heading(), color.FgCyan
	if s.idle() {
		tint = color.Faint
	}
	var parents []string
	for _, parent := range s.parents {
		parents = append(parents, strconv.Itoa(parent.id))
	}
	if len(parents) == 1 {
		heading += ", after stage " + parents[0]
	} else if len(parents) > 1 {
		heading += ", after stages " + enumerate(parents, "and")
	}
	p.line(heading, tint)

	var rows [][]string
	for _, l := range s.chain() {
		rows = append(rows, []string{l.rdd, l.detail})
	}
	p.table("    | ", rows)
	for _, why := range s.whyStarts() {
		p.line("    starts:  " + why)
	}
	p.line("    tasks:   " + s.whyCount())
	if s.reason != "" {
		p.line("    skipped: " + s.reason)
	}
}

var unnamedHosts = map[source]string{
	"":          "unknown",
	anywhere:    "none",
	fromCache:   "where it is cached",
	fromShuffle: "where its map output is",
}

func (s *stage) taskRows() [][]string {
	rows := [][]string{{"PARTITION", "PREFERRED HOSTS", "SPLIT"}}
	if s.phase != nil {
		rows[0][0] = "TASK"
	} else if s.tasks[0].ranOn != "" {
		rows[0] = append(rows[0], "RAN ON")
	}
	noSplit := "-"
	for _, r := range s.rdds {
		if len(r.deps) == 0 && r.splits == nil {
			noSplit = "unknown"
		}
	}
	for _, t := range s.tasks {
		name := strconv.Itoa(t.partition)
		if s.phase != nil {
			name = s.phase.name[:1] + text.Task(t.partition)[1:]
		} else if t.partition == unknown {
			name = "unknown"
		}
		row := []string{name, cmp.Or(unnamedHosts[t.source], strings.Join(t.hosts, ",")), noSplit, t.ranOn}
		if len(t.splits) > 0 {
			row[2] = t.splits[0]
		}
		rows = append(rows, row)
		for i := 1; i < len(t.splits); i++ {
			rows = append(rows, []string{"", "", t.splits[i]})
		}
	}
	return rows
}
