package explain_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/diagnose"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/view"
)

type figures struct {
	Splits, Files, NoHost, InBuckets int
	Total, Min, Median, P95, Max     int64
	HostBytes                        map[string]int64
}

// expected works the figures out from what Hadoop reads back, for a job whose splits all read files.
func expected(t *testing.T, dir string) (f figures, ok bool) {
	data, err := os.ReadFile(filepath.Join(dir, "expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var sizes []int64
	files := map[string]bool{}
	f.HostBytes = map[string]int64{}
	for line := range bytes.Lines(data) {
		var row struct {
			Length    int64 `json:"input_length"`
			Locations []string
			Inputs    []struct{ Path string }
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		} else if len(row.Inputs) == 0 || row.Length < 0 {
			return f, false
		}
		sizes, f.Total = append(sizes, row.Length), f.Total+row.Length
		for _, in := range row.Inputs {
			files[in.Path] = true
		}
		for _, host := range row.Locations {
			f.HostBytes[host] += row.Length
		}
		f.NoHost += 1 - min(len(row.Locations), 1)
	}
	slices.Sort(sizes)
	for i, size := range slices.Backward(sizes) {
		if 2*(i+1) >= len(sizes) {
			f.Median = size
		}
		if 20*(i+1) >= 19*len(sizes) {
			f.P95 = size
		}
		f.Min, f.Max = size, max(f.Max, size)
	}
	f.Splits, f.InBuckets, f.Files = len(sizes), len(sizes), len(files)
	return f, len(sizes) > 0
}

func statsOf(t *testing.T, dir string) *diagnose.Stats {
	t.Helper()
	t.Setenv("HADOOP_CONF_DIR", t.TempDir()) // so that only the local disk is chosen
	files := mapreduce.Files{Staged: jobtest.Open(t, dir)}
	r, err := mapreduce.Read(files, run.Options{Need: run.NeedSettings, From: store.NewChosen(t.Context())})
	jobtest.Must(t, err)
	st, err := diagnose.StatsOf(r.InputStage(), run.How{})
	jobtest.Must(t, err)
	return st
}

// expect compares the codes of the causes with a list. The text must have each of the words,
// or not have it if it starts with "!".
func expect(t *testing.T, name string, st *diagnose.Stats, want string, words ...string) {
	t.Helper()
	var codes []string
	for _, cause := range st.Causes {
		codes = append(codes, string(cause.Code))
	}
	var text strings.Builder
	jobtest.Must(t, view.View{Out: &text}.Stats(st))
	if got := strings.Join(codes, " "); got != want {
		t.Errorf("%s: got the causes %q, want %q, in\n%s", name, got, want, &text)
		return
	}
	jobtest.Says(t, name, text.String(), words...)
}

func TestReports(t *testing.T) {
	wanted := map[string]string{
		"lzo-index":         "lzo-index",
		"sqoop-date-skew":   "stretched-range",
		"cassandra-vnodes":  "small-token-ranges",
		"hbase-region-skew": "straggler small-regions",
		"hive-sizes":        "small-leftovers",
		"big-job-split":     "large-records",
	}
	for _, c := range jobtest.Cases(t, "reports") {
		var words []string
		if c[1] == "stats" {
			words = strings.Split(c[4], ",")
		}
		expect(t, c[0], statsOf(t, jobtest.Testdata+"reports/"+c[0]), wanted[c[0]], words...)
	}
}

func TestRealJobs(t *testing.T) {
	for _, pattern := range []string{"connectors/*", "runs/*/staging"} {
		dirs, _ := filepath.Glob(jobtest.Testdata + pattern)
		if len(dirs) == 0 {
			t.Fatal("no fixtures in", pattern)
		}
		for _, dir := range dirs {
			if !strings.Contains(dir, "streaming-small") {
				expect(t, dir, statsOf(t, dir), "")
			}
		}
	}
	expect(t, "streaming-small", statsOf(t, jobtest.Testdata+"runs/streaming-small/staging"), "small-files",
		"-D stream.map.input.ignoreKey=true", "-inputformat org.apache.hadoop.mapred.lib.CombineTextInputFormat",
		"about 1 map.", "!replication")
}

func TestDistCp(t *testing.T) {
	var files, bytes int64
	for _, folder := range []string{"orders", "skew"} {
		entries, err := os.ReadDir(jobtest.Testdata + "runs/input/data/" + folder)
		jobtest.Must(t, err)
		for _, entry := range entries {
			info, err := entry.Info()
			jobtest.Must(t, err)
			files, bytes = files+1, bytes+info.Size()
		}
	}
	st := statsOf(t, jobtest.Testdata+"runs/distcp/staging")
	if int64(*st.Files) != files || *st.InputBytes != bytes {
		t.Errorf("got %d files of %d bytes, want %d of %d", *st.Files, *st.InputBytes, files, bytes)
	}
	expect(t, "with its listing", st, "", "skew/archive.csv.gz", "!fileList.seq")

	st = statsOf(t, jobtest.Copy(t, "runs/distcp/staging"))
	expect(t, "without it", st, "", "do not say how much they read", "DistCp deletes it", "!Largest")
	if st.InputBytes != nil {
		t.Errorf("the ranges of the listing count as %d bytes of input", *st.InputBytes)
	}
}

func TestCorpus(t *testing.T) {
	dirs, _ := filepath.Glob(jobtest.Testdata + "corpus/*")
	causes := map[string]string{
		"small-files": "small-files", "skewed-gzip": "unsplittable",
		"extreme-numbers": "straggler", "input-listed-twice": "repeated-input",
	}
	compared := 0
	for _, dir := range dirs {
		st := statsOf(t, dir)
		expect(t, dir, st, causes[filepath.Base(dir)])
		want, ok := expected(t, dir)
		if !ok {
			continue
		}
		s := st.Sizes
		got := figures{st.Splits, *st.Files, *st.NoHost, 0, *st.InputBytes, s.Min, s.Median, s.P95, s.Max, nil}
		got.HostBytes = map[string]int64{}
		for _, host := range st.Hosts {
			got.HostBytes[host.Name] = host.Bytes
		}
		for _, b := range s.Histogram {
			got.InBuckets += b.Splits
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-Hadoop +ours):\n%s", dir, diff)
		}
		compared++
	}
	if compared < 25 {
		t.Errorf("only %d jobs were compared", compared)
	}
}
