package figures

import (
	"cmp"
	"maps"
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

// A Tally is a set of counts. The zero value is empty.
type Tally struct {
	counts    map[string]*Count
	recent    *Count // the next name is often the same
	nameBytes int
}

// Add credits a name with bytes of a split. A split counts once however often it adds.
func (t *Tally) Add(name string, split int, bytes int64) {
	c := t.recent
	if c == nil || c.Name != name {
		c = t.counts[name]
	}
	if c == nil {
		if len(t.counts) == maxNames || t.nameBytes > maxNameBytes {
			return
		}
		if t.counts == nil {
			t.counts = map[string]*Count{}
		}
		c = &Count{Name: strings.Clone(name), First: split, latest: -1}
		t.counts[c.Name] = c
		t.nameBytes += len(name)
	}
	t.recent = c
	if c.latest != split {
		c.Splits, c.latest = c.Splits+1, split
	}
	c.Bytes = hadoop.Sum(c.Bytes, bytes)
}

// Get returns the count of a name, or nil.
func (t *Tally) Get(name string) *Count { return t.counts[name] }

// BySplits returns the counts, those with most splits first.
func (t *Tally) BySplits() []*Count {
	return slices.SortedFunc(maps.Values(t.counts), func(a, b *Count) int {
		return cmp.Or(b.Splits-a.Splits, cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.Name, b.Name))
	})
}
