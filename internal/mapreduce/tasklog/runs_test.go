package tasklog

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/load/lookup"
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/run"
	"splittool/internal/store"
)

const runs = "../../../testdata/runs/"

// expected is what Hadoop's own readers say of a run.
type expected struct {
	Job, State string
	Tasks      []struct {
		Index    int
		Task     string
		Inputs   []format.Range
		Attempts []struct{ ID, State string }
	}
}

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// readRun returns the history of a run, from all of its masters.
func readRun(t testing.TB, run string) *jhist.History {
	t.Helper()
	found, err := lookup.Near(store.Local(runs + run))
	if err != nil {
		t.Fatal(err)
	}
	var jobs []*jhist.History
	for _, place := range found.Histories {
		job, err := jhist.Read(strings.NewReader(string(readFile(t, place.String()))))
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, job)
	}
	return jhist.Merge(jobs...)
}

func TestRealRuns(t *testing.T) {
	names, _ := filepath.Glob(runs + "*/expected.json")
	if len(names) < 11 {
		t.Fatalf("found only %d runs", len(names))
	}
	for _, name := range names {
		run := filepath.Base(filepath.Dir(name))
		t.Run(run, func(t *testing.T) {
			var want expected
			if err := json.Unmarshal(readFile(t, name), &want); err != nil {
				t.Fatal(err)
			}
			job := readRun(t, run)
			logs, err := Read(store.Local(runs+run+"/logs"), job)
			if err != nil {
				t.Fatal(err)
			}
			if job.ID != want.Job || job.State != want.State || job.Maps != len(want.Tasks) {
				t.Fatalf("got %s %q with %d maps", job.ID, job.State, job.Maps)
			}
			for i, task := range want.Tasks {
				var attempts []struct{ ID, State string }
				for _, attempt := range job.Tasks[i].Attempts {
					attempts = append(attempts, struct{ ID, State string }{attempt.ID, attempt.State})
					checkLog(t, attempt, logs[attempt.ID], task.Inputs)
				}
				if len(attempts)+len(task.Attempts) > 0 && !gocmp.Equal(attempts, task.Attempts) {
					t.Errorf("%s: got %v, want %v", task.Task, attempts, task.Attempts)
				}
			}
		})
	}
}

func checkLog(t *testing.T, attempt *run.Attempt, log Log, want []format.Range) {
	t.Helper()
	if (log.Error != "") != (attempt.State == run.Failed) && attempt.State != run.Killed {
		t.Errorf("%s is %s, and logged the error %v", attempt.ID, attempt.State, log.Error)
	}
	// An attempt that was stopped early logs no split.
	if log.Split == "" && cmp.Or(attempt.State, run.Killed) == run.Killed {
		return
	}
	// Combined paths are logged without their scheme and host.
	unqualified := gocmp.Transformer("path", hadoop.Unqualified)
	if diff := gocmp.Diff(want, hadoop.ParseRanges(log.Split), unqualified); diff != "" {
		t.Errorf("%s logged %v:\n%s", attempt.ID, log.Split, diff)
	}
}
