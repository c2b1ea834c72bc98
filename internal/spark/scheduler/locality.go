package scheduler

import (
	"slices"
	"strings"

	"splittool/internal/plan"
)

// Spark gives reducers a preference only below this many maps and this many reducers.
const reducerLocalityLimit = 1000

// trace follows the task that computes start back through its stage. It returns the task and the
// blocks that it will put in the cache.
//
// As in Spark, the first block with a preference decides: depth first, dependencies in order.
func (s *scheduler) trace(start block) (t plan.Task, caches []block) {
	t = plan.Task{Partition: start.partition, Preference: plan.Prefer(nil)}
	decide := func(p plan.Preference) {
		if t.Source == plan.Anywhere {
			t.Preference = p
		}
	}
	seen, owns := map[block]bool{}, map[block]plan.Preference{}
	for todo := []block{start}; len(todo) > 0 && s.Check() == nil; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		b.rdd = s.shortcut[b.rdd]
		if seen[b] {
			continue
		}
		seen[b] = true
		if s.allCached(b.rdd) || s.cache[b.rdd][b.partition] {
			decide(plan.Preference{Source: plan.FromCache})
			continue
		}
		if b.rdd.Stored > 0 { // some partitions, but a debug string does not say which
			decide(plan.Preference{})
		}
		if t.Source == plan.Anywhere {
			decide(s.own(b, owns))
		}
		if b.rdd.Cached {
			caches = append(caches, b)
		}
		if b.rdd.Splits != nil {
			t.Splits = append(t.Splits, b.rdd.Splits[b.partition]...)
		}
		parents := s.parents(b)
		slices.Reverse(parents)
		todo = append(todo, parents...)
	}
	return t, caches
}

// own returns the preference of b itself, which ignores the cache.
func (s *scheduler) own(b block, known map[block]plan.Preference) plan.Preference {
	r := b.rdd
	zips := strings.HasPrefix(r.Class, "ZippedPartitions")
	switch {
	case r.Hosts != nil && r.Hosts[b.partition] != nil:
		return plan.Prefer(r.Hosts[b.partition])
	case len(r.Deps) == 0 || !r.Union && slices.ContainsFunc(r.Deps, isOpaque):
		return plan.Preference{}
	case followsMapOutput(r):
		return plan.Preference{Source: plan.FromShuffle}
	case !r.Union && !zips && r.Class != "CartesianRDD" || s.Check() != nil:
		return plan.Prefer(nil)
	}
	if _, ok := known[b]; !ok {
		var parents []plan.Preference
		for _, parent := range s.parents(b) {
			p := s.own(parent, known)
			s.Steps += len(p.Hosts)
			parents = append(parents, p)
		}
		known[b] = merge(parents, zips)
	}
	return known[b]
}

func isOpaque(d plan.Dep) bool { return d.Kind == plan.Opaque }

// merge returns all the hosts of prefs or, with sharedFirst, those that all share if there are any.
func merge(prefs []plan.Preference, sharedFirst bool) plan.Preference {
	var all []string
	count := map[string]int{}
	for _, p := range prefs {
		if p.Source != plan.FromInput && p.Source != plan.Anywhere {
			return p // hosts that cannot be named cannot be merged
		}
		for _, host := range p.Hosts {
			count[host]++
			if count[host] == 1 {
				all = append(all, host)
			}
		}
	}
	shared := slices.DeleteFunc(slices.Clone(all), func(host string) bool { return count[host] < len(prefs) })
	if sharedFirst && len(shared) > 0 {
		return plan.Prefer(shared)
	}
	return plan.Prefer(all)
}

// followsMapOutput reports whether r's tasks prefer the executors that hold most of their input.
func followsMapOutput(r *plan.RDD) bool {
	if len(r.Deps) != 1 || r.Deps[0].Kind != plan.Wide {
		return false
	}
	maps := r.Deps[0].Parent.Partitions
	return (r.Class == "" || r.Class == "ShuffledRDD" || r.Class == "ShuffledRowRDD") &&
		maps > 0 && maps < reducerLocalityLimit && r.Partitions < reducerLocalityLimit
}

// shortcuts maps each of rdds, given parents first, to the nearest RDD that can make a difference
// to a task. A long chain of plain maps is then walked once, and not once for each task.
func shortcuts(rdds []*plan.RDD) map[*plan.RDD]*plan.RDD {
	to := make(map[*plan.RDD]*plan.RDD, len(rdds))
	for _, r := range rdds {
		to[r] = r
		if r.Cached || r.Hosts != nil || r.Splits != nil || len(r.Deps) == 0 {
			continue
		}
		target := to[r.Deps[0].Parent]
		elsewhere := func(d plan.Dep) bool { return d.Kind != plan.OneToOne || to[d.Parent] != target }
		// A zip asks its parents for their own preference, which may differ from their cache's.
		if !slices.ContainsFunc(r.Deps, elsewhere) && (len(r.Deps) == 1 || !target.Cached) {
			to[r] = target
		}
	}
	return to
}
