// Package table prints aligned columns as their rows arrive.
package table

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"splittool/internal/text"
)

// Gap is the space between columns.
const Gap = 2

// batchSize rows are aligned at a time. tablewriter's own streaming cuts what outgrows a column;
// here a column widens from that batch on.
const batchSize = 500

// A row with a cell of more bytes than this is not aligned, or all others would be padded to match.
const widest = 1000

// A Table has no borders, and never cuts or wraps a cell.
type Table struct {
	w      io.Writer
	align  tw.Alignment
	widths []int
	rows   [][]string
	err    error
}

// New returns a table of n columns, of which those listed are aligned to the right.
// Its heading, if it has one, is just its first row.
func New(w io.Writer, n int, right ...int) *Table {
	t := &Table{w: w, widths: make([]int, n), align: slices.Repeat(tw.Alignment{tw.AlignLeft}, n)}
	for _, column := range right {
		t.align[column] = tw.AlignRight
	}
	return t
}

// Row adds a row of cells, which must be printable. It returns the first error in writing.
func (t *Table) Row(cells ...string) error {
	if slices.ContainsFunc(cells, func(cell string) bool { return len(cell) > widest }) {
		if t.Flush() == nil {
			_, t.err = io.WriteString(t.w, strings.TrimRight(strings.Join(cells, strings.Repeat(" ", Gap)), " ")+"\n")
		}
		return t.err
	}
	for i, cell := range cells {
		t.widths[i] = max(t.widths[i], text.Width(cell))
	}
	if t.rows = append(t.rows, cells); len(t.rows) == batchSize {
		return t.Flush()
	}
	return t.err
}

// Flush prints the rows that are waiting.
func (t *Table) Flush() error {
	if len(t.rows) == 0 || t.err != nil {
		return t.err
	}
	var drawn bytes.Buffer
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		}),
		tablewriter.WithPadding(tw.Padding{Right: strings.Repeat(" ", Gap), Overwrite: true}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: t.align}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
	)
	// A first row that is never shown holds each column at the width it has had so far.
	ruler := make([]string, len(t.widths))
	for i, width := range t.widths {
		ruler[i] = strings.Repeat("-", max(width, 1))
	}
	if t.err = table.Bulk(append([][]string{ruler}, t.rows...)); t.err == nil {
		t.err = table.Render()
	}
	_, lines, _ := bytes.Cut(drawn.Bytes(), []byte("\n"))
	var out []byte
	for line := range bytes.Lines(lines) {
		// Padding would wrap a line that just fits. After a coloured cell, a needless reset follows it.
		line = bytes.ReplaceAll(line, []byte(" \x1b[0m"), []byte(" "))
		out = append(append(out, bytes.TrimRight(line, " \n")...), '\n')
	}
	if t.rows = t.rows[:0]; t.err == nil {
		_, t.err = t.w.Write(out)
	}
	return t.err
}
