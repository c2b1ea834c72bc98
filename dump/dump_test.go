package dump_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/dump"
	"splittool/format"
	"splittool/internal/render"
)

func open(t *testing.T, dir string) *format.Reader {
	t.Helper()
	var files [2]io.Reader
	for i, name := range []string{format.SplitFile, format.MetaFile} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			files[i] = bytes.NewReader(data)
		}
	}
	return format.NewReader(files[0], files[1], format.Options{})
}

func rows(t *testing.T, jsonl []byte) (list []map[string]any) {
	t.Helper()
	dec := json.NewDecoder(bytes.NewReader(jsonl))
	dec.UseNumber()
	for dec.More() {
		list = append(list, nil)
		if err := dec.Decode(&list[len(list)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return list
}

func corpus(t *testing.T) []string {
	dirs, _ := filepath.Glob("../testdata/corpus/*")
	if len(dirs) == 0 {
		t.Fatal("no fixtures")
	}
	return dirs
}

func TestJSONLAgreesWithHadoop(t *testing.T) {
	for _, dir := range corpus(t) {
		expected, err := os.ReadFile(filepath.Join(dir, "expected.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		if err := dump.JSONLWith(&out, open(t, dir), dump.Options{}); err != nil {
			t.Fatal(err)
		}
		want, got := rows(t, expected), rows(t, out.Bytes())
		for i := range min(len(want), len(got)) {
			for key := range got[i] {
				if _, known := want[i][key]; !known {
					delete(got[i], key)
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-Hadoop +ours):\n%s", dir, diff)
		}
	}
}

func table(t *testing.T, src format.Source, opts dump.Options) string {
	t.Helper()
	var out strings.Builder
	if err := dump.Table(&out, src, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTableFitsATerminal(t *testing.T) {
	classes, _ := filepath.Glob("../testdata/classes/*")
	for _, dir := range append(corpus(t), classes...) {
		for _, expand := range []bool{false, true} {
			opts := dump.Options{Width: 100, Expand: expand, Color: true}
			for line := range strings.Lines(table(t, open(t, dir), opts)) {
				wholePath := expand && regexp.MustCompile(`^\x1b\[2m +\w+:/`).MatchString(line)
				if !wholePath && render.Width(strings.TrimSuffix(line, "\n")) > 100 {
					t.Errorf("%s: too wide:\n%s", dir, line)
				}
			}
		}
	}
	got := table(t, open(t, "../testdata/corpus/combine-many-hosts"), dump.Options{Width: 100})
	if strings.Count(got, "\n") > 13*4+6 {
		t.Errorf("300 files in 13 splits swamp the terminal:\n%s", got)
	}
}

func TestOneTaskIsShownWhole(t *testing.T) {
	sel := dump.Selection{Limit: 1}
	got := table(t, sel.From(open(t, "../testdata/corpus/multiple-inputs")), dump.Options{Width: 100, Expand: true})
	for _, want := range []string{
		"./part-8", " dn09\n", "mapper=org.apache.hadoop.", "input_format=org.apache.hadoop.",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

// job returns a lone job.split with a split for each path.
func job(t *testing.T, paths ...string) format.Source {
	var file bytes.Buffer
	w := format.NewWriter(&file, nil, format.Header{}, format.Options{})
	for _, path := range paths {
		if err := w.Write(&format.Split{Class: "org.apache.hadoop.mapred.FileSplit", Fields: []format.Field{
			{
				Name: "path",
				Kind: format.String,
				Text: path,
			},
			{Name: "start", Kind: format.Int},
			{Name: "length", Kind: format.Int},
		}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return format.NewReader(&file, nil, format.Options{})
}

func TestLongPaths(t *testing.T) {
	const name = "-7c1e52aa-4b1d-4f60-9d3e-0a1b2c3d4e5f-c000.snappy.parquet"
	a := "hdfs://nn1:8020/warehouse/sales/region=north-east/dt=2026-01-01/part-00017" + name
	b := "hdfs://nn1:8020/warehouse/returns/part-00018" + name
	got := table(t, job(t, a, b), dump.Options{Width: 100})
	if !strings.Contains(got, "01-01/part-00017") || strings.Count(got, ".parquet") != 2 {
		t.Errorf("what tells the files apart is cut:\n%s", got)
	}
	if got := table(t, job(t, a), dump.Options{Width: 80, Expand: true}); !strings.Contains(got, " "+a+"\n") {
		t.Errorf("the path cannot be copied:\n%s", got)
	}
	huge := strings.Repeat("/d", 25_000)
	got = table(t, job(t, append([]string{huge}, slices.Repeat([]string{"/a"}, 1000)...)...), dump.Options{})
	if !strings.Contains(got, " "+huge+" ") || len(got) > len(huge)+100_000 {
		t.Errorf("one huge path makes a table of %d bytes", len(got))
	}
}

func TestHexNeedsAnnotations(t *testing.T) {
	if err := dump.Hex(io.Discard, job(t, "/a"), dump.Options{}); err == nil {
		t.Error("the bytes were left out in silence")
	}
}

func TestPipedTableHasEachRangeWhole(t *testing.T) {
	for _, dir := range corpus(t) {
		lines := strings.Split(table(t, open(t, dir), dump.Options{}), "\n")
		at := 3 // the heading, a blank line and the titles
		_ = format.Each(open(t, dir), func(s *format.Split) error {
			for _, in := range s.Inputs {
				for _, part := range []string{
					render.Task(s.Index), render.Printable(in.Path) + " ", strings.Join(s.Locations, ","),
				} {
					if !strings.Contains(lines[at], part) {
						t.Errorf("%s: no %q in\n%s", dir, part, lines[at])
					}
				}
				at++
			}
			at += 1 - min(len(s.Inputs), 1)
			return nil
		})
	}
}

func TestSelection(t *testing.T) {
	for _, c := range []struct {
		job, task, path, host string
		limit                 int
		want                  []int
	}{
		{job: "multi-block", task: "010", want: []int{10}},
		{job: "multi-block", task: "1-2, 9-", want: []int{1, 2, 9, 10}},
		{job: "multi-block", task: "attempt_1766620800000_0002_m_000003_1", want: []int{3}},
		{job: "multi-block", task: " task_local1234_0001_m_000004:", want: []int{4}},
		{job: "multi-block", task: "m_000005-M_000006", want: []int{5, 6}},
		{job: "multi-block", task: "3-", limit: 2, want: []int{3, 4}},
		{job: "skewed-gzip", path: "*.gz", want: []int{0}},
		{job: "skewed-gzip", path: "/data/logs/archive.*", want: []int{0}},
		{job: "skewed-gzip", path: "hdfs://nn1:8020/**/*.gz", want: []int{0}},
		{job: "skewed-gzip", path: "/logs/*.gz"},
		{job: "skewed-gzip", path: "hdfs:///data/logs/archive.log.gz", want: []int{0}},
		{job: "skewed-gzip", path: "hdfs://nn1/data/logs/archive.log.gz", want: []int{0}},
		{job: "skewed-gzip", path: "hdfs://nn/data/logs/archive.log.gz"},
		{job: "skewed-gzip", path: "s3a://nn1:8020/data/logs/archive.log.gz"},
		{job: "skewed-gzip", path: "/data/lo"},
		{job: "skewed-gzip", path: "/data/{logs"},
		{job: "old-api", path: "hdfs://nn1:8020/data/old/part-00002:134217728+89703537", want: []int{2}},
		{job: "unicode-paths", path: `"quoted"\back.txt`, want: []int{5}},
		{job: "hive", path: "dt=1", want: []int{1}},
		{job: "hive", path: "/wh/t/dt=2/", want: []int{0}},
		{job: "unicode-paths", path: `hdfs://nn1:8020/data/u/q/"quoted"\back.txt`, want: []int{5}},
		{job: "hive", host: "DN03", want: []int{0}},
		{job: "hive", host: "dn07.example.net", path: "dt=1", want: []int{1}},
	} {
		sel := dump.Selection{Limit: c.limit}
		for value, add := range map[*string]func(string) error{
			&c.task: sel.AddTasks, &c.path: sel.AddPath, &c.host: sel.AddHost,
		} {
			if *value != "" && add(*value) != nil {
				t.Fatalf("%q is refused", *value)
			}
		}
		var got []int
		err := format.Each(sel.From(open(t, "../testdata/corpus/"+c.job)), func(s *format.Split) error {
			got = append(got, s.Index)
			return nil
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
	for _, spec := range []string{"", "x", "-1", "5-3", "attempt_1766620800000_0002_r_000003_0"} {
		if new(dump.Selection).AddTasks(spec) == nil {
			t.Errorf("task %q is accepted", spec)
		}
	}
}
