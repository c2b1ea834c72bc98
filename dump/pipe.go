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

	// Neighbouring splits mostly share these, so they are worked out only when they change.
	class, shortClass string
	length            int64
	size              string
}

func (t *pipeTable) add(s *format.Split) error {
	if s.Class != t.class {
		t.class, t.shortClass = s.Class, render.Printable(render.ShortClass(s.Class))
	}
	task := t.paint.Name(t.opts.taskName(s.Index))
	hosts := t.opts.beforeHosts(s) + t.paint.Dim(cmp.Or(render.Printable(strings.Join(s.Locations, ",")), "-"))
	t.opts.eachLine(s, func(l line) {
		contents, span, size := t.describe(s, &l)
		t.err = t.table.Row(t.cells(task, t.shortClass, cmp.Or(render.Printable(contents), "-"), span, size, hosts)...)
	})
	return t.err
}

func (t *pipeTable) describe(s *format.Split, l *line) (contents, span, size string) {
	if !l.isFile {
		size = l.size(s)
		t.note("", size)
		return strings.Join(l.fields, " "), "-", size
	}
	if l.Length != t.length {
		t.length, t.size = l.Length, render.Size(l.Length)
	}
	t.note(l.Path, t.size)
	return l.Path, l.span(), t.size
}

func (t *pipeTable) close() error { return t.table.Flush() }

// span is the text of a file's range, or the kind of a file that has none.
func (l *line) span() string {
	if l.kind != "" {
		return l.kind
	}
	text := strconv.AppendInt(make([]byte, 0, 48), l.Start, 10)
	return string(strconv.AppendInt(append(text, '+'), l.Length, 10))
}
