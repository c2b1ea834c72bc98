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

	header         Header
	headerErr, err error

	split Split
	// A record ends where the next begins, so entries are read one ahead.
	entry, ahead *Split
	aheadErr     error
	unread       string // the entry whose record could not be read
}

// NewReader reads the headers of the two files. One of them may be nil.
func NewReader(split, meta io.Reader, opts Options) *Reader {
	r := &Reader{header: Header{Count: -1}, entry: new(Split), ahead: new(Split)}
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
	r.aheadErr = r.meta.Next(r.ahead)
	return r
}

// Header returns what the headers say, or what is wrong with them.
func (r *Reader) Header() (Header, error) {
	return r.header, r.headerErr
}

// Next returns the next split, which is valid until the next call, or [io.EOF] after the last.
// Damage is reported as an [*Error].
func (r *Reader) Next() (*Split, error) {
	s := &r.split
	switch {
	case r.err != nil:
	case r.headerErr != nil:
		r.err = r.headerErr
	case r.meta == nil && r.splits == nil:
		r.err = io.EOF
	case r.meta == nil:
		r.err = r.splits.Next(s, EndUnknown)
	case r.aheadErr != nil:
		r.err = r.finish()
	case r.splits == nil:
		s = r.advance()
	default:
		r.err = r.join(s)
	}
	if r.err != nil {
		return nil, r.err
	}
	return s, nil
}

func (r *Reader) advance() *Split {
	r.entry, r.ahead = r.ahead, r.entry
	r.aheadErr = r.meta.Next(r.ahead)
	return r.entry
}

// join reads the record that the next entry points at.
func (r *Reader) join(s *Split) error {
	if r.ahead.Offset != r.splits.Offset() {
		return r.badOffset(strconv.FormatInt(r.splits.Offset(), 10) + ", where the next record of job.split starts")
	}
	entry := r.advance()
	end := EndUnknown
	switch r.aheadErr {
	case nil:
		end = r.ahead.Offset
	case io.EOF:
		end = EndOfFile
	}
	if err := r.splits.Next(s, end); err != nil {
		r.unread = entry.Entry
		if err == io.EOF {
			return &Error{Truncated, r.splits.codec.dec.file, entry.Offset, entry.Index, "class", "a record", "the end of the file"}
		}
		return err
	}
	s.Locations, entry.Locations = entry.Locations, s.Locations
	s.InputLength, s.HasLength, s.Entry, s.EntrySpans = entry.InputLength, true, entry.Entry, entry.EntrySpans
	if len(entry.Notes) > 0 {
		s.Notes = append(s.Notes, entry.Notes...)
	}
	return nil
}

func (r *Reader) badOffset(expected string) error {
	e := r.ahead
	at := r.meta.Offset() - int64(vlongSize(e.Offset)+vlongSize(e.InputLength))
	return &Error{BadOffset, r.meta.c.file, at, e.Index, "offset", expected, strconv.FormatInt(e.Offset, 10)}
}

// finish says why there are no more entries, and makes sure that there are no more records either.
func (r *Reader) finish() error {
	if r.aheadErr != io.EOF || r.splits == nil {
		return r.aheadErr
	}
	if r.splits.recordAt(0) {
		return &Error{UnreferencedSplit, r.splits.codec.dec.file, r.splits.Offset(), r.header.Count, "",
			fmt.Sprintf("the end of the file after the %d splits that the metainfo file counts", r.header.Count),
			"another " + r.splits.nameAt(0) + ", which no task will read"}
	}
	return r.splits.w.blame(io.EOF)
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
		if r.aheadErr == nil {
			unread += r.ahead.Entry
		}
		meta = r.meta.w.remainder(unread)
	}
	return split, meta
}
