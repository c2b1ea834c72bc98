//go:build conformance

package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/records"
)

const fixtureDir = "../../testdata/records"

// A fixture is an entry of expected.json, which the tests of the package record read without Java.
type fixture struct {
	File     string         `json:"file"`
	Format   string         `json:"format"`
	OldAPI   bool           `json:"old_api,omitempty"`
	Settings settings       `json:"settings,omitempty"`
	Splits   []fixtureSplit `json:"splits"` // The first is the whole file.
}

type fixtureSplit struct {
	split
	Records []string `json:"records"`
	Failure string   `json:"failure,omitempty"`
}

// TestFixtures holds that expected.json is what Hadoop reads from the files beside it.
func TestFixtures(t *testing.T) {
	var fixtures []fixture
	for _, j := range fixtureJobs(t) {
		path := filepath.Join(fixtureDir, j.name)
		if *update {
			must(t, os.WriteFile(path, j.data, 0o644))
		}
		// The saved file counts, because a SequenceFile gets a new marker each time that it is written.
		var err error
		j.data, err = os.ReadFile(path)
		must(t, err)
		j.splits = append([]split{{0, int64(len(j.data))}}, cutEvery(len(j.data)/3+1, len(j.data))...)

		f := fixture{File: j.name, Format: formatNames[j.format], OldAPI: j.oldAPI, Settings: j.settings}
		for i, r := range j.hadoop(t) {
			exception, _, _ := strings.Cut(r.Failure, ":")
			f.Splits = append(f.Splits, fixtureSplit{j.splits[i], fixtureLines(r), exception})
		}
		fixtures = append(fixtures, f)
	}

	want, err := json.MarshalIndent(fixtures, "", " ")
	must(t, err)
	want = append(want, '\n')
	path := filepath.Join(fixtureDir, "expected.json")
	if *update {
		must(t, os.WriteFile(path, want, 0o644))
	}
	got, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Equal(got, want) {
		t.Errorf("%s is not what Hadoop reads; -update writes it again", path)
	}
}

// fixtureLines gives the offset or the key, a tab and the value. The bytes are escaped as in a Go string.
func fixtureLines(r result) []string {
	lines := []string{}
	for _, rec := range r.Records {
		key := rec.Key
		if rec.Offset != nil {
			key = fmt.Append(nil, *rec.Offset)
		}
		lines = append(lines, escape(key)+"\t"+escape(rec.Value))
	}
	return lines
}

func escape(data []byte) string {
	quoted := fmt.Sprintf("%+q", data)
	return quoted[1 : len(quoted)-1]
}

func fixtureJobs(t *testing.T) []job {
	d := newDice(t)
	text := []byte("one\ntwo words\n\nfour\r\nfive\rsix, a longer line\nseven\neight, with no line end")
	long := []byte("short\n" + "a line that is too long\n" + "fits\n" + "the last line is too long as well\n")
	jobs := []job{
		{name: "line-ends.txt", data: text},
		{name: "line-ends.txt", data: text, oldAPI: true},
		{name: "line-ends.txt", data: text, format: records.NLine, settings: settings{delimiterKey: "e"}},
		{name: "empty.txt", data: []byte{}},
		{name: "bom.txt", data: []byte(bom + "id,name\r\n1,caf\xe9\r\n" + bom + "2,\x00\r\n")},
		{name: "delimiter.txt", data: []byte("a</r>b\n<</r></r>c</</r>last</r"), settings: settings{delimiterKey: "</r>"}},
		{name: "long-lines.txt", data: long, oldAPI: true, settings: settings{maxLengthKey: "10"}},
		{name: "key-value.txt", data: []byte("k\tv\tw,x\nonly a key\n\tonly a value\n"), format: records.KeyValue},
		{name: "key-value.txt", data: []byte("k\tv\tw,x\nonly a key\n\tonly a value\n"), format: records.KeyValue,
			settings: settings{separatorKey: ", and more"}},
		{name: "fixed.bin", data: []byte("aaaaab\nbbbcccccd\x00dddeeeee"), format: records.FixedLength,
			settings: settings{recordLengthKey: "5"}},
		{name: "fixed-partial.bin", data: []byte("aaaaabbbbbccc"), format: records.FixedLength,
			settings: settings{recordLengthKey: "5"}},
		{name: "blocks.bz2", data: d.compress(t, "blocks.bz2", text, 20)},
	}
	for _, suffix := range append(streamSuffixes, ".bz2") {
		name := "two-members" + suffix
		data := slices.Concat(d.compress(t, name, text[:28], 30), d.compress(t, name, text[28:], 60))
		jobs = append(jobs, job{name: name, data: data})
	}
	repeats := append(bytes.Repeat([]byte("the same words again and again, and so on, in a log; "), 2000), "\nend\n"...)
	jobs = append(jobs, job{name: "randomised.bz2", data: d.compress(t, "randomised.bz2", repeats, len(repeats)),
		oldAPI: true, settings: settings{maxLengthKey: "10"}})

	for i, row := range []string{
		"Long Text NONE default", "Int Bytes NONE default", "VLong Map NONE default",
		"Null Double RECORD gzip", "Byte Float RECORD snappy",
		"UTF8 Boolean BLOCK default", "Short VInt BLOCK lz4", "MD5 Long BLOCK zstandard", "Int Int BLOCK bzip2",
	} {
		words := strings.Fields(row)
		j := d.sequenceJob(t, words[0], words[1], words[2], words[3], 6)
		j.name, j.oldAPI = strings.ToLower(strings.Join(words, "-"))+".seq", i%2 == 1
		jobs = append(jobs, j)
	}
	return jobs
}
