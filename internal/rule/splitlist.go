package rule

import (
	"cmp"
	"slices"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
)

// A SplitList keeps splits in less than half the memory of a slice of them. The zero value is empty.
type SplitList struct {
	ranges []format.Range // those of all splits, end to end
	ends   []int32
	hosts  figures.HostLists
	order  []int32 // the splits, by the numbers that they were added under
}

// ListOf returns a list of some splits.
func ListOf(splits []Split) (list SplitList) {
	list.Reserve(len(splits), len(splits))
	for _, s := range splits {
		list.Add(s)
	}
	return list
}

// Reserve makes room, so that the list is not copied as it fills. It must come before Add.
func (l *SplitList) Reserve(splits, ranges int) {
	l.ranges, l.ends, l.order = make([]format.Range, 0, ranges), make([]int32, 0, splits), make([]int32, 0, splits)
	l.hosts.Reserve(splits)
}

// Add puts a split at the end.
func (l *SplitList) Add(s Split) {
	l.order = append(l.order, int32(len(l.order)))
	l.ranges = append(l.ranges, s.Inputs...)
	l.ends = append(l.ends, int32(len(l.ranges)))
	l.hosts.Add(s.Hosts)
}

// Len returns how many splits there are.
func (l *SplitList) Len() int { return len(l.order) }

// At returns a split. It appends the hosts to room, which may be nil.
func (l *SplitList) At(i int, room []string) Split {
	added := l.order[i]
	return Split{l.rangesOf(added), l.hosts.Append(room, int(added))}
}

// Ranges returns those of all the splits, in no order.
func (l *SplitList) Ranges() []format.Range { return l.ranges }

func (l *SplitList) rangesOf(added int32) []format.Range {
	var start int32
	if added > 0 {
		start = l.ends[added-1]
	}
	return slices.Clip(l.ranges[start:l.ends[added]])
}

func (l *SplitList) sortLargestFirst() {
	lengths := make([]int64, l.Len())
	for _, added := range l.order {
		lengths[added] = hadoop.Length(l.rangesOf(added))
	}
	slices.SortFunc(l.order, func(a, b int32) int { return cmp.Or(cmp.Compare(lengths[b], lengths[a]), int(a-b)) })
}

// EmptyList returns a list with room for the splits of some files, so that it is not copied as it fills.
// An error is left for [Client.Each] to meet.
func (c *Client) EmptyList(files Files) (list SplitList) {
	switch c.Rule {
	case BySize:
		if n, err := c.countBySize(files); err == nil && n <= MaxSplits {
			list.Reserve(int(n), int(n))
		}
	case Combined:
		if c.memo != nil {
			list.Reserve(0, len(c.memo.layout.lengths))
		}
	}
	return list
}

// List returns the splits in the order of their tasks, with as many hosts as the client keeps.
func (c *Client) List(files Files) (SplitList, error) {
	if _, err := c.Config.Int32(conf.KeyMaxLocations, 0); err != nil {
		return SplitList{}, err
	}
	list, most := c.EmptyList(files), c.Config.MaxLocations()
	err := c.Each(files, func(s Split) {
		s.Hosts = s.Hosts[:min(len(s.Hosts), most)]
		list.Add(s)
	})
	list.sortLargestFirst() // as JobSubmitter does, so that they start first
	return list, err
}

// Splits is [Client.List] as a slice.
func (c *Client) Splits(files Files) (splits []Split, err error) {
	list, err := c.List(files)
	for i := range list.Len() {
		splits = append(splits, list.At(i, nil))
	}
	return splits, err
}
