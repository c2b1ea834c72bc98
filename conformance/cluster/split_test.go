//go:build conformance

package cluster

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/format"
	"splittool/internal/store"
)

// The tests in this file are parts of TestRacks.

// An inputJob is what both Hadoop's client and "splittool split" are given.
type inputJob struct {
	api, class string
	paths      string
	settings   []string
}

// jobsOn returns a job for each rule of making splits, in each API.
func jobsOn(paths string) []inputJob {
	var jobs []inputJob
	for _, class := range []string{"TextInputFormat", "lib.NLineInputFormat", "lib.CombineTextInputFormat"} {
		short := strings.TrimPrefix(class, "lib.")
		oldSettings := []string{"mapred.mapper.new-api=false", "mapred.input.format.class=org.apache.hadoop.mapred." + class}
		jobs = append(jobs,
			inputJob{api: "new", class: short, paths: paths, settings: []string{inputFormat + short}},
			inputJob{api: "old", class: short, paths: paths, settings: oldSettings})
	}
	return jobs
}

// randomJobs compares split and cat with Hadoop on a tree of files, with random paths and settings.
func (c *cluster) randomJobs(t *testing.T, random *rand.Rand, root, dir string) {
	for _, job := range jobsOn("") {
		paths := pick(random, "@", "@/a,@/b", "@/b,@/a", "@/{b,a}", "@/*/[pP]art*", "@/a/part-0,@/b/*")
		job.paths = strings.ReplaceAll(paths, "@", root+dir)
		job.settings = append(job.settings, randomSettings(random, job.class)...)
		t.Run(job.api+job.class, func(t *testing.T) {
			if staged := c.wantSameSplits(t, job); staged != "" {
				c.wantSameRecords(t, root, staged)
			}
		})
	}
}

// unusualFiles compares split with Hadoop on files that are erasure-coded, still open, or have % in their names.
func (c *cluster) unusualFiles(t *testing.T, roots []string) {
	random := rand.New(rand.NewPCG(1, 0))
	local := filepath.Join(t.TempDir(), "file")
	c.do(t, "dfs", "-mkdir", "-p", "/unusual/coded")
	c.do(t, "ec", "-enablePolicy", "-policy", "XOR-2-1-1024k")
	c.do(t, "ec", "-setPolicy", "-path", "/unusual/coded", "-policy", "XOR-2-1-1024k")
	must(t, os.WriteFile(local, randomLines(random, 4<<20), 0o600))
	c.do(t, "write", local, "/unusual/coded/file", "1048576", "3")
	for _, size := range []int{0, 100, 1300} {
		lines := randomLines(random, size)
		c.leaveOpen(t, fmt.Sprint("/unusual/open/", size), lines, 512, len(lines))
	}
	must(t, os.WriteFile(local, randomLines(random, 1300), 0o600))
	for minute := range 8 { // more than a page, with the escapes that Hive puts in a partition's name
		c.do(t, "write", local, fmt.Sprint("/unusual/escaped/time=08%3A0", minute), "1024", "1")
	}
	for _, root := range roots {
		scheme, _, _ := strings.Cut(root, ":")
		for _, job := range jobsOn(root + "/unusual/*") {
			if job.class != "NLineInputFormat" { // it reads the files, and does not look at blocks
				t.Run(scheme+"/"+job.api+job.class, func(t *testing.T) { c.wantSameSplits(t, job) })
			}
		}
	}
}

func randomSettings(random *rand.Rand, class string) (settings []string) {
	const prefix = "mapreduce.input.fileinputformat."
	set := func(name string, choices ...string) {
		if value := pick(random, choices...); value != "" {
			settings = append(settings, name+"="+value)
		}
	}
	set(prefix+"input.dir.recursive", "true", "true", "true", "true", "")
	switch class {
	case "TextInputFormat":
		set(prefix+"split.minsize", "", "700", "1500", "3000")
		set(prefix+"split.maxsize", "", "", "400", "2000")
		set("mapreduce.job.maps", "", "1", "60")
	case "NLineInputFormat":
		set("mapreduce.input.lineinputformat.linespermap", "7", "20")
	default:
		set(prefix+"split.maxsize", "", "1000", "2500", "2500", "6000", "6000")
		set(prefix+"split.minsize.per.node", "", "", "600", "1500")
		set(prefix+"split.minsize.per.rack", "", "", "1500", "2000")
		set("mapreduce.job.max.split.locations", "", "", "2")
	}
	return settings
}

// wantSameSplits has Hadoop's client stage a job, and compares its files with those that split writes.
// If Hadoop refuses the job, split must do so with the same words, and the result is "".
func (c *cluster) wantSameSplits(t *testing.T, job inputJob) (staged string) {
	t.Log(job.paths, job.settings)
	ours := filepath.Join(t.TempDir(), "job")
	args := []string{"split", job.paths, "-o", ours}
	for _, setting := range job.settings {
		args = append(args, "-D", setting)
	}
	got := c.client().run(t, args...)
	saved := strings.ReplaceAll(job.paths, "{b,a}", `{b\,a}`) // as setInputPaths escapes it
	answer, accepted := c.try(t, append([]string{"submit", "etl", inputDir + saved}, job.settings...)...)
	if !accepted {
		t.Log("refused:", answer)
		got.wantFailure(t, "Hadoop's client would fail", answer)
		return ""
	}
	if got.Status != 0 {
		t.Fatalf("status %d\n%s", got.Status, got.Stderr)
	}
	theirs := c.get(t, answer)
	if diff := cmp.Diff(job.describe(t, theirs), job.describe(t, ours)); diff != "" {
		t.Errorf("-Hadoop +splittool:\n%s", diff)
	}
	if !bytes.Equal(readFile(t, theirs, format.SplitFile), readFile(t, ours, format.SplitFile)) {
		t.Error("the bytes of job.split differ")
	}
	return answer
}

// wantSameRecords compares cat with the job's own record reader: for all maps, and for one alone.
// If a map fails, cat must fail after the same records.
func (c *cluster) wantSameRecords(t *testing.T, root, job string) {
	t.Helper()
	dir := t.TempDir()
	thrown, allRead := c.try(t, "records", job, dir)
	maps, err := os.ReadDir(dir)
	must(t, err)
	want := func(lines []byte, succeeds bool, args ...string) {
		got := c.client().run(t, append([]string{"cat", root + job}, args...)...)
		if diff := cmp.Diff(string(lines), got.Stdout); diff != "" || succeeds != (got.Status == 0) {
			t.Errorf("cat %s: status %d, %s\nHadoop threw %q\n-Hadoop +splittool:\n%s", args, got.Status, got.Stderr, thrown, diff)
		}
	}
	var all []byte
	for i := range maps {
		task := strconv.Itoa(i)
		lines := readFile(t, dir, task)
		all = append(all, lines...)
		if i == len(maps)/2 && allRead {
			want(lines, true, "--task", task)
		}
	}
	want(all, allRead)
}

func readFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return data
}

// describe gives a line for each split, with all that is the same each time that Hadoop makes it.
func (job inputJob) describe(t *testing.T, dir string) (lines []string) {
	t.Helper()
	files, err := format.Open(dir)
	must(t, err)
	defer func() { _ = files.Close() }()
	for split, err := range files.All() {
		must(t, err)
		hosts := split.Locations
		if !strings.Contains(split.Class, "Combine") {
			hosts = slices.Sorted(slices.Values(hosts)) // the name node shuffles the replicas of a block
		}
		if job.api == "old" && job.class == "TextInputFormat" {
			if shares := sharesOf(t, split.Inputs[0]); shares.blocks > 1 {
				hosts = shares.ranks(split.Locations)
			}
		}
		lines = append(lines, fmt.Sprint(split.Offset, split.InputLength, split.Inputs, hosts))
	}
	return lines
}

// shares says how many bytes of a range each data node and rack holds.
type shares struct {
	blocks       int
	nodes, racks map[string]int64
	rackOf       map[string]string
}

// sharesOf names each node by its address.
func sharesOf(t *testing.T, r format.Range) shares {
	t.Helper()
	place, err := store.LocateFile(t.Context(), r.Path)
	must(t, err)
	file, err := place.Status()
	must(t, err)
	s := shares{nodes: map[string]int64{}, racks: map[string]int64{}, rackOf: map[string]string{}}
	for _, block := range file.Blocks {
		held := min(block.Offset+block.Length, r.Start+r.Length) - max(block.Offset, r.Start)
		if held <= 0 {
			continue
		}
		s.blocks++
		for i, address := range block.Addresses {
			rack := block.Racks[i]
			s.rackOf[address] = rack
			s.nodes[address] += held
			if slices.Index(block.Racks, rack) == i {
				s.racks[rack] += held
			}
		}
	}
	return s
}

// ranks replaces each node with its share. In the old API, the nodes with the largest shares get a
// split of several blocks, and chance decides between equal racks, or equal nodes of a rack.
func (s shares) ranks(nodes []string) (ranks []string) {
	racksWith := map[int64]int{}
	for _, held := range s.racks {
		racksWith[held]++
	}
	for _, node := range nodes {
		rack, known := s.rackOf[node]
		if !known {
			ranks = append(ranks, node)
			continue
		}
		if racksWith[s.racks[rack]] > 1 {
			return append(ranks, fmt.Sprint("one of the racks with ", s.racks[rack], ", of ", len(nodes), " nodes"))
		}
		ranks = append(ranks, fmt.Sprint(s.nodes[node], " in ", rack))
	}
	return ranks
}
