//go:build conformance

package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"splittool/internal/rule/inputtest"
)

// answersFile has a case on each line, for the tests that have no Java. TestSplit -update writes it.
const answersFile = testdata + "/split/client.jsonl"

var trees = flag.Int("trees", 600, "number of random inputs in TestSplit")

// A dice draws the parts of a random job.
type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// tree gives files whose names hold what a glob, a URI or a list of paths would trip over.
func (d dice) tree() inputtest.Tree {
	// With over 12 hosts a HashMap grows, and over 15 are more than a split keeps.
	hosts, racks := []int{1, 3, 6, 14, 30}[d.IntN(5)], 1+d.IntN(4)
	files := inputtest.Tree{"a/first": d.file(hosts, racks), "b/first": d.file(hosts, racks)}
	dirs := []string{"a/", "a/", "b/", "b/", "c/"}
	if d.IntN(2) == 0 {
		dirs = append(dirs, "a/sub/", "a/sub/deep/", "b/_tmp/", "b/.git/", "d=1/", "e f/", "")
	}
	for range 1 + d.IntN(14) {
		name := d.pick(dirs...) +
			d.pick("part-0", "part-1", "part-2", "x", "y", "Z", "_SUCCESS", ".hidden", "é", "😀", "\uFF21",
				"p q", "p%20q", "p,q", "p+q", "p#q", "[1]", "{k}", "p$q", "p^q") +
			d.pick("", "", "", ".txt", ".txt", ".gz", ".bz2", ".deflate", ".snappy", ".lz4", ".zst", ".lzo", ".GZ", ".gz.txt")
		files[name] = d.file(hosts, racks)
	}
	return files
}

func (d dice) file(hosts, racks int) inputtest.File {
	size := []int{0, 1, 100, 110, 111, 200, 220, 221, d.IntN(300), d.IntN(1500), d.IntN(5000)}[d.IntN(11)]
	blockSize := []int{200, 512, 512, 1024}[d.IntN(4)]
	return d.placed(size, blockSize, min(hosts, []int{1, 2, 3, 3, 3, 17}[d.IntN(6)]), hosts, racks)
}

// placed gives a file whose blocks are on random hosts.
func (d dice) placed(size, blockSize, replicas, hosts, racks int) inputtest.File {
	f := inputtest.File{Size: size, BlockSize: blockSize}
	for offset := 0; offset < f.Size; offset += f.BlockSize {
		var block []string
		for _, host := range d.Perm(hosts)[:replicas] {
			// The last rack of four is the one that Hadoop gives a host with no rack.
			block = append(block, fmt.Sprintf("%s/dn%d", []string{"r1", "r2", "r3", "default-rack"}[host%racks], host))
		}
		f.Blocks = append(f.Blocks, strings.Join(block, " "))
	}
	return f
}

// input gives paths with commas between them.
func (d dice) input() string {
	var paths []string
	for range 1 + d.IntN(5)/3 {
		path := d.pick("a", "a", "b", "a/", "", "*", "*/*", "{a,b}", "[a-c]", "[!a]", "[^b]/*", "?", "a/first", "*/first",
			"{a/first,b}", "{a,b/f*,nowhere}", "{a,{b,c}}/*t*", "a/../b", "a//.", "*/{*.txt,first}", "a/*/*", "{a,a}", "b/*")
		if d.IntN(6) == 0 {
			path = d.pick("nowhere", "nowhere*", "a/first/x", "a/first/*", "a/_SUCCESS", "b/_tmp", "b/_tmp/*", "a/[", "{a",
				"a}", `*/\[1\]*`, `*/\{k\}*`, "*/p$q*", "*/p^q*", "*/p+q*", "*/p#q*", "*/p%20q*", "*/p q*", "*/?", "e f",
				"{x/y,z/y}", "[b-a]", `a\`, "{,a}", "[]", "[a]]", `\a`, `\y`, `*/\w`, "[a[b]", `a\/b`,
				`{a/,b/}\[1\]*`, "{a}}", "{a}{2}")
		}
		paths = append(paths, inputtest.Root+"/"+path)
	}
	return strings.Join(paths, ",")
}

func (d dice) size() string {
	if d.IntN(40) == 0 {
		return d.pick("10m", "1e3", "-1", "0", "0x100", " 300 ")
	}
	return d.pick("50", "100", "100", "200", "333", "1000", "4096", "100000")
}

func (d dice) settings() []string {
	a := api(d.pick("new", "old"))
	format := d.pick("Text", "Text", "KeyValueText", "SequenceFile", "NLine", "FixedLength",
		"CombineText", "CombineText", "CombineSequenceFile")
	settings := a.using(a.formatClass(format))
	sometimes := func(oneIn int, value string, names ...string) {
		if d.IntN(oneIn) == 0 {
			settings = append(settings, d.pick(names...)+"="+value)
		}
	}
	// With a negative maximum, a combining client runs until it is out of memory.
	if size := d.size(); size != "-1" || !strings.HasPrefix(format, "Combine") {
		sometimes(2, size, maxSizeKey, "mapred.max.split.size")
	}
	sometimes(4, d.size(), minSizeKey, "mapred.min.split.size")
	sometimes(4, d.size(), minSizeKey+".per.node", "mapred.min.split.size.per.node")
	sometimes(4, d.size(), minSizeKey+".per.rack", "mapred.min.split.size.per.rack")
	sometimes(2, d.pick("0", "1", "3", "10", "50"), "mapreduce.job.maps", "mapred.map.tasks")
	sometimes(2, d.pick("true", "true", "TRUE", "false", "yes"),
		"mapreduce.input.fileinputformat.input.dir.recursive", "mapred.input.dir.recursive")
	sometimes(4, "true", "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs")
	sometimes(2, d.pick("2", "7", "100", "0"),
		"mapreduce.input.lineinputformat.linespermap", "mapred.line.input.format.linespermap")
	sometimes(2, "10", "fixedlengthinputformat.record.length")
	sometimes(10, "x", "textinputformat.record.delimiter")
	sometimes(10, d.pick("0", "2"), "mapreduce.job.max.split.locations")
	return settings
}

// answer has Hadoop's client fill in the answer. It returns the directory that the client wrote.
func answer(t *testing.T, java *jvm, c *inputtest.Case, root string) string {
	settings := append([]string{"fs.file.impl=conformance.SortedDisk", "fs.file.impl.disable.cache=true"}, c.Settings...)
	dir, threw := tryStage(t, java, strings.ReplaceAll(c.Input, inputtest.Root, root), defines(settings...)...)
	c.Failure = strings.ReplaceAll(threw.Failure, root, inputtest.Root)
	if c.Failure == "" {
		c.Splits = stagedSplits(t, dir, root)
	}
	return dir
}

func saveTree(t *testing.T, files inputtest.Tree) (root string) {
	contents := map[string]string{}
	for name, f := range files {
		contents[name] = f.Content()
	}
	return "file:" + writeTree(t, contents)
}

// TestSplit compares split with Hadoop's client on random files and settings: the even cases on the local disk,
// and the odd ones over WebHDFS with blocks, hosts and racks.
func TestSplit(t *testing.T) {
	java := startJVM(t, hadoop3)
	cases := make([]inputtest.Case, *trees)
	var staged, failed atomic.Int64
	t.Cleanup(func() {
		staged, failed := int(staged.Load()), int(failed.Load())
		t.Logf("the client staged %d jobs and refused %d", staged, failed)
		if staged+failed == *trees && (staged < *trees/2 || failed < *trees/20) {
			t.Error("the jobs are too one-sided for the test to mean much")
		}
		if staged+failed == *trees && *update {
			saveAnswers(t, cases)
		}
	})
	for i := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
			c := &cases[i]
			c.Files, c.Input, c.Settings = d.tree(), d.input(), d.settings()
			var root string
			if i%2 == 0 {
				root = saveTree(t, c.Files)
			} else {
				root = c.Files.Serve(t)
			}
			theirs := answer(t, java, c, root)
			if c.Failure != "" {
				failed.Add(1)
				judgeSplit(t, c, root)
				return
			}
			staged.Add(1)
			ours := judgeSplit(t, c, root)
			if reflect.DeepEqual(stagedSplits(t, ours, root), c.Splits) { // not so if hosts were tied
				sameFiles(t, theirs, ours)
			}
		})
	}
}

// saveAnswers keeps the smaller cases that were served over WebHDFS, whose order of files is the same everywhere.
func saveAnswers(t *testing.T, cases []inputtest.Case) {
	const maxCase, maxFile = 2500, 150_000
	var lines []byte
	for i := 1; i < len(cases) && len(lines) < maxFile; i += 2 {
		line, err := json.Marshal(cases[i])
		must(t, err)
		if len(line) < maxCase && (cases[i].Failure == "" || i%6 == 1) {
			lines = append(append(lines, line...), '\n')
		}
	}
	must(t, os.MkdirAll(filepath.Dir(answersFile), 0o755))
	must(t, os.WriteFile(answersFile, lines, 0o644))
}

// judgeSplit runs split on the case's files, which are at root. It returns the directory that split was to write.
func judgeSplit(t *testing.T, c *inputtest.Case, root string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "job")
	input := strings.ReplaceAll(c.Input, inputtest.Root, root)
	t.Logf("split %q %q", input, c.Settings)
	got := try(t, append([]string{"split", input, "-o", dir}, defines(c.Settings...)...)...)
	if c.Failure != "" {
		if _, err := os.Stat(dir); got.status == 0 || err == nil {
			t.Fatalf("exit status %d, output written: %t, but Hadoop throws %.300s", got.status, err == nil, c.Failure)
		}
		c.MustQuote(t, strings.ReplaceAll(string(got.stderr), root, inputtest.Root))
		return dir
	}
	if got.status != 0 {
		t.Fatalf("exit status %d, but Hadoop's client makes %d splits\n%s", got.status, len(c.Splits), got.stderr)
	}
	c.MustGive(t, stagedSplits(t, dir, root))
	return dir
}
