package dump

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/render"
)

// CSV writes a row per input range. A split that reads none has one row, with its fields.
// The log files of a Hudi range are in its fields.
func CSV(w io.Writer, src format.Source, opts Options) error {
	if _, err := src.Header(); err != nil {
		return err
	}
	titles := []string{"index", "class", "offset", "input_length", "locations", "path", "start", "length", "fields"}
	if opts.Records != nil {
		titles = append(titles, "records")
	}
	if err := csv.NewWriter(w).WriteAll([][]string{titles}); err != nil {
		return err
	}
	return format.InBatches(src, func() format.Batch {
		c := &csvWriter{text: text{to: w}, opts: opts}
		c.rows = csv.NewWriter(&c.text) // which cannot fail
		return c
	})
}

type csvWriter struct {
	text
	rows *csv.Writer
	opts Options
}

func (c *csvWriter) Add(s *format.Split) {
	defer c.rows.Flush()
	row := []string{strconv.Itoa(s.Index), render.Cell(s.Class), "", "",
		render.Cell(strings.Join(s.Locations, " ")), "", "", "", ""}
	if c.opts.Records != nil {
		row = append(row, c.opts.records(s))
	}
	if isStored(s) {
		row[2] = number(s.Offset)
	}
	if s.HasLength {
		row[3] = number(s.InputLength)
	}
	if len(s.Inputs) > 0 {
		c.addRanges(row, s)
		return
	}
	row[8] = render.Cell(strings.Join(fields.Describe(s, c.opts.screen()), " "))
	_ = c.rows.Write(row)
}

// addRanges completes and writes row for each range.
func (c *csvWriter) addRanges(row []string, s *format.Split) {
	opts := c.opts
	if _, known := opts.Copies.of(s); known {
		// The row keeps the range of the listing, even if a copied file is what was asked for.
		opts.Copies, opts.Show = nil, nil
	}
	var logs []string
	waiting := false // a range's row is written once its log files are known
	flush := func() {
		if waiting {
			row[8] = render.Cell(strings.Join(logs, " "))
			_ = c.rows.Write(row)
		}
		logs = logs[:0]
	}
	opts.eachLine(s, func(l line) {
		if l.kind != "" {
			logs = append(logs, fmt.Sprintf("%s_file={path=%s size=%d}", l.kind, l.Path, l.Length))
			return
		}
		flush()
		row[5], row[6], row[7] = render.Cell(l.Path), number(l.Start), number(l.Length)
		waiting = true
	})
	flush()
}

// records returns the digits of a split's records, or "".
func (o Options) records(s *format.Split) string {
	if n := o.Records(s); n >= 0 {
		return number(n)
	}
	return ""
}

func number(v int64) string { return strconv.FormatInt(v, 10) }
