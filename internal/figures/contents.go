package figures

import (
	"cmp"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
)

// Contents is what a job's splits read and name, in little memory. check and stats both judge from it.
type Contents struct {
	Files Files
	Spans Spans // of each range that is really read; sorted by Finish
	Kinds []Kind
	Hosts HostLists // left to the caller to fill

	Splits  int
	Dirs    Tally
	Classes Tally // of the splits themselves
	Named   Tally // those, and every class within them
	Unknown Tally // the classes that have no layout
	Samples []*format.Split

	WithoutInputs int           // how many splits name no file
	WithoutClass  int           // how many have no known class, such as those that no log tells of
	Raw           int           // how many were not decoded
	WrongTotal    *format.Error // the first combined split whose total is not the sum of its parts

	Parter
	kindOf     []uint16 // of each file
	hasReaders bool
	hasSamples bool // enough of them, where these contents are moved to
}

// A Kind is a way in which files are read.
type Kind struct {
	Format string // "" for the job's own
	Traits format.Trait
}

// Splits that read no file are kept whole, up to this many splits and bytes.
const maxSamples, maxSampleSize, maxKinds = 1000, 64 << 10, 1000

// Reserve makes room for n splits of one range each. It must come before Add.
func (c *Contents) Reserve(n int) {
	c.Spans = make(Spans, 0, n)
	c.Files.Reserve(n)
}

// Add takes in a split. index is the number by which its spans will refer to it.
func (c *Contents) Add(index int, s *format.Split) (bytes int64) {
	c.Splits++
	for _, part := range c.Parts(s) {
		if !part.Has(format.Placeholder) {
			c.addPart(index, part)
			bytes = hadoop.Sum(bytes, part.Length)
		}
	}
	if len(s.Inputs) == 0 {
		c.WithoutInputs++
		if s.Unit == format.ByteUnit {
			bytes = max(s.InputLength, 0)
		}
		if !c.hasSamples && len(c.Samples) < maxSamples && len(s.Record) < maxSampleSize {
			c.Samples = append(c.Samples, s.Clone())
		}
	} else if c.WrongTotal == nil {
		c.WrongTotal = s.Inconsistency()
	}
	if s.Raw {
		c.Raw++
	}
	if s.Class != "" {
		c.Classes.Add(s.Class, index, bytes)
		c.Named.Add(s.Class, index, 0)
	} else {
		c.WithoutClass++
	}
	for _, class := range s.Classes {
		c.Named.Add(class, index, 0)
	}
	for _, note := range s.Notes {
		if note.Code == format.UnknownClass {
			c.Unknown.Add(note.Found, index, 0)
		}
	}
	return bytes
}

func (c *Contents) addPart(index int, part Part) {
	id := c.fileID(part.Path, part.Reader, Kind{part.Format, part.Traits})
	c.Spans = append(c.Spans, Span{id, int32(index), part.Start, part.Length})
	c.Dirs.Add(hadoop.Dir(part.Path), index, part.Length)
}

func (c *Contents) fileID(path, reader string, kind Kind) int32 {
	id := c.Files.ID(path, reader)
	if int(id) == len(c.kindOf) {
		c.kindOf, c.hasReaders = append(c.kindOf, c.kindID(kind)), c.hasReaders || reader != ""
	}
	return id
}

// MoveTo adds these contents to those of the splits before them, and starts afresh.
func (c *Contents) MoveTo(all *Contents) {
	ids := make([]int32, c.Files.Len())
	for id := range int32(len(ids)) {
		ids[id] = all.fileID(c.Files.Path(id), c.Files.reader(id), c.Kind(id))
	}
	for _, span := range c.Spans {
		span.File = ids[span.File]
		all.Spans = append(all.Spans, span)
	}
	c.Hosts.moveTo(&all.Hosts)
	all.Dirs.merge(&c.Dirs)
	all.Classes.merge(&c.Classes)
	all.Named.merge(&c.Named)
	all.Unknown.merge(&c.Unknown)
	all.Samples = append(all.Samples, c.Samples[:min(len(c.Samples), maxSamples-len(all.Samples))]...)
	all.Splits, all.Raw = all.Splits+c.Splits, all.Raw+c.Raw
	all.WithoutInputs, all.WithoutClass = all.WithoutInputs+c.WithoutInputs, all.WithoutClass+c.WithoutClass
	all.WrongTotal = cmp.Or(all.WrongTotal, c.WrongTotal)
	c.Files.empty()
	*c = Contents{Parter: c.Parter, Files: c.Files, Spans: c.Spans[:0], Hosts: c.Hosts, hasSamples: len(all.Samples) == maxSamples}
}

func (c *Contents) kindID(kind Kind) uint16 {
	id := slices.Index(c.Kinds, kind)
	if id < 0 && len(c.Kinds) < maxKinds {
		id, kind.Format = len(c.Kinds), strings.Clone(kind.Format)
		c.Kinds = append(c.Kinds, kind)
	}
	return uint16(max(id, 0))
}

// Finish must follow the last Add.
func (c *Contents) Finish() { c.Spans.Sort() }

// Kind returns how a file is read.
func (c *Contents) Kind(file int32) Kind { return c.Kinds[c.kindOf[file]] }

// Paths returns how many different files there are, whoever reads them.
func (c *Contents) Paths() int {
	if !c.hasReaders {
		return c.Files.Len()
	}
	var paths Files
	for id := range int32(c.Files.Len()) {
		paths.ID(c.Files.Path(id), "")
	}
	return paths.Len()
}

// MainClass returns the entry of the class that most splits have. It has only a name if it is unknown.
func (c *Contents) MainClass() format.Class {
	counts := c.Classes.BySplits()
	if len(counts) == 0 {
		return format.Class{}
	}
	class := c.Class(counts[0].Name)
	class.Name = counts[0].Name
	return class
}
