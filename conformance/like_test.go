//go:build conformance

package conformance

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"splittool/internal/rule/inputtest"
)

// TestLike stages a job, and asks split --like about other settings. Then it puts those to the client.
func TestLike(t *testing.T) {
	java := startJVM(t, hadoop3)
	const blockSize = 512
	estimates := map[int]int{} // by their error, in percent
	for i := range *trees / 6 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(*seed, uint64(i)))}
			hosts, racks := []int{3, 6, 14}[d.IntN(3)], 1+d.IntN(3)
			files := inputtest.Tree{}
			for n := range 5 + d.IntN(40) {
				size := []int{0, d.IntN(100), d.IntN(600), d.IntN(3000)}[d.IntN(4)]
				files[fmt.Sprint("part-", n, d.pick("", "", "", ".gz"))] = d.placed(size, blockSize, 3, hosts, racks)
			}
			root, a := files.Serve(t), api(d.pick("new", "old"))
			sizes := func() []string {
				return []string{maxSizeKey + "=" + d.pick("200", "1000", "2048"), minSizeKey + "=" + d.pick("1", "1", "300", "1500")}
			}
			first := slices.Concat(a.using(a.formatClass("Text")), sizes(),
				[]string{fmt.Sprint("dfs.blocksize=", blockSize), "mapreduce.job.maps=" + d.pick("1", "2", "90")})
			format := d.pick("Text", "CombineText")
			then := slices.Concat(a.using(a.formatClass(format)), sizes(), []string{"mapreduce.job.maps=" + d.pick("2", "60")})

			job := stage(t, java, root, defines(first...)...)
			want := stagedSplits(t, stage(t, java, root, defines(slices.Concat(first, then)...)...), root)
			rows := splittool(t, append([]string{"split", "--like", job, "--format", "jsonl"}, defines(then...)...)...)
			got := decodeAll[inputtest.Split](t, []byte(strings.ReplaceAll(string(rows), root, inputtest.Root)))
			if !slices.Equal(rangesOf(got), rangesOf(want)) {
				t.Errorf("from %q to %q, split gives\n%v\nand the client\n%v", first, then, rangesOf(got), rangesOf(want))
			}
			// Which blocks are combined depends on hosts and racks that the splits do not show.
			off := max(len(got)-len(want), len(want)-len(got))
			if format == "CombineText" {
				estimates[100*off/len(want)]++
			}
			if off > max(len(want)/4, 1) {
				t.Errorf("from %q to %q, split gives %d splits, and the client %d", first, then, len(got), len(want))
			}
		})
	}
	t.Log("combining jobs, by the error of the count in percent:", estimates)
}

func rangesOf(splits []inputtest.Split) (ranges []inputtest.Range) {
	for _, split := range splits {
		ranges = append(ranges, split.Inputs...)
	}
	slices.SortFunc(ranges, func(a, b inputtest.Range) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
	})
	return ranges
}
