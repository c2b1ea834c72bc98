package plan_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"

	"splittool/internal/plan"
	"splittool/internal/spark/decode"
	"splittool/internal/spark/eventlog"
	"splittool/internal/store"
)

// testdata/plan/logs/README.md says how Spark made these files.

func compressedLogs() map[string]string {
	log := []byte(fixture("wordcount/events.jsonl"))
	logs := map[string]string{}
	for _, codec := range []string{"lz4", "lzf", "snappy"} {
		logs[codec] = fixture("logs/wordcount." + codec)
	}
	var gzipped, framed bytes.Buffer
	for _, w := range []io.WriteCloser{gzip.NewWriter(&gzipped), lz4.NewWriter(&framed)} {
		must(w.Write(log))
		must(0, w.Close())
	}
	logs["gzip"], logs["lz4 tool"] = gzipped.String(), framed.String()
	return logs
}

func TestCompressedLogsGiveTheSameBytes(t *testing.T) {
	want := fixture("wordcount/events.jsonl")
	for codec, log := range compressedLogs() {
		t.Run(codec, func(t *testing.T) {
			same(t, want+want, string(must(io.ReadAll(must(decode.Unpack(strings.NewReader(log+log)))))))
			same(t, recordOf(t, planOf(t, want)), recordOf(t, planOf(t, log)))
		})
	}
}

func TestCompressedLogStillBeingWritten(t *testing.T) {
	logs := compressedLogs()
	for _, codec := range []string{"lz4", "snappy", "gzip"} {
		p := planOf(t, logs[codec][:len(logs[codec])-60])
		same(t, 1, len(p.Jobs))
		contains(t, codec+fmt.Sprint(p.Warnings), "the log stops in the middle of line", "still running")
	}
	// Spark fills each block of lzf, so this log is one block. Here a second one is cut.
	p := planOf(t, logs["lzf"]+logs["lzf"][:60])
	same(t, 1, len(p.Jobs))
	contains(t, fmt.Sprint(p.Warnings), "the log stops in the middle of line")
}

func TestDamagedBlocksGiveAnInputError(t *testing.T) {
	want := fixture("wordcount/events.jsonl")
	for codec, log := range compressedLogs() {
		for at := 8; at < len(log)-21; at += 61 {
			damaged := []byte(log)
			damaged[at] ^= 0x55
			var got []byte
			in, err := decode.Unpack(bytes.NewReader(damaged))
			if err == nil {
				got, err = io.ReadAll(in)
			}
			if _, ok := errors.AsType[plan.InputError](err); err != nil && !ok {
				t.Errorf("%s, byte %d: got %v, want an InputError", codec, at, err)
			}
			hasChecksum := codec != "lzf" && codec != "snappy"
			if hasChecksum && err == nil && string(got) != want {
				t.Errorf("%s, byte %d: the damage was not noticed", codec, at)
			}
		}
	}
}

// summary gives each stage as "id:tasks", with its retries, and "-" if it was skipped.
func summary(r record) string {
	var words []string
	for _, j := range r.Jobs {
		words = append(words, "|")
		for _, s := range j.Stages {
			word := fmt.Sprintf("%d:%d", s.ID, s.NumTasks)
			for _, tasks := range s.Retries {
				word += fmt.Sprint("+", tasks)
			}
			if *s.Skipped {
				word += "-"
			}
			words = append(words, word)
		}
	}
	return strings.Join(words[1:], " ")
}

func TestPartialReruns(t *testing.T) {
	p := planOf(t, fixture("logs/reruns.jsonl"))
	same(t, "0:3 1:2 | 2:1 3:2 | 4:3+3 5:1+1", summary(recordOf(t, p)))
	contains(t, textOf(t, p), "a partial re-run: output was missing for 1 of the 3 partitions",
		"retried: submitted again with 1 task")
	same(t, []recordedTask{{Partition: 1}}, recordOf(t, p).Jobs[1].Stages[0].Tasks)
	same(t, []string(nil), p.Warnings)
}

func TestLogsOfOldReleases(t *testing.T) {
	dir := store.Local(recordings + "/logs/spark-1.2.2")
	for version, p := range map[string]*plan.Plan{
		"1.2.2": must(eventlog.Plan(eventlog.Dir(dir), plan.Options{Tasks: true})),
		"1.3.1": planOf(t, fixture("logs/spark-1.3.1.jsonl")),
		"1.4.1": planOf(t, fixture("logs/spark-1.4.1.jsonl")),
	} {
		t.Run(version, func(t *testing.T) {
			got := recordOf(t, p)
			same(t, version, *got.Spark)
			same(t, "0:3 1:2 | 2:3- 3:2 4:1 5:4", summary(got))
			same(t, []string(nil), p.Warnings)
			maps, result := got.Jobs[0].Stages[0], got.Jobs[0].Stages[1]
			same(t, "shuffle_map result", maps.Kind+" "+result.Kind)
			same(t, []int{0, 1}, maps.RDDs)
			same(t, 1, maps.RDD)
			same(t, []recordedTask{{Partition: 0}, {Partition: 1}}, result.Tasks)
			contains(t, textOf(t, p), "mapToPair at App.java:6")
			if version == "1.4.1" {
				same(t, []int{0}, result.Parents)
			} else {
				same(t, []int(nil), result.Parents)
				contains(t, textOf(t, p), "do not give parents")
			}
		})
	}
}

// Without parents, nothing shows which stages a job that is still running will skip.
func TestRunningJobOfAnOldReleaseSkipsNothing(t *testing.T) {
	lines := slices.Collect(strings.Lines(fixture("logs/spark-1.3.1.jsonl")))
	p := planOf(t, strings.Join(lines[:lineOf(lines, "JobStart", 0)+1], ""))
	same(t, []plan.Fate{plan.Unreached, plan.Unreached}, fates(p))
}
