package split_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/diagnose"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/records"
	"splittool/internal/rule"
	"splittool/internal/rule/split"
	"splittool/internal/run"
	"splittool/internal/store"
)

const testdata = "../../../testdata/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

// like works out the splits of a job in testdata again, with some settings changed.
func like(t *testing.T, dir string, settings ...string) *split.Result {
	t.Helper()
	config, err := conf.Read(conf.JobFile, bytes.NewReader(read(t, testdata, dir, conf.JobFile)))
	must(t, err)
	j, err := staging.Find(store.Local(testdata+dir), false)
	must(t, err)
	r, err := mapreduce.Read(mapreduce.Files{Staged: j}, run.Options{})
	must(t, err)
	st, err := diagnose.Measure(r.InputStage(), run.How{})
	must(t, err)
	req := split.Request{Like: &split.Like{Config: config, Contents: st.Contents}, Choice: rule.Choice{Settings: conf.New()}}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		req.Settings.Set(key, value)
	}
	result, err := split.Run(req)
	must(t, err)
	return result
}

// With no setting changed, the files must be the very ones that Hadoop's client wrote.
func TestLikeWritesTheClientsBytes(t *testing.T) {
	for _, dir := range []string{"corpus/multi-block", "corpus/single-file", "corpus/small-files", "corpus/skewed-gzip",
		"corpus/wordcount", "corpus/old-api", "runs/streaming-small/staging", "runs/bad-record/staging"} {
		t.Run(dir, func(t *testing.T) {
			result, out := like(t, dir), t.TempDir()
			must(t, result.Write(out))
			for _, name := range []string{format.SplitFile, format.MetaFile} {
				if !bytes.Equal(read(t, out, name), read(t, testdata, dir, name)) {
					t.Errorf("%s differs from the client's", name)
				}
			}
			if result.Warnings != nil {
				t.Errorf("warnings: %q", result.Warnings)
			}
		})
	}
}

func TestWarnsOfSettingsWithNoEffect(t *testing.T) {
	for _, c := range []struct{ dir, setting, want string }{
		{"old-api", "mapred.max.split.size=1000", "split.maxsize has no effect"},
		{"old-api", "mapred.map.tasks=9", ""},
		{"multi-block", "mapred.map.tasks=9", "mapreduce.job.maps has no effect"},
		{"multi-block", conf.KeyMaxSize + "e=1000", "maxsizee has no effect"},
		{"multi-block", conf.KeyMaxSize + "=999999999", "larger than a block (128 MiB)"},
		{"multi-block", conf.KeyMaxSize + "=99999999", ""},
		{"multi-block", conf.KeyMaxLocations + "=1", ""},
		{"combine", conf.KeyMinSize + "=1000", "minsize has no effect"},
	} {
		got := strings.Join(like(t, "corpus/"+c.dir, c.setting).Warnings, "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s with %s: got %q, want %q", c.dir, c.setting, got, c.want)
		}
	}
}

func TestWarnsOfNameThatIsNotUTF8(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "caf\xe9"), []byte("x"), 0o644); err != nil {
		t.Skip("this disk takes only UTF-8:", err)
	}
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	from := store.NewChosen(t.Context())
	for _, engine := range []string{split.MapReduce, split.Spark, split.SparkSQL} {
		choice := rule.Choice{Settings: conf.New()}
		r, err := split.Run(split.Request{Paths: []string{dir}, Choice: choice, Engine: engine, Files: records.Files{From: from}})
		must(t, err)
		if got := strings.Join(r.Warnings, "\n"); r.Splits.Len() > 0 || strings.Count(got, `caf\xe9" is left out`) != 1 {
			t.Errorf("%s: got %v and %q", engine, r.Splits, got)
		}
	}
}

func TestNoMetainfoOverTheLimitIsMissed(t *testing.T) {
	const job = "corpus/wordcount"
	size := len(read(t, testdata, job, format.MetaFile))
	for limit, want := range map[int]bool{size - 1: true, 100 * size: false, -1: false} {
		if got := like(t, job, conf.KeyMetaLimit+"="+strconv.Itoa(limit)).MayBeOverLimit(); got != want {
			t.Errorf("%d bytes under a limit of %d: got %t, want %t", size, limit, got, want)
		}
	}
}
