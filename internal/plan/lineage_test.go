package plan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"splittool/internal/plan"
	"splittool/internal/spark"
	"splittool/internal/view/graph"
)

func textOf(t *testing.T, p *plan.Plan) string {
	t.Helper()
	var out strings.Builder
	if err := graph.Text(&out, p, graph.Style{Tasks: true}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%s", want, got)
		}
	}
}

func refused(t *testing.T, input, want string) {
	t.Helper()
	_, err := spark.Plan(strings.NewReader(input), plan.Options{Tasks: true})
	if _, ok := errors.AsType[plan.InputError](err); !ok {
		t.Fatalf("got error %v, want an InputError with %q", err, want)
	}
	contains(t, err.Error(), want)
}

func TestBadLineage(t *testing.T) {
	// after returns a document with an input of two partitions, RDD 0, and then RDD 1.
	after := func(members string) string {
		return `{"rdds": [{"id": 0, "partitions": 2}, {"id": 1, ` + members + `}]}`
	}
	jobs := func(list string) string { return `{"rdds": [{"id": 0, "partitions": 2}], "jobs": [` + list + `]}` }
	for _, c := range [][2]string{
		{after(`"deps": [{"parent": 1}]`), "cycle: RDD 1 depends on itself"},
		{
			`{"rdds": [{"id": 0, "deps": [{"kind": "shuffle", "parent": 1}]}, {"id": 1, "deps": [{"parent": 0}]}]}`,
			"cycle: RDD 1",
		},
		{after(`"deps": [{"parent": 7}]`), `RDD 1: unknown parent: "rdds" has no RDD 7`},
		{after(`"deps": [{}]`), `RDD 1: a dependency has no "parent"`},
		{after(`"deps": [{"parent": 0, "kind": "wide"}]`), `RDD 1: unknown dependency kind "wide"`},
		{after(`"deps": [{"parent": 0, "kind": "narrow"}]`), `"map" go together`},
		{after(`"deps": [{"parent": 0, "length": 1}]`), `need "kind": "range"`},
		{after(`"deps": [{"parent": 0, "shuffle_id": 1}]`), `needs "kind": "shuffle"`},
		{
			after(`"partitions": 3, "deps": [{"parent": 0}]`),
			"RDD 1 has 3 partitions, but it depends one to one on RDD 0, which has 2",
		},
		{
			after(`"partitions": 3, "deps": [{"parent": 0, "kind": "range"}]`),
			"RDD 1 has 3 partitions, but its ranges cover 2",
		},
		{
			after(`"partitions": 1, "deps": [{"parent": 0, "kind": "range"}]`),
			"RDD 1 has 1 partition, but RDD 0 fills a range of 2",
		},
		{
			after(`"deps": [{"parent": 0, "kind": "range", "length": 3}]`),
			"RDD 1 reads a range of 3 from partition 0 on, but RDD 0 has 2",
		},
		{after(`"deps": [{"parent": 0, "kind": "range", "out_start": 1}]`), "starts at partition 1: expected 0"},
		{
			after(`"deps": [{"parent": 0, "kind": "narrow", "map": [[2]]}]`),
			`RDD 1: its "map" reads partition 2, but RDD 0 has 2`,
		},
		{after(`"partitions": 2, "deps": [{"parent": 0, "kind": "narrow", "map": [[0]]}]`), "has lists for 1"},
		{after(`"partitions": 2, "hosts": [["a"]]`), `RDD 1 has 2 partitions, but "hosts" has lists for 1`},
		{after(`"partitions": 2, "splits": []`), `"splits" has lists for 0`},
		{after(`"partitions": -1`), "RDD 1 has -1 partitions"},
		{after(`"partitions": 2000000000`), "too large to plan"},
		{after(`"class": "HadoopRDD"`), "--splits 1=INPUT"},
		{after("\n\"partitions\": \"2\""), "line 2: .rdds[1].partitions: expected a whole number"},
		{after(`"hosts": ["a"]`), ".rdds[1].hosts[0]: expected a list"},
		{after(`"parents": [0]`), ".rdds[1].parents: unknown key; expected id, class, "},
		{after(`"id": 2`), "duplicate"},
		{`{"rdds": [{"id": 0}, {"id": 0}]}`, "RDD 0 is listed twice"},
		{`{"rdds": [{}]}`, `.rdds[0]: expected an "id"`},
		{`{"final": 3, "rdds": [{"id": 0, "partitions": 1}]}`, `"final": "rdds" has no RDD 3`},
		{"{\"rdds\": [\n{\"id\": 0,", "line 2: the JSON is cut off"},
		{"\n\n{\"rdds\": [\n{\"id\": 0,}]}", "line 4: not JSON"},
		{`{}`, `"rdds"`},
		{`{"rdds": [` + strings.Repeat("{},", plan.MaxObjects) + `{}]}`, "JSON objects"},
		{jobs(`{"rdd": 5}`), `job 0: "rdds" has no RDD 5`},
		{jobs(`{"partitions": [2]}`), "job 0 asks for partition 2, but RDD 0 has 2 partitions"},
		{jobs(`{"partitions": [1, 0, 1]}`), "partition 1 of RDD 0 twice"},
		{jobs(`{"id": 1}, {}`), ".jobs[1]"},
		{" \n", "empty"},
	} {
		t.Run(c[1], func(t *testing.T) { refused(t, c[0], c[1]) })
	}
}

func TestShortLineageMatchesTheRecordedOne(t *testing.T) {
	got := recordOf(t, planOf(t, `{"rdds": [
		{"id": 0, "hosts": [["dn1", "dn2", "dn3"], ["dn2", "dn4", "dn5"], ["dn3", "dn6", "dn1"]]},
		{"id": 1, "deps": [{"parent": 0}]},
		{"ID": 3, "deps": [{"parent": 2, "kind": "OneToOne"}]},
		{"id": 2, "deps": [{"parent": 1}], "callSite": "flatMap"},
		{"id": 4, "deps": [{"parent": 3, "kind": "shuffle", "shuffle_id": 0}]}]}`))
	same(t, recordOf(t, planOf(t, fixture("wordcount/lineage.json"))), got)
}

func TestSplitsResizeWhatFollowsThem(t *testing.T) {
	splits := []plan.Task{
		{Preference: plan.Prefer([]string{"a"}), Splits: []string{"f:0+1"}}, {Preference: plan.Prefer(nil), Splits: []string{"f:1+1"}},
		{}, {Preference: plan.Prefer([]string{"d"})},
	}
	load := func(name string, id int) (*plan.Plan, error) {
		opts := plan.Options{Tasks: true, Splits: map[int][]plan.Task{id: splits}}
		return spark.Plan(strings.NewReader(fixture(name)), opts)
	}
	var got []string
	for _, task := range recordOf(t, must(load("union/lineage.json", 0))).Jobs[0].Stages[0].Tasks {
		got = append(got, task.Source+" "+strings.Join(task.Hosts, ","))
	}
	same(t, []string{"input a", "none ", " ", "input d", "input dn1,dn3,dn5", "input dn2,dn4,dn6", "none "}, got)

	stages := recordOf(t, must(load("wordcount/lineage.json", 0))).Jobs[0].Stages
	same(t, []int{4, 3}, []int{stages[0].NumTasks, stages[1].NumTasks})

	for _, c := range []struct {
		name string
		id   int
		want string
	}{
		{"coalesce/lineage.json", 0, `RDD 2: its "map" reads partition 4, but RDD 1 has 4 partitions`},
		{"wordcount/lineage.json", 1, "RDD 1 is not an input"},
		{"wordcount/lineage.json", 9, "no RDD 9"},
		{"wordcount/debug.txt", 0, "only to a lineage document"},
	} {
		_, err := load(c.name, c.id)
		contains(t, fmt.Sprint(err), c.want)
	}
}

func TestSkipsAreExplained(t *testing.T) {
	const chain = `{"jobs": [{}, {}], "rdds": [{"id": 0, "partitions": 2},
		{"id": 1, "deps": [{"parent": 0, "kind": "shuffle"}]}, {"id": 2, "deps": [{"parent": 1, "kind": "shuffle"}]}]}`
	contains(t, textOf(t, planOf(t, chain)), "stage 0 of job 0 already wrote", "stage 1 of job 0 already wrote")
	contains(t, textOf(t, planOf(t, fixture("cache-reuse/debug.txt"))),
		"stage 1 finds all of MapPartitionsRDD[4] in the cache")
	contains(t, textOf(t, planOf(t, fixture("empty-input/lineage.json"))), "No stages", plan.NoPartitions)
}

// Sibling stages are submitted before either has run, so neither finds the other's blocks.
func TestCacheIsFilledWhenAStageFinishes(t *testing.T) {
	var got []string
	const doc = `{"jobs": [{}, {"rdd": 0}], "rdds": [
		{"id": 0, "hosts": [["a"]], "cached": true},
		{"id": 1, "class": "CoGroupedRDD",
		 "deps": [{"parent": 0, "kind": "shuffle"}, {"parent": 0, "kind": "shuffle"}]}]}`
	for _, j := range recordOf(t, planOf(t, doc)).Jobs {
		for _, s := range j.Stages {
			got = append(got, s.Tasks[0].Source)
		}
	}
	same(t, []string{"input", "input", "none", "cache"}, got)
}

func TestLineageAsPeopleWriteIt(t *testing.T) {
	const input = `{"id": 0, "partitions": 3}`
	for doc, want := range map[string]string{
		`{"id": 1, "deps": [{"parent": 0, "kind": "shuffle"}]}, ` + input:                  "2 stages, 6 tasks",
		input + `, {"id": 1, "class": "ShuffledRDD", "deps": [{"parent": 0}]}`:             `have "kind": "shuffle"`,
		input + `, {"id": 1, "class": "UnionRDD", "deps": [{"parent": 0}, {"parent": 0}]}`: `"kind": "range"`,
		input + `, {"id": 1, "partitions": 2}`:                                             "nothing reads RDD 0",
	} {
		p, err := spark.Plan(strings.NewReader(`{"rdds": [`+doc+`]}`), plan.Options{Tasks: true})
		if err != nil {
			t.Fatal(err)
		}
		contains(t, textOf(t, p)+strings.Join(p.Warnings, "\n"), want)
	}
}
