//go:build conformance

package spark

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	rules "splittool/internal/rule/sparkrule"
)

// blocksOf has the rule of BlockFileSystem.java.
func blocksOf(size int64) (blocks []hadoop.Block) {
	const block = 16 << 20
	for i := int64(0); i*block < size; i++ {
		hosts := []string{fmt.Sprint("a", (size+i)%5), fmt.Sprint("b", (size/5+i)%3)}
		blocks = append(blocks, hadoop.Block{Offset: i * block, Length: min(block, size-i*block), Hosts: hosts})
	}
	return blocks
}

// The local disk has no hosts, so here Spark reads a file system that makes some up.
func testHosts(t *testing.T, spark *jvm) {
	for i := range *trees / 4 {
		d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
		r := request{Op: "spark-sql", Settings: d.settings("spark-sql")}
		config := conf.New()
		for key, value := range r.Settings {
			config.Set(key, value)
		}
		// Each file has another size, and only the first can be split. So the pieces have only one
		// right order, however the directory is listed.
		dir := t.TempDir()
		var files []hadoop.FileStatus
		for n := range 1 + d.Int64N(8) {
			path, size := fmt.Sprintf("%s/%d.gz", dir, n), d.size()*8+n+1
			if n == 0 {
				path = dir + "/0.txt"
			}
			must(t, os.WriteFile(path, nil, 0o600))
			must(t, os.Truncate(path, size))
			files = append(files, hadoop.FileStatus{Path: "blocks:" + path, Size: size, Blocks: blocksOf(size)})
		}
		r.Paths = []string{"blocks:" + dir}
		var want []partition
		must(t, spark.ask(t, r, &want))
		splittable := func(path string) bool { return strings.HasSuffix(path, ".txt") }
		got, _, err := rules.FilePartitions(files, config, splittable)
		must(t, err)
		if len(got) != len(want) {
			t.Fatalf("tree %d: got %d partitions, and Spark %d", i, len(got), len(want))
		}
		for n, p := range got {
			// Spark breaks a tie between hosts by hash order, so they are compared by their bytes.
			bytes := map[string]int64{}
			for _, in := range want[n].Inputs {
				file := files[slices.IndexFunc(files, func(f hadoop.FileStatus) bool { return f.Path == in.Path })]
				for _, host := range mainBlock(file.Blocks, in).Hosts {
					bytes[host] += in.Length
				}
			}
			weights := func(hosts []string) (all []int64) {
				for _, host := range hosts {
					all = append(all, bytes[host])
				}
				return all
			}
			if !cmp.Equal(weights(p.Hosts), weights(want[n].Locations)) {
				t.Errorf("tree %d, partition %d: got %v, and Spark %v, of %v", i, n, p.Hosts, want[n].Locations, bytes)
			}
		}
	}
}

func mainBlock(blocks []hadoop.Block, in fileRange) hadoop.Block {
	shared := func(b hadoop.Block) int64 {
		return min(b.Offset+b.Length, in.Start+in.Length) - max(b.Offset, in.Start)
	}
	return slices.MaxFunc(blocks, func(a, b hadoop.Block) int { return int(shared(a) - shared(b)) })
}
