package tasklog

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"splittool/internal/mapreduce/jhist"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn/logs"
)

const (
	testContainer = "container_e07_1_0001_01_000002"
	tfileMagic    = "\xd1\x11\xd3\x68\x91\xb5\xd7\xb6\x39\xdf\x41\x40\x92\xba\xe1\x50"
	testAttempt   = "attempt_1_0001_m_000000_0"
	splitLine     = "2026-12-26 16:27:53,001 INFO [main] org.apache.hadoop.mapred.MapTask: Processing split: "
	errorLine     = "2026-12-26 16:27:53,002 WARN [main] org.apache.hadoop.mapred.YarnChild: Exception running child : "
	otherLine     = "2026-12-26 16:27:53,003 INFO [main] com.example.Mapper: read another record of the input\n"
)

var testJob = &jhist.History{ID: "job_1_0001", User: "etl", Tasks: []*run.Task{
	{Attempts: []*run.Attempt{{ID: testAttempt, Container: testContainer}}},
}}

func writeFiles(t testing.TB, files map[string]string) store.Place {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return store.Local(dir)
}

// readSaved reads data as a file that the user named.
func readSaved(t testing.TB, data []byte, job *jhist.History) (map[string]Log, error) {
	t.Helper()
	return Read(writeFiles(t, map[string]string{"saved": string(data)}).Join("saved"), job)
}

func mustRead(t *testing.T, place store.Place, job *jhist.History) map[string]Log {
	t.Helper()
	logs, err := Read(place, job)
	if err != nil {
		t.Fatal(err)
	}
	return logs
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func gunzip(t testing.TB, name string) []byte {
	t.Helper()
	in, err := gzip.NewReader(bytes.NewReader(readFile(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(in)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestYarnLogsAsPeopleSaveIt(t *testing.T) {
	job := readRun(t, "combine-bad")
	want := mustRead(t, store.Local(runs+"combine-bad/logs/e1_45454"), job)
	text := gunzip(t, runs+"combine-bad/yarn-logs.txt.gz")
	crlf := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)

	// Hadoop 2.6 names a container once, has other headings, and marks no file's end.
	old := regexp.MustCompile(`(?m)^End of LogType:.*\n\*+\n\n|^LogAggregationType.*\n`).ReplaceAll(text, nil)
	old = regexp.MustCompile(`(?m)^(LogType|LogLength):`).ReplaceAll(old, []byte("$1: "))
	old = bytes.ReplaceAll(old, []byte("LogContents:"), []byte("Log Contents:"))

	for name, saved := range map[string][]byte{
		"plain":                      text,
		"gzip":                       readFile(t, runs+"combine-bad/yarn-logs.txt.gz"),
		"BOM":                        append([]byte("\ufeff"), text...),
		"CRLF":                       crlf,
		"CR":                         bytes.ReplaceAll(text, []byte("\n"), []byte("\r")),
		"UTF-16":                     utf16,
		"with the client's messages": append([]byte("26/12/26 INFO client.RMProxy: Connecting\n\n"), text...),
		"after another application":  append(gunzip(t, runs+"bad-record-deleted/yarn-logs.txt.gz"), text...),
		"with no ends":               old,
	} {
		got, err := readSaved(t, saved, job)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

// Half of a split's line would be a range that the task never read.
func TestCutLogsGiveNoWrongSplit(t *testing.T) {
	job := readRun(t, "combine-bad")
	for name, data := range map[string][]byte{
		"TFile":     readFile(t, runs+"combine-bad/logs/e1_45454"),
		"yarn logs": gunzip(t, runs+"combine-bad/yarn-logs.txt.gz"),
	} {
		whole, _ := readSaved(t, data, job)
		line := regexp.MustCompile(`Processing split: .*\n`).FindAllIndex(data, -1)[2]
		for size := line[0]; size < line[1]+40; size += 3 {
			read, err := readSaved(t, data[:size], job)
			if bad, _ := errors.AsType[*logs.Error](err); bad == nil || bad.Offset != int64(size) || len(read) < 2 {
				t.Fatalf("%s cut at %d: %d logs and %v", name, size, len(read), err)
			}
			for attempt, log := range read {
				if log.Split != whole[attempt].Split {
					t.Fatalf("%s cut at %d: %s has %v", name, size, attempt, log.Split)
				}
			}
		}
	}
}

func TestAttemptsThatTheHistoryLacks(t *testing.T) {
	job := readRun(t, "combine-bad")
	place := store.Local(runs + "combine-bad/logs")
	if diff := cmp.Diff(mustRead(t, place, job), mustRead(t, place, &jhist.History{ID: job.ID})); diff != "" {
		t.Errorf("by the launch scripts:\n%s", diff)
	}

	logs := mustRead(t, writeFiles(t, map[string]string{
		"container_e07_1_0001_01_000001/syslog": "x: Assigned container " + testContainer + " to " + testAttempt + "\n",
		testContainer + "/syslog":               splitLine + "/a:0+1\n",
	}), &jhist.History{ID: testJob.ID})
	if logs[testAttempt].Split != "/a:0+1" {
		t.Errorf("by the master's log: %v", logs)
	}
}

func TestPlainDirectories(t *testing.T) {
	const own = "userlogs/application_1_0001/" + testContainer
	root := writeFiles(t, map[string]string{
		own + "/syslog.1": splitLine + "/a:0+1\n" + otherLine,
		own + "/syslog":   errorLine + "Boom\n\tat A.b\n" + otherLine,
		own + "/stdout":   splitLine + "/printed-by-the-mapper:0+1\n",
		"userlogs/application_1_0002/container_1_0002_01_000002/syslog": splitLine + "/other:0+1\n",
		"userlogs/notes.txt": "not logs",
	})
	want := map[string]Log{testAttempt: {Split: "/a:0+1", Error: "Boom\n\tat A.b"}}
	for _, name := range []string{".", "userlogs", "userlogs/application_1_0001", own} {
		if diff := cmp.Diff(want, mustRead(t, root.Join(name), testJob)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	if got := mustRead(t, root.Join(own+"/syslog.1"), testJob); got[testAttempt].Split != "/a:0+1" {
		t.Errorf("one file: %v", got)
	}
}

func TestMessages(t *testing.T) {
	long := "Paths:" + strings.Repeat("/data/file:0+1,", 50_000)
	for syslog, want := range map[string]Log{
		splitLine + "Splits :1\nInput split[0]:\n\n" + otherLine:          {Split: "Splits :1\nInput split[0]:"},
		splitLine + "/a:0+1\n" + splitLine + "/b:0+1\n":                   {Split: "/a:0+1"},
		"INFO mapred.MapTask: Processing split: Own\nof /a\n[WARN] x\n":   {Split: "Own\nof /a"},
		"mapred.MapTask: Processing split: /a:0+1\n/b:0+2\n\nOther: x\n":  {Split: "/a:0+1\n/b:0+2"},
		errorLine + "bad record \"1\r\"\n":                                {Error: "bad record \"1\r\""},
		splitLine + long + "\n":                                           {Split: long},
		"INFO mapred.MapTask: Processing split: /a:0+1\nINFO Other: x\n":  {Split: "/a:0+1"},
		strings.Replace(splitLine, "MapTask", "Own", 1) + "/a:0+1\n":      {},
		errorLine + strings.Repeat("e", 2*maxError) + "\n":                {Error: strings.Repeat("e", maxError)},
		strings.Replace(errorLine, "Exception", "Error", 1) + "No heap\n": {Error: "No heap"},
	} {
		logs := mustRead(t, writeFiles(t, map[string]string{testContainer + "/syslog": syslog}), testJob)
		if logs[testAttempt] != want {
			t.Errorf("%.150q: got %.100v", syslog, logs[testAttempt])
		}
	}
}

func TestSyslogAsPeopleSaveIt(t *testing.T) {
	syslog := splitLine + "/a:0+1\n/b:0+2\n\n" + otherLine + errorLine + "Boom\n\tat A.b\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(syslog)
	for name, saved := range map[string]string{
		"CRLF":   strings.ReplaceAll(syslog, "\n", "\r\n"),
		"CRCRLF": strings.ReplaceAll(syslog, "\n", "\r\r\n"),
		"CR":     strings.ReplaceAll(syslog, "\n", "\r"),
		"BOM":    "\ufeff" + syslog,
		"UTF-16": utf16,
	} {
		logs := mustRead(t, writeFiles(t, map[string]string{testContainer + "/syslog": saved}), testJob)
		if logs[testAttempt] != (Log{Split: "/a:0+1\n/b:0+2", Error: "Boom\n\tat A.b"}) {
			t.Errorf("%s: got %v", name, logs[testAttempt])
		}
	}
}

// The lines that are left would be only some of the task's input.
func TestSplitCutBetweenItsLines(t *testing.T) {
	saved := "Container: " + testContainer + "\nLogType:syslog\nLogLength:999\nLogContents:\n" + splitLine + "/a:0+1\n"
	logs, err := readSaved(t, []byte(saved), testJob)
	wantError(t, err, "expected the rest of a log")
	if len(logs) > 0 {
		t.Errorf("got %v", logs)
	}
}

func TestSplitPastTheLimit(t *testing.T) {
	syslog := splitLine + strings.Repeat("a", textfile.MaxLine) + ":0+1\n" + errorLine + "Boom\n"
	logs, err := Read(writeFiles(t, map[string]string{testContainer + "/syslog": syslog}), testJob)
	wantError(t, err, testContainer+": offset 0: expected a split of at most 16 MiB")
	if logs[testAttempt] != (Log{Error: "Boom"}) {
		t.Errorf("got %.100v", logs[testAttempt])
	}
}

func TestPlacesWithoutTheLogs(t *testing.T) {
	_, err := Read(store.Local(runs+"retries/logs"), testJob)
	wantError(t, err, "has no logs of application_1_0001; it has those of application_1798302186441_0004")
	_, err = Read(store.Local(runs+"README.md"), testJob)
	wantError(t, err, `README.md: offset 0: expected an aggregated log file, or the output of "yarn logs"`)
	_, err = Read(writeFiles(t, map[string]string{"application_1_0001.har/part-0": tfileMagic}), testJob)
	wantError(t, err, "(HAR). Save them as text, and give that file with --logs: "+
		"yarn logs -applicationId application_1_0001 -appOwner etl > application_1_0001.log")
}

func TestOneBadFileHidesNoOther(t *testing.T) {
	job, data := readRun(t, "combine-bad"), readFile(t, runs+"combine-bad/logs/e1_45454")
	logs, err := Read(writeFiles(t, map[string]string{
		"dn1": tfileMagic + "\xff\xff\xff\xff", "dn2": string(data), "dn3": tfileMagic,
	}), job)
	wantError(t, err, "dn1: offset 17: expected the length of a key, found -1 (the first of 2 problems")
	if len(logs) != 5 {
		t.Errorf("got %d logs", len(logs))
	}
}

func TestOtherCompressionIsNamed(t *testing.T) {
	data := readFile(t, runs+"combine-bad/logs/e1_45454")
	_, err := readSaved(t, bytes.ReplaceAll(data, []byte("\x04none"), []byte("\x04lzop")), testJob)
	wantError(t, err, `a TFile with the compression "lzop". Save them as text`)
}

// largeLog saves the output of "yarn logs" for a syslog of so many MiB, with its split at the end.
func largeLog(t testing.TB, mebibytes int) store.Place {
	const heading = "Container: %s on dn1\nLogType:syslog\nLogLength:%d\nLogContents:\n%s"
	syslog := strings.Repeat(otherLine, mebibytes<<20/len(otherLine)) + splitLine + "/a:0+1\n"
	return writeFiles(t, map[string]string{"saved": fmt.Sprintf(heading, testContainer, len(syslog), syslog)})
}

func TestLogsStream(t *testing.T) {
	place := largeLog(t, 32)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	logs := mustRead(t, place, testJob)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2<<20 || len(logs) != 1 {
		t.Errorf("got %v, in %d bytes", logs, allocated)
	}
}

func BenchmarkYarnLogs(b *testing.B) {
	place := largeLog(b, 128)
	b.SetBytes(128 << 20)
	for b.Loop() {
		if _, err := Read(place, testJob); err != nil {
			b.Fatal(err)
		}
	}
}
