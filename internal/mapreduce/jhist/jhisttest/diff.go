// Package jhisttest lets tests compare what jhist reads with what Hadoop's JobHistoryParser does.
package jhisttest

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/mapreduce/jhist"
	"splittool/internal/run"
)

// A job is what Parser.java in conformance/yarn prints.
type job struct {
	ID, Name, User, Queue, State, Diagnostics, ConfPath string

	SubmitMS, LaunchMS, FinishMS int64
	Maps, Reduces                int
	Uber                         bool
	Masters                      []jhist.Master
	Tasks                        map[string]task
}

type task struct {
	State, Hosts string
	Attempts     map[string]attempt
}

type attempt struct {
	State, Host, Container, Error, Status string

	StartMS, FinishMS int64
	Counters          map[string]int64
}

// Diff returns how our reading of a history differs from the parser's answer, or "".
func Diff(answer, history []byte) string {
	var want job
	if err := json.Unmarshal(answer, &want); err != nil {
		return err.Error()
	}
	j, err := jhist.Read(bytes.NewReader(history))
	if err != nil {
		return err.Error()
	}
	got := job{
		j.ID, j.Name, j.User, j.Queue, j.State, j.Diagnostics, j.ConfPath,
		j.SubmitMS, j.LaunchMS, j.FinishMS, j.Maps, j.Reduces, j.Uber, j.Masters, map[string]task{},
	}
	for _, t := range j.Tasks {
		got.Tasks[t.ID] = asParsed(t)
	}
	// The parser of a release that saves no diagnostics makes up its own.
	if !bytes.Contains(history, []byte(`"name":"diagnostics"`)) {
		want.Diagnostics = ""
	}
	return cmp.Diff(want, got)
}

func asParsed(t *run.Task) task {
	parsed := task{t.State, strings.Join(t.Input.Hosts, ","), map[string]attempt{}}
	if t.State == run.Killed { // the parser does not look at the event's status
		parsed.State = run.Failed
	}
	for _, a := range t.Attempts {
		counters := map[string]int64{}
		for counter, value := range a.Counters.All() {
			counters[counter.Group+" "+counter.Name] = value
		}
		parsed.Attempts[a.ID] = attempt{
			a.State, a.Host, a.Container, a.Error, a.Status, a.StartMS, a.FinishMS, counters,
		}
	}
	return parsed
}
