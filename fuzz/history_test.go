package fuzz

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"splittool/internal/mapreduce/jhist"
	"splittool/internal/mapreduce/tasklog"
	"splittool/internal/store"
)

// historySeed returns the one file of testdata/runs that a pattern matches, unpacked.
func historySeed(f *testing.F, pattern string) []byte {
	names, _ := filepath.Glob("../testdata/runs/" + pattern)
	if len(names) != 1 {
		f.Fatalf("%s matches %q", pattern, names)
	}
	data, err := os.ReadFile(names[0])
	if err != nil {
		f.Fatal(err)
	}
	if in, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(in)
	}
	return data
}

// FuzzHistory keeps the encoding, the schema and the events apart, so that a mutation of one
// leaves the others whole.
func FuzzHistory(f *testing.F) {
	for _, run := range []string{"combine-bad", "metainfo-exceeded", "retries"} {
		lines := bytes.SplitAfterN(historySeed(f, run+"/history/*.jhist"), []byte("\n"), 3)
		f.Add(run == "retries", lines[1], lines[2][:min(len(lines[2]), 16<<10)])
	}
	f.Fuzz(func(t *testing.T, isJSON bool, schema, events []byte) {
		first := map[bool]string{false: "Avro-Binary\n", true: "Avro-Json\n"}[isJSON]
		data := first + string(schema) + string(events)
		job, err := jhist.Read(strings.NewReader(data))
		if err != nil {
			bad, ok := errors.AsType[*jhist.Error](err)
			if !ok || bad.Offset < 0 || bad.Offset > int64(len(data)) || hasControl(err.Error()) {
				t.Fatalf("got %q, want a plain error with an offset up to %d", err, len(data))
			}
		} else if state, err := jhist.Outcome(strings.NewReader(data)); state != job.State || err != nil {
			t.Fatalf("Outcome gives %q and %v, but Read %q", state, err, job.State)
		}
		merged := jhist.Merge(job, job)
		if len(merged.Tasks) != len(job.Tasks) {
			t.Fatalf("merged with itself, a job of %d tasks has %d", len(job.Tasks), len(merged.Tasks))
		}
		for _, task := range merged.Tasks {
			for _, attempt := range task.Attempts {
				attempt.Counters.Get("", "") // decodes them all
			}
		}
	})
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' })
}

func FuzzTaskLogs(f *testing.F) {
	job, err := jhist.Read(bytes.NewReader(historySeed(f, "combine-bad/history/*.jhist")))
	if err != nil {
		f.Fatal(err)
	}
	// Most lines mean nothing to the reader, and would soak up the mutations.
	wanted := regexp.MustCompile(`(?m)^(Container:|Log|End of|.*Processing split|.*YarnChild|.*Assigned cont).*\n`)
	f.Add(bytes.Join(wanted.FindAll(historySeed(f, "combine-bad/yarn-logs.txt.gz"), -1), nil))
	f.Add(historySeed(f, "combine-bad/logs/*")[:20<<10])
	f.Add(historySeed(f, "../../internal/mapreduce/tasklog/testdata/uber/logs/*"))
	for _, name := range []string{"gz", "rolled", "rolled-gz"} {
		f.Add(historySeed(f, "../../internal/yarn/logs/testdata/"+name+".ifile"))
	}
	f.Add([]byte("Container: " + job.Masters[0].Container + "\nLogType:syslog\nLogLength:999\nLogContents:\n" +
		"[uber-SubtaskRunner] org.apache.hadoop.mapred.MapTask: Processing split: /a:0+1\n" +
		"[uber-SubtaskRunner] org.apache.hadoop.mapred.Task: " + job.Tasks[0].Attempts[0].ID + "\n"))

	file := filepath.Join(f.TempDir(), "logs")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, job := range []*jhist.History{job, {ID: "job_1_0001"}} { // the indexed files are of the second
			logs, err := tasklog.Read(store.Local(file), job)
			if err != nil && (!strings.Contains(err.Error(), filepath.ToSlash(file)) || hasControl(err.Error())) {
				t.Fatalf("got %q, want a plain error that names the file", err)
			}
			for attempt, log := range logs {
				if !strings.HasPrefix(attempt, "attempt_") || log == (tasklog.Log{}) {
					t.Fatalf("got %v for %v", log, attempt)
				}
			}
		}
	})
}
