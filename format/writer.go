package format

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Writer writes splits to job.split and job.splitmetainfo together, or to either alone.
type Writer struct {
	split, meta *bufio.Writer
	header      Header
	codec       codec
	offset      int64
	count       int
	record, buf []byte
	inputs      []Range
}

// NewWriter writes the headers of the two files. One of them may be nil. Since the count comes
// first, h.Count must say how many splits will follow.
func NewWriter(split, meta io.Writer, h Header, opts Options) *Writer {
	w := &Writer{header: h}
	w.codec.configure(opts)
	if split != nil {
		head := splitHeader
		if h.SingleFile {
			head = string(AppendVLong([]byte(singleHeader), int64(h.Count)))
		}
		if kept := h.SplitBytes; !h.SingleFile && len(kept) == len(splitHeader) && h.Count > 0 ||
			h.SingleFile && saysCount(kept, splitMagic, 0, h.Count) {
			head = kept
		}
		w.split, w.offset = bufio.NewWriterSize(split, chunkSize), int64(len(head))
		_, _ = w.split.WriteString(head) // bufio keeps the error for Close
	}
	if meta != nil {
		head := string(AppendVLong([]byte(metaMagic+"\x01"), int64(h.Count)))
		if saysCount(h.MetaBytes, metaMagic, 1, h.Count) {
			head = h.MetaBytes
		}
		w.meta = bufio.NewWriterSize(meta, chunkSize)
		_, _ = w.meta.WriteString(head)
	}
	return w
}

// saysCount reports whether head is a header with just this version and count.
func saysCount(head, magic string, version int64, count int) bool {
	rest, ok := strings.CutPrefix(head, magic)
	v, n := ParseVLong(rest)
	c, m := ParseVLong(rest[n:])
	return ok && m > 0 && n+m == len(rest) && v == version && c == int64(count)
}

// Write writes a split from its Class, its Fields (or its Body, if Raw), its Locations and its
// InputLength, which is worked out unless HasLength is set. With no job.split to write, Offset is
// taken as it is. Record and Entry are written in their place only if they say just the same, so an
// unchanged split keeps its bytes and a changed one its changes.
//
// Write sets Index, Offset, Inputs, Length, Unit and Notes as a reader will find them, and clears a
// Record or Entry that it did not use. A split that cannot be written gives a [*FieldError].
// So does one whose Inputs were changed without its Fields, as that change would be lost.
func (w *Writer) Write(s *Split) error {
	s.Index = w.count
	if w.split != nil {
		if err := w.writeRecord(s); err != nil {
			return err
		}
	}
	w.count++
	if w.meta == nil {
		return nil
	}
	w.buf = appendEntry(w.buf[:0], s)
	if err := checkEntry(s, len(w.buf)); err != nil {
		return err
	}
	if s.Entry != "" && w.sameEntry(s) {
		w.buf = append(w.buf[:0], s.Entry...)
	} else {
		s.Entry = ""
	}
	_, err := w.meta.Write(w.buf)
	return err
}

// checkEntry refuses an entry that a reader would refuse.
func checkEntry(s *Split, size int) error {
	switch {
	case size > MaxRecordSize:
		return &FieldError{[]string{"locations"}, "over the limit of " + byteCount(MaxRecordSize)}
	case len(s.Locations) > maxValues:
		return &FieldError{[]string{"locations"}, fmt.Sprintf("over the limit of %d hosts", maxValues)}
	}
	return nil
}

func (w *Writer) writeRecord(s *Split) error {
	c := &w.codec
	class := c.dec.classes.lookup(s.Class)
	var err error
	w.buf, err = c.appendBody(w.buf[:0], class, s)
	if err != nil {
		return err
	}
	var read Split
	read.Index, read.Class, read.Body, read.Inputs = s.Index, s.Class, string(w.buf), w.inputs[:0]
	c.describe(&read, class, c.fit(class, read.Body, 0, 0, s.Index), 0)
	w.inputs = read.Inputs
	if err := c.lostEdit(s, read.Inputs); err != nil {
		return err
	}
	s.setInputs(append(s.Inputs[:0], read.Inputs...))
	s.Offset, s.Length, s.Unit, s.Notes = w.offset, read.Length, read.Unit, read.Notes
	if !s.HasLength {
		s.InputLength = s.Length
	}

	if w.header.SingleFile {
		w.record = appendSingle(w.record[:0], s, w.buf, !w.header.NoLengths)
	} else {
		w.record = append(AppendText(w.record[:0], s.Class), w.buf...)
	}
	if s.Record != "" && (s.Record == string(w.record) || w.sameRecord(s.Record)) {
		w.record = append(w.record[:0], s.Record...)
	} else {
		s.Record = ""
	}
	if len(w.record) > MaxRecordSize {
		return &FieldError{[]string{"fields"}, "over the limit of " + byteCount(MaxRecordSize)}
	}
	w.offset += int64(len(w.record))
	_, err = w.split.Write(w.record)
	return err
}

// sameRecord reports whether kept bytes are just another encoding of the record about to be written.
func (w *Writer) sameRecord(kept string) bool {
	c := &w.codec
	var s Split
	if w.header.SingleFile {
		c.dec.start(kept, 0, 0, 0)
		c.dec.single(&s, !w.header.NoLengths)
		if c.dec.err != nil || c.dec.pos != len(kept) {
			return false
		}
	} else {
		name, size := classNameAt(kept)
		s.Class, s.Body = name, kept[size:]
	}
	// The body may have been given raw although its class is known.
	s.Raw = true
	if again, err := c.appendRecord(nil, &s, w.header); err == nil && slices.Equal(again, w.record) {
		return true
	}
	got := c.fit(c.dec.classes.lookup(s.Class), s.Body, 0, 0, 0)
	s.Raw, s.Fields = !got.fits, c.dec.root.Fields
	again, err := c.appendRecord(nil, &s, w.header)
	return err == nil && slices.Equal(again, w.record)
}

func (w *Writer) sameEntry(s *Split) bool {
	var kept Split
	c := &w.codec.dec.cursor
	c.start(s.Entry, 0, 0, 0)
	c.entry(&kept)
	return c.err == nil && c.pos == len(s.Entry) &&
		kept.Offset == s.Offset && kept.InputLength == s.InputLength && slices.Equal(kept.Locations, s.Locations)
}

// Close writes what is still buffered, and fails if the count was not met. It closes neither file.
func (w *Writer) Close() error {
	var errs []error
	for _, file := range []*bufio.Writer{w.split, w.meta} {
		if file != nil {
			errs = append(errs, file.Flush())
		}
	}
	if (w.meta != nil || w.header.SingleFile) && w.count != w.header.Count {
		errs = append(errs, fmt.Errorf("the header counts %d splits, but %d were written", w.header.Count, w.count))
	}
	return errors.Join(errs...)
}
