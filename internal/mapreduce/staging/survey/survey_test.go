package survey_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/format"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/mapreduce/staging/survey"
)

func run(t *testing.T, dir string) *survey.Survey {
	t.Helper()
	s, err := survey.Run(jobtest.Open(t, dir), survey.Options{Hosts: true})
	jobtest.Must(t, err)
	return s
}

func fourFiles(t *testing.T) (dir string) {
	var splits []jobtest.Split
	for i, name := range []string{"a", "b", "c", "d"} {
		splits = append(splits, jobtest.File("hdfs://nn1/"+name, 0, int64(1000+i)).On("dn-"+name+".example.net"))
	}
	return jobtest.Build(t, nil, splits...)
}

// writeEntries gives a job a metainfo file with no hosts.
func writeEntries(t *testing.T, dir string, count int, entries []survey.Entry) {
	meta := format.AppendVLong([]byte("META-SPL\x01"), int64(count))
	for _, e := range entries {
		meta = format.AppendVLong(format.AppendVLong(append(meta, 0), e.Offset), e.Length)
	}
	jobtest.Write(t, dir, format.MetaFile, string(meta))
}

func TestMatch(t *testing.T) {
	type entries = []survey.Entry
	e := run(t, fourFiles(t)).Entries
	moved := func(entry survey.Entry, by int64) survey.Entry {
		entry.Offset += by
		return entry
	}
	for name, c := range map[string]struct {
		count   int
		entries entries
		want    survey.Match
	}{
		"sound":         {4, e, survey.Match{}},
		"count too low": {3, e, survey.Match{Unreferenced: []int{3}}},
		"out of order":  {4, entries{e[0], e[2], e[1], e[3]}, survey.Match{Disordered: true}},
		"one twice": {
			4, entries{e[0], e[1], e[1], e[3]}, survey.Match{Repeats: []int{2}, Unreferenced: []int{2}},
		},
		"inside a record": {
			4, entries{e[0], moved(e[1], 60), e[2], e[3]}, survey.Match{Strays: []int{1}, Unreferenced: []int{1}},
		},
		"all moved alike": {
			4, entries{e[0], moved(e[1], -9), moved(e[2], -9), moved(e[3], -9)},
			survey.Match{Strays: []int{1, 2, 3}, Unreferenced: []int{1, 2, 3}, Drifted: true},
		},
		"of another job": {
			3, entries{{7, 5}, {70, 5}, {140, 5}},
			survey.Match{Strays: []int{1, 2}, Unreferenced: []int{1, 2, 3}, Foreign: true},
		},
	} {
		dir := fourFiles(t)
		writeEntries(t, dir, c.count, c.entries)
		if diff := cmp.Diff(c.want, run(t, dir).Match); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWrapped(t *testing.T) {
	const top = math.MaxInt32
	for _, c := range []struct {
		offsets []int64
		want    int
	}{
		{[]int64{7, top - 9, math.MinInt32 + 50}, 2},
		{[]int64{7, top - 9, top, top}, 2},
		{[]int64{7, top - 9, top, top + 60}, -1},
		{[]int64{7, 70, -5}, -1},
	} {
		dir := t.TempDir()
		var entries []survey.Entry
		for _, offset := range c.offsets {
			entries = append(entries, survey.Entry{Offset: offset})
		}
		writeEntries(t, dir, len(entries), entries)
		if got := run(t, dir).Wrapped(); got != c.want {
			t.Errorf("%v: wrapped at %d, want %d", c.offsets, got, c.want)
		}
	}
}

func confirmed(s *survey.Survey) (records []int) {
	for i := range s.Records {
		if s.Confirmed(i) {
			records = append(records, i)
		}
	}
	return records
}

func TestRecordsAroundDamage(t *testing.T) {
	dir := fourFiles(t)
	second := jobtest.Splits(t, dir)[1]
	jobtest.Replace(t, dir, format.SplitFile, second.Record, strings.Repeat("\x00", len(second.Record)))
	s := run(t, dir)
	if !slices.Equal(confirmed(s), []int{0, 2, 3}) || !slices.Equal(s.Broken, []int{1}) {
		t.Errorf("confirmed %v, broken %v", confirmed(s), s.Broken)
	}
	if s.Records[1].Offset != second.Offset || s.End(1) != second.Offset+int64(len(second.Record)) {
		t.Errorf("the damage lies from %d to %d", s.Records[1].Offset, s.End(1))
	}
	if hosts := s.AppendHosts(nil, 2); !slices.Equal(hosts, []string{"dn-c.example.net"}) {
		t.Errorf("the record after the damage has the hosts %v", hosts)
	}
}

// A record whose path is one byte longer than it says still parses. Its last letter becomes part of the start.
func TestBytesThatHappenToParse(t *testing.T) {
	dir := fourFiles(t)
	jobtest.Remove(t, dir, format.MetaFile)
	jobtest.Replace(t, dir, format.SplitFile, "nn1/c", "nn1/cc")
	s := run(t, dir)
	if s.Edit != nil {
		t.Errorf("one string with no entry was taken for an edit: %+v", s.Edit)
	}
	if slices.Contains(confirmed(s), 2) {
		t.Errorf("the record %+v is confirmed", s.Records[2])
	}
}

func TestEditIsDescribed(t *testing.T) {
	dir := fourFiles(t)
	jobtest.Replace(t, dir, format.SplitFile, "nn1/b", "nn1/new/b")
	jobtest.Replace(t, dir, format.MetaFile, "example.net", "corp")
	s := run(t, dir)
	sizeAt := s.Entries[1].Offset + int64(len("/"+jobtest.NewPackage+"FileSplit"))
	want := &survey.Edit{
		Records: []int{1}, Example: "hdfs://nn1/new/b", Growth: 4, Stuck: -1,
		Patches: []survey.Patch{{Offset: sizeAt, Old: 1, New: 1, Bytes: [4]byte{16}}},
	}
	if diff := cmp.Diff(want, s.Edit); diff != "" || s.EditedHost != "dn-a.corp" {
		t.Errorf("the host is %q (-want +got):\n%s", s.EditedHost, diff)
	}
}

func TestEditThatAnEntryContradicts(t *testing.T) {
	dir := fourFiles(t)
	entries := run(t, dir).Entries
	entries[2].Length++
	writeEntries(t, dir, len(entries), entries)
	jobtest.Replace(t, dir, format.SplitFile, "nn1", "nameservice1")
	if edit := run(t, dir).Edit; edit == nil || edit.Stuck != 2 {
		t.Errorf("got %+v, want an edit that is stuck at record 2", edit)
	}
}

// A layout that no record fits is that of another release. One that only some fit shows damage.
func TestMisfits(t *testing.T) {
	misfit := jobtest.Split{Class: jobtest.HiveIO + "orc.OrcNewSplit", RawBody: "0102", Length: new(int64(1))}
	if s := run(t, jobtest.Build(t, nil, misfit, misfit)); s.Excused != 2 || s.Broken != nil {
		t.Errorf("another release: %d excused, broken %v", s.Excused, s.Broken)
	}
	sound := jobtest.Orc("hdfs://nn1/a", 0, 1)
	if s := run(t, jobtest.Build(t, nil, sound, misfit, misfit, sound)); s.Excused != 0 || len(s.Broken) != 2 {
		t.Errorf("damage: %d excused, broken %v", s.Excused, s.Broken)
	}
}

func TestChecksumsNameTheirRecords(t *testing.T) {
	dir := jobtest.Build(t, nil, jobtest.Cut(jobtest.File, "hdfs://nn1/abcdefghijklmnopqrstuvwx", 2000, 100)...)
	sums, data := jobtest.Read(t, dir, ".job.split.crc"), jobtest.Read(t, dir, format.SplitFile)
	at := 600 + strings.Index(data[600:], "abc")
	jobtest.Write(t, dir, format.SplitFile, data[:at]+"x"+data[at+1:])
	jobtest.Write(t, dir, ".job.split.crc", sums)
	s := run(t, dir)
	got, err := s.Checksums(s.Job.Split)
	jobtest.Must(t, err)
	// Records have 100 bytes and start at 7, and the second chunk is bytes 512 to 1023.
	if got.Bad != 1 || !slices.Equal(got.Records, []int{5, 6, 7, 8, 9, 10}) {
		t.Errorf("got %+v", got)
	}
}
