package jhist

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"splittool/internal/run"

	"golang.org/x/text/encoding/unicode"
)

// realFile returns the one file of testdata/runs that a pattern matches.
func realFile(t testing.TB, pattern string) []byte {
	t.Helper()
	names, _ := filepath.Glob("../../../testdata/runs/" + pattern)
	if len(names) != 1 {
		t.Fatalf("%s matches %q", pattern, names)
	}
	data, err := os.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func binaryHistory(t testing.TB) []byte { return realFile(t, "bad-record/history/*.jhist") }
func jsonHistory(t testing.TB) []byte   { return realFile(t, "retries/history/*.jhist") }

func mustRead(t testing.TB, data []byte) *History {
	t.Helper()
	job, err := Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// header returns the first two lines of a history.
func header(data []byte) string {
	lines := bytes.SplitAfterN(data, []byte("\n"), 3)
	return string(lines[0]) + string(lines[1])
}

func countAttempts(job *History) (n int) {
	for _, task := range job.Tasks {
		n += len(task.Attempts)
	}
	return n
}

func TestCutFileGivesWhatCameBefore(t *testing.T) {
	for _, data := range [][]byte{binaryHistory(t), jsonHistory(t)} {
		before := 0
		for size := 0; size < len(data)-2; size += 1 + min(size/4, len(data)/150) {
			job, err := Read(bytes.NewReader(data[:size]))
			bad, _ := errors.AsType[*Error](err)
			if err != nil && (bad == nil || !bad.Truncated || bad.Offset > int64(size)) {
				t.Fatalf("cut at %d: %v", size, err)
			}
			if job.State != "" || countAttempts(job) < before {
				t.Fatalf("cut at %d: state %q and %d attempts, after %d", size, job.State, countAttempts(job), before)
			}
			before = countAttempts(job)
		}
		if want := countAttempts(mustRead(t, data)); before != want {
			t.Errorf("without its last event the file gave %d of %d attempts", before, want)
		}
	}
}

func TestOutcome(t *testing.T) {
	for pattern, want := range map[string]string{
		"bad-record/staging/*.jhist":        run.Failed,
		"retries/staging/*.jhist":           run.Succeeded,
		"killed-by-yarn/staging/*.jhist":    "",
		"am-restart/staging/*_1.jhist":      "",
		"metainfo-exceeded/history/*.jhist": run.Failed,
	} {
		if got, err := Outcome(bytes.NewReader(realFile(t, pattern))); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", pattern, got, err, want)
		}
	}
}

func TestJSONAsPeopleSaveIt(t *testing.T) {
	data := jsonHistory(t)
	crlf := bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	for name, saved := range map[string][]byte{
		"BOM": append([]byte("\ufeff"), data...), "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big,
	} {
		if !Is(saved[:32]) || !reflect.DeepEqual(mustRead(t, saved), mustRead(t, data)) {
			t.Errorf("%s gives another job", name)
		}
	}
}

func TestFieldsThatSchemaOrEventLack(t *testing.T) {
	data := string(jsonHistory(t))
	want := mustRead(t, []byte(data))
	for name, edit := range map[string][2]string{
		"the schema lacks one":     {`{"name":"shufflePort","type":"int"},`, ""},
		"the events lack one":      {`"taskStatus":"SUCCEEDED",`, ""},
		"the events have one more": {`"taskType":"MAP",`, `"taskType":"MAP","new":{"a":[1,null]},`},
	} {
		edited := strings.ReplaceAll(data, edit[0], edit[1])
		if edited == data || !reflect.DeepEqual(mustRead(t, []byte(edited)), want) {
			t.Errorf("%s: the job differs, or the edit did nothing", name)
		}
	}
}

// The real file is repeated until events lie across many windows.
func TestEventsAcrossWindows(t *testing.T) {
	for _, data := range [][]byte{binaryHistory(t), jsonHistory(t)} {
		long := header(data) + strings.Repeat(string(data[len(header(data)):]), 20)
		job, err := Read(iotest.HalfReader(strings.NewReader(long)))
		if err != nil || len(job.Masters) != 20 || !reflect.DeepEqual(job.Tasks, mustRead(t, data).Tasks) {
			t.Errorf("got %v, %d masters, or other tasks", err, len(job.Masters))
		}
	}
}

func TestFailureToReadIsPassedOn(t *testing.T) {
	data, lost := binaryHistory(t), errors.New("connection lost")
	job, err := Read(io.MultiReader(bytes.NewReader(data[:len(data)/2]), iotest.ErrReader(lost)))
	if err != lost || len(job.Tasks) == 0 {
		t.Errorf("got %v and %d tasks", err, len(job.Tasks))
	}
}

func TestDamageAfterTheEvents(t *testing.T) {
	binary, json := string(binaryHistory(t)), string(jsonHistory(t))
	for _, test := range []struct {
		good, bad string
		offset    int
		want      string
	}{
		{binary, "\x7e", 0, "field type: expected an index below"},
		{binary, "\x00\x7e", 1, "field event: expected an index below"},
		{binary, "\x00\x00\x01", 2, "field event.jobid: expected a length of at most 64 MiB, found -1"},
		{binary, strings.Repeat("\xff", 11), 0, "found one of more than 64 bits"},
		{binary, strings.Repeat("\x00", 512), 0, "expected an event with a job id"},
		{json, "?", 0, `expected JSON, found "?"`},
		{json, `{"type":7}`, 8, "field type: expected a string, found number"},
		{json, `{"event":{"Other":{}}}`, 10, `expected a type that the schema has here, found "Other"`},
		{json, `{"event":{"JobInited":{"totalMaps":"pw"}}}`, 35, "expected a whole number, found string"},
		{json, `{"type":"JOB_INITED","event":{"JobInited":{"totalMaps":-1}}}`, 0, "a number of tasks, found -1"},
		{json, `{"type":"TASK_STARTED","event":{"TaskStarted":{"taskid":"\u001b"}}}`, 0, `a task id, found "\x1b"`},
	} {
		job, err := Read(strings.NewReader(test.good + test.bad))
		bad, _ := errors.AsType[*Error](err)
		if bad == nil || bad.Offset != int64(len(test.good)+test.offset) || !strings.Contains(bad.Error(), test.want) {
			t.Errorf("%.40q: got %v, want offset %d and %q", test.bad, err, len(test.good)+test.offset, test.want)
		}
		if !reflect.DeepEqual(job, mustRead(t, []byte(test.good))) {
			t.Errorf("%.40q changed the job", test.bad)
		}
	}
}

func TestRefusedHeaders(t *testing.T) {
	event := func(field string) string {
		return `Avro-Binary` + "\n" + `{"type":"record","name":"Event","fields":[{"name":"type","type":` + field + "}]}\n"
	}
	deep := strings.Repeat(`{"type":"array","items":`, 40) + `"int"` + strings.Repeat("}", 40)
	for input, want := range map[string]string{
		"<configuration>":                                     `offset 0: expected the line "Avro-Binary" or "Avro-Json"`,
		"Avro-Jsonx\n":                                        `found "Avro-Jsonx"`,
		`Meta VERSION="1" .`:                                  "a history of Hadoop 1",
		"Avro-Json\n{\n":                                      "offset 10: expected the schema of a job history",
		"Avro-Json\n\"int\"\n":                                `no record "Event"`,
		"Avro-Json\n" + strings.Repeat(" ", 2<<20):            "more than 1 MiB",
		event(`"Event"`):                                      `the unknown type "Event"`,
		event(`{"type":"array","items":"null"}`):              "a null outside a union",
		event(`{"type":"record","name":"R"}`):                 "a record with no fields",
		event(`{"type":"fixed","size":0}`):                    "a bad size",
		event(deep):                                           "more than 32 deep",
		event("[" + strings.Repeat(`"int",`, 256) + `"int"]`): "more than 256 members",
	} {
		if _, err := Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", input, err, want)
		}
	}
}

type endless byte

func (b endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(b)
	}
	return len(p), nil
}

func TestEndlessEventIsRefused(t *testing.T) {
	start := strings.NewReader(header(jsonHistory(t)) + `{"type":"`)
	_, err := Read(io.MultiReader(start, endless('a')))
	if !strings.Contains(fmt.Sprint(err), "expected an event of at most 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	for name, data := range map[string][]byte{"binary": binaryHistory(b), "json": jsonHistory(b)} {
		long := []byte(header(data) + strings.Repeat(string(data[len(header(data)):]), 200))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(long)))
			for b.Loop() {
				mustRead(b, long)
			}
		})
	}
}
