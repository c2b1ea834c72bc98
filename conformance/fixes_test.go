//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/rule/inputtest"
)

// mustFind returns the finding of check that has a code.
func mustFind(t *testing.T, job, code string, options ...string) finding {
	t.Helper()
	findings := check(t, job, options...)
	i := slices.IndexFunc(findings, func(f finding) bool { return f.Code == code })
	if i < 0 {
		t.Fatalf("check finds no %s in %v", code, findings)
	}
	return findings[i]
}

// failsAsQuoted requires the master to fail with the exception that a finding quotes.
func failsAsQuoted(t *testing.T, java *jvm, job string, f finding) {
	t.Helper()
	quote, _, _ := strings.Cut(f.Hadoop, " Aborting job") // The master has an id of its own for the job.
	end := runMaster(t, java, job)
	if !isError(f) || end.isGood() || quote == "" || !strings.Contains(end.Log, quote) {
		t.Errorf("check finds %v, and the job ends as %s\n%.2000s", f, end.State, end.Log)
	}
}

// sortsAll requires a job from stageSort to pass check, and to write all of its lines.
func sortsAll(t *testing.T, java *jvm, job, output string) {
	t.Helper()
	if findings := check(t, job); slices.ContainsFunc(findings, isError) {
		t.Errorf("after the fix, check finds %v", findings)
	}
	must(t, os.RemoveAll(output))
	if end := runMaster(t, java, job); end.State != succeeded {
		t.Fatalf("after the fix, the job ends as %s\n%.2000s", end.State, end.Log)
	}
	parts, err := filepath.Glob(filepath.Join(output, "part-*"))
	must(t, err)
	var lines []string
	for _, part := range parts {
		lines = slices.AppendSeq(lines, strings.Lines(string(readFile(t, part))))
	}
	slices.Sort(lines)
	if want := []string{"0\tapple\n", "0\tberry\n", "0\tcherry\n"}; !slices.Equal(lines, want) {
		t.Errorf("after the fix, the job writes %q", lines)
	}
}

// sortsAllWith submits the job of stageSort with some words added. It must run as a sound one does.
func sortsAllWith(t *testing.T, java *jvm, words []string, setting string) {
	t.Helper()
	job, output := stageSortWith(t, java, words, uber, setting)
	if maps := len(stagedSplits(t, job, inputtest.Root)); maps != 3 {
		t.Errorf("with %q the job has %d maps", words, maps)
	}
	sortsAll(t, java, job, output)
}

// TestAdviceMetainfoLimit submits a job that is over its limit again, with the words from each command.
func TestAdviceMetainfoLimit(t *testing.T) {
	const low = metaLimit + "=40"
	java := startMasters(t)
	job, _ := stageSort(t, java, uber, low)
	f := mustFind(t, job, "metainfo-too-large")
	failsAsQuoted(t, java, job, f)
	history := try(t, "history", "--json", testdata+"/runs/metainfo-exceeded").stdout
	fromHistory := decodeAll[struct{ Causes []cause }](t, history)[0].Causes[0]
	for _, o := range []offer{f.offer, causeOf(t, job, "metainfo-too-large").offer, fromHistory.offer} {
		sortsAllWith(t, java, o.words(t), low)
	}
}

func mustRepair(t *testing.T, job string) string {
	t.Helper()
	copyDir, how := repair(t, job)
	if how != repaired {
		t.Fatalf("the job is %s", how)
	}
	return copyDir
}

// TestFixes breaks a job in the ways for which check prints a fix. Hadoop's master must fail as check says,
// and run the job once the fix is made.
func TestFixes(t *testing.T) {
	java := startMasters(t)
	t.Run("bad setting", func(t *testing.T) {
		job, _ := stageSort(t, java, uber, metaLimit+"=10m")
		failsAsQuoted(t, java, job, mustFind(t, job, "bad-setting"))
	})
	t.Run("metainfo too large", func(t *testing.T) {
		job, output := stageSort(t, java, uber, metaLimit+"=40")
		f := mustFind(t, job, "metainfo-too-large")
		failsAsQuoted(t, java, job, f)
		sortsAll(t, java, mustRepair(t, job), output)
	})
	t.Run("no metainfo", func(t *testing.T) {
		job, output := stageSort(t, java, uber)
		must(t, os.Remove(filepath.Join(job, metaFile)))
		if end := runMaster(t, java, job); end.isGood() {
			t.Error("the job runs without its metainfo")
		}
		sortsAll(t, java, mustRepair(t, job), output)
	})
	t.Run("mixed APIs", func(t *testing.T) {
		job, output := stageSort(t, java, uber)
		setInJobXML(t, job, "mapred.mapper.new-api=false")
		failsAsQuoted(t, java, job, mustFind(t, job, "api-mismatch"))
		setInJobXML(t, job, "mapred.mapper.new-api=true")
		sortsAll(t, java, job, output)
	})
	t.Run("input missing", func(t *testing.T) {
		job, output := stageSort(t, java, uber)
		input := strings.TrimPrefix(stagedSplits(t, job, inputtest.Root)[0].Inputs[0].Path, "file:")
		must(t, os.Rename(input, input+".moved"))
		failsAsQuoted(t, java, job, mustFind(t, job, "input-missing", "--inputs"))
		must(t, os.Rename(input+".moved", input))
		sortsAll(t, java, job, output)
	})
	t.Run("gzip that is cut", func(t *testing.T) {
		input := writeTree(t, map[string]string{"a.gz": string(readFile(t, testdata, "records/two-members.gz"))})
		cutting := defines(maxSizeKey+"=100", newFormatKey+"=conformance.UserCode$CuttingFormat")
		mustFind(t, stage(t, java, input, cutting...), "split-in-compressed-file")
		if _, ok := tryCopy(t, java, newAPI, input, cutting...); ok {
			t.Error("the job runs")
		}
		if got := runCopy(t, java, newAPI, input, defines(maxSizeKey+"=100")...); got.maps != 1 || got.lines == nil {
			t.Errorf("with isSplitable false, %d maps wrote %d lines", got.maps, len(got.lines))
		}
	})
	t.Run("hosts capped", func(t *testing.T) {
		input := inputtest.Tree{"a": {Size: 1, BlockSize: 512, Blocks: []string{"r1/dn1 r1/dn2 r1/dn3"}}}.Serve(t)
		mustFind(t, stage(t, java, input, "-D", "mapreduce.job.max.split.locations=2"), "locations-capped")
		raised := stage(t, java, input, "-D", "mapreduce.job.max.split.locations=4")
		if hosts := stagedSplits(t, raised, input)[0].Locations; len(hosts) != 3 {
			t.Errorf("with a higher cap the hosts are %q", hosts)
		}
	})
	t.Run("misspelled class", func(t *testing.T) {
		job, output := stageSort(t, java, uber)
		setInJobXML(t, job, newFormatKey+"="+newAPI.formatClass("Txet"))
		f := mustFind(t, job, "class-not-found")
		failsAsQuoted(t, java, job, f)
		_, meant, _ := strings.Cut(f.Message, "Did you mean ")
		meant, _, _ = strings.Cut(meant, "?")
		setInJobXML(t, job, newFormatKey+"="+meant)
		sortsAll(t, java, job, output)
	})
}

// TestUberMapCount shows that an uber job's reducer goes by mapreduce.job.maps, and not by the splits.
func TestUberMapCount(t *testing.T) {
	java := startMasters(t)
	for _, settings := range []string{"mapreduce.job.maps=1", "mapreduce.job.maps=5"} {
		job, output := stageSort(t, java, uber)
		setInJobXML(t, job, settings)
		// With too many, the reducer waits for ever. With too few, it fails or drops a map's output.
		end := ask[ending](t, java, "call", "Master", job, "4")
		written, _ := os.ReadFile(filepath.Join(output, "part-r-00000"))
		if f := mustFind(t, job, "map-count-mismatch"); !isError(f) || strings.Count(string(written), "\n") == 3 {
			t.Errorf("with %s check finds %v, and the job ends as %s with %q", settings, f, end.State, written)
		}
		sortsAll(t, java, mustRepair(t, job), output)

		setInJobXML(t, job, "mapreduce.job.reduces=0")
		sortsAll(t, java, job, output)
	}
}

// TestTraps wants an error from check on just those jobs of testdata/traps that Hadoop cannot read.
func TestTraps(t *testing.T) {
	java := startJVM(t, hadoop3)
	rows := slices.Collect(strings.Lines(string(readFile(t, testdata, "traps/cases.tsv"))))
	for _, row := range rows[1:] {
		columns := strings.Split(row, "\t")
		name, original, reaction := columns[0], "corpus/"+columns[1], columns[3]
		t.Run(name, func(t *testing.T) {
			dir, err := filepath.Abs(filepath.Join(testdata, "traps", name))
			must(t, err)
			threw, findings := java.try(t, new([]task), "read", dir), check(t, dir)
			fails := threw.Failure != ""
			if fails != strings.HasPrefix(reaction, "fails") || fails != slices.ContainsFunc(findings, isError) {
				t.Errorf("cases.tsv says %q, Hadoop throws %q, and check finds %v", reaction, threw.Failure, findings)
			}
			with := map[string]string{"sed-shorter": "prod", "sed-longer-many": "nameservice1"}[name]
			if with != "" {
				judgeSed(t, java, dir, substitution{"nn1:8020", with}.intended(t, java, filepath.Join(testdata, original)))
			}
		})
	}
}
