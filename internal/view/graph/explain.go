package graph

import (
	"cmp"
	"fmt"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// heading names a stage: "Stage 1 (result): 3 tasks".
func heading(s *plan.Stage) string {
	role := cmp.Or(strings.ReplaceAll(string(s.Kind), "_", " "), "final")
	if s.Phase != nil {
		role = s.Phase.Name
	} else if s.Kind == "" && s.RDDs == nil {
		role = "unknown"
	}
	h := fmt.Sprintf("Stage %d (%s)", s.ID, role)
	if s.NumTasks != plan.Unknown {
		h += ": " + render.Count(s.NumTasks, "task")
	}
	return h + fateNames[s.Fate]
}

var fateNames = map[plan.Fate]string{
	plan.Skipped: ", skipped", plan.Unreached: ", not reached", plan.Unlogged: ", no events",
}

// idle reports whether nothing shows that s runs.
func idle(s *plan.Stage) bool { return s.Fate != plan.Runs && s.Fate != plan.MayRun }

const onlyTaskEvents = "unknown: the log has only events of its tasks"

// whyStarts says why s reaches no further back.
func whyStarts(s *plan.Stage) []string {
	switch {
	case s.Phase != nil:
		return []string{s.Phase.Starts}
	case s.RDDs == nil:
		return []string{onlyTaskEvents}
	case s.Unlinked:
		return []string{"unknown: logs before Spark 1.4 do not give parents"}
	}
	var inputs, readers, reasons []string
	for _, r := range s.RDDs {
		if len(r.Deps) == 0 {
			inputs = append(inputs, r.String())
		} else if r.ReadsShuffle() {
			readers = append(readers, r.String())
		}
	}
	if len(inputs) > 0 {
		reasons = append(reasons, "at the input, read by "+enumerate(abridge(inputs)))
	}
	if len(readers) > 0 {
		reasons = append(reasons, "at a shuffle, read by "+enumerate(abridge(readers)))
	} else if len(s.Parents) > 0 { // a log does not mark a shuffle from an RDD that is in the stage too
		reasons = append(reasons, "at a shuffle")
	}
	return reasons
}

// whyCount says where the number of tasks comes from.
func whyCount(s *plan.Stage) string {
	if s.Phase != nil {
		return s.Phase.Count
	}
	if s.RDDs == nil {
		return onlyTaskEvents
	}
	origin := s.Last()
	for from := countedFrom(origin); from != nil; from = countedFrom(origin) {
		origin = from
	}
	all := s.Last().Partitions
	some := fmt.Sprintf("%s of the %s of %s", render.Number(s.NumTasks), render.Count(all, "partition"), origin)
	why := "one for each partition of " + origin.String()
	switch {
	case s.Partial || s.Kind == plan.ShuffleMap && s.NumTasks < all:
		return "a partial re-run: output was missing for " + some
	case s.NumTasks != all:
		why = "the action asks for " + some
	}
	if s.Unlinked {
		return why
	}
	return why + ", " + whyPartitions(origin)
}

// whyPartitions says where r's own number of partitions comes from.
func whyPartitions(r *plan.RDD) string {
	var counts []string
	for _, d := range r.Deps {
		if r.Union {
			counts = append(counts, render.Number(d.Length))
		} else if d.Parent.Partitions != plan.Unknown {
			counts = append(counts, render.Number(d.Parent.Partitions))
		}
	}
	from := ""
	if len(counts) == len(r.Deps) {
		from = enumerate(abridge(counts))
	}
	switch {
	case r.CountedBy != "":
		return r.CountedBy
	case r.Splits != nil || strings.HasSuffix(r.Class, "HadoopRDD"):
		return "as many as it has input splits"
	case len(r.Deps) == 0:
		return "as the input is divided"
	case r.ReadsShuffle():
		return "as the shuffle's partitioner sets"
	case r.Union || r.Class == "UnionRDD":
		return "added up from " + cmp.Or(from, "its parents")
	case r.Class == "CartesianRDD":
		return "multiplied from " + cmp.Or(from, "its parents")
	case len(r.Deps) == 1:
		return "regrouped from " + cmp.Or(from, "its parent")
	}
	return "as its parents are partitioned"
}

// countedFrom returns the parent that r takes its partition count from, if there is one.
func countedFrom(r *plan.RDD) *plan.RDD {
	for _, d := range r.Deps {
		sameCount := r.Partitions != plan.Unknown && d.Parent.Partitions == r.Partitions
		if d.Kind == plan.OneToOne || d.Kind == plan.Opaque && sameCount {
			return d.Parent
		}
	}
	return nil
}

// abridge keeps a list short enough for one line.
func abridge(items []string) []string {
	const most = 4
	if len(items) <= most {
		return items
	}
	return append(items[:most-1:most-1], render.Number(len(items)-most+1)+" more")
}

// enumerate joins items as a sentence would: "a, b and c".
func enumerate(items []string) string { return render.Some(items, len(items)) }
