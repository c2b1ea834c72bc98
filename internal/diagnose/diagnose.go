// Package diagnose finds why a run failed, was slow, or has so many tasks. It works on the model alone.
package diagnose

import (
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
)

// The codes of the causes that attempts show.
const (
	FailedSplit format.Code = "failed-split"
	BadHost     format.Code = "bad-host"
	JobFailed   format.Code = "job-failed"
	LargeSplit  format.Code = "large-split"
	SlowSplit   format.Code = "slow-split"
	ShortMaps   format.Code = "short-maps"
)

// mostCauses of one code are given one by one.
const mostCauses = 5

// A Diagnosis is what there is to say of a run.
type Diagnosis struct {
	*run.Run
	Causes []run.Finding // that its attempts show. A healthy run has none

	lastMS   int64
	describe func(run.Input) string
	stats    map[*run.Stage]measured
}

type measured struct {
	*Stats
	err error
}

// Of finds the causes in a run's attempts. describe puts an input that is no range of a file into words.
func Of(r *run.Run, describe func(run.Input) string) *Diagnosis {
	d := &Diagnosis{Run: r, Causes: []run.Finding{}, lastMS: r.LastMS(), describe: describe, stats: map[*run.Stage]measured{}}
	d.explainFailures()
	for _, s := range d.ByCost() {
		d.explainTimes(s)
	}
	return d
}

// Stats is [StatsOf], which it calls once for each stage.
func (d *Diagnosis) Stats(s *run.Stage) (*Stats, error) {
	m, done := d.stats[s]
	if !done {
		m.Stats, m.err = StatsOf(s, run.How{Again: true})
		d.stats[s] = m
	}
	return m.Stats, m.err
}

// All returns the causes in the attempts, then those in a stage's sizes, then the findings of check.
// Where two would say the same, it has only the one that knows more.
func (d *Diagnosis) All(st *Stats, verdict *run.Verdict) []run.Finding {
	var checked []run.Finding
	if verdict != nil {
		checked = verdict.Findings
	}
	has := func(list []run.Finding, code format.Code) bool {
		return slices.ContainsFunc(list, func(f run.Finding) bool { return f.Code == code })
	}
	all := slices.Clone(d.Causes)
	for i := 0; st != nil && i < len(st.Causes); i++ {
		if f := st.Causes[i]; !has(checked, f.Code) && (f.Code != st.small || !has(d.Causes, ShortMaps)) {
			all = append(all, f)
		}
	}
	return append(all, checked...)
}

// reads says in a sentence what a task reads.
func (d *Diagnosis) reads(t *run.Task) string {
	input := d.describe(t.Input)
	if ranges := t.Input.Ranges; t.Input.Copies == nil && len(ranges) > 1 {
		var first []string
		for _, in := range ranges[:min(len(ranges), 3)] {
			first = append(first, hadoop.RangeText(in))
		}
		input = render.Some(first, len(ranges))
	}
	switch {
	case t.Input.Begun != nil:
		return "Its whole input is not known. It " + input + "."
	case input == "":
		return "Its input is not known."
	case t.Input.Evidence == run.Recomputed:
		return "It probably reads " + input + " (inferred from the saved settings and today's files)."
	case t.Input.Copies != nil:
		return "It " + input + "."
	}
	return "It reads " + input + "."
}

// subject names a task at the start of a sentence.
func subject(s *run.Stage, t *run.Task) string {
	if s.Prefix != "" {
		return s.TaskName(t.Index)
	}
	return fmt.Sprintf("In stage %s, %s", s.ID, s.TaskName(t.Index))
}

func indexes(tasks []*run.Task) []int {
	list := []int{}
	for _, t := range tasks {
		list = append(list, t.Index)
	}
	return list
}
