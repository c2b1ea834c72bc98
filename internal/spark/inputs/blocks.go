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

func (src *Source) has(b block) bool { return b.source == src }

// maxSteps bounds the walk for one partition. A few RDDs that each read another twice could make it endless.
const maxSteps = 100_000

// blocksOf follows a partition of the stage back to the sources. It reports false if the log does not show the way.
func (s *Stage) blocksOf(partition int) (blocks []block, known bool) {
	if s.oneToOne && partition >= 0 && partition < s.RDDs[0].Partitions {
		return []block{{s.Sources[0], partition}}, true
	}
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
	switch {
	case len(parents) == 1 && isCoalesced(r):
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

func isCoalesced(r *eventlog.RDD) bool {
	return r.Name == "CoalescedRDD" || !strings.HasSuffix(r.Name, "RDD") && strings.EqualFold(r.Scope, "coalesce")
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

// isOneToOne reports whether each partition reads just that of the same number in the only source.
// Most stages do, and need neither a walk nor a note for each task.
func (s *Stage) isOneToOne() bool {
	if s.ByIndex || len(s.Sources) != 1 {
		return false
	}
	r := &s.RDDs[0]
	for range min(len(s.RDDs), maxSteps) {
		if r.ID == s.Sources[0].ID {
			return true
		}
		if len(r.Parents) != 1 || isCoalesced(r) {
			return false
		}
		if r = s.rdds[r.Parents[0]]; r == nil || r.Partitions != s.RDDs[0].Partitions {
			return false
		}
	}
	return false
}

// blocksRead is blocksOf for a task that ran. Those of any other are not known.
func (s *Stage) blocksRead(partition int) (blocks []block, known bool) {
	if s.oneToOne && s.Tasks[partition] != nil {
		return s.blocksOf(partition)
	}
	blocks, known = s.blocks[partition]
	return blocks, known
}

// readersOf returns the partitions of the tasks that read one partition of a source.
func (s *Stage) readersOf(src *Source, index int) []int {
	if s.oneToOne && s.Tasks[index] != nil && index < s.RDDs[0].Partitions {
		return []int{index}
	}
	return src.readers[index]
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
}

// dropWrongScans holds a plan's order of scans against the tasks that updated each scan's count of rows.
func (s *Stage) dropWrongScans() {
	for _, src := range s.Sources {
		if src.Scan == nil {
			continue
		}
		partition, updated := s.Metrics[src.Scan.Rows]
		blocks, known := s.blocksRead(partition)
		if updated && known && !slices.ContainsFunc(blocks, src.has) {
			src.Scan = nil
		}
	}
}
