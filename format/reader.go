package format

import (
	"fmt"
	"io"
	"strconv"
)

// A Source gives a job's splits in order. [Reader] is one, and documents the methods.
type Source interface {
	Header() (Header, error)
	Next() (*Split, error)
	Rest() (split, meta Remainder)
}

// Each calls visit with each split in turn, until either fails. It returns nil after the last.
func Each(src Source, visit func(*Split) error) error {
	for {
		s, err := src.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(s); err != nil {
			return err
		}
	}
}

// A Reader reads splits from job.split and job.splitmetainfo together, or from either alone.
// It stops at the first damage.
type Reader struct {
	splits *SplitReader
	meta   *MetaReader
	opts   Options
	wanted func(task int) bool

	header         Header
	headerErr, err error

	// A record ends where the next begins, so entries are read one ahead.
	entry, next *Split
	nextErr     error

	split  Split  // what Next returns
	unread string // the entry whose record could not be read
}

// NewReader reads the headers of the two files. One of them may be nil.
func NewReader(split, meta io.Reader, opts Options) *Reader {
	r := &Reader{opts: opts, header: Header{Count: -1}, entry: new(Split), next: new(Split)}
	if split != nil {
		r.splits = NewSplitReader(split, opts)
		r.header, r.headerErr = r.splits.Header()
	}
	if meta == nil {
		return r
	}
	r.meta = NewMetaReader(meta, opts)
	h, err := r.meta.Header()
	if r.header.SingleFile && r.headerErr == nil {
		r.headerErr = &Error{BadVersion, r.splits.codec.dec.file, int64(len(splitMagic)), -1, "version",
			"1, to go with a metainfo file", "0, the single file of Hadoop 0.20"}
	}
	if err != nil {
		r.headerErr = err
	}
	r.header.HasMeta, r.header.Count, r.header.MetaBytes, r.header.MetaSpans = true, h.Count, h.MetaBytes, h.MetaSpans
	r.header.Notes = append(r.header.Notes, h.Notes...)
	r.nextErr = r.meta.Next(r.next)
	return r
}

// DecodeOnly spares a reader of both files the records of tasks that are not wanted. Such a split may
// come with only its entry, if its record starts and ends where the entries say.
func (r *Reader) DecodeOnly(wanted func(task int) bool) { r.wanted = wanted }

// Header returns what the headers say, or what is wrong with them.
func (r *Reader) Header() (Header, error) {
	return r.header, r.headerErr
}

// Next returns the next split, which is valid until the next call, or [io.EOF] after the last.
// Damage is reported as an [*Error].
func (r *Reader) Next() (*Split, error) {
	switch {
	case r.err != nil:
	case r.headerErr != nil:
		r.err = r.headerErr
	case r.meta == nil && r.splits == nil:
		r.err = io.EOF
	case r.meta == nil:
		r.err = r.splits.Next(&r.split, EndUnknown)
	case r.nextErr != nil:
		r.err = r.finish(r.nextErr)
	default:
		r.err = r.readPair()
	}
	if r.err != nil {
		return nil, r.err
	}
	return &r.split, nil
}

// readPair reads the entry after the next, and then the record that lies between the two.
func (r *Reader) readPair() error {
	r.entry, r.next = r.next, r.entry
	entryEnd := r.meta.Offset()
	end := EndUnknown
	switch r.nextErr = r.meta.Next(r.next); r.nextErr {
	case nil:
		end = r.next.Offset
	case io.EOF:
		end = EndOfFile
	}
	if err := r.readRecord(entryEnd, end); err != nil {
		r.unread = r.entry.Entry
		return err
	}
	r.split.join(r.entry)
	return nil
}

func (r *Reader) readRecord(entryEnd, end int64) error {
	s, e := &r.split, r.entry
	switch {
	case r.splits == nil:
	case e.Offset != r.splits.Offset():
		statedAt := entryEnd - int64(vlongSize(e.Offset)+vlongSize(e.InputLength))
		expected := fmt.Sprintf("%d, where the next record of job.split starts", r.splits.Offset())
		return &Error{BadOffset, r.meta.c.file, statedAt, e.Index, "offset", expected, strconv.FormatInt(e.Offset, 10)}
	case r.wanted == nil || r.wanted(e.Index) || !r.splits.pass(end):
		return r.splits.readAt(s, end)
	}
	s.reset(e.Index, nil)
	s.Class, s.Record, s.Body = "", "", ""
	return nil
}

// join gives a split what its entry says.
func (s *Split) join(e *Split) {
	s.Offset, s.InputLength, s.HasLength = e.Offset, e.InputLength, true
	s.Locations = append(s.Locations[:0], e.Locations...)
	s.Entry, s.EntrySpans = e.Entry, e.EntrySpans
	s.Notes = append(s.Notes, e.Notes...)
}

// finish makes sure that the records end where the entries do. why is the reason that those ended.
func (r *Reader) finish(why error) error {
	if why != io.EOF || r.splits == nil {
		return why
	}
	if r.splits.recordAt(0) {
		return &Error{UnreferencedSplit, r.splits.codec.dec.file, r.splits.Offset(), r.header.Count, "",
			fmt.Sprintf("the end of the file after the %d splits that the metainfo file counts", r.header.Count),
			"another " + r.splits.nameAt(0) + ", which no task will read"}
	}
	return r.splits.w.readErrorOr(io.EOF)
}

// Rest returns what has not been read of each file: after [io.EOF], any bytes that trail the last
// split; after damage, everything from that split on.
func (r *Reader) Rest() (split, meta Remainder) {
	split.Reader, meta.Reader = failedReader{io.EOF}, failedReader{io.EOF}
	if r.splits != nil {
		split = r.splits.Rest()
	}
	if r.meta != nil {
		unread := r.unread
		if r.nextErr == nil {
			unread += r.next.Entry
		}
		meta = r.meta.w.remainder(unread)
	}
	return split, meta
}
