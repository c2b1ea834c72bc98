package repair_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/mapreduce/staging/jobtest"
)

var seeds = flag.Uint64("seeds", 15, "how many edits to try on each kind of split")

// The names in a made-up job that an edit can change.
type names struct{ root, folder, subfolder, domain string }

// A kind makes one split of some ranges, on some hosts.
type kind func(ranges []format.Range, hosts []string) jobtest.Split

func files(ranges []format.Range) (splits []jobtest.Split) {
	for _, r := range ranges {
		splits = append(splits, jobtest.File(r.Path, r.Start, r.Length))
	}
	return splits
}

func oldFile(r format.Range) jobtest.Split { return jobtest.OldFile(r.Path, r.Start, r.Length) }

var kinds = map[string]kind{
	"file":     func(r []format.Range, _ []string) jobtest.Split { return files(r)[0] },
	"old file": func(r []format.Range, _ []string) jobtest.Split { return oldFile(r[0]) },
	"Hadoop 1 file": func(r []format.Range, _ []string) jobtest.Split {
		s := oldFile(r[0])
		s.Fields["hadoop1"] = true
		return s
	},
	"ORC": func(r []format.Range, _ []string) jobtest.Split {
		return jobtest.Orc(r[0].Path, r[0].Start, r[0].Length)
	},
	"combined":      func(r []format.Range, _ []string) jobtest.Split { return jobtest.Combined(r...) },
	"Hive":          func(r []format.Range, _ []string) jobtest.Split { return jobtest.Hive(oldFile(r[0])) },
	"Hive combined": func(r []format.Range, _ []string) jobtest.Split { return jobtest.HiveCombined(r...) },
	"HCatalog":      func(r []format.Range, _ []string) jobtest.Split { return jobtest.HCatalog(oldFile(r[0])) },
	"join":          func(r []format.Range, _ []string) jobtest.Split { return jobtest.Join(files(r)...) },
	"Pig":           func(r []format.Range, _ []string) jobtest.Split { return jobtest.Pig(files(r)...) },
	"tagged": func(r []format.Range, _ []string) jobtest.Split {
		return jobtest.Tagged(jobtest.NewText, "com.example.Clicks", files(r)[0])
	},
	"tagged combined": func(r []format.Range, _ []string) jobtest.Split {
		return jobtest.Tagged(jobtest.NewPackage+"CombineTextInputFormat", "com.example.Clicks", jobtest.Combined(r...))
	},
	"Tez": func(r []format.Range, hosts []string) jobtest.Split {
		s := jobtest.Tez(files(r)...)
		s.Fields["hosts"] = hosts
		return s
	},
}

// makeJob builds a job whose shape depends on the seed alone, so that it can be built again with other names.
func makeJob(t *testing.T, seed uint64, split kind, n names) string {
	random := rand.New(rand.NewPCG(seed, 1))
	splits := make([]jobtest.Split, []int{1, 2, 3, 7, 20}[random.IntN(5)])
	file := 0
	for i := range splits {
		ranges := make([]format.Range, 1+random.IntN(5))
		for j := range ranges {
			subfolder := n.subfolder
			if file > 0 && random.IntN(2) == 0 {
				subfolder = "other"
			}
			file += 1 + random.IntN(30)
			path := fmt.Sprintf("%s/%s/%s/part-%d", n.root, n.folder, subfolder, file)
			ranges[j] = format.Range{Path: path, Start: random.Int64N(3) << 27, Length: 1 + random.Int64N(1<<27)}
		}
		hosts := make([]string, 1+random.IntN(3))
		for j := range hosts {
			hosts[j] = fmt.Sprintf("dn%d.%s", 1+random.IntN(12), n.domain)
		}
		splits[i] = split(ranges, hosts).On(hosts...)
	}
	return jobtest.Build(t, jobtest.Settings{}, splits...)
}

// word returns a name that occurs nowhere else in a job. Its size is often near one at which
// the size of a path takes another byte: 128 or 256.
func word(random *rand.Rand, mark string) string {
	size := []int{0, 0, 0, 80, 210}[random.IntN(5)] + random.IntN(30)
	return mark + strings.Repeat("wxyz0123", 40)[:size]
}

// An edit is what sed is asked to do.
type edit struct {
	what     string
	from, to string
}

// randomEdit changes one of the names.
func randomEdit(random *rand.Rand, before names) (after names, e edit) {
	after = before
	switch random.IntN(5) {
	case 0:
		after.root = []string{"hdfs://prod", "hdfs://nn11:8020", "hdfs://nn:8020", "hdfs://nameservice1", "s3a://lake"}[random.IntN(5)]
		e = edit{"root", before.root, after.root}
	case 1:
		after.folder = word(random, "Moved")
		e = edit{"folder", before.folder, after.folder}
	case 2:
		after.subfolder = word(random, "Дата")
		e = edit{"subfolder", before.subfolder, after.subfolder}
	case 3:
		after.subfolder = before.subfolder + "x"
		e = edit{"subfolder", before.subfolder, after.subfolder}
	default:
		after.domain = []string{"corp", "example.ne", "example.neta", "cluster-2.internal.example.org"}[random.IntN(4)]
		e = edit{"domain", before.domain, after.domain}
	}
	return after, e
}

// apply edits both files, as sed -i does.
func (e edit) apply(t *testing.T, dir string) {
	for _, name := range []string{format.SplitFile, format.MetaFile} {
		jobtest.Write(t, dir, name, strings.ReplaceAll(jobtest.Read(t, dir, name), e.from, e.to))
	}
}

func records(t *testing.T, dir string) (list []string) {
	for _, s := range jobtest.Splits(t, dir) {
		list = append(list, s.Record)
	}
	return list
}

// With these seeds, wrong bytes happen to parse.
var rareSeeds = map[string][]uint64{
	"file":            {250, 4262},
	"Hadoop 1 file":   {810, 818},
	"combined":        {8057, 8081, 8134, 8289},
	"Hive":            {247},
	"Hive combined":   {13274},
	"tagged combined": {15151},
	"ORC":             {3285},
	"join":            {243},
	"Tez":             {183, 195, 206, 225, 231, 3165, 3457},
}

// After any edit, a repair refuses or gives only splits that were intended.
// With nothing else wrong, it gives the very files that were intended.
func TestEditsBySed(t *testing.T) {
	for name, split := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range *seeds {
				testEdit(t, seed+1000*uint64(len(name)), split)
			}
			for _, seed := range rareSeeds[name] {
				testEdit(t, seed, split)
			}
		})
	}
}

func testEdit(t *testing.T, seed uint64, split kind) {
	random := rand.New(rand.NewPCG(seed, 2))
	before := names{"hdfs://nn1:8020", word(random, "Data"), word(random, "Day"), "example.net"}
	after, e := randomEdit(random, before)
	dir, intended := makeJob(t, seed, split, before), makeJob(t, seed, split, after)
	e.apply(t, dir)
	story := fmt.Sprintf("seed %d, %s of %d bytes to %d", seed, e.what, len(e.from), len(e.to))

	plan, repaired, err := repairJob(t, dir)
	switch {
	case err != nil:
		t.Errorf("%s: refused: %v", story, err)
	case !sameFiles(t, repaired, intended):
		t.Errorf("%s: not the intended files after\n%s", story, describe(plan))
	}

	// With more damage there is less evidence, and a refusal is right too.
	harm := harms[random.IntN(len(harms))]
	harm.do(t, random, dir)
	plan, repaired, err = repairJob(t, dir)
	if err != nil {
		return
	}
	wanted, got := records(t, intended), records(t, repaired)
	for _, record := range got {
		if !slices.Contains(wanted, record) {
			t.Errorf("%s, %s: invented %q after\n%s", story, harm.name, record, describe(plan))
			return
		}
	}
	if len(got) < len(wanted) && len(plan.Forced) == 0 {
		t.Errorf("%s, %s: lost splits without --force", story, harm.name)
	}
}

// The edits of the fixtures are on files that the real classes wrote.
func TestEditsOfRealJobs(t *testing.T) {
	const from = "nn1:8020"
	refusable := map[string]string{
		"corpus/extreme-numbers":     "no real file has its ranges",
		"corpus/hadoop-0.20-new-api": "each body has a size of its own",
		"corpus/hadoop-0.20-old-api": "each body has a size of its own",
		"connectors/gobblin-apache":  "its one string ends with the file, so it may as well be cut",
	}
	edited := 0
	for _, folder := range []string{"corpus", "connectors"} {
		entries, err := os.ReadDir(jobtest.Testdata + folder)
		jobtest.Must(t, err)
		for _, entry := range entries {
			fixture := folder + "/" + entry.Name()
			original := jobtest.Testdata + fixture
			if !strings.Contains(jobtest.Read(t, original, format.SplitFile), from) {
				continue
			}
			for _, to := range []string{"prod", "nn11:8020", strings.Repeat("long.", 30) + "net"} {
				dir := jobtest.Copy(t, fixture)
				jobtest.Replace(t, dir, format.SplitFile, from, to)
				_, repaired, err := repairJob(t, dir)
				if err != nil {
					if refusable[fixture] == "" {
						t.Errorf("%s to %s: refused: %v", fixture, to, err)
					}
					continue
				}
				want := strings.ReplaceAll(meaning(t, original), from, to)
				if got := meaning(t, repaired); got != want {
					t.Errorf("%s: got\n%s\nwant\n%s", fixture, got, want)
				}
				edited++
			}
		}
	}
	if edited < 75 {
		t.Errorf("only %d edits were completed", edited)
	}
}

// meaning returns all that a job's splits say, without their sizes and offsets.
func meaning(t *testing.T, dir string) string {
	var text strings.Builder
	for _, s := range jobtest.Splits(t, dir) {
		fmt.Fprintln(&text, s.Class, s.Fields, s.InputLength, s.Locations, s.Raw)
	}
	return text.String()
}

func cutFile(name string) func(*testing.T, *rand.Rand, string) {
	return func(t *testing.T, random *rand.Rand, dir string) {
		data := jobtest.Read(t, dir, name)
		jobtest.Write(t, dir, name, data[:random.IntN(len(data))])
	}
}

var harms = []struct {
	name string
	do   func(t *testing.T, random *rand.Rand, dir string)
}{
	{"no metainfo file", func(t *testing.T, _ *rand.Rand, dir string) { jobtest.Remove(t, dir, format.MetaFile) }},
	{"metainfo file cut", cutFile(format.MetaFile)},
	{"job.split cut", cutFile(format.SplitFile)},
	{"newline added", func(t *testing.T, _ *rand.Rand, dir string) {
		for _, name := range []string{format.SplitFile, format.MetaFile} {
			jobtest.Write(t, dir, name, jobtest.Read(t, dir, name)+"\n")
		}
	}},
}
