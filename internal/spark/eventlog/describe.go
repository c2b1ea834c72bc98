package eventlog

import (
	"cmp"
	"slices"
	"strconv"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/textfile"
)

// This many bytes of names count as one more thing that is kept.
const textPerItem = 1024

// weight is what keeping the stage counts for in [plan.Cost.List].
func (info stageInfo) weight() int {
	n := len(info.Name)/textPerItem + len(info.Parents)
	for _, r := range info.RDDs {
		n += max(len(r.Parents), 1) + (len(r.Name)+len(r.CallSite))/textPerItem
	}
	return n
}

// describe fills in s, which has the id of info. A parent is looked up in known. One that is not
// there becomes a stage with only an id.
func (info stageInfo) describe(s *plan.Stage, known map[int]*plan.Stage) error {
	if len(info.RDDs) == 0 || len(info.RDDs) > plan.MaxRDDs || info.NumTasks < 0 || info.ID < 0 {
		return plan.Invalid(`expected a "Stage ID", a "Number of Tasks" and 1 to %s in "RDD Info"`,
			render.Count(plan.MaxRDDs, "RDD"))
	}
	rdds, err := info.rdds()
	if err != nil {
		return err
	}
	s.RDDs, s.NumTasks, s.Unlinked = rdds, info.NumTasks, info.Parents == nil
	for _, id := range slices.Compact(slices.Sorted(slices.Values(info.Parents))) {
		if id < 0 || id >= info.ID { // Spark numbers parents first
			return plan.Invalid("unknown parent: the job has no earlier stage %d", id)
		}
		parent := cmp.Or(known[id], bareStage(id))
		parent.Kind = plan.ShuffleMap
		s.Parents = append(s.Parents, parent)
	}
	return nil
}

// bareStage returns a stage of which only the id is known.
func bareStage(id int) *plan.Stage {
	return &plan.Stage{ID: id, Shuffle: plan.Unknown, NumTasks: plan.Unknown, Fate: plan.Unreached, Unlinked: true}
}

// rdds returns the stage's RDDs, parents first.
func (info stageInfo) rdds() ([]*plan.RDD, error) {
	var rdds []*plan.RDD
	inside := map[int]*plan.RDD{}
	for _, in := range info.RDDs {
		r := in.rdd()
		inside[r.ID], rdds = r, append(rdds, r)
	}
	last := rdds[0]
	if info.Parents == nil { // with no links to go by, an older RDD has a lower id
		slices.SortFunc(rdds[1:], func(a, b *plan.RDD) int { return cmp.Compare(a.ID, b.ID) })
		return append(rdds[1:], last), nil
	}
	for i, r := range rdds {
		for _, id := range info.RDDs[i].Parents {
			if inside[id] != nil {
				r.Deps = append(r.Deps, plan.Dep{Kind: plan.Opaque, Parent: inside[id]})
			} else {
				r.Deps = append(r.Deps, plan.Dep{Kind: plan.Wide, Parent: &plan.RDD{ID: id}})
			}
		}
	}
	sorted, err := plan.ParentsFirst([]*plan.RDD{last}, plan.NarrowDep)
	if err == nil && len(sorted) != len(rdds) {
		err = plan.Invalid("it lists an RDD that RDD %d, its last, does not reach", last.ID)
	}
	return sorted, err
}

var className = textfile.Pattern(`^\w+RDD\d?$`)

func (in rddInfo) rdd() *plan.RDD {
	r := &plan.RDD{
		ID: in.ID, CallSite: in.CallSite, Partitions: in.Partitions, Cached: in.Level.Disk || in.Level.Memory,
	}
	// For an RDD without a name, Spark logs its class in that place. Before 1.4 it logged the id.
	if className().MatchString(in.Name) {
		r.Class = in.Name
	} else if in.Name != strconv.Itoa(in.ID) {
		r.Name = in.Name
	}
	return r
}
