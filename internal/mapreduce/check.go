package mapreduce

import (
	"slices"
	"strings"

	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/run"
	"splittool/internal/store"
)

// check looks at the split files or, if they are gone, at what the history and the logs show of them.
func (r *reader) check(inputs *store.Chosen) (*run.Verdict, error) {
	if r.verdict != nil && inputs == nil {
		return r.verdict, nil
	}
	var report *check.Report
	var err error
	if opts := (check.Options{Inputs: inputs}); r.Staged != nil {
		report, err = check.Run(r.Staged, opts)
	} else {
		report, err = check.Finished(r.Run, opts)
	}
	if err != nil {
		return nil, err
	}
	r.verdict = &report.Verdict
	return r.verdict, nil
}

// explainError adds what check knows, if it finds a fault that the job met.
func (r *reader) explainError(cause *run.Finding) {
	verdict, err := r.check(nil)
	if err != nil || r.Staged != r.ownSplits {
		return
	}
	for _, found := range verdict.Findings {
		// Check gives a whole exception, and the history may have only a part of it.
		exception, _, _ := strings.Cut(found.Error, ". ")
		sameError := found.Severity == run.Error && exception != "" && cause.Error != "" &&
			(strings.Contains(cause.Error, exception) || strings.Contains(found.Error, cause.Error))
		sameTask := len(cause.Tasks) == 1 && slices.Contains(found.Tasks, cause.Tasks[0])
		if sameError || sameTask {
			cause.Message += " " + found.Message
			cause.Fix, cause.Command, cause.Settings, cause.Offer = found.Fix, found.Command, found.Settings, found.Offer
			return
		}
	}
}
