// Package figures sums up the splits of a stage, keeping only a few numbers for each.
package figures

import (
	"slices"
	"strings"

	"splittool/format"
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

	claimed int    // how many splits the header counts
	unit    string // the one that says most, of those met so far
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

// Of sums up splits, each as what the function as makes of it, on any goroutine.
// With an error, it also gives the figures of the splits before it.
func Of(src format.Source, as func(*format.Split) *format.Split) (*Summary, error) {
	header, err := src.Header()
	s := &Summary{Contents: new(Contents), claimed: header.Count}
	s.Contents.Layouts = header.Classes
	// A count is only a claim, but room that is never touched takes no real memory.
	room := max(min(header.Count, 1<<20), 0)
	s.Lengths = make([]int64, 0, room)
	s.Contents.Reserve(room)
	s.Contents.Hosts.Reserve(room)
	if err == nil {
		err = format.InBatches(src, func() format.Batch {
			return &batch{into: s, as: as, contents: Contents{Parter: Parter{Layouts: header.Classes}}}
		})
	}
	s.Contents.Finish()
	s.finish(header)
	s.Damaged = err != nil
	return s, err
}

// makeRoom believes more of the count as the splits bear it out. Growing by steps would leave each smaller copy behind.
func (s *Summary) makeRoom(more int) {
	have := len(s.Lengths)
	if room := min(s.claimed, 16*have); have+more > cap(s.Lengths) && room > cap(s.Lengths) {
		s.Lengths = append(make([]int64, 0, room), s.Lengths...)
		if spans := s.Contents.Spans; cap(spans) < room {
			s.Contents.Spans = append(make(Spans, 0, room), spans...)
		}
	}
}

// addSize keeps the sizes, and the largest splits, in one unit: bytes, or else the first that is known.
func (s *Summary) addSize(m *measure) {
	size, unit := m.Size, m.unit
	if unit != s.unit && unit != "" && (unit == Bytes || s.unit == "" || s.unit == UnknownUnit) {
		s.unit, s.Largest = unit, nil
		for i := range s.Lengths {
			s.Lengths[i] = -1
		}
	}
	if unit == "" || unit != s.unit {
		s.Lengths = append(s.Lengths, -1)
		return
	}
	s.Lengths = append(s.Lengths, size)
	at := len(s.Largest)
	for at > 0 && s.Largest[at-1].Size < size {
		at--
	}
	if at == listed {
		return
	}
	m.Path = strings.Clone(m.Path)
	s.Largest = slices.Insert(s.Largest[:min(len(s.Largest), listed-1)], at, m.Large)
}

func (s *Summary) finish(h format.Header) {
	dirs := s.Contents.Dirs.BySplits()
	s.Splits, s.Directories, s.Classes = s.Contents.Splits, dirs[:min(len(dirs), listed)], s.Contents.Classes.BySplits()
	if h.HasSplit {
		s.Files = new(s.Contents.Paths())
	}
	if s.unit != "" {
		s.Sizes = Describe(s.Lengths, s.unit)
	}
	if s.Splits == 0 {
		s.InputBytes = new(int64(0))
	} else if s.unit == Bytes {
		s.InputBytes = &s.Sizes.Total
	}
	hosts, without := s.Contents.Hosts.tally(func(split int) int64 {
		if s.unit != Bytes {
			return 0
		}
		return s.Lengths[split]
	})
	if s.Hosts = hosts; h.HasEntries() {
		s.NoHost = &without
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
