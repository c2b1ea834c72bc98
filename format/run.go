package format

import (
	"errors"
	"strings"
)

const (
	runBytes      = 64 << 10 // of the two files
	longestRecord = 1 << 20  // that goes into a run
	runEffort     = 16       // values and inflated bytes that one byte of a run may cost
	runMargin     = 2 * maxClassName
)

// errOdd ends a run that must be read again by the job's own reader, which knows what came before it and what follows.
var errOdd = errors.New("the run has something odd")

// A run is some splits that follow one another, cut from both files. It has a reader of its own.
type run struct {
	Reader
	batch            Batch
	count            int
	records, entries string
}

func (r *Reader) canCut() bool {
	return r.splits != nil && r.meta != nil && r.wanted == nil && r.err == nil && r.nextErr == nil && !r.splits.done
}

func (r *Reader) newRun(batch Batch) *run {
	c := &run{batch: batch}
	c.entry, c.next = new(Split), new(Split)
	c.splits = &SplitReader{history: map[string]classHistory{}}
	c.splits.codec.configure(r.opts)
	c.meta = &MetaReader{c: cursor{file: r.meta.c.file, annotate: r.opts.Annotate}, header: r.meta.header}
	return c
}

// cut moves the next entries and their records to a run, and reports whether there were any. The last are left.
func (r *Reader) cut(c *run) bool {
	entries, records := &r.meta.w, &r.splits.w
	most := int64(runBytes)
	if r.opts.Annotate {
		most /= 16 // a field's span takes far more than its bytes
	}
	entries.fill(runBytes / 2)
	var size, recordsSize int64
	c.count = 0
	for at, n := 0, 0; r.meta.index+n < r.meta.header.Count && size+recordsSize < most; n++ {
		offset, entrySize := skimEntry(entries.data[at:])
		claimed := offset - records.offset
		if entrySize == 0 || claimed < recordsSize || claimed > recordsSize+longestRecord {
			break
		}
		c.count, size, recordsSize = n, int64(at), claimed // this entry says where the run ends
		at += entrySize
	}
	if c.count == 0 || !records.fill(int(recordsSize)+runMargin) {
		return false
	}
	c.splits.w, c.splits.index, c.splits.codec.dec.effort = records.fork(), r.splits.index, 0
	c.meta.w, c.meta.index = entries.fork(), r.meta.index
	c.entries, c.records = entries.data[:size], records.data[:recordsSize]
	entries.advance(len(c.entries))
	records.advance(len(c.records))
	r.meta.index, r.splits.index = r.meta.index+c.count, r.splits.index+c.count
	return true
}

// skimEntry returns the offset in the entry that data starts with, and that entry's size. That is 0 if it cannot tell.
func skimEntry(data string) (offset int64, size int) {
	hosts, size := ParseVLong(data)
	for ; hosts > 0; hosts-- {
		if size >= len(data) || data[size] >= 0x80 {
			return 0, 0
		}
		size += 1 + int(data[size])
	}
	offset, offsetSize := ParseVLong(data[min(size, len(data)):])
	_, lengthSize := ParseVLong(data[min(size+offsetSize, len(data)):])
	if offsetSize == 0 || lengthSize == 0 {
		return 0, 0
	}
	return offset, size + offsetSize + lengthSize
}

// read adds the run's splits to its batch.
func (c *run) read() (*run, error) {
	end := c.splits.Offset() + int64(len(c.records))
	c.nextErr = c.meta.Next(c.next)
	for range c.count {
		s, err := c.Next()
		if err != nil || len(s.Notes) > 0 || s.Inferred || c.splits.codec.dec.effort > runEffort*len(c.records) {
			return nil, errOdd
		}
		c.batch.Add(s)
	}
	if c.splits.Offset() != end || c.splits.done || c.splits.w.err != nil || c.nextErr != nil {
		return nil, errOdd
	}
	return c, nil
}

// putBack undoes the latest cuts.
func (r *Reader) putBack(runs []*run) {
	var records, entries strings.Builder
	for _, c := range runs {
		records.WriteString(c.records)
		entries.WriteString(c.entries)
		r.meta.index, r.splits.index = r.meta.index-c.count, r.splits.index-c.count
	}
	r.splits.w.unread(records.String())
	r.meta.w.unread(entries.String())
}

// learn takes over what a run's reader has found out about the classes.
func (r *SplitReader) learn(from *SplitReader) {
	for name, seen := range from.history {
		past := r.history[name]
		past.fitted = past.fitted || seen.fitted
		r.history[name] = past
	}
	r.prefix, r.name, r.class, r.fitted = from.prefix, from.name, from.class, from.fitted
	r.codec.dec.effort += from.codec.dec.effort
}
