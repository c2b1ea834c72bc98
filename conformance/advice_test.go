//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/rule/inputtest"
)

const (
	perNodeKey    = minSizeKey + ".per.node"
	perRackKey    = minSizeKey + ".per.rack"
	smallBlocks   = "dfs.blocksize=1048576" // stats takes a split of a few such blocks for a large one
	hiveFormatKey = "hive.input.format"
)

// An offer is the settings to paste that a command gives.
type offer struct {
	Advice string
	Words  []string
	Maps   *int `json:"expected_maps"`
}

// words returns the offer's. It must be of the entry that the test is named after.
func (o offer) words(t *testing.T) []string {
	t.Helper()
	if test, _, _ := strings.Cut(t.Name(), "/"); !strings.EqualFold(test, "TestAdvice"+strings.ReplaceAll(o.Advice, "-", "")) {
		t.Fatalf("the advice is %q: %q", o.Advice, o.Words)
	}
	return o.Words
}

// A cause is one from stats or history.
type cause struct {
	Code     string
	Settings []struct{ Key string }
	offer
}

func causeOf(t *testing.T, job, code string) cause {
	t.Helper()
	causes := decodeAll[struct{ Causes []cause }](t, splittool(t, "stats", "--json", job))[0].Causes
	i := slices.IndexFunc(causes, func(c cause) bool { return c.Code == code })
	if i < 0 {
		t.Fatalf("stats finds no %s in %v", code, causes)
	}
	return causes[i]
}

// A testJob copies its input.
type testJob struct {
	api      api
	input    string
	settings []string
}

func newTestJob(a api, input, format string, settings ...string) testJob {
	return testJob{a, input, append(a.using(a.formatClass(format)), settings...)}
}

func (j testJob) stage(t *testing.T, java *jvm) string {
	t.Helper()
	if j.api == streaming {
		return stage(t, java, j.input, append([]string{"streaming"}, defines(j.settings...)...)...)
	}
	return stage(t, java, j.input, defines(j.settings...)...)
}

// follow runs the job before and after the advice that a command gave as JSON. The command must print the same
// words as text. With them, the job must write the same output, from the promised number of maps.
func (j testJob) follow(t *testing.T, java *jvm, o offer, command ...string) {
	t.Helper()
	words, text := o.words(t), string(splittool(t, command...))
	if !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(words, " ")) {
		t.Errorf("the JSON has %q, and the text is\n%s", words, text)
	}
	before := runCopy(t, java, j.api, j.input, defines(j.settings...)...)
	after, ok := tryCopyWith(t, java, j.api, j.input, defines(j.settings...), words)
	if !ok {
		t.Fatalf("with %q the job fails", words)
	}
	if after.maps != *o.Maps || after.maps == before.maps {
		t.Errorf("with %q, %d maps became %d, and %d were promised", words, before.maps, after.maps, *o.Maps)
	}
	if len(before.lines) == 0 || !slices.Equal(before.lines, after.lines) {
		t.Errorf("with %q, the output changed from %d lines to %d:\n%.300q\n%.300q", words,
			len(before.lines), len(after.lines), strings.Join(before.lines, ""), strings.Join(after.lines, ""))
	}
}

// followStats follows the advice for a cause, in each of some APIs.
func followStats(t *testing.T, java *jvm, apis []api, code, input, format string, settings ...string) {
	for _, a := range apis {
		t.Run(fmt.Sprintf("%s/%s/%s", code, format, a), func(t *testing.T) {
			job := newTestJob(a, input, format, settings...)
			staged := job.stage(t, java)
			job.follow(t, java, causeOf(t, staged, code).offer, "stats", staged)
		})
	}
}

// followMaps follows split --maps, which works from the staged job alone as it does from the files.
func followMaps(t *testing.T, java *jvm, apis []api, maps int, input, format string, settings ...string) {
	for _, a := range apis {
		t.Run(fmt.Sprintf("%d maps/%s/%s", maps, format, a), func(t *testing.T) {
			job := newTestJob(a, input, format, settings...)
			args := []string{"split", "--maps", fmt.Sprint(maps), "--like", job.stage(t, java)}
			if a == oldAPI {
				args = append(args, input)
			}
			found := offerOf(t, args...)
			if *found.Maps != maps {
				t.Errorf("%d maps are promised", *found.Maps)
			}
			job.follow(t, java, found, args...)
		})
	}
}

func offerOf(t *testing.T, command ...string) offer {
	t.Helper()
	return decodeAll[offer](t, splittool(t, append(command, "--json")...))[0]
}

// manyFiles makes as few files as stats calls many.
func manyFiles(t *testing.T, pattern string, content func(i int) string) string {
	files := map[string]string{}
	for i := range 20 {
		files[fmt.Sprintf(pattern, i)] = content(i)
	}
	return writeTree(t, files)
}

func smallTextFiles(t *testing.T) string {
	return manyFiles(t, "part-%02d", func(i int) string { return strings.Join(numberedLines("a", 3*i, 3*i+3), "") })
}

func copiesOf(t *testing.T, fixture, pattern string) string {
	return manyFiles(t, pattern, func(int) string { return string(readFile(t, testdata, "records", fixture)) })
}

func oneTextFile(t *testing.T) string {
	return writeTree(t, map[string]string{"a": strings.Join(numberedLines("a", 0, 120), "")})
}

// skipLongLines lets a job read files from sparseFiles quickly.
const skipLongLines = "mapreduce.input.linerecordreader.line.maxlength=100"

// sparseFiles makes files of so many MiB that take no room: zeros, with a short line in the middle of each MiB.
func sparseFiles(t *testing.T, sizes ...int64) string {
	dir := t.TempDir()
	for i, size := range sizes {
		f, err := os.Create(filepath.Join(dir, fmt.Sprint("part-", i)))
		must(t, err)
		for at := range size {
			_, err := f.WriteAt(fmt.Appendf(nil, "\nline %d of %d\n", at, i), at<<20+1<<19)
			must(t, err)
		}
		must(t, f.Truncate(size<<20))
		must(t, f.Close())
	}
	return dir
}

// scatteredFiles serves a small file on each of count hosts.
func scatteredFiles(t *testing.T, count int) string {
	files := inputtest.Tree{}
	for i := range count {
		files[fmt.Sprint("part-", i)] = inputtest.File{Size: 300 + i, BlockSize: 1024,
			Blocks: []string{fmt.Sprintf("r%d/dn%d", i%3, i)}}
	}
	return files.Serve(t)
}

var (
	everyAPI = []api{newAPI, oldAPI, streaming}
	javaAPIs = []api{newAPI, oldAPI}
)

func TestAdviceSplitSize(t *testing.T) {
	java := startJVM(t, hadoop3)
	text, one := smallTextFiles(t), oneTextFile(t)
	followStats(t, java, []api{oldAPI, streaming}, "map-count-hint", one, "Text", "mapreduce.job.maps=11")
	followStats(t, java, []api{newAPI}, "small-max-size", one, "Text", maxSizeKey+"=105")
	followStats(t, java, everyAPI, "small-max-size", text, "CombineText", maxSizeKey+"=50")
	followStats(t, java, javaAPIs, "small-leftovers", scatteredFiles(t, 12), "CombineText",
		maxSizeKey+"=256000000", perNodeKey+"=1", perRackKey+"=1")
	followStats(t, java, []api{newAPI}, "no-max-size", sparseFiles(t, 130, 130, 1), "CombineText", smallBlocks, skipLongLines)
	followStats(t, java, everyAPI, "straggler", sparseFiles(t, 5, 1, 1), "Text", smallBlocks, minSizeKey+"=99000000")
	followMaps(t, java, everyAPI, 7, one, "Text")
	followMaps(t, java, everyAPI, 2, one, "KeyValueText", maxSizeKey+"=200", "mapreduce.job.maps=6")
	followMaps(t, java, everyAPI, 5, text, "CombineText")
}

func TestAdviceLinesPerMap(t *testing.T) {
	const lines = "mapreduce.input.lineinputformat.linespermap"
	java := startJVM(t, hadoop3)
	followStats(t, java, everyAPI, "lines-per-map", oneTextFile(t), "NLine", lines+"=11")
	followMaps(t, java, everyAPI, 3, oneTextFile(t), "NLine", lines+"=20")
}

func followCombining(t *testing.T, java *jvm, apis ...api) {
	followStats(t, java, apis, "small-files", smallTextFiles(t), "Text")
	followStats(t, java, apis, "small-files", copiesOf(t, "long-text-none-default.seq", "part-%02d"), "SequenceFile")
	followMaps(t, java, apis, 4, smallTextFiles(t), "Text")
}

func TestAdviceCombine(t *testing.T) {
	java := startJVM(t, hadoop3)
	followCombining(t, java, javaAPIs...)
	followStats(t, java, []api{newAPI}, "small-files", copiesOf(t, "two-members.gz", "%02d.gz"), "Text",
		"textinputformat.record.delimiter=1")
}

func TestAdviceCombineStreaming(t *testing.T) {
	java := startJVM(t, hadoop3)
	followCombining(t, java, streaming)
	t.Run("with no job to start from", func(t *testing.T) {
		job := newTestJob(streaming, smallTextFiles(t), "Text")
		args := []string{"split", job.input, "--engine", "streaming", "--maps", "2"}
		job.follow(t, java, offerOf(t, args...), args...)
	})
}

// TestCombiningCautions shows that each thing that the advice warns of does happen, and that its remedy works.
func TestCombiningCautions(t *testing.T) {
	java := startJVM(t, hadoop3)
	input := writeTree(t, map[string]string{"a": "1\n", "b": "2\n"})
	t.Run("the file's name", func(t *testing.T) {
		const mapper = "mapreduce.job.map.class=conformance.UserCode$"
		combining := newFormatKey + "=" + newAPI.formatClass("CombineText")
		before := runCopy(t, java, newAPI, input, defines(mapper+"CastingMapper")...)
		if _, ok := tryCopy(t, java, newAPI, input, defines(mapper+"CastingMapper", combining)...); ok {
			t.Error("a mapper that casts its split still runs")
		}
		runCopy(t, java, newAPI, input, defines(mapper+"AskingMapper", combining)...).mustBe(t, 1, before.lines)
	})
	t.Run("Streaming's variable", func(t *testing.T) {
		options := append(defines(oldFormatKey+"="+oldAPI.formatClass("CombineText")),
			"-mapper", `awk 'END { print NR, ENVIRON["mapreduce_map_input_file"] }'`)
		got := runCopy(t, java, streaming, input, options...)
		if len(got.lines) != 1 || !strings.HasPrefix(got.lines[0], "2 file:"+input+"/") {
			t.Errorf("the mapper printed %q, and not two lines under one file", got.lines)
		}
	})
	t.Run("MapFiles", func(t *testing.T) {
		job := newTestJob(newAPI, copiesOf(t, "long-text-none-default.seq", "part-%02d/data"), "SequenceFile")
		if got := runCopy(t, java, newAPI, job.input, defines(newAPI.using(newAPI.formatClass("CombineSequenceFile"))...)...); got.lines != nil {
			t.Errorf("the combining format reads %d records of MapFiles", len(got.lines))
		}
		staged := job.stage(t, java)
		if cause := causeOf(t, staged, "small-files"); cause.Words != nil {
			t.Errorf("stats advises %v, with which the job reads nothing", cause.Words)
		}
		if got := try(t, "split", "--like", staged, "--maps", "2"); got.status != 1 {
			t.Errorf("split --maps: exit status %d\n%s", got.status, got.stdout)
		}
	})
}

// TestEngineSettings shows that a setting which stats names does govern the splits of Hive, Pig and Tez.
// No query is run, so stats must offer no value for it.
func TestEngineSettings(t *testing.T) {
	const hive = hiveFormatKey + "=org.apache.hadoop.hive.ql.io."
	java := startJVM(t, hadoop3, "hive-2.3.10", "pig-0.17.0", "tez-0.10.4")
	text, onNodes := "file:"+smallTextFiles(t), scatteredFiles(t, 24)
	tez := func(settings ...string) []string {
		return append(oldAPI.using("conformance.Grouping$Tez"), settings...)
	}
	const large = "=268435456"
	for _, c := range []struct {
		code, input, change string
		settings            []string
	}{
		{"small-files", text, hive + "CombineHiveInputFormat", []string{hive + "HiveInputFormat"}},
		{"small-leftovers", scatteredFiles(t, 12), perNodeKey + "=256000000",
			[]string{hive + "CombineHiveInputFormat", maxSizeKey + "=256000000", perNodeKey + "=1", perRackKey + "=256000000"}},
		{"small-files", text, "pig.maxCombinedSplitSize" + large,
			append(newAPI.using("conformance.Grouping$Pig"), "pig.maxCombinedSplitSize=10")},
		{"small-files", onNodes, "tez.grouping.min-size" + large, tez("tez.grouping.min-size=1")},
		{"small-files", onNodes, "tez.grouping.split-count=2", tez("tez.grouping.split-count=100")},
		{"small-files", text, "tez.grouping.split-count=2", tez("tez.grouping.min-size" + large)}, // all on localhost
	} {
		key, _, _ := strings.Cut(c.change, "=")
		t.Run(key, func(t *testing.T) {
			before := stage(t, java, c.input, defines(c.settings...)...)
			found := causeOf(t, before, c.code)
			if found.Words != nil || !slices.Contains(found.Settings, struct{ Key string }{key}) {
				t.Errorf("stats names %v, and offers %q", found.Settings, found.Words)
			}
			after := stage(t, java, c.input, defines(append(c.settings, c.change)...)...)
			was, now := stagedSplits(t, before, c.input), stagedSplits(t, after, c.input)
			if len(now) >= len(was) {
				t.Errorf("with %s, %d maps became %d", c.change, len(was), len(now))
			}
			if !slices.Equal(rangesOf(was), rangesOf(now)) {
				t.Errorf("the job read %v, and now reads %v", rangesOf(was), rangesOf(now))
			}
		})
	}
}
