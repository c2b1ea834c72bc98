package inputs

import (
	"slices"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/spark/eventlog"
)

// A block is one partition of a source.
type block struct {
	source *Source
	index  int
}

// maxSteps bounds the walk for one partition. A few RDDs that each read another twice could make it endless.
const maxSteps = 100_000

// blocksOf follows a partition of the stage back to the sources. It reports false if the log does not show the way.
func (s *Stage) blocksOf(partition int) (blocks []block, known bool) {
	steps := 0
	var follow func(r *eventlog.RDD, index int) bool
	follow = func(r *eventlog.RDD, index int) bool {
		if steps++; steps > maxSteps || index < 0 || index >= r.Partitions {
			return false
		}
		if at := slices.IndexFunc(s.Sources, func(src *Source) bool { return src.ID == r.ID }); at >= 0 {
			if b := (block{s.Sources[at], index}); len(s.Sources) == 1 && steps > len(s.RDDs) || !slices.Contains(blocks, b) {
				blocks = append(blocks, b)
			}
			return true
		}
		return s.eachParent(r, index, follow)
	}
	if s.ByIndex || !follow(&s.RDDs[0], partition) {
		return nil, false
	}
	return slices.Compact(blocks), true
}

// eachParent visits the partitions that one partition reads within the stage. A log gives no dependencies, so this
// goes by the RDD's class and the numbers of partitions.
func (s *Stage) eachParent(r *eventlog.RDD, index int, visit func(*eventlog.RDD, int) bool) bool {
	var parents []*eventlog.RDD
	sum, allAlike := 0, true
	for _, id := range r.Parents {
		if parent := s.rdds[id]; parent != nil { // any other is read through a shuffle
			parents, sum, allAlike = append(parents, parent), sum+parent.Partitions, allAlike && parent.Partitions == r.Partitions
		}
	}
	switch isCoalesced := r.Name == "CoalescedRDD" || !strings.HasSuffix(r.Name, "RDD") && strings.EqualFold(r.Scope, "coalesce"); {
	case len(parents) == 1 && isCoalesced:
		return s.eachCoalesced(r, parents[0], index, visit)
	case r.Name == "CartesianRDD" && len(parents) == 2 && parents[1].Partitions > 0:
		return visit(parents[0], index/parents[1].Partitions) && visit(parents[1], index%parents[1].Partitions)
	case allAlike && r.Name != "UnionRDD":
		return !slices.ContainsFunc(parents, func(parent *eventlog.RDD) bool { return !visit(parent, index) })
	case sum != r.Partitions:
		return false
	}
	for _, parent := range parents { // a union
		if index < parent.Partitions {
			return visit(parent, index)
		}
		index -= parent.Partitions
	}
	return false
}

// eachCoalesced follows coalesce, which takes neighbours only where no partition prefers a host.
// Otherwise it draws lots, and only the logs can tell.
func (s *Stage) eachCoalesced(r, parent *eventlog.RDD, index int, visit func(*eventlog.RDD, int) bool) bool {
	hasHosts := func(src *Source) bool {
		place := src.Name
		if src.Scan != nil {
			_, place, _ = strings.Cut(src.Scan.Location, "[")
		}
		scheme := hadoop.Scheme(s.Settings.Qualify(place))
		return scheme != "file" && !strings.HasPrefix(scheme, "s3")
	}
	if r.Partitions > 1 && (s.cached || len(s.Parents) > 0 || slices.ContainsFunc(s.Sources, hasHosts)) {
		return false
	}
	for i := index * parent.Partitions / r.Partitions; i < (index+1)*parent.Partitions/r.Partitions; i++ {
		if !visit(parent, i) {
			return false
		}
	}
	return true
}

// findReaders notes which tasks read each partition of each source.
func (s *Stage) findReaders() {
	for _, src := range s.Sources {
		src.readers = map[int][]int{}
	}
	s.blocks = map[int][]block{}
	for partition := range s.Tasks {
		blocks, known := s.blocksOf(partition)
		if known {
			s.blocks[partition] = blocks
		}
		for _, b := range blocks {
			b.source.readers[b.index] = append(b.source.readers[b.index], partition)
		}
	}
	// A plan's order of scans must agree with the tasks that updated each scan's count of rows.
	for _, src := range s.Sources {
		if src.Scan == nil {
			continue
		}
		partition, updated := s.Metrics[src.Scan.Rows]
		blocks, known := s.blocks[partition]
		if updated && known && !slices.ContainsFunc(blocks, func(b block) bool { return b.source == src }) {
			src.Scan = nil
		}
	}
}
