package plan_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"splittool/internal/plan"
	"splittool/internal/spark"
	"splittool/internal/spark/eventlog"
	"splittool/internal/store"
	"splittool/internal/view/graph"
)

const recordings = "../../testdata/plan"

// A record is a plan in JSON: one that Spark made, or one of ours.
type record struct {
	Spark *string `json:"spark"`
	Jobs  []struct {
		ID     *int            `json:"id"`
		RDD    *int            `json:"rdd"`
		Order  []int           `json:"submission_order"`
		Stages []recordedStage `json:"stages"`
	} `json:"jobs"`
}

type recordedStage struct {
	ID       int            `json:"id"`
	Kind     string         `json:"kind"`
	Shuffle  *int           `json:"shuffle_id"`
	RDD      int            `json:"rdd"`
	RDDs     []int          `json:"rdds"`
	Parents  []int          `json:"parents"`
	NumTasks int            `json:"num_tasks"`
	Retries  []int          `json:"retries"`
	Skipped  *bool          `json:"skipped"`
	Tasks    []recordedTask `json:"tasks"`
}

type recordedTask struct {
	Partition int      `json:"partition"`
	Hosts     []string `json:"hosts"`
	Source    string   `json:"source"`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join(recordings, name)))) }

func parseRecord(t *testing.T, data string) (r record) {
	t.Helper()
	if err := json.Unmarshal([]byte(data), &r, json.RejectUnknownMembers(true)); err != nil {
		t.Fatal(err)
	}
	return r
}

func recordOf(t *testing.T, p *plan.Plan) record {
	t.Helper()
	var out bytes.Buffer
	if err := graph.JSON(&out, p, graph.Style{}); err != nil {
		t.Fatal(err)
	}
	return parseRecord(t, out.String())
}

func planOf(t *testing.T, input string) *plan.Plan {
	t.Helper()
	p, err := spark.Plan(strings.NewReader(input), plan.Options{Tasks: true})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func eachRecording(t *testing.T, test func(t *testing.T, name string, want record)) {
	cases := must(filepath.Glob(recordings + "/*/expected.json"))
	same(t, 24, len(cases))
	for _, path := range cases {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) { test(t, name, parseRecord(t, fixture(name+"/expected.json"))) })
	}
}

// renumber puts siblings, which Spark numbers arbitrarily, in the order of their last RDDs.
// That is parents first too, as a parent is always older than its child.
func renumber(stages []recordedStage, order []int) {
	key := func(s recordedStage) []int {
		if s.Shuffle == nil {
			return []int{s.RDD, 0}
		}
		return []int{s.RDD, *s.Shuffle}
	}
	slices.SortStableFunc(stages, func(a, b recordedStage) int { return slices.Compare(key(a), key(b)) })
	ids := map[int]int{}
	for i, s := range stages {
		ids[s.ID], stages[i].ID = i, i
	}
	translate := func(list []int) {
		for i := range list {
			list[i] = ids[list[i]]
		}
		slices.Sort(list)
	}
	translate(order)
	for _, s := range stages {
		translate(s.Parents)
	}
}

func TestLineageAgreesWithSpark(t *testing.T) {
	eachRecording(t, func(t *testing.T, name string, want record) {
		got := recordOf(t, planOf(t, fixture(name+"/lineage.json")))
		if len(got.Jobs) != len(want.Jobs) {
			t.Fatalf("got %d jobs, want %d", len(got.Jobs), len(want.Jobs))
		}
		for i, w := range want.Jobs {
			g := got.Jobs[i]
			same(t, w.Order, g.Order) // ids rise in the same way whichever sibling has which
			renumber(w.Stages, w.Order)
			renumber(g.Stages, g.Order)
			for s, stage := range w.Stages {
				for k := range stage.Tasks {
					// Only a run shows which executor holds a block, and that a reducer is empty.
					switch task := &stage.Tasks[k]; {
					case task.Source == "cache" || task.Source == "shuffle":
						task.Hosts = nil
					case slices.Contains(emptyReducers, fmt.Sprint(name, " ", stage.RDD, " ", k)):
						same(t, "none", task.Source)
						w.Stages[s].Tasks[k] = recordedTask{Partition: k, Source: "shuffle"}
					}
				}
			}
		}
		same(t, want.Jobs, got.Jobs)
	})
}

// emptyReducers names, by case, last RDD and partition, the reducers to which no key fell.
var emptyReducers = []string{"cache-reuse 6 1", "default-layout 5 1", "shuffle-reuse 5 1", "two-shuffles 6 1"}

func TestEventLogAgreesWithSpark(t *testing.T) {
	eachRecording(t, func(t *testing.T, name string, want record) {
		var p *plan.Plan
		if dirs := must(filepath.Glob(filepath.Join(recordings, name, "eventlog_v2_*"))); len(dirs) > 0 {
			p = must(eventlog.Plan(eventlog.Dir(store.Local(dirs[0])), plan.Options{Tasks: true}))
		} else {
			p = planOf(t, fixture(name+"/events.jsonl"))
		}
		for i, j := range want.Jobs {
			if len(j.Stages) == 0 {
				want.Jobs[i].RDD = nil // a log names RDDs only within stages
			}
			for s := range j.Stages {
				j.Stages[s].Shuffle = nil
				for k, task := range j.Stages[s].Tasks {
					j.Stages[s].Tasks[k] = recordedTask{Partition: task.Partition}
				}
			}
		}
		same(t, want, recordOf(t, p))
		same(t, []string(nil), p.Warnings)
	})
}

func TestDebugStringAgreesWithSpark(t *testing.T) {
	eachRecording(t, func(t *testing.T, name string, all record) {
		want := all.Jobs[len(all.Jobs)-1].Stages
		got := recordOf(t, planOf(t, fixture(name+"/debug.txt"))).Jobs[0].Stages
		renumber(want, nil)
		renumber(got, nil)
		if len(got) != len(want) {
			t.Fatalf("got %d stages, want %d", len(got), len(want))
		}
		for i := range want {
			for _, task := range got[i].Tasks {
				if len(task.Hosts) > 0 {
					t.Errorf("stage %d has hosts %v, which a debug string cannot tell", i, task.Hosts)
				}
			}
			evident := *want[i].Skipped && slices.Contains(skipsInPlainSight, name)
			if want[i].Kind == "shuffle_map" && !evident {
				want[i].Skipped = nil
			}
			if name == "take" { // the action, which asks for two partitions, is not in the string
				want[i].NumTasks = 6
			}
			want[i].Shuffle, want[i].Tasks, got[i].Tasks = nil, nil, nil
		}
		same(t, want, got)
	})
}

// In these a skip follows from a full cache or from an RDD without partitions.
var skipsInPlainSight = []string{"cache-reuse", "cached-final", "empty-input"}

// Spark recorded a zip's own hosts, so leaving them out tests the rule that derives them.
func TestZipDerivesItsHosts(t *testing.T) {
	var doc map[string]any
	if err := json.Unmarshal([]byte(fixture("zip/lineage.json")), &doc); err != nil {
		t.Fatal(err)
	}
	delete(doc["rdds"].([]any)[2].(map[string]any), "hosts")
	got := recordOf(t, planOf(t, string(must(json.Marshal(doc)))))
	same(t, parseRecord(t, fixture("zip/expected.json")).Jobs, got.Jobs)
}
