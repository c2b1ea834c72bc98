//go:build conformance

package spark

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	blameSeeds = flag.Int("blame-seeds", 2, "TestBlame makes each fault with the seeds from 1 to this")
	blameDir   = flag.String("blame-dir", "", "keep the applications of TestBlame here, and use those that it has")
)

// A verdict says how an answer compares with the fault that was made.
type verdict string

const (
	right  verdict = "right"
	missed verdict = "missed"
	wrong  verdict = "wrong"
)

// TestBlame makes Spark fail in known ways, and holds history's kind and blame's first suspect against them.
func TestBlame(t *testing.T) {
	root, err := filepath.Abs(cmp.Or(*blameDir, t.TempDir()))
	must(t, err)
	var spark *jvm
	kinds, suspects, withoutLog := map[verdict]int{}, map[verdict]int{}, map[verdict]int{}
	misses := map[string]int{}
	for seed := 1; seed <= *blameSeeds; seed++ {
		for i, f := range faults {
			name := fmt.Sprint(f.name, "-", seed)
			dir := filepath.Join(root, name)
			kept, err := os.ReadFile(filepath.Join(dir, "culprit.json"))
			if err != nil && spark == nil {
				spark = startSpark(t)
			}
			t.Run(name, func(t *testing.T) {
				if err != nil {
					kept = f.run(t, spark, rand.New(rand.NewPCG(uint64(seed), uint64(i))), dir)
				}
				var want culprit
				must(t, json.Unmarshal(kept, &want))
				app := filepath.Join(dir, "app")
				kind, history := judgeKind(t, app, f.kind)
				suspect, blame := judgeSuspect(t, app, want)
				kinds[kind]++
				suspects[suspect]++
				if kind != right {
					t.Errorf("the kind is %s: want %s, got %s", kind, f.kind, history)
				}
				switch suspect {
				case wrong:
					t.Errorf("the suspect is wrong: want %s, got %.2000s", kept, blame)
				case missed: // by chance, the lines of tasks that ran together may not tell who read what
					t.Logf("missed %s: %.2000s", kept, blame)
					if misses[f.name]++; misses[f.name] == *blameSeeds {
						t.Error("this fault is missed with every seed")
					}
				}
				// The event log alone does not always tell which files a task read.
				events, err := filepath.Glob(filepath.Join(app, "eventlog", "*local-*"))
				must(t, err)
				suspect, blame = judgeSuspect(t, events[len(events)-1], want)
				if withoutLog[suspect]++; suspect == wrong {
					t.Errorf("without the log, the suspect is wrong: want %s, got %.2000s", kept, blame)
				}
			})
		}
	}
	t.Logf("kinds: %v; first suspects: %v; without the log: %v", kinds, suspects, withoutLog)
}

// run leaves in dir the input, the failed application, and the culprit as JSON, which it also returns.
func (f fault) run(t *testing.T, spark *jvm, random *rand.Rand, dir string) []byte {
	t.Helper()
	must(t, os.RemoveAll(dir))
	job := request{Op: "fail", Source: cmp.Or(f.job, f.format), From: filepath.Join(dir, "input"), To: filepath.Join(dir, "app")}
	if f.job == "" {
		job.Options = map[string]string{"schema": f.schema}
	}
	want, err := json.Marshal(f.writeInput(t, spark, random, job.From))
	must(t, err)
	var thrown string
	must(t, spark.ask(t, job, &thrown))
	logged, err := os.ReadFile(filepath.Join(job.To, "driver.log"))
	must(t, err)
	if thrown == "" || !strings.Contains(string(logged), f.thrown) {
		t.Fatalf("Spark did not fail with %s: %.2000q", f.thrown, thrown)
	}
	must(t, os.WriteFile(filepath.Join(dir, "culprit.json"), want, 0o600))
	return want
}

// askJSON decodes the answer of a command, which may exit with 1 for what it found.
func askJSON(t *testing.T, command, app string, answer any) (text []byte, status int) {
	t.Helper()
	text, stderr, err := splittool(command, "--json", app)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	}
	if status == 2 && strings.Contains(stderr, "is not known") {
		return []byte(stderr), 0 // it names nothing, and says why
	}
	if bad := json.Unmarshal(text, answer); bad != nil || status > 1 {
		t.Fatalf("%s: %v\n%s", command, errors.Join(err, bad), stderr)
	}
	return text, status
}

func judgeKind(t *testing.T, app, want string) (verdict, string) {
	t.Helper()
	var history struct {
		Causes []struct{ Code, Kind, Error string }
	}
	askJSON(t, "history", app, &history)
	result := missed
	for _, cause := range history.Causes {
		switch {
		case cause.Kind == "" || cause.Kind == "unknown":
		case cause.Kind != want, want == "setup" && cause.Code != "job-failed":
			result = wrong
		case result == missed:
			result = right
		}
	}
	return result, fmt.Sprintf("%+v", history.Causes)
}

func judgeSuspect(t *testing.T, app string, want culprit) (verdict, []byte) {
	t.Helper()
	var blame struct {
		Suspects []struct {
			Path        string
			Offset, Row *int64
		}
	}
	text, status := askJSON(t, "blame", app, &blame)
	if status != min(len(blame.Suspects), 1) {
		t.Errorf("blame exits with %d for %d suspects", status, len(blame.Suspects))
	}
	if len(blame.Suspects) == 0 {
		if want.Path == "" {
			return right, text
		}
		return missed, text
	}
	first := blame.Suspects[0]
	path := filepath.Clean(strings.TrimPrefix(first.Path, "file:"))
	if path == want.Path && want.Offset.admits(first.Offset) && want.Row.admits(first.Row) {
		return right, text
	}
	return wrong, text
}
