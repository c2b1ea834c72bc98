// Package figures sums up the splits of a stage, keeping only a few numbers for each.
package figures

import (
	"cmp"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/hadoop"
)

// listed is how many of the largest tasks and directories are kept.
const listed = 10

// The units of sizes, beside what else a class may count, such as "rows".
const (
	Bytes       = "bytes"
	UnknownUnit = "unknown"
)

// A Summary is the figures of one stage. Null in JSON is what the files do not tell.
type Summary struct {
	Splits      int      `json:"splits"`
	Files       *int     `json:"files"`
	InputBytes  *int64   `json:"input_bytes"`
	Sizes       *Sizes   `json:"sizes"`
	Largest     []Large  `json:"largest"`
	Directories []*Count `json:"directories"`
	Classes     []*Count `json:"classes"`
	Hosts       []*Count `json:"hosts"`
	NoHost      *int     `json:"splits_without_host"`

	Contents *Contents `json:"-"`
	Lengths  []int64   `json:"-"` // of each split in the unit of Sizes, or -1
	LogBytes int64     `json:"-"` // in Hudi's log files, which no length counts
	Repeated Repeated  `json:"-"`
	Damaged  bool      `json:"-"` // the figures are of the splits before the damage
}

// A Large is one of the largest splits.
type Large struct {
	Index  int    `json:"index"`
	Task   string `json:"task"` // left to the caller to fill
	Size   int64  `json:"size"`
	Path   string `json:"path,omitempty"` // of its largest range
	Ranges int    `json:"ranges"`

	FromStart bool `json:"-"`
}

type collector struct {
	Summary
	units  []uint8 // the place in byUnit of each split, from 1; 0 if it has no size
	byUnit []*population
}

// A population is the splits that are measured in one unit.
type population struct {
	unit    string
	largest []Large
}

// Of sums up splits. With an error, it also gives the figures of the splits before it.
func Of(src format.Source) (*Summary, error) {
	header, err := src.Header()
	c := &collector{Summary: Summary{Contents: new(Contents)}}
	c.Contents.Layouts = header.Classes
	c.reserve(header.Count)
	if err == nil {
		err = format.Each(src, c.add)
	}
	c.Contents.Finish()
	c.finish(header)
	c.Damaged = err != nil
	return &c.Summary, err
}

// reserve makes room at once. A count is only a claim, but room that is never touched takes no real memory.
func (c *collector) reserve(count int) {
	const most = 1 << 20
	count = max(min(count, most), 0)
	c.Lengths, c.units = make([]int64, 0, count), make([]uint8, 0, count)
	c.Contents.Reserve(count)
	c.Contents.Hosts.Reserve(count)
}

func (c *collector) add(s *format.Split) error {
	ranges := len(c.Contents.Spans)
	bytes := c.Contents.Add(s.Index, s)
	size, unit := max(s.InputLength, 0), cmp.Or(string(s.Counts()), UnknownUnit)
	switch {
	case len(c.Contents.Spans) > ranges || len(s.Inputs) == 0 && s.Unit == format.ByteUnit:
		size, unit = bytes, Bytes
	case !s.HasLength || len(s.Inputs) > 0 || s.Counts() == format.CountsNothing:
		unit = ""
	}
	c.addSize(s, size, unit)
	c.Contents.Hosts.Add(s.Locations)
	c.Repeated.add(s)
	if len(s.Inputs) > 0 && c.Contents.Class(s.Class).Engine() == format.Hudi {
		for _, log := range fields.Files(s) {
			c.LogBytes = hadoop.Sum(c.LogBytes, log.Length)
		}
	}
	return nil
}

func (c *collector) addSize(s *format.Split, size int64, unit string) {
	at := slices.IndexFunc(c.byUnit, func(p *population) bool { return p.unit == unit })
	if at < 0 && unit != "" {
		at = len(c.byUnit)
		c.byUnit = append(c.byUnit, &population{unit: unit})
	}
	c.Lengths, c.units = append(c.Lengths, size), append(c.units, uint8(at+1))
	if at >= 0 {
		c.byUnit[at].rank(s, size)
	}
}

// rank keeps a split if it is among the largest.
func (p *population) rank(s *format.Split, size int64) {
	at := len(p.largest)
	for at > 0 && p.largest[at-1].Size < size {
		at--
	}
	if at == listed {
		return
	}
	large := Large{Index: s.Index, Size: size, Ranges: len(s.Inputs)}
	if len(s.Inputs) > 0 {
		in := slices.MaxFunc(s.Inputs, func(a, b format.Range) int { return cmp.Compare(a.Length, b.Length) })
		large.Path, large.FromStart = strings.Clone(in.Path), in.Start == 0
	}
	p.largest = slices.Insert(p.largest[:min(len(p.largest), listed-1)], at, large)
}

// mainUnit returns the place in byUnit of the unit that says most: bytes, or else one that is known. It may be -1.
func (c *collector) mainUnit() int {
	for _, wanted := range []func(*population) bool{
		func(p *population) bool { return p.unit == Bytes },
		func(p *population) bool { return p.unit != UnknownUnit },
	} {
		if at := slices.IndexFunc(c.byUnit, wanted); at >= 0 {
			return at
		}
	}
	return len(c.byUnit) - 1
}

func (c *collector) finish(h format.Header) {
	dirs := c.Contents.Dirs.BySplits()
	c.Splits, c.Directories, c.Classes = c.Contents.Splits, dirs[:min(len(dirs), listed)], c.Contents.Classes.BySplits()
	if h.HasSplit {
		c.Files = new(c.Contents.Paths())
	}
	main := c.mainUnit()
	sizes := make([]int64, 0, len(c.Lengths))
	for i, size := range c.Lengths {
		if main >= 0 && int(c.units[i]) == main+1 {
			sizes = append(sizes, size)
		} else {
			c.Lengths[i] = -1
		}
	}
	if main >= 0 {
		c.Sizes, c.Largest = describe(sizes, c.byUnit[main].unit), c.byUnit[main].largest
	}
	if c.Splits == 0 {
		c.InputBytes = new(int64(0))
	} else if main >= 0 && c.Sizes.Unit == Bytes {
		c.InputBytes = &c.Sizes.Total
	}
	hosts, noHost := c.Contents.Hosts.Tally(func(split int) int64 {
		if c.InputBytes == nil {
			return 0
		}
		return c.Lengths[split]
	})
	c.Hosts = hosts.ByBytes()
	if h.HasEntries() {
		c.NoHost = &noHost
	}
}

// CountBelow returns how many splits are smaller than a size.
func (s *Summary) CountBelow(size int64) (count int) {
	for _, length := range s.Lengths {
		if length >= 0 && length < size {
			count++
		}
	}
	return count
}
