package dump

import (
	"cmp"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/render"
)

// A pipeTable has a complete row for each line of a split, so that grep finds all about a file.
type pipeTable struct {
	heading
	err error
}

func (t *pipeTable) addAll(first *format.Split, rest format.Source) error {
	isFirst := true
	return format.InBatches(rest, func() format.Batch {
		rows := &pipeRows{to: t, mayPrint: isFirst, size: render.Size(0)}
		if isFirst {
			rows.Add(first)
		}
		isFirst = false
		return rows
	})
}

func (t *pipeTable) close() error { return t.table.Flush() }

// pipeRows are the rows of a batch of splits.
type pipeRows struct {
	to       *pipeTable
	rows     []pipeRow
	mayPrint bool // it is on the table's goroutine, so a split of very many files need not be held

	// Neighbouring splits mostly share these, so they are worked out only when they change.
	class, shortClass string
	length            int64
	size              string
}

type pipeRow struct {
	cells [columns]string
	path  string
}

func (p *pipeRows) Add(s *format.Split) {
	if s.Class != p.class {
		p.class, p.shortClass = s.Class, render.Printable(render.ShortClass(s.Class))
	}
	opts, paint := &p.to.opts, p.to.paint
	task := paint.Name(opts.taskName(s.Index))
	hosts := opts.beforeHosts(s) + paint.Dim(cmp.Or(render.Printable(strings.Join(s.Locations, ",")), "-"))
	opts.eachLine(s, func(l line) {
		contents, span, size := p.describe(s, &l)
		cells := [columns]string{task, p.shortClass, cmp.Or(render.Printable(contents), "-"), span, size, hosts}
		if p.rows = append(p.rows, pipeRow{cells, l.Path}); p.mayPrint {
			p.print()
		}
	})
}

func (p *pipeRows) describe(s *format.Split, l *line) (contents, span, size string) {
	if !l.isFile {
		return strings.Join(l.fields, " "), "-", l.size(s)
	}
	if l.Length != p.length {
		p.length, p.size = l.Length, render.Size(l.Length)
	}
	return l.Path, l.span(), p.size
}

func (p *pipeRows) Flush() error {
	p.print()
	return p.to.err
}

func (p *pipeRows) print() {
	for i := range p.rows {
		row := &p.rows[i]
		p.to.note(row.path, row.cells[sizeColumn])
		p.to.err = p.to.table.Row(p.to.cells(row.cells[:]...)...)
	}
	p.rows = p.rows[:0]
}

// span is the text of a file's range, or the kind of a file that has none.
func (l *line) span() string {
	if l.kind != "" {
		return l.kind
	}
	text := strconv.AppendInt(make([]byte, 0, 48), l.Start, 10)
	return string(strconv.AppendInt(append(text, '+'), l.Length, 10))
}
