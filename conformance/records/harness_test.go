//go:build conformance

// Package records compares splittool's record readers with those of Hadoop 3.4.2. It needs Java 17 and Maven.
package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/records"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the random input")
	rounds = flag.Int("rounds", 1, "run the tests this many times, each with the next seed")
	update = flag.Bool("update", false, "write testdata/records again")

	requests io.Writer
	replies  *json.Decoder
)

func TestMain(m *testing.M) {
	if out, err := exec.Command("mvn", "--batch-mode", "--quiet", "compile").CombinedOutput(); err != nil {
		log.Fatalf("mvn compile: %v\n%s", err, out)
	}
	server := java([]string{"3.4.2"}, "records.Main")
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		log.Fatal(err)
	}
	requests, replies = in, json.NewDecoder(out)
	for m.Run() == 0 && *rounds > 1 {
		*rounds--
		*seed++
	}
	if err := errors.Join(in.Close(), server.Wait()); err != nil {
		log.Fatal(err)
	}
}

func java(folders []string, args ...string) *exec.Cmd {
	classPath := "target/classes"
	for _, folder := range folders {
		classPath += string(os.PathListSeparator) + filepath.Join("target", "lib", folder, "*")
	}
	flags := []string{"-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classPath}
	cmd := exec.Command("java", append(flags, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type (
	request  map[string]any
	settings map[string]string
)

func ask[T any](t *testing.T, action string, set settings, r request) (reply T) {
	t.Helper()
	if set == nil {
		set = settings{}
	}
	r["action"], r["settings"] = action, set
	must(t, json.NewEncoder(requests).Encode(r))
	must(t, replies.Decode(&reply))
	return reply
}

// A job is a file and a way to read it.
type job struct {
	name     string // its suffix picks the codec
	data     []byte
	format   records.Format
	oldAPI   bool
	settings settings
	splits   []split
}

type split struct {
	Start  int64 `json:"start"`
	Length int64 `json:"length"`
}

// A result is what one map gets, and the error after that.
type result struct {
	Records []row
	Failure string
}

type row struct {
	Offset     *int64
	Key, Value []byte
}

var formatNames = map[records.Format]string{records.Text: "Text", records.KeyValue: "KeyValueText", records.NLine: "NLine",
	records.FixedLength: "FixedLength", records.SequenceFile: "SequenceFile"}

func (j job) hadoop(t *testing.T) []result {
	t.Helper()
	path := filepath.Join(t.TempDir(), j.name)
	must(t, os.WriteFile(path, j.data, 0o644))
	return ask[[]result](t, "read", j.settings,
		request{"path": path, "format": formatNames[j.format], "oldAPI": j.oldAPI, "splits": j.splits})
}

func (j job) ours(t *testing.T, s split) (got result) {
	t.Helper()
	opts := records.Options{Format: j.format, OldAPI: j.oldAPI, Config: conf.New()}
	for key, value := range j.settings {
		opts.Config.Set(key, value)
	}
	r := format.Range{Path: j.name, Start: s.Start, Length: s.Length}
	err := records.Read(bytes.NewReader(j.data), int64(len(j.data)), r, opts, func(rec *records.Record) error {
		next := row{Key: bytes.Clone(rec.Key), Value: bytes.Clone(rec.Value)}
		if !rec.HasKey {
			next.Offset = new(rec.Offset)
		}
		got.Records = append(got.Records, next)
		return nil
	})
	_, damaged := errors.AsType[*records.Error](err)
	_, unsupported := errors.AsType[*records.UnsupportedError](err)
	if damaged || unsupported {
		got.Failure = err.Error()
	} else {
		must(t, err)
	}
	return got
}

// lines gives one line for each record.
func (j job) lines(r result) (lines []string) {
	// After a line that it skips, the new API gives the offset of that line. We give the record's own.
	compareOffsets := j.oldAPI || j.settings[maxLengthKey] == ""
	for _, rec := range r.Records {
		line := fmt.Sprintf("%q %q", rec.Key, rec.Value)
		if rec.Offset != nil && compareOffsets {
			line = fmt.Sprint(*rec.Offset, " ", line)
		}
		lines = append(lines, line)
	}
	return lines
}

func (j job) describe(s split) string {
	return fmt.Sprintf("seed %d, %s:%d+%d of %d bytes, %s, old API %v, %q\n%.300q",
		*seed, j.name, s.Start, s.Length, len(j.data), formatNames[j.format], j.oldAPI, j.settings, j.data)
}

// A tally counts what a test compared.
type tally struct{ files, splits, records, failures int }

func newTally(t *testing.T) *tally {
	sum := new(tally)
	t.Cleanup(func() {
		t.Logf("compared %+v", *sum)
		if sum.records == 0 {
			t.Error("no record was compared")
		}
	})
	return sum
}

// compare holds that each split has the same records, and fails exactly where it does in Hadoop.
func (sum *tally) compare(t *testing.T, j job) {
	t.Helper()
	sum.compareWith(t, j, func(theirs, ours result) bool { return (theirs.Failure == "") == (ours.Failure == "") })
}

func (sum *tally) compareWith(t *testing.T, j job, failuresAgree func(theirs, ours result) bool) {
	t.Helper()
	sum.files++
	for i, theirs := range j.hadoop(t) {
		ours := j.ours(t, j.splits[i])
		want, got := j.lines(theirs), j.lines(ours)
		same := 0
		for same < min(len(want), len(got)) && want[same] == got[same] {
			same++
		}
		if same < max(len(want), len(got)) || !failuresAgree(theirs, ours) {
			t.Fatalf("%s\nafter %d equal records:\nHadoop: %d more, error %q: %.200s\nours: %d more, error %q: %.200s",
				j.describe(j.splits[i]), same, len(want)-same, theirs.Failure, strings.Join(want[same:], ", "),
				len(got)-same, ours.Failure, strings.Join(got[same:], ", "))
		}
		sum.count(theirs)
	}
}

func (sum *tally) count(r result) {
	sum.splits++
	sum.records += len(r.Records)
	if r.Failure != "" {
		sum.failures++
	}
}

// dice draws the random input of one test.
type dice struct{ *rand.Rand }

func newDice(t *testing.T) dice {
	var key [32]byte
	copy(key[:], fmt.Sprint(*seed, " ", t.Name()))
	return dice{rand.New(rand.NewChaCha8(key))}
}

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// text joins random words until it has at least size bytes.
func (d dice) text(size int, words ...string) []byte {
	data := []byte{}
	for len(data) < size {
		data = append(data, oneOf(d, words...)...)
	}
	return data
}

func cutEvery(step, size int) (splits []split) {
	for start := 0; start == 0 || start < size; start += step {
		splits = append(splits, split{int64(start), int64(min(step, size-start))})
	}
	return splits
}

// ranges gives the whole file, and count ranges of any start and length. Some are empty or pass the file's end.
func (d dice) ranges(count, size int) []split {
	splits := []split{{0, int64(size)}}
	for range count {
		splits = append(splits, split{d.Int64N(int64(size + 1)), d.Int64N(int64(oneOf(d, 3, size/4+1, size+2)))})
	}
	return splits
}
