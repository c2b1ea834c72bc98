package figures

import (
	"cmp"
	"iter"
	"slices"

	"splittool/internal/hadoop"
)

// A Span is a range of a numbered file, with the split that reads it.
type Span struct {
	File, Split   int32
	Start, Length int64
}

// End returns where the span ends. It never overflows.
func (s Span) End() int64 { return hadoop.Sum(max(s.Start, 0), s.Length) }

// Spans is the index of all the ranges of a job.
type Spans []Span

// Sort puts the spans in order of file and start.
func (spans Spans) Sort() {
	slices.SortFunc(spans, func(a, b Span) int {
		if a.File != b.File {
			return int(a.File - b.File)
		}
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Length, b.Length), int(a.Split-b.Split))
	})
}

// ByFile yields the spans of each file. They must be sorted.
func (spans Spans) ByFile() iter.Seq2[int32, Spans] {
	return func(yield func(int32, Spans) bool) {
		for rest := spans; len(rest) > 0; {
			id := rest[0].File
			if !yield(id, rest.Take(id)) {
				return
			}
		}
	}
}

// Take removes the spans of one file from the front, and returns them.
func (spans *Spans) Take(id int32) Spans {
	n := 0
	for n < len(*spans) && (*spans)[n].File == id {
		n++
	}
	taken := (*spans)[:n]
	*spans = (*spans)[n:]
	return taken
}

// Bytes returns the sum of the lengths.
func (spans Spans) Bytes() (sum int64) {
	for _, s := range spans {
		sum = hadoop.Sum(sum, s.Length)
	}
	return sum
}

// End returns where the furthest span ends: the file's size, if all of it is read.
func (spans Spans) End() (end int64) {
	for _, s := range spans {
		end = max(end, s.End())
	}
	return end
}

// Starts returns how many spans start at the file's first byte.
func (spans Spans) Starts() (n int) {
	for _, s := range spans {
		if s.Start == 0 {
			n++
		}
	}
	return n
}

// A Break is bytes of a file that two splits read, or that lie before a split and that none reads.
type Break struct {
	Span            // the bytes, and the split that starts at or after them
	Before    int32 // the split that reaches furthest before that one
	IsOverlap bool
}

// Breaks yields the gaps and overlaps among the spans of one file. They must be sorted.
func (spans Spans) Breaks() iter.Seq[Break] {
	return func(yield func(Break) bool) {
		reach := Span{Split: -1}
		for _, s := range spans {
			if s.Length <= 0 {
				continue
			}
			if reach.Split < 0 {
				reach.Split = s.Split
			}
			start, end := reach.End(), s.Start
			if s.Start < reach.End() {
				start, end = s.Start, min(s.End(), reach.End())
			}
			if s.Start != reach.End() &&
				!yield(Break{Span{s.File, s.Split, start, end - start}, reach.Split, s.Start < reach.End()}) {
				return
			}
			if s.End() > reach.End() {
				reach = s
			}
		}
	}
}
