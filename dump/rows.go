package dump

import (
	"cmp"
	"io"
	"strconv"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// JSONLWith writes an object per split, on a line of its own. Of the options, only Records, Copies and ShowSecrets matter.
func JSONLWith(w io.Writer, src format.Source, opts Options) error {
	return format.InBatches(src, func() format.Batch {
		return &rowWriter{text: text{to: w}, opts: opts, quotedClass: []byte("null"), quotedPath: []byte(`""`), digits: []byte("0")}
	})
}

type rowWriter struct {
	text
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
			b = append(b, ',')
		}
		b = w.appendPath(append(b, `{"path":`...), in)
		b = strconv.AppendInt(append(b, `,"start":`...), in.Start, 10)
		b = w.appendLength(append(b, `,"length":`...), in.Length)
		b = append(b, '}')
	}
	return append(b, ']')
}

func (w *rowWriter) Add(s *format.Split) {
	if s.Class != w.class {
		w.setClass(s.Class)
	}
	opts := &w.opts
	b := strconv.AppendInt(append(w.AvailableBuffer(), `{"index":`...), int64(s.Index), 10)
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
	_, _ = w.Write(append(b, "}\n"...))
}
