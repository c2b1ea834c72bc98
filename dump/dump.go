// Package dump shows splits as a table, as rows of JSON or CSV, or as annotated hex.
//
// Each function prints all that its source could read before it returns the source's error.
package dump

import (
	"bytes"
	"fmt"
	"io"
	"strconv"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// A text is what a batch of splits prints.
type text struct {
	bytes.Buffer
	to io.Writer
}

func (t *text) Flush() error {
	_, err := t.WriteTo(t.to)
	return err
}

// Options adjust what is shown. The zero value suits a pipe.
// For a large job, the functions among them are called on several goroutines at once.
type Options struct {
	Width  int                     // of the terminal to fit; 0 gives a line to each range and cuts nothing
	Color  bool                    // use ANSI colours
	Expand bool                    // on a terminal, show every range and wrap what does not fit
	Show   func(format.Range) bool // if set, the ranges that the table and CSV show
	Title  string                  // if set, the table's first line, for splits that come from no files

	// Partitions has the table name its rows as Spark does: 3 under PARTITION, not m_000003 under TASK.
	Partitions bool

	// Records, if set, has the table, JSON Lines and CSV show how many records a split gets. Below 0 is not known.
	Records func(*format.Split) int64

	// Copies, if set, has the table and JSON Lines show what the maps of a DistCp job copy.
	Copies Copies

	// ShowSecrets leaves passwords as they are. Without it, only [Hex] shows them.
	ShowSecrets bool
}

// Copies returns the files that a split's map copies, if they are known. A split of DistCp names
// only a range of that job's listing.
type Copies func(*format.Split) (files []format.Range, known bool)

func (c Copies) of(s *format.Split) (files []format.Range, known bool) {
	if c == nil {
		return nil, false
	}
	return c(s)
}

// isStored reports whether a split was read from a file. One that was worked out has no offset.
func isStored(s *format.Split) bool { return s.Record != "" || s.Entry != "" || s.Offset != 0 }

func (o Options) screen() secret.Screen { return secret.Screen{Open: o.ShowSecrets} }

// recordsWidth has room for ten billion records, and a gap.
const recordsWidth = len("9,999,999,999") + render.Gap

// beforeHosts returns the records of a split, which share the table's last column with its hosts.
func (o Options) beforeHosts(s *format.Split) string {
	if o.Records == nil {
		return ""
	}
	text := "?"
	if n := o.Records(s); n >= 0 {
		text = render.Number(n)
	}
	return padRecords(text)
}

func padRecords(text string) string {
	return fmt.Sprintf("%*s%*s", recordsWidth-render.Gap, text, render.Gap, "")
}

func (o Options) taskName(index int) string {
	if o.Partitions {
		return strconv.Itoa(index)
	}
	return render.Task(index)
}

func (o Options) taskTitle() string {
	if o.Partitions {
		return "PARTITION"
	}
	return "TASK"
}
