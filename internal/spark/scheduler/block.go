package scheduler

import (
	"sort"

	"splittool/internal/plan"
)

// A block is one partition of one RDD.
type block struct {
	rdd       *plan.RDD
	partition int
}

// parents returns the blocks that b reads through narrow dependencies, in order. It counts the work.
func (s *scheduler) parents(b block) []block {
	deps := b.rdd.Deps
	if b.rdd.Union { // which may have thousands of parents
		i := sort.Search(len(deps), func(i int) bool { return b.partition < deps[i].OutStart+deps[i].Length })
		deps = deps[i : i+1]
	}
	var blocks []block
	for _, d := range deps {
		switch offset := b.partition - d.OutStart; {
		case d.Kind == plan.OneToOne:
			blocks = append(blocks, block{d.Parent, b.partition})
		case d.Kind == plan.Ranged && offset >= 0 && offset < d.Length:
			blocks = append(blocks, block{d.Parent, d.InStart + offset})
		case d.Kind == plan.Mapped:
			for _, p := range d.Groups[b.partition] {
				blocks = append(blocks, block{d.Parent, p})
			}
		}
	}
	s.Steps += 1 + max(len(blocks), len(deps))
	return blocks
}
