package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/run"
)

// This file has the causes that no one task shows by its time beside the others'.

// blameEmpty finds many tasks that read nothing, while others did the work.
func (d *Diagnosis) blameEmpty(s *run.Stage) bool {
	var empty []*run.Task
	var times []time.Duration
	var longest *run.Task
	var took time.Duration // by the longest
	for _, t := range s.Ran {
		if a := t.Main(); a == nil || a.State != run.Succeeded || a.Records < 0 {
			continue
		} else if a.Records == 0 {
			empty, times = append(empty, t), append(times, a.Took())
		} else if longest == nil || a.Took() > took {
			longest, took = t, a.Took()
		}
	}
	if len(empty) < 2 || 3*len(empty) < len(s.Ran) || longest == nil || !isLong(took, median(times)) {
		return false
	}
	f := run.Finding{Code: EmptyTasks, Stage: s.ID, Tasks: indexes(empty), Fix: "The input does not lie evenly over its splits."}
	f.Message = fmt.Sprintf("%s of %s read no record, while %s read %s in %s.", render.Number(len(empty)), s.CountOf(len(s.Ran)),
		s.FullName(longest.Index), render.Number(longest.Records()), render.Duration(took))
	if f.Command = d.StageCommand("stats", s); f.Command != nil {
		f.Fix += " See how it was divided:"
	}
	d.Causes = append(d.Causes, f)
	return true
}

// blameHuge finds a task with the input of many, in a stage that has too few to compare it with.
func (d *Diagnosis) blameHuge(s *run.Stage) {
	at := slices.IndexFunc(s.Ran, func(t *run.Task) bool { return s.Splits != nil && figures.IsHuge(t.Input.Size, s.FullSize) })
	if at < 0 || s.Ran[at].State == run.Failed {
		return
	}
	t := s.Ran[at]
	f := run.Finding{Code: LargeSplit, Stage: s.ID, Tasks: []int{t.Index}}
	f.Message = fmt.Sprintf("%s has %s to read, as much as %s full splits. %s",
		subject(s, t), render.Size(t.Input.Size), render.Number(t.Input.Size/s.FullSize), d.reads(t))
	if f.Command = d.StageCommand("stats", s); f.Command != nil {
		f.Fix = "See why its split is so large:"
	}
	d.Causes = append(d.Causes, f)
}

// Scope says what the causes were looked for in, and what they could not be.
func (d *Diagnosis) Scope() string {
	var all, timed, sized, counted, reading int
	for _, s := range d.Stages {
		for _, t := range s.Ran {
			all++
			timed += count(t.Main().Took() >= 0)
			counted += count(t.Records() >= 0)
			reading += count(s.Splits != nil)
			sized += count(t.Input.Size >= 0)
		}
	}
	text := fmt.Sprintf("Looked at the failures and hosts of %s, the times of %s, the records of %s and the input sizes of %s.",
		render.Count(all, "task"), render.Number(timed), render.Number(counted), render.Number(sized))
	if sized < reading {
		text += " The input size of " + render.Count(reading-sized, "task") + " is not known."
	}
	return text
}

// Unfinished names the task that has gone longest without an end, for a run in which nothing stands out yet.
func (d *Diagnosis) Unfinished() (text string) {
	var since int64
	for _, s := range d.Stages {
		for _, t := range s.Ran {
			a := t.Main()
			if a == nil || a.State != "" || a.StartMS <= 0 || d.EndMS(a, d.lastMS) != d.lastMS || since > 0 && a.StartMS >= since {
				continue
			}
			took := render.Duration(run.Milliseconds(d.lastMS - a.StartMS))
			since, text = a.StartMS, "The oldest unfinished task is "+s.FullName(t.Index)
			if d.NowMS > 0 {
				text += ", which started " + took + " ago."
			} else {
				text += ", which had run for " + took + " at the last event. Give the job's id to count its time until now."
			}
		}
	}
	return cmp.Or(text, "It shows no task that is still running.")
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
