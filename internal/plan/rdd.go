package plan

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/render"
)

// An RDD is a set of partitions, and the way they follow from other RDDs.
type RDD struct {
	ID         int
	Class      string
	Name       string
	CallSite   string
	Partitions int // or Unknown
	Deps       []Dep
	Cached     bool       // marked for caching
	Stored     int        // partitions in the cache before the first job
	Hosts      [][]string // of each partition, if it has a preference of its own
	Splits     [][]string // of each partition, if it is an input
	CountedBy  string     // what set Partitions, if the input's own text did not
	Union      bool       // Deps are ranges that lie end to end
}

// A Dep says which partitions of a parent each partition of its child reads.
type Dep struct {
	Kind    DepKind
	Parent  *RDD
	Shuffle *Shuffle // for Wide
	Groups  [][]int  // for Mapped: the parent partitions of each child partition

	InStart, OutStart, Length int // for Ranged
}

// A DepKind is the class of a dependency. All but Wide are narrow.
type DepKind int

// The kinds.
const (
	OneToOne DepKind = iota
	Ranged
	Mapped
	Opaque // narrow, in a way that the input does not give
	Wide
)

// A Shuffle is shared by the dependencies that read the same map output.
type Shuffle struct {
	ID     int // or Unknown
	Writer *RDD
}

func (r *RDD) String() string { return fmt.Sprintf("%s[%d]", cmp.Or(r.Class, "RDD"), r.ID) }

// Has says how many partitions r has, for a message.
func (r *RDD) Has() string {
	return fmt.Sprintf("RDD %d has %s", r.ID, render.Count(r.Partitions, "partition"))
}

// ReadsShuffle reports whether r has a wide dependency.
func (r *RDD) ReadsShuffle() bool {
	return slices.ContainsFunc(r.Deps, func(d Dep) bool { return d.Kind == Wide })
}

// ParentsFirst returns roots and all they reach by the dependencies that follow accepts,
// each after its parents. It fails on a cycle.
func ParentsFirst(roots []*RDD, follow func(child *RDD, d Dep) bool) ([]*RDD, error) {
	var order []*RDD
	done := map[*RDD]bool{} // false while its parents are being visited
	var visit func(r *RDD) error
	visit = func(r *RDD) error {
		if done[r] {
			return nil
		}
		done[r] = false
		for _, d := range r.Deps {
			if !follow(r, d) {
				continue
			}
			if finished, seen := done[d.Parent]; seen && !finished {
				return Invalid("cycle: RDD %d depends on itself, through its parent RDD %d", r.ID, d.Parent.ID)
			}
			if err := visit(d.Parent); err != nil {
				return err
			}
		}
		done[r] = true
		order = append(order, r)
		return nil
	}
	for _, r := range roots {
		if err := visit(r); err != nil {
			return nil, err
		}
	}
	return order, nil
}

// AnyDep makes [ParentsFirst] follow all dependencies.
func AnyDep(*RDD, Dep) bool { return true }

// NarrowDep makes [ParentsFirst] stay within a stage.
func NarrowDep(_ *RDD, d Dep) bool { return d.Kind != Wide }
