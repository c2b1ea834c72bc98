package dump

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// JSONLWith writes an object per split, on a line of its own. Of the options, only Records, Copies and ShowSecrets matter.
func JSONLWith(w io.Writer, src format.Source, opts Options) error {
	out := bufio.NewWriterSize(w, bufferSize)
	rows := rowWriter{out: out, opts: opts, quotedClass: []byte("null"), quotedPath: []byte(`""`), digits: []byte("0")}
	err := format.Each(src, rows.write)
	return cmp.Or(out.Flush(), err)
}

type rowWriter struct {
	out  *bufio.Writer
	opts Options

	// Neighbouring splits mostly share these, so each is encoded only when it changes.
	class, path             string
	length                  int64
	quotedClass, quotedPath []byte
	digits                  []byte
}

func (w *rowWriter) appendPath(b []byte, in *format.Range) []byte {
	if in.Path != w.path {
		w.path, w.quotedPath = in.Path, render.AppendJSONString(w.quotedPath[:0], w.opts.screen().Path(in.Path))
	}
	return append(b, w.quotedPath...)
}

func (w *rowWriter) appendLength(b []byte, length int64) []byte {
	if length != w.length {
		w.length, w.digits = length, strconv.AppendInt(w.digits[:0], length, 10)
	}
	return append(b, w.digits...)
}

func (w *rowWriter) setClass(class string) {
	w.class, w.quotedClass = class, render.AppendJSONString(w.quotedClass[:0], class)
	if class == "" {
		w.quotedClass = append(w.quotedClass[:0], "null"...)
	}
}

// appendRanges completes a list that b has opened.
func (w *rowWriter) appendRanges(b []byte, ranges []format.Range) []byte {
	for i := range ranges {
		in := &ranges[i]
		if i > 0 {
			_, _ = w.out.Write(b) // a combined split streams; bufio keeps the error for the last Write
			b = append(w.out.AvailableBuffer(), ',')
		}
		b = w.appendPath(append(b, `{"path":`...), in)
		b = strconv.AppendInt(append(b, `,"start":`...), in.Start, 10)
		b = w.appendLength(append(b, `,"length":`...), in.Length)
		b = append(b, '}')
	}
	return append(b, ']')
}

func (w *rowWriter) write(s *format.Split) error {
	if s.Class != w.class {
		w.setClass(s.Class)
	}
	opts := &w.opts
	b := strconv.AppendInt(append(w.out.AvailableBuffer(), `{"index":`...), int64(s.Index), 10)
	b = append(append(b, `,"class":`...), w.quotedClass...)
	if isStored(s) {
		b = strconv.AppendInt(append(b, `,"offset":`...), s.Offset, 10)
	} else {
		b = append(b, `,"offset":null`...)
	}
	b = append(b, `,"input_length":`...)
	if s.HasLength {
		b = w.appendLength(b, s.InputLength)
	} else {
		b = append(b, "null"...)
	}
	b = render.JSONRow.AppendStrings(append(b, `,"locations":`...), s.Locations)
	b = w.appendRanges(append(b, `,"inputs":[`...), s.Inputs)
	if opts.Records != nil {
		b = append(append(b, `,"records":`...), cmp.Or(opts.records(s), "null")...)
	}
	if copies, known := opts.Copies.of(s); known {
		b = w.appendRanges(append(b, `,"copies":[`...), copies)
	}
	switch {
	case s.Raw:
		b = render.AppendJSONHex(append(b, `,"raw_body":`...), opts.screen().Bytes(s.Body))
		b = render.JSONRow.AppendStrings(append(b, `,"strings":`...), secret.Strings(s.Body, opts.ShowSecrets))
	case len(s.Inputs) == 0 && s.Class != "" || fields.Files(s) != nil:
		b = render.JSONRow.AppendFields(append(b, `,"fields":`...), fields.All(s, opts.screen()))
	}
	if s.Inferred {
		b = append(b, `,"inferred":true`...)
	}
	_, err := w.out.Write(append(b, "}\n"...))
	return err
}

// CSV writes a row per input range. A split that reads none has one row, with its fields.
// The log files of a Hudi range are in its fields.
func CSV(w io.Writer, src format.Source, opts Options) error {
	if _, err := src.Header(); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	titles := []string{"index", "class", "offset", "input_length", "locations", "path", "start", "length", "fields"}
	if opts.Records != nil {
		titles = append(titles, "records")
	}
	_ = out.Write(titles) // the writer keeps the error
	err := format.Each(src, func(s *format.Split) error {
		row := []string{strconv.Itoa(s.Index), render.Cell(s.Class), "", "",
			render.Cell(strings.Join(s.Locations, " ")), "", "", "", ""}
		if opts.Records != nil {
			row = append(row, opts.records(s))
		}
		if isStored(s) {
			row[2] = number(s.Offset)
		}
		if s.HasLength {
			row[3] = number(s.InputLength)
		}
		if len(s.Inputs) == 0 {
			row[8] = render.Cell(strings.Join(fields.Describe(s, opts.screen()), " "))
			return out.Write(row)
		}
		return writeRanges(out, row, s, opts)
	})
	out.Flush()
	return cmp.Or(out.Error(), err)
}

// writeRanges completes and writes row for each range.
func writeRanges(out *csv.Writer, row []string, s *format.Split, opts Options) error {
	if _, known := opts.Copies.of(s); known {
		// The row keeps the range of the listing, even if a copied file is what was asked for.
		opts.Copies, opts.Show = nil, nil
	}
	var err error
	var logs []string
	waiting := false // a range's row is written once its log files are known
	flush := func() {
		if waiting && err == nil {
			row[8] = render.Cell(strings.Join(logs, " "))
			err = out.Write(row)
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
	return err
}

// records returns the digits of a split's records, or "".
func (o Options) records(s *format.Split) string {
	if n := o.Records(s); n >= 0 {
		return number(n)
	}
	return ""
}

func number(v int64) string { return strconv.FormatInt(v, 10) }
