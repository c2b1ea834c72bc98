// Package graph prints a plan: as text, as JSON, or as a picture for Graphviz or Mermaid.
package graph

import (
	"bufio"
	"bytes"
	"strings"

	"splittool/internal/render"
)

// A Style adjusts how a plan is written.
type Style struct {
	// Tasks lists each task in text, and adds what it reads and where it ran to JSON.
	Tasks bool
	// Paint colours the headings of text.
	Paint render.Palette
	// Width is where the sentences of text wrap, or 0 for nowhere.
	Width int
}

// A page is buffered output. It keeps its first error, and Flush returns that.
type page struct {
	*bufio.Writer
	Style
}

func (p page) raw(s string) { _, _ = p.WriteString(s) }

func (p page) line(s string) { p.raw(s + "\n") }

func (p page) heading(s string, paint func(string) string) { p.line(paint(render.Printable(s))) }

func (p page) sentence(label, s string) { p.raw(render.Paragraph(label, s, p.Width)) }

// rows calls use for each row of a table, and stops at the first error.
type rows func(use func(cells []string) error) error

// A cell wider than this does not widen its column.
const widestCell = 120

// table writes rows with their columns lined up. It goes over them twice, first to measure them,
// so that it need not keep them.
func (p page) table(indent string, each rows) error {
	var widths []int
	err := each(func(cells []string) error {
		for i, cell := range cells[:len(cells)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if n := render.Width(render.Printable(cell)); n <= widestCell {
				widths[i] = max(widths[i], n)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var line []byte
	return each(func(cells []string) error {
		line = append(line[:0], indent...)
		for i, cell := range cells[:len(cells)-1] {
			cell = render.Printable(cell)
			line = render.AppendSpaces(append(line, cell...), max(widths[i]-render.Width(cell), 0)+render.Gap)
		}
		last := render.Printable(cells[len(cells)-1])
		switch {
		case last == "" || p.Width == 0 || render.Width(string(line)+last) <= p.Width:
			_, err := p.Write(append(bytes.TrimRight(append(line, last...), " "), '\n'))
			return err
		case render.Width(string(line)) > p.Width/2: // the other columns leave too little room to wrap in
			p.line(string(bytes.TrimRight(line, " ")))
			p.sentence(indent+strings.Repeat(" ", widths[0]+4), last)
		default:
			p.sentence(string(line), last)
		}
		return nil
	})
}
