package render

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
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
	// Titles, if set, gives a first row. It is called once, when the first batch is ready to be printed.
	Titles func() ([]string, error)

	w       io.Writer
	widths  []int
	isRight []bool
	cells   []string // of the rows that wait
	sizes   []int    // the width of each of those
	drawn   []byte
	err     error
}

// NewTable returns a table of n columns, of which those listed are aligned to the right.
func NewTable(w io.Writer, n int, right ...int) *Table {
	t := &Table{w: w, widths: make([]int, n), isRight: make([]bool, n)}
	for _, column := range right {
		t.isRight[column] = true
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
	t.cells = append(t.cells, cells...)
	for range len(t.widths) - len(cells) {
		t.cells = append(t.cells, "")
	}
	if t.isFull() {
		return t.Flush()
	}
	return t.err
}

func (t *Table) isFull() bool { return len(t.cells) >= batchSize*len(t.widths) }

// Flush prints the rows that are waiting.
func (t *Table) Flush() error {
	if t.Titles != nil {
		var titles []string
		titles, t.err = t.Titles()
		t.cells, t.Titles = append(titles, t.cells...), nil
	}
	if len(t.cells) > 0 && t.err == nil {
		t.err = t.measure()
		t.draw()
		_, err := t.w.Write(t.drawn)
		t.err = cmp.Or(t.err, err)
	}
	t.cells, t.sizes, t.drawn = t.cells[:0], t.sizes[:0], t.drawn[:0]
	return t.err
}

// measure widens the columns to fit the rows that wait. tablewriter lays out a short table.
// It is too slow for the millions of rows that may go into a pipe, so a full batch is measured here.
func (t *Table) measure() error {
	for _, cell := range t.cells {
		t.sizes = append(t.sizes, Width(cell))
	}
	if t.isFull() {
		for row := range slices.Chunk(t.sizes, len(t.widths)) {
			for column, size := range row {
				t.widths[column] = max(t.widths[column], size)
			}
		}
		return nil
	}
	table := tablewriter.NewTable(io.Discard,
		tablewriter.WithRenderer(&ruler{renderer.NewBlueprint(bare), t.widths}),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
	)
	return cmp.Or(table.Bulk(slices.Collect(slices.Chunk(t.cells, len(t.widths)))), table.Render())
}

var bare = tw.Rendition{Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone}}

// A ruler takes the widths from tablewriter's layout. The stock renderer would forget them after each batch.
type ruler struct {
	tw.Renderer
	widths []int
}

func (r *ruler) Row(cells []string, layout tw.Formatting) {
	for column := range cells {
		r.widths[column] = max(r.widths[column], layout.Row.Widths.Get(column))
	}
}

// draw leaves no space at the end of a line, which would wrap one that just fits.
func (t *Table) draw() {
	drawn, sizes := t.drawn, t.sizes
	for row := range slices.Chunk(t.cells, len(t.widths)) {
		for column, cell := range row {
			padding := max(t.widths[column]-sizes[column], 0)
			if t.isRight[column] {
				drawn, padding = AppendSpaces(drawn, padding), 0
			}
			drawn = AppendSpaces(append(drawn, cell...), padding+Gap)
		}
		drawn, sizes = append(bytes.TrimRight(drawn, " "), '\n'), sizes[len(row):]
	}
	t.drawn = drawn
}

// AppendSpaces appends n spaces, or none if n is negative.
func AppendSpaces(dst []byte, n int) []byte {
	const spaces = "                                                                "
	for ; n > len(spaces); n -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:max(n, 0)]...)
}
