package diagnose_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/internal/cli"
)

const (
	runs    = "../../testdata/runs/"
	mapPath = "hdfs://localhost:8020/=" + runs + "input/"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("HADOOP_CONF_DIR", os.DevNull+".none") // no cluster of this machine's is ever asked
	m.Run()
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	var out, errOut bytes.Buffer
	if status := cli.Run(t.Context(), args, nil, &out, &errOut); status != 0 {
		t.Fatalf("%v: status %d: %s", args, status, &errOut)
	}
	return out.String()
}

type task struct {
	Index  int
	Task   string
	Inputs []struct {
		Path          string
		Start, Length int64
	}
	Attempts []struct{ ID, State string }
}

type document struct {
	Job    struct{ ID, State string }
	Causes []struct {
		Code, Message, Hadoop, Command string
		Tasks                          []int
	}
	Tasks []struct {
		task
		Type, Source string
	}
}

func historyOf(t *testing.T, args ...string) (doc document) {
	t.Helper()
	if err := json.Unmarshal([]byte(run(t, append([]string{"history", "--json"}, args...)...)), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func (d document) sources() (list []string) {
	for _, t := range d.Tasks {
		if t.Type == "map" {
			list = append(list, t.Source)
		}
	}
	return slices.Compact(list)
}

// expected is what Hadoop's own readers give for a run.
type expected struct {
	Job, State string
	Tasks      []task
	Culprits   []int
	BadRecord  *struct {
		Path, Text string
		Offset     int
	} `json:"bad_record"`
}

func expectedOf(t *testing.T, name string) (want expected) {
	data, err := os.ReadFile(runs + name + "/expected.json")
	if err != nil || json.Unmarshal(data, &want) != nil {
		t.Fatal("cannot read what is expected of", name, err)
	}
	return want
}

func (d document) check(t *testing.T, want expected) {
	t.Helper()
	if d.Job.ID != want.Job || d.Job.State != want.State {
		t.Errorf("job %v", d.Job)
	}
	maps := []task{}
	for _, got := range d.Tasks {
		if got.Type == "map" {
			maps = append(maps, got.task)
		}
	}
	if !reflect.DeepEqual(maps, want.Tasks) {
		t.Errorf("maps:\n%v\nwant\n%v", maps, want.Tasks)
	}
	var blamed []int
	for _, cause := range d.Causes {
		blamed = append(blamed, cause.Tasks...)
	}
	if !slices.Equal(blamed, want.Culprits) {
		t.Errorf("blamed %v, want %v", blamed, want.Culprits)
	}
}

func TestRuns(t *testing.T) {
	for name, c := range map[string]struct{ causes, sources string }{
		"am-restart":         {"", "staging"},
		"bad-record":         {"failed-split", "staging"},
		"bad-record-deleted": {"failed-split", "logs recomputed"},
		"combine-bad":        {"failed-split", "staging"},
		"distcp":             {"", "staging"},
		"killed-by-yarn":     {"", "staging"},
		"metainfo-exceeded":  {"job-failed", ""},
		"old-api":            {"", "history"},
		"retries":            {"", "staging"},
		"slow-map":           {"slow-split", "staging"},
		"streaming-small":    {"short-maps", "staging"},
	} {
		t.Run(name, func(t *testing.T) {
			doc, want := historyOf(t, runs+name, "--map-path", mapPath), expectedOf(t, name)
			doc.check(t, want)
			var codes []string
			for _, cause := range doc.Causes {
				codes = append(codes, cause.Code)
			}
			if strings.Join(codes, " ") != c.causes || strings.Join(doc.sources(), " ") != c.sources {
				t.Fatalf("causes %v from %v, want %v", codes, doc.sources(), c)
			}
			if bad := want.BadRecord; bad != nil {
				var out bytes.Buffer
				cli.Run(t.Context(), strings.Fields(doc.Causes[0].Command)[1:], nil, &out, &out)
				for _, want := range []string{bad.Path, "offset " + strconv.Itoa(bad.Offset), bad.Text} {
					if !strings.Contains(out.String(), want) {
						t.Errorf("%s does not print %q", doc.Causes[0].Command, want)
					}
				}
			}
		})
	}
}

// Each kind of evidence must give the same ranges when it is the only one.
func TestEachSourceAlone(t *testing.T) {
	for _, c := range []struct {
		run, source string
		args        []string
	}{
		{"combine-bad", "logs", []string{"--logs", runs + "combine-bad/yarn-logs.txt.gz"}},
		{"combine-bad", "staging", []string{"--splits", runs + "combine-bad/staging"}},
		{"slow-map", "logs", []string{"--logs", runs + "slow-map/logs"}},
		{"distcp", "logs", []string{"--logs", runs + "distcp/logs"}},
		{"bad-record", "recomputed", []string{"--map-path", mapPath}},
		{"old-api", "history", nil},
	} {
		t.Run(c.run+" from "+c.source, func(t *testing.T) {
			doc := historyOf(t, append([]string{runs + c.run + "/history"}, c.args...)...)
			doc.check(t, expectedOf(t, c.run))
			if got := doc.sources(); !slices.Equal(got, []string{c.source}) {
				t.Errorf("sources %q", got)
			}
		})
	}
}

func TestEvidenceThatDisagreesIsDropped(t *testing.T) {
	changed := t.TempDir()
	if err := os.CopyFS(changed, os.DirFS(runs+"input")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(changed, "data/orders/later.csv"), []byte("1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, args := range map[string][]string{
		"a file was added":            {"--map-path", "hdfs://localhost:8020/=" + changed},
		"another job's splits":        {"--splits", runs + "retries/staging"},
		"another number of splits":    {"--splits", runs + "../corpus/multi-block"},
		"the input may not be listed": nil,
	} {
		doc := historyOf(t, append([]string{runs + "bad-record/history"}, args...)...)
		if got := doc.sources(); !slices.Equal(got, []string{""}) || doc.Causes[0].Command != "" {
			t.Errorf("%s: sources %q, and the command %q", name, got, doc.Causes[0].Command)
		}
	}
}

// The map counted its records, so cat must print as many.
func TestCatPrintsWhatEachMapCounted(t *testing.T) {
	compared := 0
	for _, name := range []string{"am-restart", "combine-bad", "old-api", "slow-map", "streaming-small", "distcp"} {
		for row := range strings.Lines(run(t, "history", runs+name, "--format", "csv")) {
			cells := strings.Split(strings.TrimSpace(row), ",")
			if cells[2] != "map" || !strings.Contains(row, "_0,SUCCEEDED,") {
				continue
			}
			records := run(t, "cat", runs+name, "--task", cells[0], "--map-path", mapPath)
			if got, want := strconv.Itoa(strings.Count(records, "\n")), cells[len(cells)-3]; got != want {
				t.Errorf("%s, map %s: %s records, want %s", name, cells[0], got, want)
			}
			compared++
		}
	}
	if compared < 60 {
		t.Errorf("only %d maps were compared", compared)
	}
}
