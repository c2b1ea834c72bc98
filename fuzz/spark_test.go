package fuzz

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/cli"
	"splittool/internal/spark/tasklog"
)

const seedStage = `"Stage Info":{"Stage ID":1,"Number of Tasks":2,"Parent IDs":[0],"RDD Info":[{"RDD ID":0,"Name":"FileScanRDD",` +
	`"Scope":"{\"name\":\"Scan csv\"}","Parent IDs":[],"Number of Partitions":2}]`

const seedEvents = `{"Event":"SparkListenerApplicationStart","App Name":"a","App ID":"local-1798583569749","Timestamp":1}
{"Event":"SparkListenerStageSubmitted",` + seedStage + `}}
{"Event":"SparkListenerTaskEnd","Stage ID":1,"Task End Reason":{"Reason":"Success"},` +
	`"Task Info":{"Task ID":0,"Index":0,"Partition ID":0,"Launch Time":2,"Finish Time":5},"Task Metrics":{"Input Metrics":{"Bytes Read":5}}}
{"Event":"SparkListenerTaskEnd","Stage ID":1,"Task End Reason":{"Reason":"FetchFailed"},"Task Info":{"Task ID":1,"Index":1}}
{"Event":"SparkListenerStageCompleted",` + seedStage + `,"Completion Time":9,"Failure Reason":"Task 1 in stage 1.0 failed 1 times (TID 1)"}}
{"Event":"SparkListenerApplicationEnd","Timestamp":10}
`

const seedExecutor = `26/01/02 03:04:05 INFO Executor: Starting executor ID 1 on host e1
26/01/02 03:04:05 INFO Executor: Running task 0.0 in stage 1.0 (TID 0)
26/01/02 03:04:05 INFO FileScanRDD: Reading File path: hdfs:///a, range: 0-5, partition values: [empty row]
26/01/02 03:04:05 INFO Executor: Finished task 0.0 in stage 1.0 (TID 0). 9 bytes result sent to driver
{"ts":"2026-01-02","msg":"Input split: hdfs:///b:0+5","context":{"task_name":"task 1.0 in stage 1.0 (TID 1)"}}
26/01/02 03:04:05 ERROR Executor: Exception in task 1.0 in stage 1.0 (TID 1)
java.io.IOException: bad
`

// survive runs the commands that read no input file on an application's folder.
func survive(t *testing.T, events, log string, options ...string) {
	dir := t.TempDir()
	for name, text := range map[string]string{"eventlog": events, "driver.log": log} {
		if text == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	commands := [][]string{{"history", "--json"}, {"history"}, {"dump"}, {"stats", "--json"}, {"report"}}
	if options != nil {
		commands = commands[:3]
	}
	for _, args := range commands {
		var out, errOut bytes.Buffer
		status := cli.Run(t.Context(), slices.Concat(args, options, []string{dir}), nil, &out, &errOut)
		if status > 2 || status != 0 && errOut.Len() == 0 || strings.Contains(errOut.String(), "runtime error") {
			t.Fatalf("%v gives status %d: %s", args, status, &errOut)
		}
		if slices.Contains(args, "--json") && out.Len() > 0 && !jsontext.Value(out.Bytes()).IsValid() {
			t.Fatalf("%v gives no JSON: %s\n%s", args, &out, &errOut)
		}
	}
}

// FuzzApplication holds that the commands survive every event log.
func FuzzApplication(f *testing.F) {
	f.Add(seedEvents)
	for _, change := range [][2]string{
		{`"Partition ID":0`, `"Partition ID":7`}, {`"Parent IDs":[0]`, `"Parent IDs":[1]`}, {`"Parent IDs":[]`, `"Parent IDs":[0]`},
		{`Partitions":2`, `Partitions":-1`}, {`Partitions":2`, `Partitions":0`}, {`"RDD Info":[{`, `"RDD Info":[],"x":[{`},
	} {
		f.Add(strings.ReplaceAll(seedEvents, change[0], change[1]))
	}
	f.Fuzz(func(t *testing.T, events string) { survive(t, events, seedExecutor) })
}

// FuzzExecutorLog holds that the commands survive every log, alone or beside an event log.
func FuzzExecutorLog(f *testing.F) {
	f.Add(seedExecutor, false)
	f.Add(seedExecutor, true)
	f.Fuzz(func(t *testing.T, log string, alone bool) {
		survive(t, map[bool]string{false: seedEvents}[alone], log)
	})
}

// FuzzPasted holds that any words may be pasted, and that a line gives no range that runs backwards.
func FuzzPasted(f *testing.F) {
	for _, words := range []string{"task 1.0 in stage 1.0 (TID 1)", "TID 0", "Input split: /a:0+5", "path: /a, range: 2-5"} {
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		for _, r := range tasklog.ParseLine(words) {
			if r.Start < 0 || r.Length < 0 {
				t.Fatalf("%q gives %v", words, r)
			}
		}
		survive(t, seedEvents, seedExecutor, "--task="+words)
	})
}
