package lineage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// size gives each of rdds, parents first, its partition count, and checks its dependencies against it.
func (l *lineage) size(rdds []*plan.RDD, inputs map[int][]plan.Task) error {
	for _, id := range slices.Sorted(maps.Keys(inputs)) {
		switch r := l.byID[id]; {
		case r == nil:
			return plan.OptionError(fmt.Sprintf("--splits: the lineage has no RDD %d", id))
		case len(r.Deps) > 0:
			return plan.OptionError(fmt.Sprintf("--splits: RDD %d is not an input: it reads RDD %d",
				id, r.Deps[0].Parent.ID))
		}
	}
	for _, r := range rdds {
		stated := l.docs[r].Partitions
		follows := l.placeRanges(r)
		if splits, ok := inputs[r.ID]; ok {
			takeSplits(r, splits)
			follows = true
		} else if follows {
			r.Hosts, r.Splits = nil, nil // they described other partitions
		}
		switch {
		case stated != nil && !follows:
			r.Partitions = *stated
		case len(r.Deps) == 0 && r.Hosts == nil && r.Splits == nil:
			return plan.Invalid(`RDD %d is an input: give it "partitions" or "hosts", or use --splits %d=INPUT`,
				r.ID, r.ID)
		default:
			inferPartitions(r)
			l.resized[r] = stated != nil && *stated != r.Partitions
		}
		if err := checkPartitions(r); err != nil {
			return err
		}
	}
	return nil
}

// placeRanges lays r's ranges end to end, over whole parents, where the document does not say
// otherwise. It reports whether r takes its count from a parent that was resized.
func (l *lineage) placeRanges(r *plan.RDD) (follows bool) {
	next := 0
	for i, doc := range l.docs[r].Deps {
		d := &r.Deps[i]
		was := valueOr(l.docs[d.Parent].Partitions, plan.Unknown)
		switch d.Kind {
		case plan.OneToOne:
			follows = follows || l.resized[d.Parent] && valueOr(l.docs[r].Partitions, was) == was
		case plan.Ranged:
			if l.resized[d.Parent] && valueOr(doc.Length, was) == was {
				follows, doc.Length = true, nil
			}
			if follows {
				doc.OutStart = nil
			}
			d.InStart, d.OutStart = valueOr(doc.InStart, 0), valueOr(doc.OutStart, next)
			d.Length = valueOr(doc.Length, d.Parent.Partitions-d.InStart)
			next = d.OutStart + d.Length
		}
	}
	r.Union = len(r.Deps) > 0 && !slices.ContainsFunc(r.Deps, func(d plan.Dep) bool { return d.Kind != plan.Ranged })
	if r.Union {
		slices.SortStableFunc(r.Deps, func(a, b plan.Dep) int {
			return cmp.Or(cmp.Compare(a.OutStart, b.OutStart), cmp.Compare(a.Length, b.Length))
		})
	}
	return follows
}

func takeSplits(r *plan.RDD, splits []plan.Task) {
	r.Hosts, r.Splits = make([][]string, len(splits)), make([][]string, len(splits))
	for i, s := range splits {
		r.Hosts[i], r.Splits[i] = s.Hosts, s.Splits
		if s.Source == plan.Anywhere {
			r.Hosts[i] = []string{} // none, which is not unknown
		}
	}
	r.Name, r.CountedBy = "", "given with --splits"
}

func inferPartitions(r *plan.RDD) {
	narrow, widest := plan.Unknown, 0
	for _, d := range r.Deps {
		switch d.Kind {
		case plan.OneToOne:
			narrow = max(narrow, d.Parent.Partitions)
		case plan.Ranged:
			narrow = max(narrow, d.OutStart+d.Length, 0)
		case plan.Mapped:
			narrow = max(narrow, len(d.Groups))
		default:
			widest = max(widest, d.Parent.Partitions)
		}
	}
	switch {
	case len(r.Deps) == 0:
		r.Partitions = max(len(r.Hosts), len(r.Splits))
	case narrow != plan.Unknown:
		r.Partitions = narrow
	default:
		r.Partitions, r.CountedBy = widest, "by default, as in its largest parent"
	}
}

func checkPartitions(r *plan.RDD) error {
	switch {
	case r.Partitions < 0 || r.Partitions > plan.MaxPartitions:
		return plan.Invalid("%s: expected 0 to %s", r.Has(), render.Number(plan.MaxPartitions))
	case r.Hosts != nil && len(r.Hosts) != r.Partitions:
		return plan.Invalid(`%s, but "hosts" has lists for %d`, r.Has(), len(r.Hosts))
	case r.Splits != nil && len(r.Splits) != r.Partitions:
		return plan.Invalid(`%s, but "splits" has lists for %d`, r.Has(), len(r.Splits))
	}
	covered := 0
	for _, d := range r.Deps {
		if err := checkDep(r, d); err != nil {
			return err
		}
		if r.Union && d.OutStart != covered {
			return plan.Invalid("RDD %d: the range from RDD %d starts at partition %d: "+
				"expected %d, with no gap or overlap",
				r.ID, d.Parent.ID, d.OutStart, covered)
		}
		covered += d.Length
	}
	if r.Union && covered != r.Partitions {
		return plan.Invalid("%s, but its ranges cover %d", r.Has(), covered)
	}
	return nil
}

func checkDep(r *plan.RDD, d plan.Dep) error {
	within := func(start, n int) bool { return start >= 0 && d.Length >= 0 && start <= n && d.Length <= n-start }
	switch {
	case d.Kind == plan.OneToOne && d.Parent.Partitions != r.Partitions:
		return plan.Invalid("%s, but it depends one to one on RDD %d, which has %d",
			r.Has(), d.Parent.ID, d.Parent.Partitions)
	case d.Kind == plan.Ranged && !within(d.InStart, d.Parent.Partitions):
		return plan.Invalid("RDD %d reads a range of %d from partition %d on, but %s",
			r.ID, d.Length, d.InStart, d.Parent.Has())
	case d.Kind == plan.Ranged && !within(d.OutStart, r.Partitions):
		return plan.Invalid("%s, but RDD %d fills a range of %d from partition %d on",
			r.Has(), d.Parent.ID, d.Length, d.OutStart)
	case d.Kind == plan.Mapped && len(d.Groups) != r.Partitions:
		return plan.Invalid(`%s, but its "map" onto RDD %d has lists for %d`, r.Has(), d.Parent.ID, len(d.Groups))
	}
	for _, p := range slices.Concat(d.Groups...) {
		if p < 0 || p >= d.Parent.Partitions {
			return plan.Invalid(`RDD %d: its "map" reads partition %d, but %s`, r.ID, p, d.Parent.Has())
		}
	}
	return nil
}
