package plan

import (
	"slices"
	"strings"
)

// Spark gives reducers a preference only below this many maps and this many reducers.
const reducerLocalityLimit = 1000

// trace follows the task that computes start back through its stage. It returns the task and the
// blocks that it will put in the cache.
//
// As in Spark, the first block with a preference decides: depth first, dependencies in order.
func (s *scheduler) trace(start block) (t task, caches []block) {
	t = task{partition: start.partition, preference: prefer(nil)}
	settle := func(p preference) {
		if t.source == anywhere {
			t.preference = p
		}
	}
	seen, owns := map[block]bool{}, map[block]preference{}
	for todo := []block{start}; len(todo) > 0 && s.check() == nil; {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		b.rdd = s.shortcut[b.rdd]
		if seen[b] {
			continue
		}
		seen[b] = true
		if s.allCached(b.rdd) || s.cache[b.rdd][b.partition] {
			settle(preference{source: fromCache})
			continue
		}
		if b.rdd.stored > 0 { // some partitions, but a debug string does not say which
			settle(preference{})
		}
		if t.source == anywhere {
			settle(s.own(b, owns))
		}
		if b.rdd.cached {
			caches = append(caches, b)
		}
		if b.rdd.splits != nil {
			t.splits = append(t.splits, b.rdd.splits[b.partition]...)
		}
		parents := s.parents(b)
		slices.Reverse(parents)
		todo = append(todo, parents...)
	}
	return t, caches
}

// parents is [block.parents] with the work counted.
func (s *scheduler) parents(b block) []block {
	parents := b.parents()
	if s.steps += 1 + len(parents); !b.rdd.union {
		s.steps += max(len(b.rdd.deps)-len(parents), 0)
	}
	return parents
}

// own returns the preference of b itself, which pays no heed to the cache.
func (s *scheduler) own(b block, known map[block]preference) preference {
	r := b.rdd
	zips := strings.HasPrefix(r.class, "ZippedPartitions")
	switch {
	case r.hosts != nil && r.hosts[b.partition] != nil:
		return prefer(r.hosts[b.partition])
	case len(r.deps) == 0 || !r.union && slices.ContainsFunc(r.deps, func(d dep) bool { return d.kind == opaque }):
		return preference{}
	case r.followsMapOutput():
		return preference{source: fromShuffle}
	case !r.union && !zips && r.class != "CartesianRDD" || s.check() != nil:
		return prefer(nil)
	}
	if _, ok := known[b]; !ok {
		var parents []preference
		for _, parent := range s.parents(b) {
			p := s.own(parent, known)
			s.steps += len(p.hosts)
			parents = append(parents, p)
		}
		known[b] = merge(parents, zips)
	}
	return known[b]
}

// merge returns all the hosts of prefs or, with sharedFirst, those that all share if there are any.
func merge(prefs []preference, sharedFirst bool) preference {
	var all []string
	count := map[string]int{}
	for _, p := range prefs {
		if p.source != fromInput && p.source != anywhere {
			return p // hosts that cannot be named cannot be merged
		}
		for _, host := range p.hosts {
			if count[host]++; count[host] == 1 {
				all = append(all, host)
			}
		}
	}
	shared := slices.DeleteFunc(slices.Clone(all), func(host string) bool { return count[host] < len(prefs) })
	if sharedFirst && len(shared) > 0 {
		return prefer(shared)
	}
	return prefer(all)
}

// followsMapOutput reports whether r's tasks prefer the executors that hold most of their input.
func (r *rdd) followsMapOutput() bool {
	if len(r.deps) != 1 || r.deps[0].kind != wide {
		return false
	}
	maps := r.deps[0].parent.partitions
	return (r.class == "" || r.class == "ShuffledRDD" || r.class == "ShuffledRowRDD") &&
		maps > 0 && maps < reducerLocalityLimit && r.partitions < reducerLocalityLimit
}

// shortcuts maps each of rdds, given parents first, to the nearest RDD that can make a difference
// to a task. A long chain of plain maps is then walked once, and not once for each task.
func shortcuts(rdds []*rdd) map[*rdd]*rdd {
	to := make(map[*rdd]*rdd, len(rdds))
	for _, r := range rdds {
		to[r] = r
		if r.cached || r.hosts != nil || r.splits != nil || len(r.deps) == 0 {
			continue
		}
		target := to[r.deps[0].parent]
		elsewhere := func(d dep) bool { return d.kind != oneToOne || to[d.parent] != target }
		// A zip asks its parents for their own preference, which may differ from their cache's.
		if !slices.ContainsFunc(r.deps, elsewhere) && (len(r.deps) == 1 || !target.cached) {
			to[r] = target
		}
	}
	return to
}
