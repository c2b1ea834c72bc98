package diagnose

import (
	"slices"
	"testing"

	"splittool/internal/run"
)

// To go through the attempts of the longest task again for each other task would take hours here.
func TestOneTaskWithAMillionAttempts(t *testing.T) {
	const n = 1_000_000
	succeeded := func(seconds, records int64) []*run.Attempt {
		return []*run.Attempt{{State: run.Succeeded, StartMS: 1, FinishMS: 1 + 1000*seconds, Records: records}}
	}
	longest := &run.Task{Attempts: append(slices.Repeat([]*run.Attempt{{State: run.Killed}}, n), succeeded(600, 9)...)}
	others := []*run.Task{{Index: 1, Attempts: succeeded(1, 0)}, {Index: 2, Attempts: succeeded(1, 9)}}
	s := &run.Stage{Noun: "task", Ran: append([]*run.Task{longest}, slices.Repeat(others, n)...)}
	d := &Diagnosis{Run: &run.Run{Stages: []*run.Stage{s}}}
	if !d.blameEmpty(s) || len(d.Causes[0].Tasks) != n {
		t.Errorf("want one cause, with %d empty tasks", n)
	}
}
