package run

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// Evidence is what an input is known from.
type Evidence string

// The kinds of evidence, best first.
const (
	FromStaging Evidence = "staging"
	FromHistory Evidence = "history"
	FromLogs    Evidence = "logs"
	Recomputed  Evidence = "recomputed"
)

// Words says what the evidence is, to follow "from".
func (e Evidence) Words() string {
	return map[Evidence]string{
		FromStaging: "the split files",
		FromHistory: "the history",
		FromLogs:    "the task logs",
		Recomputed:  "the saved settings and today's files (inferred)",
	}[e]
}

// Main returns the attempt that stands for the task: the last that succeeded, else the last that failed, unless the
// task went on for longer in another. It is nil if none started.
func (t *Task) Main() (main *Attempt) {
	for _, state := range []string{Succeeded, Failed} {
		for _, a := range slices.Backward(t.Attempts) {
			if a.State == state && main == nil {
				main = a
			}
		}
	}
	if main != nil && (main.State == Succeeded || t.State == Failed) {
		return main
	}
	for _, a := range t.Attempts {
		if main == nil || a.State != Failed && main.State != "" && (a.State == "" || a.Took() > main.Took()) {
			main = a
		}
	}
	return main
}

// LastError returns that of the last attempt that failed, or "".
func (t *Task) LastError() string {
	for _, a := range slices.Backward(t.Attempts) {
		if a.State == Failed {
			return a.Error
		}
	}
	return ""
}

// Finished reports whether some attempt got through the task's whole input.
func (t *Task) Finished() bool {
	return slices.ContainsFunc(t.Attempts, func(a *Attempt) bool { return a.State == Succeeded || a.OutputLost })
}

// HasFailure reports whether some attempt failed.
func (t *Task) HasFailure() bool {
	return slices.ContainsFunc(t.Attempts, func(a *Attempt) bool { return a.State == Failed })
}

// Failures returns the attempts that failed.
func (t *Task) Failures() []*Attempt {
	return slices.DeleteFunc(slices.Clone(t.Attempts), func(a *Attempt) bool { return a.State != Failed })
}

// Records returns how many records the task's main attempt read, or Unknown.
func (t *Task) Records() int64 {
	if a := t.Main(); a != nil {
		return a.Records
	}
	return Unknown
}

// Took returns how long an attempt ran. It is negative if there is none, or if one of its ends is not known.
func (a *Attempt) Took() time.Duration {
	if a == nil || a.StartMS <= 0 || a.FinishMS < a.StartMS {
		return Unknown
	}
	return Milliseconds(a.FinishMS - a.StartMS)
}

// Milliseconds converts a time from a file, which may be too large for a Duration.
func Milliseconds(ms int64) time.Duration {
	return time.Duration(min(ms, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond
}

// LastMS returns the latest time that the run tells of.
func (r *Run) LastMS() int64 {
	last := max(r.FinishMS, r.SubmitMS, r.NowMS)
	for _, s := range r.Stages {
		for _, t := range s.Ran {
			for _, a := range t.Attempts {
				last = max(last, a.StartMS, a.FinishMS)
			}
		}
	}
	return last
}

// EndMS returns when an attempt ended or, if it has no end, the latest time at which it may still have run.
// It is given LastMS.
func (r *Run) EndMS(a *Attempt, last int64) int64 {
	if a.State != "" {
		return max(a.FinishMS, a.StartMS)
	}
	for _, start := range r.MasterStarts {
		if start > a.StartMS { // it died with its own master
			return start
		}
	}
	return last
}

// StateWord is a state for people.
func StateWord(state string) string { return cmp.Or(strings.ToLower(state), "unfinished") }

// Sources says in sentences where the inputs of some stages' tasks are from. It also counts the tasks by that.
func Sources(stages ...*Stage) (sentences []string, counts map[Evidence]int) {
	counts = map[Evidence]int{}
	for _, s := range stages {
		for _, t := range s.Ran {
			counts[t.Input.Evidence]++
		}
	}
	var parts []string
	for _, evidence := range []Evidence{FromStaging, FromHistory, FromLogs, Recomputed} {
		if n := counts[evidence]; n > 0 && len(counts) == 1 {
			parts = append(parts, evidence.Words())
		} else if n > 0 {
			parts = append(parts, evidence.Words()+" for "+stages[0].CountOf(n))
		}
	}
	if parts != nil {
		sentences = append(sentences, "Inputs are from "+strings.Join(parts, ", and ")+".")
	}
	if counts[""] > 0 {
		sentences = append(sentences, "The input of "+stages[0].CountOf(counts[""])+" is not known.")
	}
	return sentences, counts
}
