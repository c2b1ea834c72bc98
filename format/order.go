package format

import (
	"errors"
	"io"
	"math"
	"slices"
)

func (r *SplitReader) seek(file io.ReaderAt, offset int64) {
	var rest io.Reader = failedReader{io.EOF}
	if offset >= 0 {
		rest = shortReads{io.NewSectionReader(file, offset, math.MaxInt64-offset)}
	}
	r.w, r.done = window{r: rest, offset: offset, buf: r.w.buf}, false
}

// shortReads keeps a window from reading far past the one record that is wanted.
type shortReads struct{ io.Reader }

func (r shortReads) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 4096)]) }

// readAt is Next for a place where a record must be.
func (r *SplitReader) readAt(s *Split, end int64) error {
	err := r.Next(s, end)
	if err == io.EOF {
		return &Error{Truncated, r.codec.dec.file, r.w.offset, r.index, "class", "a record", "the end of the file"}
	}
	return err
}

// InAnyOrder lets src, a reader of the two files, go on where the entries are not in the order of
// the records. Hadoop runs such files, but never writes them. The first split that is out of place
// gets a note; written again, the splits give other bytes.
func InAnyOrder(src Source, split, meta io.ReaderAt, opts Options) Source {
	return &reordered{Source: src, split: split, meta: meta, opts: opts}
}

type reordered struct {
	Source
	split, meta io.ReaderAt
	opts        Options

	// From the first entry that is out of place:
	entries *MetaReader
	records *SplitReader
	offsets []int64 // of all entries, sorted
	last    int64   // where the last record ends
	next    Split
	entry   Split
}

// Unwrap lets [InBatches] at the reader, which has failed by the time that an entry is out of place.
func (r *reordered) Unwrap() Source { return r.Source }

func (r *reordered) Next() (*Split, error) {
	if r.entries != nil {
		return r.nextByOffset()
	}
	s, err := r.Source.Next()
	if err == nil {
		return s, nil
	}
	misplaced, ok := errors.AsType[*Error](err)
	if !ok || misplaced.Code != BadOffset || !r.isShuffled(misplaced.Split) {
		return nil, err
	}
	s, err = r.nextByOffset()
	if err == nil {
		note := *misplaced
		note.Expected = "entries in the order of their records"
		note.Found = "another order, which Hadoop runs all the same"
		s.Notes = append(s.Notes, note)
	}
	return s, err
}

func (r *reordered) readEntries() *MetaReader {
	return NewMetaReader(io.NewSectionReader(r.meta, 0, math.MaxInt64), r.opts)
}

// isShuffled reports whether the entries, once sorted, point at each record in turn.
// If so, it makes ready to read from the given task on.
func (r *reordered) isShuffled(task int) bool {
	var offsets []int64
	entries := r.readEntries()
	err := entries.Next(&r.entry)
	for ; err == nil; err = entries.Next(&r.entry) {
		offsets = append(offsets, r.entry.Offset)
	}
	if err != io.EOF || slices.IsSorted(offsets) {
		return false
	}
	slices.Sort(offsets)
	r.offsets = offsets
	r.records = NewSplitReader(io.NewSectionReader(r.split, 0, math.MaxInt64), r.opts)
	for _, offset := range offsets {
		if r.records.Offset() != offset || r.records.Next(&r.next, r.endOf(offset)) != nil {
			return false
		}
	}
	if r.records.recordAt(0) {
		return false
	}
	r.last, r.entries = r.records.Offset(), r.readEntries()
	for range task {
		_ = r.entries.Next(&r.entry) // they were all read above
	}
	return true
}

func (r *reordered) endOf(offset int64) int64 {
	if i, _ := slices.BinarySearch(r.offsets, offset); i+1 < len(r.offsets) {
		return r.offsets[i+1]
	}
	return EndOfFile
}

func (r *reordered) nextByOffset() (*Split, error) {
	s, e := &r.next, &r.entry
	if err := r.entries.Next(e); err != nil {
		return nil, err
	}
	r.records.seek(r.split, e.Offset)
	r.records.index = e.Index
	if err := r.records.readAt(s, r.endOf(e.Offset)); err != nil {
		return nil, err
	}
	s.join(e)
	return s, nil
}

func (r *reordered) Rest() (split, meta Remainder) {
	if r.entries == nil {
		return r.Source.Rest()
	}
	return Remainder{r.last, io.NewSectionReader(r.split, r.last, math.MaxInt64-r.last)}, r.entries.Rest()
}
