package plan_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"splittool/internal/plan"
	"splittool/internal/spark"
	"splittool/internal/spark/eventlog"
	"splittool/internal/store"
)

// packed compresses as Spark does, with a frame for each flush.
func packed(lines []string) string {
	z := must(zstd.NewWriter(nil))
	var frames []byte
	for _, line := range lines {
		frames = z.EncodeAll([]byte(line), frames)
	}
	return string(frames)
}

func logLines(name string) []string {
	return slices.Collect(strings.Lines(fixture(name + "/events.jsonl")))
}

// lineOf returns the index of the nth line, from 0, that holds an event of the given type.
func lineOf(lines []string, event string, nth int) int {
	return slices.IndexFunc(lines, func(line string) bool {
		if strings.Contains(line, `"SparkListener`+event+`"`) {
			nth--
		}
		return nth < 0
	})
}

func fates(p *plan.Plan) (all []plan.Fate) {
	for _, j := range p.Jobs {
		for _, s := range j.Stages {
			all = append(all, s.Fate)
		}
	}
	return all
}

func TestLogStillBeingWritten(t *testing.T) {
	lines := logLines("shuffle-reuse")
	n := lineOf(lines, "StageSubmitted", 2)
	frames := packed(lines[:n+1])
	for name, log := range map[string]string{
		"plain": strings.Join(lines[:n], "") + lines[n][:200],
		"zstd":  frames[:len(frames)-20],
	} {
		t.Run(name, func(t *testing.T) {
			p := planOf(t, log)
			same(t, []plan.Fate{plan.Runs, plan.Runs, plan.Unreached, plan.Unreached, plan.Unreached}, fates(p))
			contains(t, fmt.Sprint(p.Warnings), fmt.Sprint("middle of line ", n+1), "still running")
		})
	}
	same(t, []plan.Fate{plan.Runs, plan.Runs, plan.Skipped, plan.Runs, plan.Unreached}, fates(planOf(t, frames)))
}

func TestLogMayStopAtAnyByte(t *testing.T) {
	lines := logLines("map-only")
	line := lines[lineOf(lines, "JobStart", 0)]
	for n := range line {
		planOf(t, lines[0]+line[:n])
	}
}

func TestFailedJobSkipsNothing(t *testing.T) {
	lines := logLines("wordcount")
	p := planOf(t, strings.Join(lines[:lineOf(lines, "StageSubmitted", 1)], "")+
		`{"Event":"SparkListenerJobEnd","Job ID":0,"Job Result":{"Result":"JobFailed"}}`)
	same(t, []plan.Fate{plan.Runs, plan.Unreached}, fates(p))
	contains(t, textOf(t, p), "(failed)", "the job failed before")
}

func TestJobsAtOnceShareAStage(t *testing.T) {
	lines := logLines("wordcount")
	second := strings.Replace(lines[lineOf(lines, "JobStart", 0)], `"Job ID":0`, `"Job ID":1`, 1)
	for event, want := range map[string]plan.Fate{"StageCompleted": plan.Runs, "JobEnd": plan.Skipped} {
		log := slices.Insert(slices.Clone(lines), lineOf(lines, event, 0), second)
		log = append(log, lines[lineOf(lines, "StageSubmitted", 1)],
			`{"Event":"SparkListenerJobEnd","Job ID":1,"Job Result":{"Result":"JobSucceeded"}}`)
		same(t, want, planOf(t, strings.Join(log, "")).Jobs[1].Stages[0].Fate)
	}
}

func TestLogsThatGiveTheSamePlan(t *testing.T) {
	lines := logLines("wordcount")
	log := strings.Join(lines, "")
	n := lineOf(lines, "StageCompleted", 0) + 1
	failedCopy := strings.NewReplacer(`"Failed":false`, `"Failed":true`, "worker1", "other").
		Replace(lines[lineOf(lines, "TaskEnd", 0)])
	want := textOf(t, planOf(t, log))
	for name, variant := range map[string]string{
		"zstd":             packed(lines),
		"crlf and bom":     "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n\r\n"),
		"spaced":           strings.ReplaceAll(log, `{"Event":`, ` { "Event" : `),
		"before spark 3.3": regexp.MustCompile(`"Partition ID":\d+,`).ReplaceAllString(log, ""),
		"stage retried": strings.Join(
			slices.Insert(slices.Clone(lines), n, lines[lineOf(lines, "StageSubmitted", 0)], failedCopy), ""),
		"foreign event": log + `{"Event": "com.example.Audit", "Job ID": "x"}` + "\n",
	} {
		t.Run(name, func(t *testing.T) { same(t, want, textOf(t, planOf(t, variant))) })
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, blanks), nil }

var blanks = strings.Repeat(" ", 1<<16)

func TestHugeEvents(t *testing.T) {
	load := func(event string) (*plan.Plan, error) {
		return spark.Plan(io.MultiReader(strings.NewReader(`{"Event":"`+event+`"`),
			io.LimitReader(spaces{}, plan.MaxText),
			strings.NewReader("}\n"+fixture("wordcount/events.jsonl"))), plan.Options{})
	}
	same(t, []plan.Fate{plan.Runs, plan.Runs},
		fates(must(load("org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart"))))
	_, err := load("SparkListenerJobStart")
	contains(t, fmt.Sprint(err), "line 1: an event of more than 128 MiB")
}

func TestBadLogs(t *testing.T) {
	log := fixture("wordcount/events.jsonl")
	frames := packed(logLines("wordcount"))
	for _, c := range [][2]string{
		{"LZ4Block%....", "the lz4 data is cut off"},
		{"\x1f\x8b\x08", "the gzip data is cut off"},
		{"LZ4Block%\x01\x00\x00\x00\xff\xff\xff\x07....x", "1 byte cannot unpack to 128 MiB"},
		{"\x82SNAPPY\x00........\xff\xff\xff\xff", "snappy data is damaged: block at offset 16: a length of"},
		{"BZh91AY", "compressed with bzip2; unpack it first"},
		{`{"Event":"SparkListenerJobStart","Job ID":0,"Stage IDs":[0]}`, "Spark 1.1 and older"},
		{strings.ReplaceAll(log, "\n", " "), "line 1: not JSON"},
		{frames + "not a frame", "the zstd data is damaged"},
		{"{\n  \"Event\": \"SparkListenerLogStart\"\n}\n", "line 1: expected one event on each line"},
		{
			strings.Replace(log, `"Parent IDs":[0],"Details"`, `"Parent IDs":[7],"Details"`, 1),
			"job 0, stage 1: unknown parent",
		},
		{
			strings.Replace(log, `"Parent IDs":[],"Storage`, `"Parent IDs":[3],"Storage`, 1),
			"job 0, stage 0: cycle: RDD 0",
		},
		{strings.Replace(log, `"Job ID":0`, `"Job ID":"0"`, 1), `line 6: ."Job ID": expected a whole number`},
	} {
		t.Run(c[1], func(t *testing.T) { refused(t, c[0], c[1]) })
	}
}

func TestDamageKeepsWhatCameBefore(t *testing.T) {
	lines := logLines("shuffle-reuse")
	n := lineOf(lines, "JobStart", 1)
	lines[n] = lines[n][:300] + "\n"
	p, err := spark.Plan(strings.NewReader(strings.Join(lines, "")), plan.Options{})
	contains(t, fmt.Sprint(err), fmt.Sprintf("line %d: the JSON is cut off", n+1))
	same(t, []plan.Fate{plan.Runs, plan.Runs}, fates(p))
}

func TestRollingLog(t *testing.T) {
	dir := t.TempDir()
	part := func(i int) string { return filepath.Join(dir, fmt.Sprintf("events_%d_app.zstd", i)) }
	save := func(path, data string) {
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	load := func() (*plan.Plan, error) {
		return eventlog.Plan(eventlog.Dir(store.Local(dir)), plan.Options{Tasks: true})
	}
	lines := logLines("shuffle-reuse")
	want := textOf(t, planOf(t, strings.Join(lines, "")))
	for i, line := range lines { // more than nine, so that the order of names is the wrong one
		save(part(i+1), packed([]string{line}))
	}
	save(filepath.Join(dir, ".events_1_app.zstd.crc"), "crc")
	same(t, want, textOf(t, must(load())))

	save(part(11), packed(lines[10:11])[:30])
	_, err := load()
	contains(t, fmt.Sprint(err), "events_11_app.zstd: line 1: the zstd data is cut off")

	same(t, nil, os.Remove(part(11)))
	_, err = load()
	contains(t, fmt.Sprint(err), "expected part 11 of the log next")

	save(part(12)+".compact", packed(lines[:12]))
	p := must(load())
	same(t, want, textOf(t, p))
	contains(t, fmt.Sprint(p.Warnings), "starts at events_12_app.zstd.compact")
}
