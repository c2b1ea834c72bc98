//go:build conformance

package spark

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// dice makes random inputs and settings.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// size is often at the edge of a block or of the 10% that Hadoop adds to a last split.
func (d dice) size() int64 {
	switch d.IntN(8) {
	case 0:
		return 0
	case 1, 2:
		return 1 + d.Int64N(5000)
	case 3:
		return (1+d.Int64N(8))<<24 + d.Int64N(3) - 1
	case 4:
		return (32<<20)*11/10 + d.Int64N(3) - 1
	}
	return 1 + d.Int64N(1<<(20+d.IntN(10)))
}

// layouts are the directories of a tree, some of which Spark reads as partitions of a table.
var layouts = [][]string{
	{"."}, {"."}, {"."},
	{"a", "b"},
	{".", "a", "a/deep", "_temporary", ".staging"},
	{"day=1", "day=2", "day=10"},
	{".", "year=2025/day=1", "year=2025/day=2", "year=2026/day=1"},
	{"_day=1", "_day=2", "_temporary/0"},
	{"a", "day=1"},
	{"day=1", "hour=1"},
}

// tree makes files that are only holes, since Spark reads none of them. It returns the paths to ask for.
func (d dice) tree(t *testing.T, root string) []string {
	dirs := layouts[d.IntN(len(layouts))]
	var files []string
	for i := range 1 + d.IntN(12) {
		name := d.pick("part", "part", "part", "part", "part", "a b", "50%", "_SUCCESS", ".hidden") + strconv.Itoa(i) +
			d.pick("", "", ".txt", ".txt", ".gz", ".bz2", ".snappy", ".deflate", ".lz4", ".zst", "._COPYING_")
		path := filepath.Join(root, dirs[i%len(dirs)], name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, nil, 0o600))
		must(t, os.Truncate(path, d.size()))
		files = append(files, path)
	}
	switch d.IntN(12) {
	case 0, 1:
		return []string{root + "/*"}
	case 2:
		// With no scheme, a path that is missing here would be looked for on the cluster.
		return []string{"file:" + root + d.pick("/part*", "/{a,b}", "/*/*.txt", "/day=[12]", "/missing")}
	case 3:
		return []string{d.pick(files...), d.pick(files...)}
	case 4, 5:
		return []string{filepath.Dir(d.pick(files...)), filepath.Dir(d.pick(files...))}
	case 6:
		return []string{root, d.pick(root, d.pick(files...), filepath.Dir(d.pick(files...)))}
	}
	return []string{root}
}

func (d dice) settings(engine string) map[string]string {
	settings := map[string]string{"spark.default.parallelism": d.pick("1", "2", "3", "8", "200")}
	sometimes := func(key string, values ...string) {
		if d.oneIn(3) {
			settings[key] = d.pick(values...)
		}
	}
	if engine == "spark-sql" {
		sometimes("spark.sql.files.maxPartitionBytes", "16m", "5MB", "1g", fmt.Sprint(4<<20+d.IntN(1<<26)))
		sometimes("spark.sql.files.openCostInBytes", "0", "1k", "64m", fmt.Sprint(d.IntN(1<<23)))
		sometimes("spark.sql.files.minPartitionNum", "1", "5", "50")
		sometimes("spark.sql.files.maxPartitionNum", "1", "3", "10")
		sometimes("spark.sql.leafNodeDefaultParallelism", "1", "7")
		return settings
	}
	if readsWhole(engine) {
		const input = "spark.hadoop.mapreduce.input.fileinputformat."
		settings[input+"list-status.num-threads"] = "1" // with more, the order of files is left to chance
		sometimes("spark.files.maxPartitionBytes", "16m", "5MB", "1g")
		sometimes("spark.files.openCostInBytes", "0", "1k", "64m")
		sometimes(input+"split.minsize.per.node", "1000", "100000000")
		sometimes(input+"split.minsize.per.rack", "5000", "200000000")
	}
	sometimes("spark.hadoopRDD.ignoreEmptySplits", "true", "false")
	sometimes("spark.hadoop.mapreduce.input.fileinputformat.split.minsize", "1000000", "100000000")
	sometimes("spark.hadoop.mapreduce.input.fileinputformat.split.maxsize", "1000000") // the old API ignores it
	sometimes("spark.hadoop.fs.local.block.size", "8388608", "134217728")
	return settings
}

// options returns a file source, and options for it or for a method of SparkContext.
func (d dice) options(engine string) (source string, options map[string]string) {
	options = map[string]string{}
	sometimes := func(key string, values ...string) {
		if d.oneIn(2) {
			options[key] = d.pick(values...)
		}
	}
	if engine != "spark-sql" {
		sometimes("minPartitions", "1", "3", "10", "300")
		return "", options
	}
	source = d.pick("text", "csv", "json")
	whole := d.pick("multiLine", "MULTILINE")
	if source == "text" {
		whole = d.pick("wholetext", "wholeText")
	}
	sometimes(whole, "true", "TRUE", "false")
	sometimes(d.pick("header", "inferSchema", "ignoreCorruptFiles", "mergeSchema"), "true")
	if d.oneIn(2) {
		sometimes("pathGlobFilter", "*.txt", "part*", "*.{gz,bz2}", "*[0-4]*", "part0", "*")
	}
	if d.oneIn(4) {
		options["recursiveFileLookup"] = d.pick("true", "false")
	}
	return source, options
}

// eachFile names the files of a tree. Which of them share a partition depends on their order,
// and a local directory has none.
func (d dice) eachFile(t *testing.T, root string) (paths []string) {
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.ContainsAny(entry.Name()[:1], "._") {
			paths = append(paths, path)
		}
		return err
	}))
	if paths == nil {
		return []string{"file:" + root + "/missing"}
	}
	d.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	return paths
}
