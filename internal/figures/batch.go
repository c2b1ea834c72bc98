package figures

import (
	"cmp"
	"slices"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/hadoop"
)

// A batch is the figures of some splits, on their way into a summary.
type batch struct {
	into *Summary
	as   func(*format.Split) *format.Split

	contents    Contents
	measures    []measure
	largeFields []format.Field // the largest of each large split
	recordBytes int64
	logBytes    int64
}

// A measure is the size of one split.
type measure struct {
	Large
	unit string // "" if it has none
}

func (b *batch) Add(split *format.Split) {
	split = b.as(split)
	if split.Length != split.InputLength && slices.ContainsFunc(split.Inputs, func(in format.Range) bool { return !Possible(in) }) {
		split = &format.Split{Index: split.Index, Class: split.Class, Locations: split.Locations} // its bytes were misread
	}
	ranges := len(b.contents.Spans)
	bytes := b.contents.Add(split.Index, split)
	b.contents.Hosts.Add(split.Locations)

	m := measure{Large{Index: split.Index, Size: max(split.InputLength, 0), Ranges: len(split.Inputs)}, ""}
	switch {
	case len(b.contents.Spans) > ranges || len(split.Inputs) == 0 && split.Unit == format.ByteUnit:
		m.Size, m.unit = bytes, Bytes
	case split.HasLength && len(split.Inputs) == 0 && split.Counts() != format.CountsNothing:
		m.unit = cmp.Or(string(split.Counts()), UnknownUnit)
	}
	if len(split.Inputs) > 0 {
		in := slices.MaxFunc(split.Inputs, func(a, b format.Range) int { return cmp.Compare(a.Length, b.Length) })
		m.Path, m.FromStart = in.Path, in.Start == 0
	}
	b.measures = append(b.measures, m)

	b.recordBytes += int64(len(split.Record))
	if len(split.Record) >= largeSplit {
		b.largeFields = append(b.largeFields, largestField(split.Fields))
	}
	if len(split.Inputs) > 0 && b.contents.Class(split.Class).Engine() == format.Hudi {
		for _, log := range fields.Files(split) {
			b.logBytes = hadoop.Sum(b.logBytes, log.Length)
		}
	}
}

func (b *batch) Flush() error {
	s := b.into
	s.makeRoom(len(b.measures))
	b.contents.MoveTo(s.Contents)
	for i := range b.measures {
		s.addSize(&b.measures[i])
	}
	for _, field := range b.largeFields {
		s.Repeated.add(field)
	}
	s.Repeated.AllBytes += b.recordBytes
	s.LogBytes = hadoop.Sum(s.LogBytes, b.logBytes)
	b.measures, b.largeFields, b.recordBytes, b.logBytes = b.measures[:0], nil, 0, 0
	return nil
}
