package figures

import (
	"cmp"
	"slices"
	"strings"

	"splittool/internal/hadoop"
)

// A Tally tells this many names apart, of this many bytes in all. Later ones go uncounted.
const maxNames, maxNameBytes = 200_000, 32 << 20

// A Count is the share of one name.
type Count struct {
	Name   string `json:"name"`
	Splits int    `json:"splits"`
	Bytes  int64  `json:"bytes"`

	First  int `json:"-"` // the split first counted
	latest int // the split last counted
}

func (c *Count) add(split int, bytes int64) {
	if c.Splits == 0 {
		c.First = split
	}
	if c.latest != split {
		c.Splits, c.latest = c.Splits+1, split
	}
	c.Bytes = hadoop.Sum(c.Bytes, bytes)
}

// A Tally is a set of counts. The zero value is empty.
type Tally struct {
	counts    map[string]*Count
	met       []*Count // in that order
	recent    *Count   // the next name is often the same
	nameBytes int
}

// Add credits a name with bytes of a split. A split counts once however often it adds.
func (t *Tally) Add(name string, split int, bytes int64) {
	if t.recent == nil || t.recent.Name != name {
		t.recent = t.count(name)
	}
	t.recent.add(split, bytes)
}

// count returns the count of a name. Past the limits, that is one which is not kept.
func (t *Tally) count(name string) *Count {
	c := t.counts[name]
	if c != nil {
		return c
	}
	c = &Count{Name: strings.Clone(name), latest: -1}
	if len(t.met) < maxNames && t.nameBytes <= maxNameBytes {
		if t.counts == nil {
			t.counts = map[string]*Count{}
		}
		t.counts[c.Name], t.met, t.nameBytes = c, append(t.met, c), t.nameBytes+len(name)
	}
	return c
}

// merge adds the counts of later splits.
func (t *Tally) merge(later *Tally) {
	for _, more := range later.met {
		c := t.count(more.Name)
		c.add(more.First, more.Bytes)
		c.Splits += more.Splits - 1
	}
}

// Get returns the count of a name, or nil.
func (t *Tally) Get(name string) *Count { return t.counts[name] }

// BySplits returns the counts, those with most splits first.
func (t *Tally) BySplits() []*Count { return slices.SortedFunc(slices.Values(t.met), bySplits) }

func bySplits(a, b *Count) int {
	return cmp.Or(b.Splits-a.Splits, cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.Name, b.Name))
}
