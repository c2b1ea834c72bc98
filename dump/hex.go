package dump

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"

	"splittool/format"
	"splittool/internal/render"
)

const (
	hexRow         = 16
	hexNameWidth   = 20
	hexOffsetWidth = 10
)

// Hex shows every byte beside the field that owns it, and after damage the bytes that no field
// does. It hides no secrets.
// The source must be read with [format.Options].Annotate.
func Hex(w io.Writer, src format.Source, opts Options) error {
	h := hexWriter{text: text{to: w}, paint: render.Palette(opts.Color)}
	header, err := src.Header()
	if err == nil && header.SplitSpans == nil && header.MetaSpans == nil {
		return errors.New("hex needs a source that is read with format.Options.Annotate")
	}
	h.section(format.SplitFile, "header", header.SplitSpans)
	h.section(format.MetaFile, "header", header.MetaSpans)
	if err := h.Flush(); err != nil {
		return err
	}
	if err == nil {
		err = format.InBatches(src, func() format.Batch { return &hexWriter{text: text{to: w}, paint: h.paint} })
	}
	label := "trailing bytes"
	if _, damaged := errors.AsType[*format.Error](err); damaged {
		label = "not decoded"
	} else if err != nil {
		return err
	}
	split, meta := src.Rest()
	return cmp.Or(h.rest(format.SplitFile, label, split), h.rest(format.MetaFile, label, meta), err)
}

type hexWriter struct {
	text
	paint render.Palette
}

func (h *hexWriter) Add(s *format.Split) {
	task := render.Task(s.Index)
	h.section(format.SplitFile, task, s.RecordSpans)
	h.section(format.MetaFile, task, s.EntrySpans)
}

func (h *hexWriter) section(file, part string, spans []format.Span) {
	if len(spans) == 0 {
		return
	}
	h.write(append(h.AvailableBuffer(), h.paint.Bold(file+": "+part)...))
	for i := range spans {
		h.span(&spans[i])
	}
}

// span shows a value that fits one row beside it, and a longer one as the text of each row.
func (h *hexWriter) span(span *format.Span) {
	name := render.Printable(span.Field)
	if len(span.Bytes) <= hexRow && span.Value != "" {
		h.write(append(h.startRow(span.Offset, span.Bytes, name), render.Printable(span.Value)...))
		return
	}
	for at := 0; at == 0 || at < len(span.Bytes); at += hexRow {
		piece := span.Bytes[at:min(at+hexRow, len(span.Bytes))]
		h.write(appendAsText(h.startRow(span.Offset+int64(at), piece, name), piece))
		name = ""
	}
}

// startRow returns a row up to its value.
func (h *hexWriter) startRow(offset int64, data, name string) []byte {
	const digits = "0123456789abcdef"
	var scratch [24]byte
	number := strconv.AppendInt(scratch[:0], offset, 10)
	row := append(render.AppendSpaces(h.AvailableBuffer(), hexOffsetWidth-len(number)), number...)
	if h.paint {
		row = append(row[:0], h.paint.Dim(string(row))...)
	}
	at := len(row) + render.Gap
	row = render.AppendSpaces(row, 2*render.Gap+3*hexRow-1)
	for i := range len(data) {
		row[at+3*i], row[at+3*i+1] = digits[data[i]>>4], digits[data[i]&15]
	}
	row = append(row, h.paint.Name(name)...)
	return render.AppendSpaces(row, max(hexNameWidth-len(name), 0)+render.Gap)
}

func (h *hexWriter) write(row []byte) {
	_, _ = h.Write(append(bytes.TrimRight(row, " "), '\n'))
}

func (h *hexWriter) rest(file, label string, rest format.Remainder) error {
	buf := make([]byte, 256*hexRow)
	for offset := rest.Offset; ; offset += int64(len(buf)) {
		n, err := io.ReadFull(rest, buf)
		if span := (format.Span{Offset: offset, Bytes: string(buf[:n])}); n > 0 && offset == rest.Offset {
			h.section(file, label, []format.Span{span})
		} else if n > 0 {
			h.span(&span)
		}
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return h.Flush()
		} else if err = cmp.Or(h.Flush(), err); err != nil {
			return err
		}
	}
}

func appendAsText(dst []byte, data string) []byte {
	for _, c := range []byte(data) {
		if c < ' ' || c > '~' {
			c = '.'
		}
		dst = append(dst, c)
	}
	return dst
}
