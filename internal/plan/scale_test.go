package plan_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"splittool/internal/plan"
	"splittool/internal/spark"
	"splittool/internal/spark/lineage"
	"splittool/internal/view/graph"
)

// chain returns a lineage of n RDDs, each of which reads the one before.
func chain(n, partitions int, kind string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `{"rdds": [{"id": 0, "partitions": %d}`, partitions)
	for id := 1; id < n; id++ {
		fmt.Fprintf(&b, `,{"id": %d, "deps": [{"parent": %d, "kind": %q}]}`, id, id-1, kind)
	}
	return b.String() + "]}"
}

// ladder returns a lineage of n diamonds, which has 2^n paths. Its input prefers no host, so
// that no search for one can stop early.
func ladder(n int, side, class string) string {
	var b strings.Builder
	b.WriteString(`{"rdds": [{"id": 0, "hosts": [[], []]}`)
	for top := 0; top < 3*n; top += 3 {
		for id := top + 1; id <= top+2; id++ {
			fmt.Fprintf(&b, `,{"id": %d, "class": %q, "deps": [{"parent": %d, %s}]}`, id, class, top, side)
		}
		fmt.Fprintf(&b, `,{"id": %d, "class": %q, "deps": [{"parent": %d}, {"parent": %d}]}`, top+3, class, top+1, top+2)
	}
	return b.String() + "]}"
}

// fan returns a union of n shuffles.
func fan(n int) string {
	var rdds, deps []string
	for id := 1; id <= n; id++ {
		rdds = append(rdds, fmt.Sprintf(`{"id": %d, "deps": [{"parent": 0, "kind": "shuffle"}]}`, id))
		deps = append(deps, fmt.Sprintf(`{"parent": %d, "kind": "range"}`, id))
	}
	return fmt.Sprintf(`{"rdds": [{"id": 0, "partitions": 1}, %s, {"id": %d, "deps": [%s]}]}`,
		strings.Join(rdds, ","), n+1, strings.Join(deps, ","))
}

var largeLineages = []struct {
	name         string
	doc          func() string
	rdds, stages int
}{
	{"narrow chain", func() string { return chain(100_000, 1000, "one_to_one") }, 100_000, 1},
	{"shuffle chain", func() string { return chain(100_000, 2, "shuffle") }, 100_000, 100_000},
	{"narrow ladder", func() string { return ladder(1000, `"kind": "one_to_one"`, "") }, 3001, 1},
	{"crossed ladder", func() string { return ladder(1000, `"kind": "narrow", "map": [[0, 1], [1, 0]]`, "") }, 3001, 1},
	{"zipped ladder", func() string { return ladder(1000, `"kind": "range"`, "ZippedPartitionsRDD2") }, 3001, 1},
	{"shuffle ladder", func() string { return ladder(1000, `"kind": "shuffle"`, "") }, 3001, 2001},
	{"wide union", func() string { return fan(10_000) }, 10_002, 10_001},
}

func TestWorkIsLinear(t *testing.T) {
	for _, c := range largeLineages {
		t.Run(c.name, func(t *testing.T) {
			_, spent, err := lineage.Read([]byte(c.doc()), plan.Options{Tasks: true})
			if err != nil {
				t.Fatal(err)
			}
			same(t, c.stages, spent.Stages)
			if spent.Steps < c.rdds || spent.Steps > 20*c.rdds {
				t.Errorf("%d steps for %d RDDs, want 1 to 20 for each", spent.Steps, c.rdds)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	const doc = `{"rdds": [{"id": 0, "partitions": 2000000000, "cached": true}]}`
	_, err := spark.Plan(strings.NewReader(doc), plan.Options{})
	contains(t, fmt.Sprint(err), "Job 0 on RDD[0]: too large to plan")

	contains(t, fmt.Sprint((&plan.Cost{Steps: plan.MaxSteps + 1}).Check()), "20,000,000 steps")
	contains(t, fmt.Sprint((&plan.Cost{Stages: plan.MaxStages + 1}).Check()), "1,000,000 stages")
}

func BenchmarkLineage(b *testing.B) {
	for _, c := range largeLineages {
		b.Run(c.name, func(b *testing.B) {
			doc := c.doc()
			for b.Loop() {
				p := must(spark.Plan(strings.NewReader(doc), plan.Options{Tasks: true}))
				if err := graph.Text(io.Discard, p, graph.Style{Tasks: true}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkDebugChain(b *testing.B) {
	var paste strings.Builder
	paste.WriteString("(2) MapPartitionsRDD[99999] at map at A.scala:1 []\n")
	for id := 99_998; id > 0; id-- {
		fmt.Fprintf(&paste, " |  MapPartitionsRDD[%d] at map at A.scala:1 []\n", id)
	}
	paste.WriteString(" |  HadoopRDD[0] at textFile at A.scala:1 []\n")
	for b.Loop() {
		must(spark.Plan(strings.NewReader(paste.String()), plan.Options{Tasks: true}))
	}
}
