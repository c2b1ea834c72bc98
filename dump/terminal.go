package dump

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/render"
)

const (
	sampleRows  = 300 // decide the columns
	foldedAfter = 3   // lines of one split
)

// A terminalTable shortens its rows to fit a terminal.
type terminalTable struct {
	heading

	sample []row // held back until the columns are chosen
	fit    fit
	folded bool // some split has more than is shown
	err    error
}

// A row is a [line] as printable text.
type row struct {
	task, class, span, size, records string
	path                             string
	fields                           []string // in place of path
	hosts                            []string
	continues                        bool      // the split of the row above
	footnote                         *footnote // on the last row of a split that is shown whole
}

// A footnote has what the columns of a split have no room for.
type footnote struct {
	hosts, fields []string
	path          string // if there is only one
}

func (t *terminalTable) addAll(first *format.Split, rest format.Source) error {
	if err := t.add(first); err != nil {
		return err
	}
	return format.Each(rest, t.add)
}

func (t *terminalTable) add(s *format.Split) error {
	// A line waits for the next, because the last one is special. Folding needs one more than is shown.
	var waiting []line
	count := 0
	t.opts.eachLine(s, func(l line) {
		if t.opts.Expand && count > 0 {
			t.addRow(t.newRow(s, waiting[0], count-1))
			waiting = waiting[:0]
		}
		if len(waiting) <= foldedAfter {
			waiting = append(waiting, l)
		}
		count++
	})
	switch {
	case count == 0:
	case t.opts.Expand:
		last := t.newRow(s, waiting[0], count-1)
		last.footnote = &footnote{hosts: printable(s.Locations), fields: fields.BesidesRanges(s, t.opts.screen())}
		if count == 1 {
			last.footnote.path = last.path
		}
		t.addRow(last)
	default:
		t.addFolded(s, waiting, count)
	}
	return t.err
}

// addFolded adds the first of a split's lines, and counts the others.
func (t *terminalTable) addFolded(s *format.Split, first []line, count int) {
	if count > len(first) {
		first = first[:foldedAfter]
	}
	for i, l := range first {
		t.addRow(t.newRow(s, l, i))
	}
	if count > len(first) {
		t.folded = true
		more := fmt.Sprintf("and %s more; in all:", render.Number(count-len(first)))
		t.addRow(row{fields: []string{more}, size: t.total(s), continues: true})
	}
}

// total is the size of all the files of a split. Hudi's own length leaves some out.
func (t *terminalTable) total(s *format.Split) string {
	var sum int64
	Options{Copies: t.opts.Copies}.eachLine(s, func(l line) { sum += l.Length })
	return render.Size(sum)
}

// newRow makes the row for line number index of a split.
func (t *terminalTable) newRow(s *format.Split, l line, index int) row {
	r := row{continues: index > 0}
	if index == 0 {
		r.task, r.hosts = t.opts.taskName(s.Index), printable(s.Locations)
		r.class, r.records = render.Printable(render.ShortClass(s.Class)), t.opts.beforeHosts(s)
	}
	if !l.isFile {
		r.fields, r.span, r.size = printable(l.fields), "-", l.size(s)
		return r
	}
	r.path, r.span, r.size = render.Printable(l.Path), l.span(), render.Size(l.Length)
	return r
}

func printable(texts []string) []string {
	var list []string
	for _, text := range texts {
		list = append(list, render.Printable(text))
	}
	return list
}

func (t *terminalTable) addRow(r row) {
	switch {
	case t.err != nil:
	case t.printed:
		t.err = t.printRow(r)
	default:
		t.note(r.path, r.size)
		t.sample = append(t.sample, r)
		if len(t.sample) == sampleRows {
			t.err = t.start()
		}
	}
}

// start chooses the columns, and prints the heading and the rows that were held back.
func (t *terminalTable) start() error {
	narrowed := t.opts
	if narrowed.Records != nil {
		narrowed.Width = max(narrowed.Width-recordsWidth, 1)
	}
	t.fit = newFit(t.sample, narrowed, t.hasClass)
	legend := t.fit.legend()
	if legend != "" {
		legend = render.Paragraph("", legend, t.opts.Width)
	}
	titles, err := t.print(legend)
	if err != nil || titles == nil {
		return err
	}
	err = t.table.Row(titles...)
	for _, r := range t.sample {
		err = cmp.Or(err, t.printRow(r))
	}
	return cmp.Or(err, t.table.Flush())
}

func (t *terminalTable) printRow(r row) error {
	lines, cut := t.fit.contents(r, t.opts.Expand)
	t.folded = t.folded || cut
	hosts := ""
	if !r.continues {
		hosts = cmp.Or(t.fit.hostList(r.hosts), "-")
	}
	class := render.Elide(r.class, t.fit.class)
	cells := t.cells(t.paint.Name(r.task), class, cmp.Or(lines[0], "-"), r.span, r.size, r.records+t.paint.Dim(hosts))
	err := t.table.Row(cells...)
	for _, line := range lines[1:] {
		err = t.table.Row(t.cells("", "", line, "", "", "")...)
	}
	if err == nil && r.footnote != nil {
		return t.printFootnote(r.footnote)
	}
	return err
}

func (t *terminalTable) printFootnote(note *footnote) error {
	var text string
	indent := strings.Repeat(" ", len("m_000000")+render.Gap)
	if render.Width(t.fit.shortPath(note.path)) > t.fit.path {
		text = indent + note.path + "\n" // left for the terminal to wrap, so that it can be copied
	}
	if t.fit.hidesHosts(note.hosts) {
		text += render.Paragraph(indent+"hosts: ", strings.Join(t.fit.shortHosts(note.hosts), " "), t.opts.Width)
	}
	for _, field := range note.fields {
		for _, line := range render.Chop(render.Printable(field), max(t.opts.Width-len(indent), leastPath)) {
			text += indent + line + "\n"
		}
	}
	if text == "" {
		return nil
	}
	if err := t.table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(t.w, t.paint.Dim(strings.TrimSuffix(text, "\n"))+"\n")
	return err
}

func (t *terminalTable) close() error {
	if t.err == nil && !t.printed {
		t.err = t.start()
	}
	if err := cmp.Or(t.err, t.table.Flush()); err != nil || !t.folded {
		return err
	}
	const hint = "\nShortened to fit: a pipe shows all, and dump --task one split whole."
	_, err := fmt.Fprintln(t.w, t.paint.Dim(hint))
	return err
}
