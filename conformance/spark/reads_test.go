//go:build conformance

package spark

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	rounds   = flag.Int("spark-rounds", 2, "how often each shape of query is run")
	releases = flag.String("spark-releases", "spark-4", "that TestTaskInputs runs: spark-4, spark-3 or both, with a comma")
	keptRuns = flag.String("spark-keep", "", "keep the applications of TestTaskInputs in this directory, and use those that are there")
)

// A reading is what one task read, in the words of reads/Truth.java or of history.
type reading struct {
	Query  string
	Stage  json.Number
	Index  int
	Inputs []fileRange
	Begun  []fileRange
}

func (r reading) name() string { return fmt.Sprintf("task %d in stage %s", r.Index, r.Stage) }

// TestTaskInputs holds what history says that each task read against the driver's own partitions.
func TestTaskInputs(t *testing.T) {
	for _, release := range strings.Split(*releases, ",") {
		t.Run(release, func(t *testing.T) {
			dir := filepath.Join(cmp.Or(*keptRuns, t.TempDir()), fmt.Sprint(release, "-", *seed))
			if _, err := os.Stat(filepath.Join(dir, "truth.json")); err != nil {
				runQueries(t, release, dir)
			}
			logs := []string{"--logs", filepath.Join(dir, "driver.log")}
			t.Run("all", func(t *testing.T) { compareInputs(t, dir, logs, 0.60) })
			t.Run("no logs", func(t *testing.T) { compareInputs(t, dir, nil, 0.50) })
			lake := filepath.Join(dir, "lake")
			must(t, os.Rename(lake, lake+".gone"))
			defer func() { must(t, os.Rename(lake+".gone", lake)) }()
			t.Run("no files", func(t *testing.T) { compareInputs(t, dir, logs, 0.38) })
			t.Run("neither", func(t *testing.T) { compareInputs(t, dir, nil, 0) })
		})
	}
}

// runQueries compiles reads/ for one release, and runs it in dir.
func runQueries(t *testing.T, release, dir string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Join(dir, "events"), 0o700))
	list := "target/classpath"
	if release != "spark-4" {
		list = filepath.Join(dir, "classpath")
		must(t, build("mvn", "-B", "-q", "-P"+release, "dependency:build-classpath", "-Dmdep.outputFile="+list))
	}
	jars, err := os.ReadFile(list)
	must(t, err)
	must(t, build("javac", "-proc:none", "-cp", string(jars), "-sourcepath", "reads", "-d", filepath.Join(dir, "classes"),
		"reads/Queries.java"))
	// Given its own hosts file, Java finds this machine on loopback and asks no name server.
	machine, err := os.Hostname()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "hosts"), fmt.Appendln(nil, "127.0.0.1 localhost", machine), 0o600))

	args := []string{"-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djdk.net.hosts.file=hosts", "-Djava.io.tmpdir=" + dir,
		"-Dlog4j2.configurationFile=classpath:org/apache/spark/log4j2-defaults.properties"}
	for _, opened := range []string{"sun.nio.ch", "java.nio", "java.lang.invoke", "java.util", "java.net"} {
		args = append(args, "--add-opens=java.base/"+opened+"=ALL-UNNAMED")
	}
	java := exec.Command("java", append(args, "-cp", "classes:"+string(jars), "Queries", fmt.Sprint(*seed), fmt.Sprint(*rounds))...)
	java.Dir, java.Env = dir, []string{"SPARK_LOCAL_IP=127.0.0.1", "PATH=" + os.Getenv("PATH")}
	logged, err := java.CombinedOutput()
	if err != nil {
		t.Fatalf("java: %v; the end of its log:\n%s", err, logged[max(0, len(logged)-8000):])
	}
	must(t, os.WriteFile(filepath.Join(dir, "driver.log"), logged, 0o600))
}

// compareInputs fails for a wrong answer, and if less than the given share of the tasks that read files is known.
func compareInputs(t *testing.T, dir string, options []string, least float64) {
	t.Helper()
	var truth []reading
	text, err := os.ReadFile(filepath.Join(dir, "truth.json"))
	must(t, err)
	must(t, json.Unmarshal(text, &truth))
	events, err := filepath.Glob(filepath.Join(dir, "events", "local-*"))
	must(t, err)
	out, stderr, err := splittool(slices.Concat([]string{"history", "--json", "--map-path", "hdfs://nn1:8020/=" + dir}, events, options)...)
	if err != nil {
		t.Fatal(err, stderr)
	}
	var history struct{ Tasks []reading }
	must(t, json.Unmarshal(out, &history))
	answers := map[string]reading{}
	for _, task := range history.Tasks {
		answers[task.name()] = task
	}

	right, unknown, byShape := 0, 0, map[string]int{}
	for _, want := range truth {
		got := answers[want.name()]
		isForeign := func(r fileRange) bool { return !slices.Contains(want.Inputs, r) }
		switch {
		case slices.ContainsFunc(got.Begun, isForeign), len(got.Inputs) > 0 && !slices.Equal(sorted(got.Inputs), sorted(want.Inputs)):
			t.Errorf("%s (%s)\nread %v\n got %v, begun %v", want.name(), want.Query, want.Inputs, got.Inputs, got.Begun)
		case len(got.Inputs) > 0:
			right++
		case len(want.Inputs) > 0:
			shape, _, _ := strings.Cut(want.Query, ":")
			unknown++
			byShape[shape]++
		}
	}
	t.Logf("%d right, %d unknown: %v", right, unknown, byShape)
	if right+unknown == 0 || float64(right) < least*float64(right+unknown) {
		t.Errorf("want at least %.0f%% right", 100*least)
	}
}

// sorted is needed because the logs cannot tell the order of two ranges of equal length within a task.
func sorted(ranges []fileRange) []fileRange {
	return slices.SortedFunc(slices.Values(ranges), func(a, b fileRange) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
	})
}
