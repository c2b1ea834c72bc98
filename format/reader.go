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
	wanted func(task int) bool

	header         Header
	headerErr, err error

	// A record ends where the next begins, so entries are read one ahead.
	next    Split
	nextErr error

	entry  entry
	split  Split  // what Next returns
	ahead  *ahead // after ReadAhead
	unread string // the entries whose records could not be read
}

// A split is read in two steps. readEntry uses only the metainfo file, and gives an entry and a
// place. readRecord takes the place, and uses only job.split.
type entry struct {
	offset, length int64
	hosts          []string
	raw            string
	notes          []Error
	spans          []Span
}

// A place is where an entry says that its record lies.
type place struct {
	err        error // why there is no entry
	index      int
	start, end int64
	statedAt   int64 // where start is written in the metainfo file
}

// NewReader reads the headers of the two files. One of them may be nil.
func NewReader(split, meta io.Reader, opts Options) *Reader {
	r := &Reader{header: Header{Count: -1}}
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
	r.nextErr = r.meta.Next(&r.next)
	return r
}

// DecodeOnly spares a reader of both files the records of tasks that are not wanted. Such a split may
// come with only its entry, if its record starts and ends where the entries say. Call it before
// [Reader.ReadAhead].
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
	case r.ahead != nil:
		r.err = r.nextAhead()
	default:
		r.err = r.nextHere()
	}
	if r.err != nil {
		return nil, r.err
	}
	return &r.split, nil
}

func (r *Reader) nextHere() error {
	var at place
	r.readEntry(&r.entry, &at)
	if err := r.readRecord(&r.split, &at); err != nil {
		r.unread = r.entry.raw
		return err
	}
	if r.meta != nil {
		r.split.join(&r.entry)
	}
	return nil
}

func (r *Reader) readEntry(e *entry, at *place) {
	if r.meta == nil || r.nextErr != nil {
		*e, *at = entry{}, place{err: r.nextErr}
		return
	}
	next := &r.next
	e.offset, e.length, e.raw, e.spans = next.Offset, next.InputLength, next.Entry, next.EntrySpans
	e.hosts, e.notes = append(e.hosts[:0], next.Locations...), append(e.notes[:0], next.Notes...)
	at.index, at.start = next.Index, next.Offset
	at.statedAt = r.meta.Offset() - int64(vlongSize(e.offset)+vlongSize(e.length))
	r.nextErr = r.meta.Next(next)
	switch r.nextErr {
	case nil:
		at.end = next.Offset
	case io.EOF:
		at.end = EndOfFile
	default:
		at.end = EndUnknown
	}
}

func (r *Reader) readRecord(s *Split, at *place) error {
	switch {
	case r.meta == nil:
		return r.splits.Next(s, EndUnknown)
	case at.err != nil:
		return r.finish(at.err)
	case r.splits == nil:
	case at.start != r.splits.Offset():
		expected := fmt.Sprintf("%d, where the next record of job.split starts", r.splits.Offset())
		found := strconv.FormatInt(at.start, 10)
		return &Error{BadOffset, r.meta.c.file, at.statedAt, at.index, "offset", expected, found}
	case r.wanted == nil || r.wanted(at.index) || !r.splits.pass(at.end):
		return r.splits.readAt(s, at.end)
	}
	s.reset(at.index, nil)
	s.Class, s.Record, s.Body = "", "", ""
	return nil
}

// join gives a split what its entry says.
func (s *Split) join(e *entry) {
	s.Offset, s.InputLength, s.HasLength, s.Locations = e.offset, e.length, true, e.hosts
	s.Entry, s.EntrySpans = e.raw, e.spans
	s.Notes = append(s.Notes, e.notes...)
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
