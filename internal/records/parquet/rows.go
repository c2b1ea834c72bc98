package parquet

import (
	"slices"

	"splittool/internal/records/table"
)

// A part is a node, tied to the columns of one row group.
type part struct {
	*node
	key     []byte // its name as JSON, with the comma before and the colon after
	parts   []part
	columns []*column
}

// An assembler puts rows together from the levels of their columns.
type assembler struct {
	columns  []*column
	current  *column // the one to blame for a panic; nil while emit runs
	inflater inflater

	calendars calendars
}

func (a *assembler) bind(nodes []*node) []part {
	parts := make([]part, len(nodes))
	for i, n := range nodes {
		first := len(a.columns)
		if n.shape == leafShape {
			_, spell := n.element.meaning(a.calendars)
			a.columns = append(a.columns, &column{leaf: n, spell: spell, inflater: &a.inflater})
		}
		p := part{node: n, parts: a.bind(n.children)}
		if p.columns = a.columns[first:]; i > 0 {
			p.key = []byte{','}
		}
		p.key = append(table.AppendString(p.key, []byte(n.name)), ':')
		parts[i] = p
	}
	return parts
}

func (f *file) Rows(g table.Group, columns []int, emit func(row []byte) error) (err error) {
	rows := f.groups[g.Index].Rows
	if rows == 0 {
		return nil
	}
	var fields []*node
	for _, i := range columns {
		fields = append(fields, f.fields[i])
	}
	a := assembler{calendars: f.footer.calendars()}
	parts := a.bind(fields)
	if err := f.fetch(g.Index, slices.Clone(a.columns)); err != nil {
		return err
	}
	defer func() {
		if a.current == nil {
			return
		}
		switch p := recover().(type) {
		case nil:
		case table.Unsupported:
			err = p
		default:
			err = table.Damaged(a.current.pageStart, where(g.Index, a.current), "%s", problemOf(p))
		}
	}()
	var row []byte
	for range rows {
		row = a.appendStruct(row[:0], parts, 0, 0)
		a.current = nil
		if err := emit(row); err != nil {
			return err
		}
	}
	for _, c := range a.columns {
		if c.left > 0 {
			return table.Damaged(c.pageStart, where(g.Index, c), "%d values are left after the group's %d rows", c.left, rows)
		}
	}
	return nil
}

// peek returns a column with the levels of its next entry.
func (a *assembler) peek(c *column) *column {
	if a.current = c; !c.isLoaded {
		c.load()
	}
	return c
}

// take uses up an entry, whose levels must agree with what the row has so far.
func (a *assembler) take(c *column, def, rep uint32) {
	if a.peek(c); c.rep != rep || c.def < def {
		fail("expected repetition %d and definition %d or more, found %d and %d", rep, def, c.rep, c.def)
	}
	c.isLoaded = false
	c.left--
}

func (a *assembler) appendStruct(out []byte, parts []part, def, rep uint32) []byte {
	out = append(out, '{')
	for i := range parts {
		out = a.appendPart(append(out, parts[i].key...), &parts[i], def, rep)
	}
	return append(out, '}')
}

// appendPart appends one value. Its parent is there at level def, and its first entries repeat at level rep.
func (a *assembler) appendPart(out []byte, p *part, def, rep uint32) []byte {
	if len(p.columns) == 0 {
		return append(out, "null"...) // a group with no fields leaves no trace in the file
	}
	c := a.peek(p.columns[0])
	if len(out) > table.MaxPiece {
		fail("a row takes more than %d bytes", table.MaxPiece)
	}
	switch {
	case c.def < p.def:
		return a.appendAbsent(out, p, def, rep, "null")
	case p.shape == leafShape:
		a.take(c, def, rep)
		return c.appendValue(out)
	case p.shape == structShape:
		return a.appendStruct(out, p.parts, p.def, rep)
	}
	brackets := "[]"
	if p.shape == mapShape {
		brackets = "{}"
	}
	if c.def == p.def {
		return a.appendAbsent(out, p, p.def, rep, brackets)
	}
	out = a.appendItem(append(out, brackets[0]), p, rep)
	for c.left > 0 && a.peek(c).rep == p.rep {
		out = a.appendItem(append(out, ','), p, p.rep)
	}
	return append(out, brackets[1])
}

// appendAbsent appends a value that is null or empty, for which each column has one entry.
func (a *assembler) appendAbsent(out []byte, p *part, def, rep uint32, text string) []byte {
	level := p.columns[0].def
	for _, c := range p.columns {
		if a.take(c, def, rep); c.def != level {
			fail("expected definition %d as in the column beside it, found %d", level, c.def)
		}
	}
	return append(out, text...)
}

func (a *assembler) appendItem(out []byte, p *part, rep uint32) []byte {
	start := len(out)
	if out = a.appendPart(out, &p.parts[0], p.def+1, rep); p.shape == listShape {
		return out
	}
	return a.appendPart(table.AsKey(out, start), &p.parts[1], p.def+1, rep)
}
