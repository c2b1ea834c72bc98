package diff

import (
	"fmt"
	"io"

	"splittool/internal/render"
)

// On a terminal each kind of change gets this many lines.
const shownOfKind = 10

// A lister prints changes as a table. A pipe gets each row as it comes. A terminal's few rows wait
// until the end, when it is known how much room their last column has.
type lister struct {
	w      io.Writer
	width  int
	paint  render.Palette
	table  *render.Table
	counts map[Change]int

	waiting [][]string
	hidden  int
	widest  int // of the first two columns together
}

func newLister(w io.Writer, width int, paint render.Palette) *lister {
	return &lister{w: w, width: width, paint: paint, table: render.NewTable(w, 3), counts: map[Change]int{}}
}

func (l *lister) add(change Change, how, what string) error {
	if len(l.counts) == 0 {
		if _, err := io.WriteString(l.w, "\n"); err != nil {
			return err
		}
	}
	l.counts[change]++
	if l.width > 0 && l.counts[change] > shownOfKind {
		l.hidden++
		return nil
	}
	colour := l.paint.Warn
	switch change {
	case Added:
		colour = l.paint.Good
	case Removed:
		colour = l.paint.Bad
	}
	row := []string{colour(string(change)), how, render.Printable(what)}
	if l.width == 0 {
		return l.table.Row(row...)
	}
	l.waiting = append(l.waiting, row)
	l.widest = max(l.widest, max(len(change), len(Removed))+len(how))
	return nil
}

func (l *lister) close() error {
	room := max(l.width-l.widest-2*render.Gap, 30)
	for _, row := range l.waiting {
		if err := l.table.Row(row[0], row[1], render.ElidePath(row[2], room)); err != nil {
			return err
		}
	}
	if err := l.table.Flush(); err != nil || l.hidden == 0 {
		return err
	}
	_, err := fmt.Fprintln(l.w, l.paint.Dim("and "+render.Number(l.hidden)+" more: use a pipe or --json to see all"))
	return err
}
