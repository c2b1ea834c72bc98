package plan

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

type rdd struct {
	id         int
	class      string
	name       string
	callSite   string
	partitions int // or unknown
	deps       []dep
	cached     bool       // marked for caching
	stored     int        // partitions in the cache before the first job
	hosts      [][]string // of each partition, if it has a preference of its own
	splits     [][]string // of each partition, if it is an input
	countedBy  string     // what set partitions, if the input's own text did not
	union      bool       // deps are ranges that lie end to end
}

// A dep says which partitions of a parent each partition of its child reads.
type dep struct {
	kind    depKind
	parent  *rdd
	shuffle *shuffle // for wide
	groups  [][]int  // for mapped: the parent partitions of each child partition

	inStart, outStart, length int // for ranged
}

type depKind int

const (
	oneToOne depKind = iota
	ranged
	mapped
	opaque // narrow, in a way that the input does not give
	wide
)

// A shuffle is shared by the dependencies that read the same map output.
type shuffle struct {
	id     int // or unknown
	writer *rdd
}

// A block is one partition of one RDD.
type block struct {
	rdd       *rdd
	partition int
}

func (r *rdd) String() string { return fmt.Sprintf("%s[%d]", cmp.Or(r.class, "RDD"), r.id) }

func (r *rdd) readsShuffle() bool {
	return slices.ContainsFunc(r.deps, func(d dep) bool { return d.kind == wide })
}

// parents returns the blocks that b reads through narrow dependencies, in order.
func (b block) parents() []block {
	deps := b.rdd.deps
	if b.rdd.union { // which may have thousands of parents
		i := sort.Search(len(deps), func(i int) bool { return b.partition < deps[i].outStart+deps[i].length })
		deps = deps[i : i+1]
	}
	var blocks []block
	for _, d := range deps {
		switch offset := b.partition - d.outStart; {
		case d.kind == oneToOne:
			blocks = append(blocks, block{d.parent, b.partition})
		case d.kind == ranged && offset >= 0 && offset < d.length:
			blocks = append(blocks, block{d.parent, d.inStart + offset})
		case d.kind == mapped:
			for _, p := range d.groups[b.partition] {
				blocks = append(blocks, block{d.parent, p})
			}
		}
	}
	return blocks
}

// parentsFirst returns roots and all they reach by the dependencies that follow accepts,
// each after its parents. It fails on a cycle.
func parentsFirst(roots []*rdd, follow func(child *rdd, d dep) bool) ([]*rdd, error) {
	var order []*rdd
	done := map[*rdd]bool{} // false while its parents are being visited
	var visit func(r *rdd) error
	visit = func(r *rdd) error {
		done[r] = false
		for _, d := range r.deps {
			if !follow(r, d) {
				continue
			}
			if finished, seen := done[d.parent]; !seen {
				if err := visit(d.parent); err != nil {
					return err
				}
			} else if !finished {
				return invalid("cycle: RDD %d depends on itself, by way of its parent RDD %d", r.id, d.parent.id)
			}
		}
		done[r] = true
		order = append(order, r)
		return nil
	}
	for _, r := range roots {
		if !done[r] {
			if err := visit(r); err != nil {
				return nil, err
			}
		}
	}
	return order, nil
}

func anyDep(*rdd, dep) bool        { return true }
func narrowDep(_ *rdd, d dep) bool { return d.kind != wide }
