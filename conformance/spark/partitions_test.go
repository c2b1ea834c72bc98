//go:build conformance

package spark

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var (
	trees = flag.Int("spark-trees", 100, "how many random trees each of Spark's engines gets")
	seed  = flag.Uint64("spark-seed", 1, "of the random trees")
)

type fileRange struct {
	Path          string
	Start, Length int64
}

type partition struct {
	Inputs    []fileRange
	Locations []string
}

func TestPartitions(t *testing.T) {
	spark := startSpark(t)
	for _, engine := range []string{"spark", "spark-sql", "binary-files", "whole-text-files"} {
		t.Run(engine, func(t *testing.T) {
			var refused, partitions int
			for i := range *trees {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
					root := t.TempDir()
					r := request{Op: engine, Paths: d.tree(t, root), Settings: d.settings(engine)}
					r.Recursive = d.oneIn(3)
					r.Source, r.Options = d.options(engine)
					if readsWhole(engine) {
						r.Paths = d.eachFile(t, root)
					}
					n, err := compareSplit(t, spark, r)
					partitions += n
					if err != nil {
						refused++
					}
				})
			}
			t.Logf("%d trees: Spark refused %d, and made %d partitions of the rest", *trees, refused, partitions)
		})
	}
	t.Run("hosts", func(t *testing.T) { testHosts(t, spark) })
}

func readsWhole(engine string) bool { return strings.HasSuffix(engine, "-files") }

// refusals are the words of Spark's exceptions that our message must have too.
var refusals = []string{
	"[PATH_NOT_FOUND] Path does not exist", "Conflicting directory structures", "Conflicting partition column names",
	"Not a file", "step cannot be 0",
}

// compareSplit returns how many partitions Spark makes, or its exception.
func compareSplit(t *testing.T, spark *jvm, r request) (int, error) {
	args := append([]string{"split", "--engine", r.Op, "--format", "jsonl"}, r.Paths...)
	if readsWhole(r.Op) {
		args = append([]string{"split", "--engine", "spark", "--input-format", r.Op, "--format", "jsonl"}, r.Paths...)
	}
	for key, value := range r.Options {
		args = append(args, "--option", key+"="+value)
	}
	for key, value := range r.Settings {
		args = append(args, "-D", key+"="+value)
	}
	if r.Recursive {
		args = append(args, "--recursive")
		r.Settings["spark.hadoop.mapreduce.input.fileinputformat.input.dir.recursive"] = "true"
	}
	var want, got []partition
	refusal := spark.ask(t, r, &want)
	stdout, stderr, err := splittool(args...)
	if (err == nil) != (refusal == nil) || strings.Contains(stderr, "panic") {
		t.Fatalf("%q:\nSpark: %d partitions, %v\nours: %v: %s", args, len(want), refusal, err, stderr)
	}
	for _, phrase := range refusals {
		if refusal != nil && strings.Contains(refusal.Error(), phrase) && !strings.Contains(stderr, phrase) {
			t.Errorf("%q:\nSpark: %v\nours: %s", args, refusal, stderr)
		}
	}
	for line := range bytes.Lines(stdout) {
		var p partition
		must(t, json.Unmarshal(line, &p))
		got = append(got, p)
	}
	if diff := cmp.Diff(canonical(r.Op, want), canonical(r.Op, got), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%q (-Spark +ours):\n%s", args, diff)
	}
	return len(want), refusal
}

// canonical takes out what depends on the order in which a directory is listed, as the local disk
// has none. For sc.textFile that is the order of files. For Spark SQL it is which of two pieces of
// the same length comes first.
func canonical(engine string, partitions []partition) []partition {
	if readsWhole(engine) {
		return partitions // each file was named
	}
	byPlace := func(a, b fileRange) int { return strings.Compare(a.Path, b.Path) }
	if engine == "spark" {
		slices.SortStableFunc(partitions, func(a, b partition) int {
			return strings.Compare(fmt.Sprint(a.Inputs), fmt.Sprint(b.Inputs))
		})
		return partitions
	}
	ofLength := map[int64][]fileRange{}
	for _, p := range partitions {
		for _, in := range p.Inputs {
			ofLength[in.Length] = append(ofLength[in.Length], in)
		}
	}
	for _, pieces := range ofLength {
		slices.SortStableFunc(pieces, byPlace)
	}
	for _, p := range partitions {
		for i, in := range p.Inputs {
			p.Inputs[i], ofLength[in.Length] = ofLength[in.Length][0], ofLength[in.Length][1:]
		}
	}
	return partitions
}
