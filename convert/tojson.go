// Package convert turns a job's split files into a JSON document that is made to be edited, and
// that document back into the files. Unedited, it gives the same bytes.
//
// The document is specified by schema.json, beside this package's source.
package convert

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"splittool/format"
	"splittool/internal/render"
)

const schemaVersion = 1

// next stands between the keys of a split.
const next = ",\n      "

// ToJSON writes the document of a job. If the job is damaged, the document has the splits before
// the damage and says so, which keeps it from being built by mistake; the error is returned too.
func ToJSON(w io.Writer, src format.Source) error {
	header, err := src.Header()
	if err != nil {
		return err
	}
	out := &splitList{w: w}
	if _, err := w.Write(append(appendHead(nil, header), ",\n  \"splits\": ["...)); err != nil {
		return err
	}
	err = format.InBatches(src, func() format.Batch { return &splitBatch{list: out, header: header} })
	if out.err != nil {
		return out.err
	}
	b := []byte("]")
	if out.started {
		b = []byte("\n  ]")
	}
	if err == nil {
		b, err = appendTrailing(b, src)
	}
	if err != nil {
		b = render.AppendJSONString(append(b, ",\n  \"incomplete\": "...), err.Error())
	}
	_, writeErr := w.Write(append(b, "\n}\n"...))
	return cmp.Or(writeErr, err)
}

// A splitList is the document's list of splits, as far as it is written.
type splitList struct {
	w       io.Writer
	started bool
	err     error
}

// A splitBatch is the text of some splits, with a comma before each.
type splitBatch struct {
	list   *splitList
	header format.Header
	text   []byte
}

func (b *splitBatch) Add(s *format.Split) {
	// Growing once spares a split of many paths the copies of each smaller size.
	b.text = appendSplit(append(slices.Grow(b.text, len(s.Record)), ",\n"...), s, b.header)
}

func (b *splitBatch) Flush() error {
	text, list := b.text, b.list
	if len(text) == 0 {
		return nil
	} else if !list.started {
		text, list.started = text[len(","):], true
	}
	b.text = b.text[:0]
	_, list.err = list.w.Write(text)
	return list.err
}

func appendHead(b []byte, h format.Header) []byte {
	b = fmt.Appendf(b, "{\n  \"schema_version\": %d", schemaVersion)
	switch {
	case h.SingleFile:
		b = append(b, ",\n  \"single_file\": true"...)
	case !h.HasMeta:
		b = fmt.Appendf(b, ",\n  \"only\": %q", format.SplitFile)
	case !h.HasSplit:
		b = fmt.Appendf(b, ",\n  \"only\": %q", format.MetaFile)
	}
	if h.NoLengths {
		b = append(b, ",\n  \"no_lengths\": true"...)
	}
	b = appendBytes(appendBytes(b, "split_header", h.SplitBytes), "metainfo_header", h.MetaBytes)
	separator := ",\n  \"layouts\": [\n"
	classes := h.Classes.Defined()
	for _, c := range classes {
		b = render.AppendJSONString(append(b, separator+`    {"class": `...), c.Name)
		b = append(render.AppendJSONString(append(b, `, "layout": `...), c.Layout), '}')
		separator = ",\n"
	}
	if classes != nil {
		b = append(b, "\n  ]"...)
	}
	return b
}

// appendBytes appends a top-level key for an oddity, if there is one.
func appendBytes(b []byte, key, raw string) []byte {
	if raw == "" {
		return b
	}
	return render.AppendJSONHex(fmt.Appendf(b, ",\n  %q: ", key), raw)
}

func appendSplit(b []byte, s *format.Split, h format.Header) []byte {
	style := render.JSONDocument
	b = append(b, "    {\n      "...)
	if h.HasSplit && s.Class == "" {
		return appendClassless(b, s)
	}
	if h.HasSplit {
		b = append(render.AppendJSONString(append(b, `"class": `...), s.Class), next...)
	}
	b = style.AppendInt(append(b, `"offset": `...), s.Offset)
	if h.HasEntries() {
		if !h.NoLengths {
			b = style.AppendInt(append(b, next+`"input_length": `...), s.InputLength)
		}
		b = style.AppendStrings(append(b, next+`"locations": `...), s.Locations)
	}
	if s.Raw {
		b = render.AppendJSONHex(append(b, next+`"raw_body": `...), s.Body)
	} else if h.HasSplit {
		b = style.AppendFields(append(b, next+`"fields": `...), s.Fields)
	}
	oddRecord, oddEntry := s.Irregular(h)
	if oddRecord {
		b = render.AppendJSONHex(append(b, next+`"original_record": `...), s.Record)
	}
	if oddEntry {
		b = render.AppendJSONHex(append(b, next+`"original_entry": `...), s.Entry)
	}
	return append(b, "\n    }"...)
}

// appendClassless completes a split that was worked out and never stored, such as a partition of Spark.
func appendClassless(b []byte, s *format.Split) []byte {
	style := render.JSONDocument
	if s.HasLength {
		b = append(style.AppendInt(append(b, `"input_length": `...), s.InputLength), next...)
	}
	b = style.AppendStrings(append(b, `"locations": `...), s.Locations)
	b = append(b, next+`"inputs": [`...)
	for i, in := range s.Inputs {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = render.AppendJSONString(append(b, `{"path": `...), in.Path)
		b = style.AppendInt(append(b, `, "start": `...), in.Start)
		b = style.AppendInt(append(b, `, "length": `...), in.Length)
		b = append(b, '}')
	}
	return append(b, "]\n    }"...)
}

func appendTrailing(b []byte, src format.Source) ([]byte, error) {
	split, meta := src.Rest()
	for _, file := range []struct {
		name, key string
		rest      format.Remainder
	}{{format.SplitFile, "split_trailing", split}, {format.MetaFile, "metainfo_trailing", meta}} {
		raw, err := io.ReadAll(io.LimitReader(file.rest, format.MaxRecordSize+1))
		if err != nil {
			return b, err
		} else if len(raw) > format.MaxRecordSize {
			return b, &format.Error{Code: format.TooLarge, File: file.name, Offset: file.rest.Offset, Split: -1,
				Expected: "the end of the file",
				Found:    fmt.Sprintf("more than the limit of %d trailing bytes", format.MaxRecordSize)}
		}
		b = appendBytes(b, file.key, string(raw))
	}
	return b, nil
}
