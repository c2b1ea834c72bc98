package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/run"
	"splittool/internal/textfile"
)

var taskWords = textfile.Pattern(`(?i)(?:task\s+(\d{1,9})(?:\.\d+)?\s+in\s+stage\s+(\d+)(?:\.(\d+))?)?[\s(]*(?:\bTID\s*(\d+))?`)

// pasted returns the index, stage, attempt of the stage and TID in Spark's words for a task, or nil.
// A job's error names the task twice, and only the second time with its TID.
func pasted(spec string) (first []string) {
	for _, m := range taskWords().FindAllStringSubmatch(spec, -1) {
		if m[4] != "" {
			return m[1:]
		} else if m[1] != "" && first == nil {
			first = m[1:]
		}
	}
	return first
}

// FindTask finds a task by Spark's words. Their number is an index within one attempt of a stage,
// so it is the partition only if that ran them all. The TID is sure.
func FindTask(r *run.Run, spec string) (*run.Stage, *run.Task, error) {
	m := pasted(spec)
	if m == nil {
		return nil, nil, nil
	}
	index, stage, attempt, tid := m[0], m[1], m[2], m[3]
	for _, s := range r.Stages {
		if stage != "" && s.ID != stage {
			continue
		}
		if tid == "" && (strings.Trim(attempt, "0") != "" || s.Renumbered || s.State == run.Succeeded && len(s.Ran) < s.Count) {
			return nil, nil, fmt.Errorf("stage %s ran only some of its partitions then, so give the TID too", stage)
		}
		for _, t := range s.Ran {
			if tid == "" && strconv.Itoa(t.Index) == index || slices.ContainsFunc(t.Attempts, func(a *run.Attempt) bool { return a.ID == tid }) {
				return s, t, nil
			}
		}
	}
	return nil, nil, fmt.Errorf("%s has no %s", cmp.Or(r.ID, r.Given), strings.TrimSpace(spec))
}
