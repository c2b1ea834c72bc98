//go:build conformance

package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

var mutants = flag.Int("mutants", 5100, "number of mutations in TestMutants")

// soundJobs leaves out classes with a protobuf or Java serialization inside, which splittool keeps
// as bytes and so cannot judge.
var soundJobs = []string{
	"corpus/multi-block", "corpus/unicode-paths", "corpus/combine", "corpus/multiple-inputs",
	"corpus/map-side-join", "corpus/db-rows", "corpus/db-clauses", "corpus/old-api", "corpus/old-api-combine",
	"corpus/old-api-multiple-inputs", "corpus/old-api-join", "corpus/hive", "corpus/hive-combine",
	"corpus/hive-bucketized", "corpus/hive-orc", "corpus/parquet", "classes/tez-0.10.4-grouped",
}

type soundJob struct {
	files    map[string][]byte
	tasks    []task
	findings []finding
}

func loadSoundJob(t *testing.T, java *jvm, name string) soundJob {
	dir, err := filepath.Abs(filepath.Join(testdata, name))
	must(t, err)
	job := soundJob{files: map[string][]byte{}, tasks: ask[[]task](t, java, "read", dir), findings: check(t, dir)}
	if slices.ContainsFunc(job.findings, isError) {
		t.Fatalf("check finds errors in %s as it is: %v", name, job.findings)
	}
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), "job.") {
			job.files[entry.Name()] = readFile(t, dir, entry.Name())
		}
	}
	return job
}

type finding struct {
	Code, Severity, Message, Hadoop, Fix string
	offer
}

func isError(f finding) bool { return f.Severity == "error" }

func check(t *testing.T, dir string, options ...string) []finding {
	t.Helper()
	got := try(t, append([]string{"check", "--json", dir}, options...)...)
	if got.status > 1 {
		t.Fatalf("check: exit status %d\n%s", got.status, got.stderr)
	}
	type report struct{ Findings []finding }
	return decodeAll[struct{ Jobs []report }](t, got.stdout)[0].Jobs[0].Findings
}

// How a repair went.
const (
	repaired = "repaired"
	forced   = "repaired with --force"
	refused  = "beyond repair"
)

func repair(t *testing.T, dir string) (copyDir, how string) {
	t.Helper()
	copyDir = filepath.Join(t.TempDir(), "copy")
	args := []string{"repair", dir, "-o", copyDir}
	for _, how := range []string{repaired, forced} {
		got := try(t, args...)
		if got.status == 0 {
			return copyDir, how
		}
		if _, err := os.Stat(copyDir); got.status != 1 || err == nil {
			t.Fatalf("repair: exit status %d, output written: %t\n%s", got.status, err == nil, got.stderr)
		}
		args = append(args, "--force")
	}
	return "", refused
}

// lost lists the splits in want that no task of got reads.
func lost(want, got []task) []task {
	missing := slices.Clone(want)
	for _, g := range got {
		if i := slices.IndexFunc(missing, func(w task) bool { return w.Class == g.Class && w.Body == g.Body }); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
	}
	return missing
}

func TestMutants(t *testing.T) {
	java := startJVM(t, hadoop3, "parquet-1.16.0", "hive-2.3.10", "tez-0.10.4")
	var jobs []soundJob
	for _, name := range soundJobs {
		jobs = append(jobs, loadSoundJob(t, java, name))
	}
	var mu sync.Mutex
	tally := map[string]int{}
	t.Cleanup(func() {
		t.Log(tally)
		if tally["mutants"] == *mutants && min(tally[hadoopFails], tally[repaired], tally[forced]) < *mutants/10 {
			t.Error("too few mutants fail in Hadoop, or are repaired, for the test to mean much")
		}
	})
	for i := range *mutants {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			job := jobs[i%len(jobs)]
			m := mutate(job, rand.New(rand.NewPCG(*seed, uint64(i))))
			defer func() {
				if t.Failed() {
					t.Logf("%s with %s, sidecars %t", soundJobs[i%len(jobs)], m.what, m.checksummed())
				}
			}()
			dir := m.save(t)
			verdict, how := job.judgeCheck(t, java, m, dir), job.judgeRepair(t, java, m, dir)
			mu.Lock()
			defer mu.Unlock()
			tally["mutants"]++
			tally[verdict]++
			tally[how]++
		})
	}
}

const hadoopFails = "Hadoop fails"

// judgeCheck holds check to what Hadoop does with the mutant, and says what that was.
func (job soundJob) judgeCheck(t *testing.T, java *jvm, m *mutant, dir string) string {
	var tasks []task
	threw, findings := java.try(t, &tasks, "read", dir), check(t, dir)
	hasError := slices.ContainsFunc(findings, isError)
	switch {
	case job.onlyRenamed(m, threw):
		isNew := func(f finding) bool {
			return !slices.ContainsFunc(job.findings, func(old finding) bool { return old.Message == f.Message })
		}
		if !slices.ContainsFunc(findings, isNew) {
			t.Errorf("check finds nothing new, but Hadoop fails: %.300s", threw.Failure)
		}
		return "Hadoop lacks a renamed class"
	case threw.Failure != "":
		if !hasError {
			t.Errorf("check finds no error in %v, but Hadoop fails: %.300s", findings, threw.Failure)
		}
		return hadoopFails
	case len(tasks) == len(job.tasks) && len(lost(job.tasks, tasks)) == 0:
		// Within a body Hadoop overlooks some damage, such as a wrong gzip checksum.
		if hasError && m.to == 0 {
			t.Errorf("Hadoop reads the same splits, but check finds an error: %v", findings)
		}
		return "Hadoop reads the same splits"
	case m.to == 0 && !hasError:
		t.Errorf("check finds no error in %v, but Hadoop skips or repeats records", findings)
	}
	return "Hadoop reads other splits"
}

func (job soundJob) judgeRepair(t *testing.T, java *jvm, m *mutant, dir string) string {
	copyDir, how := repair(t, dir)
	if how == refused {
		if m.to == 0 {
			t.Error("repair --force refuses, though job.split is whole")
		}
		if len(job.untouched(m)) > 0 {
			return "refused with a whole record left"
		}
		return how
	}
	var tasks []task
	if threw := java.try(t, &tasks, "read", copyDir); threw.Failure != "" {
		if !job.onlyRenamed(m, threw) {
			t.Errorf("%s, but Hadoop fails: %.300s", how, threw.Failure)
		}
		return how
	}
	// Without a checksum, nothing tells a changed path or number from the original.
	want := job.tasks
	if !m.checksummed() {
		want = job.untouched(m)
	}
	if missing := lost(want, tasks); how == repaired && (len(missing) > 0 || len(tasks) != len(job.tasks)) {
		t.Errorf("repaired without --force to %d splits of %d, and lost %d whole ones",
			len(tasks), len(job.tasks), len(missing))
	}
	return how
}

// untouched lists the tasks whose records the mutation left alone.
func (job soundJob) untouched(m *mutant) []task {
	var tasks []task
	for i, task := range job.tasks {
		end := len(job.files[splitFile])
		if i+1 < len(job.tasks) {
			end = int(job.tasks[i+1].Offset)
		}
		if m.to <= int(task.Offset) || m.from >= end {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

var (
	className = regexp.MustCompile(`(?s).org\.apache\.[\w.$]+`) // with the size before it
	notFound  = regexp.MustCompile(`ClassNotFoundException|Class \S+ not found`)
)

// onlyRenamed reports whether Hadoop failed because a class got another name, which a cluster might supply.
func (job soundJob) onlyRenamed(m *mutant, threw thrown) bool {
	return notFound.MatchString(threw.Trace) &&
		slices.ContainsFunc(className.FindAllIndex(job.files[splitFile], -1), func(name []int) bool {
			return m.from < name[1] && name[0] < m.to
		})
}
