package check_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/rule"
	"splittool/internal/store"
)

// An inputJob reads the files a and b, of 200 bytes each, from a directory on the local disk.
type inputJob struct{ dir, input string }

// newInputJob names the input by its real path, unless root is given.
func newInputJob(t *testing.T, root, inputFormat string) inputJob {
	j := inputJob{input: t.TempDir()}
	root = cmp.Or(root, "file:"+filepath.ToSlash(j.input))
	var splits []jobtest.Split
	for _, name := range []string{"a", "b"} {
		j.write(t, name, 200, -time.Hour)
		splits = append(splits, jobtest.Cut(jobtest.File, root+"/"+name, 200, 100)...)
	}
	j.dir = jobtest.Build(t, jobtest.Reading(inputFormat, conf.KeyInputDir+"="+root), splits...)
	return j
}

// write gives an input file a size, and a time that is counted from now.
func (j inputJob) write(t *testing.T, name string, size int, when time.Duration) {
	jobtest.Write(t, j.input, name, strings.Repeat("x", size))
	jobtest.Must(t, os.Chtimes(filepath.Join(j.input, name), time.Time{}, time.Now().Add(when)))
}

// checkInputs takes pairs of paths for --map-path. With no Hadoop settings, only the local disk is chosen.
func checkInputs(t *testing.T, dir string, mappings ...[2]string) *check.Report {
	t.Helper()
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	chosen := store.NewChosen(t.Context())
	for _, m := range mappings {
		jobtest.Must(t, chosen.Map(m[0], m[1]))
	}
	report, err := check.Run(jobtest.Open(t, dir), check.Options{Inputs: chosen})
	jobtest.Must(t, err)
	return report
}

func TestInputs(t *testing.T) {
	const gone, before, after = -1, -time.Hour, time.Hour
	for name, c := range map[string]struct {
		file       string
		size       int
		when       time.Duration
		want, word string
	}{
		"unchanged":  {"b", 200, before, "", "job.xml, input files."},
		"gone":       {"b", gone, 0, "error input-missing", "That fails m_000002 and m_000003."},
		"cut":        {"a", 150, after, "error input-changed", "So m_000001 will fail"},
		"cut at 100": {"a", 100, after, "error input-changed", "So m_000001 will fail"},
		"rewritten":  {"a", 200, after, "warning input-changed", "m_000000 and m_000001"},
		"longer":     {"b", 201, before, "warning input-unread", "the last 1 byte of"},
		"new":        {"c", 5, after, "warning input-unread", "all of file:"},
		"new, empty": {"c", 0, after, "", ""},
		"hidden":     {"_SUCCESS", 5, after, "", ""},
		"below":      {"old/c", 5, after, "", ""},
	} {
		j := newInputJob(t, "", jobtest.NewText)
		if c.size == gone {
			jobtest.Remove(t, j.input, c.file)
		} else {
			j.write(t, c.file, c.size, c.when)
		}
		expect(t, name, checkInputs(t, j.dir), c.want, c.word)
		expect(t, name+", without --inputs", checkDir(t, j.dir), "", "Not checked: inputs")
	}
}

func TestFormatsThatChooseTheirFiles(t *testing.T) {
	j := newInputJob(t, "", "com.example.SamplingInputFormat")
	j.write(t, "c", 5, -time.Hour)
	expect(t, "own format", checkInputs(t, j.dir), "", "SamplingInputFormat may leave files out")

	root := "file:" + filepath.ToSlash(j.input)
	settings := jobtest.Reading(rule.HiveCombining, conf.KeyInputDir+"="+root)
	dir := jobtest.Build(t, settings, jobtest.HiveCombined(format.Range{Path: root + "/a", Length: 200}))
	expect(t, "Hive", checkInputs(t, dir), "", "CombineHiveInputFormat may leave files out")
}

func TestInputsElsewhere(t *testing.T) {
	const root = "hdfs://nn1.invalid:8020/data"
	j := newInputJob(t, root, jobtest.NewText)
	expect(t, "not chosen", checkInputs(t, j.dir), "warning inputs-not-checked",
		"--map-path hdfs://nn1.invalid:8020/=hdfs://nn1.invalid:8020/")

	toCopy := [2]string{root, j.input}
	j.write(t, "a", 200, time.Hour)
	expect(t, "a later copy", checkInputs(t, j.dir, toCopy), "", "Only the size of 2 input files")
	j.write(t, "c", 5, 0)
	expect(t, "new", checkInputs(t, j.dir, toCopy), "warning input-unread", "all of "+root+"/c")
	jobtest.Remove(t, j.input, "a")
	expect(t, "gone", checkInputs(t, j.dir, toCopy), "error input-missing, warning input-unread",
		"File does not exist: "+root+"/a")
}

func TestInputsOfRealJobs(t *testing.T) {
	toCopy := [2]string{"hdfs://localhost:8020/", jobtest.Testdata + "runs/input"}
	for _, name := range []string{"bad-record", "combine-bad", "slow-map", "streaming-small"} {
		report := checkInputs(t, jobtest.Testdata+"runs/"+name+"/staging", toCopy)
		expect(t, name, report, "", "job.xml, input files.")
	}
	// Its listing is gone from the cluster, and that is no missing input.
	report := checkInputs(t, jobtest.Testdata+"runs/distcp/staging", toCopy)
	expect(t, "distcp", report, "", "Not checked: input files")
}

// NLineInputFormat's ranges lie a byte early, so the last byte of a file is in none.
func TestInputsByLines(t *testing.T) {
	j := newInputJob(t, "", jobtest.NewPackage+"NLineInputFormat")
	j.write(t, "a", 201, -time.Hour)
	expect(t, "one byte more", checkInputs(t, j.dir), "")
	j.write(t, "a", 210, -time.Hour)
	expect(t, "a line more", checkInputs(t, j.dir), "warning input-unread")
}

func TestInputWhoseNameIsNotUTF8(t *testing.T) {
	j := newInputJob(t, "", jobtest.NewText)
	if err := os.WriteFile(filepath.Join(j.input, "caf\xe9"), []byte("x"), 0o644); err != nil {
		t.Skip("this disk takes only UTF-8:", err)
	}
	expect(t, "Latin-1", checkInputs(t, j.dir), "warning input-unread", "whose name is not UTF-8")
}
