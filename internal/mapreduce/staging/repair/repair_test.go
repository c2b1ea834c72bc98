package repair_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/mapreduce/staging/repair"
	"splittool/internal/output"
	"splittool/internal/render"
)

func TestMain(m *testing.M) {
	status := m.Run()
	output.Cleanup(func() { os.Exit(status) })
}

// repairJob repairs a job as --force does. Any error that it returns is a refusal.
func repairJob(t *testing.T, dir string) (plan *repair.Plan, repaired string, err error) {
	t.Helper()
	repaired = filepath.Join(t.TempDir(), "repaired")
	plan, err = repair.New(jobtest.Open(t, dir))
	if err == nil {
		err = plan.Save(output.Output{Path: repaired})
	}
	if _, refused := errors.AsType[repair.Refusal](err); !refused {
		jobtest.Must(t, err)
	}
	return plan, repaired, err
}

func describe(plan *repair.Plan) string { return plan.Text(0, render.Palette(false), strings.Clone) }

func sameFiles(t *testing.T, a, b string) bool {
	return jobtest.Read(t, a, format.SplitFile) == jobtest.Read(t, b, format.SplitFile) &&
		jobtest.Read(t, a, format.MetaFile) == jobtest.Read(t, b, format.MetaFile)
}

// Each of these is multi-block with one fault. Without loss, its files come back byte for byte.
func TestBrokenJobs(t *testing.T) {
	var original = jobtest.Testdata + "corpus/multi-block"
	for name, want := range map[string]struct {
		splits       int // 0 for a refusal
		forced, same bool
	}{
		"metainfo-version-2":   {11, false, true},
		"negative-count":       {11, false, true},
		"huge-count":           {11, false, true},
		"short-count":          {11, false, true},
		"swapped":              {11, false, true},
		"same-offset-twice":    {11, false, true},
		"offset-inside-record": {11, false, true},
		"offset-past-end":      {11, false, true},
		"split-header-garbled": {11, false, true},
		"trailing-newline":     {11, false, true},
		"padded-vint":          {11, false, true},
		"wrong-length":         {11, false, true},
		"wrong-map-count":      {11, false, true},
		"no-metainfo":          {11, false, false},
		"empty-metainfo":       {11, false, false},
		"cut-metainfo":         {11, false, false},
		"other-jobs-metainfo":  {11, false, false},
		"over-size-limit":      {11, false, false},
		"cut-split-file":       {10, true, false},
		"zeroed-tail":          {9, true, false},
		"no-split-file":        {},
		"empty-split-file":     {},
	} {
		plan, repaired, err := repairJob(t, jobtest.Testdata+"broken/"+name)
		if (err != nil) != (want.splits == 0) {
			t.Errorf("%s: got the error %v, want %d splits", name, err, want.splits)
		}
		if err != nil {
			continue
		}
		if !slices.Equal(records(t, repaired), records(t, original)[:want.splits]) {
			t.Errorf("%s: the copy does not have the first %d splits", name, want.splits)
		}
		if (plan.Forced != nil) != want.forced || sameFiles(t, repaired, original) != want.same {
			t.Errorf("%s: want %+v after\n%s", name, want, describe(plan))
		}
	}
}

func TestSedTraps(t *testing.T) {
	for _, c := range []struct{ trap, original, host string }{
		{"sed-shorter", "multi-block", "prod"},
		{"sed-longer-many", "small-files", "nameservice1"},
	} {
		plan, repaired, err := repairJob(t, jobtest.Testdata+"traps/"+c.trap)
		jobtest.Must(t, err)
		want := strings.ReplaceAll(meaning(t, jobtest.Testdata+"corpus/"+c.original), "nn1:8020", c.host)
		if meaning(t, repaired) != want || plan.Forced == nil {
			t.Errorf("%s: not the intended splits, or no need for --force, after\n%s", c.trap, describe(plan))
		}
	}
}

func threeFiles(wrap func(jobtest.Split) jobtest.Split) (splits []jobtest.Split) {
	for _, name := range []string{"first", "second", "third"} {
		splits = append(splits, wrap(jobtest.OldFile("hdfs://nn1/"+name, 0, 1000)).On("dn1"))
	}
	return splits
}

func unwrapped(s jobtest.Split) jobtest.Split { return s }

// The inner split of a wrapper reads as a record, but its task would lack the wrapper.
func TestInnerSplitsAreNotKept(t *testing.T) {
	wrappers := map[string]func(jobtest.Split) jobtest.Split{"Hive": jobtest.Hive, "HCatalog": jobtest.HCatalog}
	for name, wrap := range wrappers {
		for damaged := range 3 {
			dir := jobtest.Build(t, nil, threeFiles(wrap)...)
			whole := records(t, dir)
			jobtest.Replace(t, dir, format.SplitFile, whole[damaged], strings.Repeat("\x00", 20)+whole[damaged][20:])
			jobtest.Remove(t, dir, format.MetaFile)
			plan, repaired, err := repairJob(t, dir)
			if err != nil && damaged == 0 { // nothing shows then which class is the outer one
				continue
			}
			jobtest.Must(t, err)
			got := records(t, repaired)
			isInvented := func(record string) bool { return !slices.Contains(whole, record) }
			if slices.ContainsFunc(got, isInvented) || plan.Forced == nil {
				t.Errorf("%s without record %d: got %q after\n%s", name, damaged, got, describe(plan))
			}
		}
	}
}

// Where the file ends with a string, its last record is the only witness to what the edit was.
func TestEditOfTheLastString(t *testing.T) {
	dir := jobtest.Build(t, nil, jobtest.Clauses("id >= 1", "id < 100"), jobtest.Clauses("id >= 100", "id <= 250"))
	jobtest.Replace(t, dir, format.SplitFile, "250", "25000")
	if plan, _, err := repairJob(t, dir); err == nil {
		t.Errorf("the bound was cut back to what it was:\n%s", describe(plan))
	}

	// Text after a class name, or a line end, is no part of a split.
	for _, c := range []struct {
		splits  []jobtest.Split
		trailer string
	}{
		{threeFiles(jobtest.Hive), "done"},
		{[]jobtest.Split{jobtest.Clauses("id >= 1", "id <= 100")}, "\n"},
	} {
		dir, original := jobtest.Build(t, nil, c.splits...), jobtest.Build(t, nil, c.splits...)
		jobtest.Write(t, dir, format.SplitFile, jobtest.Read(t, dir, format.SplitFile)+c.trailer)
		_, repaired, err := repairJob(t, dir)
		if err != nil || !sameFiles(t, repaired, original) {
			t.Errorf("%q was not cut off: %v", c.trailer, err)
		}
	}
}

func TestEntriesInAnotherOrder(t *testing.T) {
	splits := threeFiles(unwrapped)
	dir := jobtest.Build(t, nil, splits...)
	s := jobtest.Splits(t, dir)
	jobtest.Replace(t, dir, format.MetaFile, s[0].Entry+s[1].Entry+s[2].Entry, s[2].Entry+s[0].Entry+s[1].Entry)
	plan, repaired, err := repairJob(t, dir)
	jobtest.Must(t, err)
	if plan.Forced != nil || !sameFiles(t, repaired, jobtest.Build(t, nil, splits[2], splits[0], splits[1])) {
		t.Errorf("the tasks did not keep their numbers:\n%s", describe(plan))
	}
}

// Each of these may hide a loss of input.
func TestNeedsForce(t *testing.T) {
	custom := func(body string) jobtest.Split {
		return jobtest.Split{Class: "com.example.QueueSplit", RawBody: body, Length: new(int64(5))}
	}
	dropLast := func(t *testing.T, dir string) {
		jobtest.Replace(t, dir, format.SplitFile, records(t, dir)[2], "")
	}
	dropMeta := func(t *testing.T, dir string) { jobtest.Remove(t, dir, format.MetaFile) }
	appendZeros := func(t *testing.T, dir string) {
		jobtest.Write(t, dir, format.SplitFile, jobtest.Read(t, dir, format.SplitFile)+strings.Repeat("\x00", 70))
	}
	changeUnderChecksum := func(t *testing.T, dir string) {
		sums := jobtest.Read(t, dir, ".job.split.crc")
		jobtest.Replace(t, dir, format.SplitFile, "third", "thirs")
		jobtest.Write(t, dir, ".job.split.crc", sums)
	}
	type steps = []func(*testing.T, string)
	for _, c := range []struct {
		reason   string
		settings jobtest.Settings
		splits   []jobtest.Split
		steps    steps
	}{
		{"whose input job.split no longer has", nil, threeFiles(unwrapped), steps{dropLast}},
		{"although job.xml counts 3", jobtest.Settings{}, threeFiles(unwrapped), steps{dropLast, dropMeta}},
		{"inferred boundaries", nil, []jobtest.Split{custom("0102"), custom("0304")}, steps{dropMeta}},
		{"and any input in them", nil, threeFiles(unwrapped), steps{appendZeros, dropMeta}},
		{"fail their checksums", nil, threeFiles(unwrapped), steps{changeUnderChecksum}},
	} {
		dir := jobtest.Build(t, c.settings, c.splits...)
		for _, step := range c.steps {
			step(t, dir)
		}
		plan, _, err := repairJob(t, dir)
		jobtest.Must(t, err)
		if !strings.Contains(strings.Join(plan.Forced, "\n"), c.reason) {
			t.Errorf("no %q in\n%s", c.reason, describe(plan))
		}
	}
}

func TestHostsAreDroppedToFitTheLimit(t *testing.T) {
	splits := jobtest.Cut(jobtest.File, "hdfs://nn1/a", 4000, 100)
	for i := range splits {
		splits[i].Locations = []string{"dn1.example.net", "dn2.example.net", "dn3.example.net"}
	}
	const limit, hostSize = 1000, len("\x0fdn1.example.net")
	_, repaired, err := repairJob(t, jobtest.Build(t, jobtest.Settings{conf.KeyMetaLimit: strconv.Itoa(limit)}, splits...))
	jobtest.Must(t, err)
	if size := len(jobtest.Read(t, repaired, format.MetaFile)); size > limit || size+hostSize <= limit {
		t.Errorf("the file has %d bytes, and the limit is %d", size, limit)
	}
	for _, s := range jobtest.Splits(t, repaired) {
		if n := len(s.Locations); n < 1 || n > 2 {
			t.Errorf("split %d keeps %d hosts", s.Index, n)
		}
	}

	_, _, err = repairJob(t, jobtest.Build(t, jobtest.Settings{conf.KeyMetaLimit: "100"}, splits...))
	if err == nil || !strings.Contains(err.Error(), "even without hosts") {
		t.Errorf("got %v for a limit that nothing fits", err)
	}
}

func TestHadoop1KeepsItsNameForTheMapCount(t *testing.T) {
	dir := jobtest.Build(t, jobtest.Settings{"mapred.map.tasks": "2"}, threeFiles(unwrapped)...)
	plan, repaired, err := repairJob(t, dir)
	jobtest.Must(t, err)
	config := jobtest.Read(t, repaired, conf.JobFile)
	if !strings.Contains(config, "<name>mapred.map.tasks</name><value>3</value>") ||
		strings.Contains(config+describe(plan), conf.KeyMaps) {
		t.Errorf("got\n%s\nafter\n%s", config, describe(plan))
	}
}

// Hadoop 0.20's single file states the size of each record, and has no partner.
func TestSingleFile(t *testing.T) {
	dir := jobtest.Copy(t, "corpus/hadoop-0.20-old-api")
	whole := records(t, dir)
	data := jobtest.Read(t, dir, format.SplitFile)
	jobtest.Write(t, dir, format.SplitFile, data[:len(data)-5])
	plan, repaired, err := repairJob(t, dir)
	jobtest.Must(t, err)
	if !slices.Equal(records(t, repaired), whole[:len(whole)-1]) || plan.Forced == nil {
		t.Errorf("not all splits but the last after\n%s", describe(plan))
	}
}

// No damage to any one byte makes a repair write a split that the job never had, other than with that byte in it.
func TestDamageToAnyByte(t *testing.T) {
	for _, wrap := range []func(jobtest.Split) jobtest.Split{unwrapped, jobtest.Hive} {
		dir := jobtest.Build(t, jobtest.Settings{}, threeFiles(wrap)...)
		whole, data := records(t, dir), jobtest.Read(t, dir, format.SplitFile)
		for at := range len(data) {
			jobtest.Write(t, dir, format.SplitFile, data[:at]+"\x01"+data[at+1:])
			plan, repaired, err := repairJob(t, dir)
			if err != nil {
				continue
			}
			got := records(t, repaired)
			if len(got) < len(whole) && plan.Forced == nil {
				t.Errorf("byte %d: lost a split without --force", at)
			}
			for _, record := range got {
				if !slices.ContainsFunc(whole, func(w string) bool { return differInOneByte(w, record) }) {
					t.Errorf("byte %d: invented %q", at, record)
				}
			}
		}
	}
}

func differInOneByte(a, b string) bool {
	same := 0
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			same++
		}
	}
	return len(a) == len(b) && same >= len(a)-1
}
