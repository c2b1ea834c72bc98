package history

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/history/jhist"
	"splittool/internal/render"
	"splittool/internal/secret"
	"splittool/internal/textfile"
)

// A terminal gets at most this many rows, so that the answer above them stays in sight.
const terminalRows = 20

// Outcome says in a sentence or two how the job went.
func (h *History) Outcome() string {
	text := cmp.Or(map[string]string{
		jhist.Succeeded: "It succeeded", jhist.Failed: "It failed", jhist.Killed: "It was killed",
	}[h.State], "It ended as "+h.State)
	if h.SubmitMS > 0 && h.FinishMS >= h.SubmitMS {
		text += " after " + render.Duration(milliseconds(h.FinishMS-h.SubmitMS))
	}
	if h.State == "" {
		text = "The history has no end: the job is still running, or was killed from outside"
	}
	if h.Inited {
		text += ". " + tally(h.maps, h.Maps, "map")
	}
	if h.Reduces > 0 {
		text += ". " + tally(h.Tasks[len(h.maps):], h.Reduces, "reduce")
	}
	if len(h.Masters) > 1 {
		text += fmt.Sprintf(". The application master was started %d times", len(h.Masters))
	}
	return text + "."
}

func tally(tasks []*Task, total int, noun string) string {
	states := map[string]int{"": total - len(tasks)}
	for _, t := range tasks {
		states[t.State]++
	}
	var parts []string
	for _, state := range []string{jhist.Succeeded, jhist.Failed, jhist.Killed, ""} {
		if states[state] > 0 {
			parts = append(parts, render.Number(states[state])+" "+StateWord(state))
		}
	}
	return strings.TrimSuffix(render.Count(total, noun)+": "+strings.Join(parts, ", "), ": ")
}

// StateWord is a state for people.
func StateWord(state string) string { return cmp.Or(strings.ToLower(state), "unfinished") }

// WriteText writes the answer, and then the tasks.
func (v *View) WriteText(w io.Writer, h *History) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	about := fmt.Sprintf(" %q of %s", v.hide(h.Name), h.User)
	_, _ = out.WriteString(render.Paragraph(v.Paint.Bold(render.Printable(h.ID)), about, 0))
	_, _ = out.WriteString(render.Paragraph("", h.Outcome(), v.Width))
	if !v.showsAll() {
		for _, t := range v.tasks(h) {
			_, _ = out.WriteString("\n" + v.inFull(h, t))
		}
		return out.Flush()
	}
	for _, cause := range v.causes(h) {
		_, _ = out.WriteString("\n" + cause.CauseText(v.Width, v.Paint, h.Config != nil))
	}
	if len(h.Causes) == 0 && h.State == jhist.Succeeded {
		_, _ = out.WriteString(render.Paragraph("", "No split or host stands out for its failures or its time.", v.Width))
	}
	if len(h.Tasks) > 0 {
		_ = out.WriteByte('\n')
		v.table(out, h)
	}
	return out.Flush()
}

func (v *View) table(out *bufio.Writer, h *History) {
	tasks := h.Tasks
	if v.Width > 0 && len(tasks) > terminalRows {
		tasks = h.Notable(terminalRows)
	}
	if v.Width > 0 {
		v.fitted(out, tasks)
	} else {
		v.plain(out, tasks)
	}
	notes := h.Evidence()
	if len(tasks) < len(h.Tasks) {
		notes = fmt.Sprintf("These are the failed and the longest of %s; a pipe gets them all. %s",
			render.Count(len(h.Tasks), "task"), notes)
	}
	if notes != "" {
		_, _ = out.WriteString("\n" + render.Paragraph("", v.hide(notes), v.Width))
	}
}

func (v *View) row(t *Task) []string {
	a := t.Main()
	host, took, records := "-", "-", "-"
	if a != nil {
		host = cmp.Or(a.Host, host)
	}
	if Took(a) >= 0 {
		took = render.Duration(Took(a))
	}
	if n := t.Records(a); n >= 0 {
		records = render.Number(n)
	}
	input := t.Input()
	if t.Source == Recomputed {
		input += " (inferred)"
	} else if t.IsMap {
		input = cmp.Or(input, "?")
	}
	return []string{t.Name(), render.Printable(StateWord(t.State)), strconv.Itoa(len(t.Attempts)), render.Printable(host),
		took, records, render.Printable(v.hide(input))}
}

var (
	titles       = []string{"TASK", "STATE", "TRIES", "HOST", "TIME", "RECORDS", "INPUT"}
	rightAligned = []int{2, 4, 5}
	fileSystem   = textfile.Pattern(`\w+://[^/]*`) // the part of a path that tells least
)

// fitted shortens hosts and inputs, so that each row takes one line of the terminal.
func (v *View) fitted(out io.Writer, tasks []*Task) {
	const host, input = 3, 6
	all := [][]string{slices.Clone(titles)}
	for _, t := range tasks {
		all = append(all, v.row(t))
	}
	var widths [input]int
	for _, cells := range all {
		cells[host] = render.Elide(cells[host], 20)
		for i := range widths {
			widths[i] = max(widths[i], render.Width(cells[i]))
		}
	}
	room := v.Width
	for _, width := range widths {
		room -= width + render.Gap
	}
	table := render.NewTable(out, input+1, rightAligned...)
	for i, cells := range all {
		if render.Width(cells[input]) > room {
			cells[input] = render.Elide(fileSystem().ReplaceAllString(cells[input], ""), max(room, 24))
		}
		for j := range cells {
			if i == 0 {
				cells[j] = v.Paint.Bold(cells[j])
			} else if cells[j] == "failed" {
				cells[j] = v.Paint.Bad(cells[j])
			}
		}
		_ = table.Row(cells...)
	}
	_ = table.Flush()
}

func (v *View) plain(out io.Writer, tasks []*Task) {
	table := render.NewPlainTable(out, len(titles), rightAligned...)
	heading := titles
	for i, t := range tasks {
		for _, cell := range v.row(t) {
			table.Cell(cell)
		}
		if table.Full() || i == len(tasks)-1 {
			_ = table.Flush(heading...)
			heading = nil
		}
	}
}

// Notable returns at most n tasks, in order: those that a cause names, then those with a failure, then the longest.
func (h *History) Notable(n int) []*Task {
	named := map[*Task]bool{}
	for _, cause := range h.Causes {
		for _, index := range cause.Tasks {
			named[h.Task(index)] = true
		}
	}
	type ranked struct {
		at, rank int
		took     time.Duration
	}
	list := make([]ranked, len(h.Tasks))
	for i, t := range h.Tasks {
		list[i] = ranked{at: i, took: Took(t.Main())}
		if named[t] {
			list[i].rank = 2
		} else if t.hasFailure() {
			list[i].rank = 1
		}
	}
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Or(b.rank-a.rank, cmp.Compare(b.took, a.took)) })
	list = list[:min(n, len(list))]
	slices.SortFunc(list, func(a, b ranked) int { return a.at - b.at })
	tasks := make([]*Task, len(list))
	for i, r := range list {
		tasks[i] = h.Tasks[r.at]
	}
	return tasks
}

// inFull shows one task with all its ranges, attempts and errors.
func (v *View) inFull(h *History, t *Task) string {
	var text strings.Builder
	line := func(label, value string, width int) {
		text.WriteString(render.Paragraph(v.Paint.Dim(fmt.Sprintf("  %-10s", label)), v.hide(value), width))
	}
	ranges := func(label string, list []format.Range) {
		for _, in := range list {
			line(label, hadoop.RangeText(in), 0)
			label = ""
		}
	}
	text.WriteString(v.Paint.Bold(render.Printable(t.ID)) + " " + render.Printable(StateWord(t.State)) + "\n")
	ranges("Input:", t.Inputs)
	ranges("Copies:", t.Copies)
	if t.Split != "" {
		line("Input:", t.Input(), v.Width)
	}
	if t.Source != "" {
		line("From:", t.Source.Words(), v.Width)
	} else if t.IsMap {
		line("Input:", "not known", v.Width)
	}
	if command := h.CatCommand(t); command != nil {
		if !v.ShowSecrets {
			command = secret.HideWords(command)
		}
		text.WriteString(v.Paint.Dim("  Records:  ") + command.String() + "\n")
	}
	previous := ""
	for _, a := range t.Attempts {
		text.WriteString("\n" + render.Paragraph("  "+v.Paint.Bold(render.Printable(a.ID))+" ", StateWord(a.State), 0))
		line("Ran:", t.Ran(a), v.Width)
		trace := strings.TrimSpace(h.ErrorOf(a))
		if trace != "" && trace == previous {
			line("Error:", "the same", 0)
		} else if trace != "" {
			label := "Error:"
			for one := range strings.Lines(trace) {
				line(label, strings.ReplaceAll(strings.TrimRight(one, "\r\n"), "\t", "  "), 0)
				label = ""
			}
		}
		previous = trace
	}
	return text.String()
}

// Ran says where and when an attempt ran, and how many records it read.
func (t *Task) Ran(a *jhist.Attempt) string {
	parts := []string{"on " + cmp.Or(a.Host, "an unknown host")}
	if a.StartMS > 0 {
		parts = append(parts, "from "+time.UnixMilli(a.StartMS).UTC().Format("2006-01-02 15:04:05 UTC"))
	}
	if Took(a) >= 0 {
		parts = append(parts, "for "+render.Duration(Took(a)))
	}
	if n := t.Records(a); n >= 0 {
		parts = append(parts, render.Count(n, "record"))
	}
	if a.Speculative {
		parts = append(parts, "speculative")
	}
	if a.OutputLost {
		parts = append(parts, "its output was lost after it had succeeded")
	}
	return strings.Join(parts, ", ")
}
