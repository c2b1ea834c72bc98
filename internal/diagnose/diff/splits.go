package diff

import (
	"cmp"
	"slices"
)

// A SplitChange is a split that only one job has, or that reads the same in both but differs otherwise.
type SplitChange struct {
	Change Change `json:"change"`
	A      *int   `json:"a"` // its index in each job
	B      *int   `json:"b"`
	Reads  string `json:"reads"` // its first file, or its fields
}

// A pair is a [SplitChange] in little memory.
type pair struct {
	change  Change
	a, b    int32 // or absent
	subject int32
}

const absent = -1

// Several splits of a job may read the same, as with MultipleInputs. Those that are most alike are
// paired first, so that a change to one of them is not blamed on another.
var likenesses = []func(a, b split) int{
	func(a, b split) int {
		if a.reads != b.reads {
			return cmp.Compare(a.reads, b.reads)
		}
		return cmp.Or(byFields(a, b), cmp.Compare(a.hosts, b.hosts))
	},
	byFields,
	func(a, b split) int { return cmp.Compare(a.reads, b.reads) },
}

func byFields(a, b split) int {
	return cmp.Or(cmp.Compare(a.reads, b.reads), cmp.Compare(a.class, b.class), cmp.Compare(a.fields, b.fields))
}

// compareSplits pairs the splits that read the same. It must follow compareFiles.
func (c *Comparison) compareSplits(d *Diff) {
	var pairs []pair
	onlyA, onlyB := c.A.splits, c.B.splits
	for _, likeness := range likenesses {
		onlyA, onlyB = match(onlyA, onlyB, likeness, func(a, b split) {
			d.Matched++
			if change := splitChange(a, b); change != "" {
				pairs = append(pairs, pair{change, a.index, b.index, a.subject})
			}
		})
	}
	alone := func(p pair) {
		d.sameBytes = d.sameBytes && p.subject >= 0
		// If files have changed, they explain why the splits of files have no partner.
		if p.subject < 0 || len(d.fileChanges) == 0 {
			pairs = append(pairs, p)
		}
	}
	for _, s := range onlyA {
		alone(pair{Removed, s.index, absent, s.subject})
	}
	for _, s := range onlyB {
		alone(pair{Added, absent, s.index, s.subject})
	}
	slices.SortFunc(pairs, func(x, y pair) int { return cmp.Compare(x.order(), y.order()) })

	d.splitChanges = map[Change]int{}
	for _, p := range pairs {
		d.splitChanges[p.change]++
	}
	d.Splits = func(add func(SplitChange) error) error {
		for _, p := range pairs {
			if err := add(c.expand(p)); err != nil {
				return err
			}
		}
		return nil
	}
}

// match calls found for each two splits that are alike, and returns the rest. It reuses a and b.
func match(a, b []split, likeness func(a, b split) int, found func(a, b split)) (restA, restB []split) {
	order := func(x, y split) int { return cmp.Or(likeness(x, y), int(x.index-y.index)) }
	slices.SortFunc(a, order)
	slices.SortFunc(b, order)
	restA, restB = a[:0], b[:0]
	for len(a) > 0 && len(b) > 0 {
		switch order := likeness(a[0], b[0]); {
		case order < 0:
			restA, a = append(restA, a[0]), a[1:]
		case order > 0:
			restB, b = append(restB, b[0]), b[1:]
		default:
			found(a[0], b[0])
			a, b = a[1:], b[1:]
		}
	}
	return append(restA, a...), append(restB, b...)
}

// splitChange returns the first difference between two splits that read the same, or "".
func splitChange(a, b split) Change {
	switch {
	case a.class != b.class:
		return OtherClass
	case a.length != b.length && a.length != 0 && b.length != 0:
		return OtherLength
	case a.fields != b.fields:
		return OtherFields
	case a.hosts != b.hosts:
		return OtherHosts
	}
	return ""
}

// order sorts by index, with a split of A before the added one of the same index.
func (p pair) order() int64 {
	if p.a == absent {
		return 2*int64(p.b) + 1
	}
	return 2 * int64(p.a)
}

func (c *Comparison) expand(p pair) SplitChange {
	change := SplitChange{Change: p.change}
	side := c.B
	if p.a != absent {
		change.A, side = new(int(p.a)), c.A
	}
	if p.b != absent {
		change.B = new(int(p.b))
	}
	if p.subject < 0 {
		change.Reads = side.descriptions[-1-p.subject]
	} else {
		change.Reads = c.path(p.subject)
	}
	return change
}
