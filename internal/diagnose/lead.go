package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/run"
)

// SkewedShuffle is the code of a task that got far more of a shuffle than the others.
const SkewedShuffle format.Code = "skewed-shuffle"

// Lead returns the stage that matters most: one that a cause names, else one that failed, else the one whose
// tasks took longest in all. With withInput it is one that reads input. It is nil if there is none.
func (d *Diagnosis) Lead(withInput bool) *run.Stage {
	stages := slices.DeleteFunc(slices.Clone(d.Stages), func(s *run.Stage) bool { return withInput && s.Splits == nil })
	for _, cause := range d.Causes {
		if at := slices.IndexFunc(stages, func(s *run.Stage) bool { return s.ID == cause.Stage }); at >= 0 {
			return stages[at]
		}
	}
	if at := slices.IndexFunc(stages, func(s *run.Stage) bool { return s.State == run.Failed }); at >= 0 {
		return stages[at]
	}
	var lead *run.Stage
	var most time.Duration
	for _, s := range stages {
		if cost := d.Cost(s); lead == nil || cost > most {
			lead, most = s, cost
		}
	}
	return lead
}

// Cost returns how long all the attempts of a stage ran, added up.
func (d *Diagnosis) Cost(s *run.Stage) (total time.Duration) {
	for _, t := range s.Ran {
		for _, a := range t.Attempts {
			if a.StartMS > 0 {
				total += run.Milliseconds(d.EndMS(a, d.lastMS) - a.StartMS)
			}
		}
	}
	return total
}

// ByCost returns the stages, the one that cost most first.
func (d *Diagnosis) ByCost() []*run.Stage {
	costs := map[*run.Stage]time.Duration{}
	for _, s := range d.Stages {
		costs[s] = d.Cost(s)
	}
	return slices.SortedStableFunc(slices.Values(d.Stages), func(a, b *run.Stage) int { return cmp.Compare(costs[b], costs[a]) })
}

// skewedShuffle returns the cause of a long task that got far more of a shuffle than the others, or nil.
func (d *Diagnosis) skewedShuffle(s *run.Stage, t longTask, u usual) *run.Finding {
	const factor = 4
	var total int64
	for _, other := range s.Ran {
		if a := other.Main(); a != nil {
			total += max(a.Shuffled, 0)
		}
	}
	got := t.Main().Shuffled
	if got <= 0 || got/factor < u.shuffled || got < t.Main().Records {
		return nil
	}
	return &run.Finding{Code: SkewedShuffle, Stage: s.ID, Tasks: []int{t.Index},
		Message: fmt.Sprintf("%s %s, and the median %s took %s. It got %s of the shuffle, %.0f%% of them all, against %s. "+
			"No split is to blame.", subject(s, t.Task), t.howLong(), s.Noun, render.Duration(u.took),
			render.Count(got, "record"), render.Percent(got, total), render.Number(u.shuffled)),
		Fix: "A few keys probably have most of the records, so more tasks will not help. Count the records of each key, " +
			"nulls too. Then filter those keys, combine them earlier, or spread them with a salt."}
}
