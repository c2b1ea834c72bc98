package spark_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/cli"
	"splittool/internal/spark/decode"
)

const runs = "../../testdata/spark"

type task struct {
	Stage         string
	Index         int
	Inputs, Begun []format.Range
	Records       *int
}

type expected struct {
	Stage    int
	Cause    string
	Culprits []int
	Tasks    []task
}

type history struct {
	Causes []struct {
		Code, Stage string
		Tasks       []int
	}
	Tasks []task
}

func expectedOf(t *testing.T, name string) (e expected) {
	data, err := os.ReadFile(filepath.Join(runs, name, "expected.json"))
	if err != nil || json.Unmarshal(data, &e) != nil {
		t.Fatal(name, err)
	}
	return e
}

func historyOf(t *testing.T, args ...string) (h history) {
	t.Helper()
	var out, messages bytes.Buffer
	status := cli.Run(t.Context(), append([]string{"history", "--json"}, args...), nil, &out, &messages)
	if err := json.Unmarshal(out.Bytes(), &h); status != 0 || err != nil {
		t.Fatalf("status %d, %v: %s", status, err, &messages)
	}
	return h
}

// known fails for a wrong input, and returns how many tasks have one.
func known(t *testing.T, h history, e expected) (n int) {
	t.Helper()
	for _, got := range h.Tasks {
		if got.Stage != strconv.Itoa(e.Stage) || len(got.Inputs) == 0 {
			continue
		}
		if n++; !slices.Equal(got.Inputs, e.Tasks[got.Index].Inputs) {
			t.Errorf("task %d reads %v, and Spark gave it %v", got.Index, got.Inputs, e.Tasks[got.Index].Inputs)
		}
	}
	return n
}

func mapTo(dir string) string { return "--map-path=hdfs://localhost:8020/=" + dir }

func TestRealRuns(t *testing.T) {
	files, _ := filepath.Glob(runs + "/*/expected.json")
	if len(files) != 10 {
		t.Fatal(files)
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			e := expectedOf(t, filepath.Base(dir))
			all := historyOf(t, dir, mapTo(runs+"/input"))
			var codes []string
			for _, cause := range all.Causes {
				codes = append(codes, cause.Code)
				if cause.Stage == strconv.Itoa(e.Stage) && !slices.Equal(cause.Tasks, e.Culprits) {
					t.Errorf("blames %v, want %v", cause.Tasks, e.Culprits)
				}
			}
			if strings.Join(codes, " ") != e.Cause {
				t.Errorf("causes %v, want %q", codes, e.Cause)
			}
			for evidence, h := range map[string]history{
				"all": all, "no input": historyOf(t, dir), "no logs": historyOf(t, dir+"/eventlog", mapTo(runs+"/input")),
			} {
				hasNoPlan := evidence == "no logs" && filepath.Base(dir) == "shuffle-skew"
				if n := known(t, h, e); n != len(e.Tasks) && !hasNoPlan {
					t.Errorf("with %s, %d of %d inputs are known", evidence, n, len(e.Tasks))
				}
			}
			if n := known(t, historyOf(t, dir+"/eventlog"), e); n > 0 {
				t.Errorf("%d inputs are known from the event log alone", n)
			}
			known(t, historyOf(t, dir+"/logs"), e)
		})
	}
}

// Files that have changed since the run must not pass for its input.
func TestChangedInputIsUnknown(t *testing.T) {
	changes := map[string]func(dir string) error{
		"a file is gone": func(dir string) error { return os.Remove(dir + "/part-00006.csv") },
		"a file is new":  func(dir string) error { return os.WriteFile(dir+"/part-00010.csv", []byte("1,a\n"), 0o600) },
		"a file is cut":  func(dir string) error { return os.Truncate(dir+"/part-00002.csv", 9000) },
	}
	for name, change := range changes {
		input := t.TempDir()
		if err := os.CopyFS(input+"/lake/csv", os.DirFS(runs+"/input/lake/csv")); err != nil || change(input+"/lake/csv") != nil {
			t.Fatal(name, err)
		}
		for _, run := range []string{"csv-failfast", "rdd-bad-line"} {
			if n := known(t, historyOf(t, runs+"/"+run+"/eventlog", mapTo(input)), expectedOf(t, run)); n > 0 {
				t.Errorf("%s, and %s has %d inputs", name, run, n)
			}
		}
	}
}

func TestLogsOfAnotherApplicationAreNotUsed(t *testing.T) {
	h := historyOf(t, runs+"/csv-failfast/eventlog", "--logs", runs+"/gzip-straggler/logs")
	if n := known(t, h, expectedOf(t, "csv-failfast")); n > 0 {
		t.Errorf("%d inputs are known", n)
	}
}

// An address in an event log is only data, so it is not contacted unless the user chose it.
func TestAddressesInALogAreNotContacted(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	contacted := make(chan bool)
	go func() {
		defer close(contacted)
		if conn, err := listener.Accept(); err == nil {
			_, _ = conn.Close(), listener.Close()
			contacted <- true
		}
	}()
	for _, name := range []string{"parquet-udf", "rdd-bad-line"} {
		log := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(log, bytes.ReplaceAll(events(t, name), []byte("localhost:8020"), []byte(listener.Addr().String())), 0o600); err != nil {
			t.Fatal(err)
		}
		historyOf(t, log)
	}
	if _ = listener.Close(); <-contacted {
		t.Error("the address was contacted")
	}
}

// events returns the event log of a run as text.
func events(t *testing.T, name string) []byte {
	files, _ := filepath.Glob(runs + "/" + name + "/eventlog/*/events_*")
	if files == nil {
		files, _ = filepath.Glob(runs + "/" + name + "/eventlog/*")
	}
	packed, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	in, _ := decode.Unpack(bytes.NewReader(packed))
	text, err := io.ReadAll(in)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAnApplicationThatWasStoppedDidNotSucceed(t *testing.T) {
	log := bytes.Replace(events(t, "rdd-retry"), []byte(`{"Result":"JobSucceeded"}`),
		[]byte(`{"Result":"JobFailed","Exception":{"Message":"Job 0 cancelled because SparkContext was shut down"}}`), 1)
	var out bytes.Buffer
	if cli.Run(t.Context(), []string{"history", "-"}, bytes.NewReader(log), &out, &out); !strings.Contains(out.String(), "It was killed") {
		t.Error(out.String())
	}
}

func TestCatPrintsAsManyRowsAsSparkCounted(t *testing.T) {
	compared := 0
	for _, name := range []string{"parquet-udf", "orc-pruned", "parquet-corrupt", "one-row-group", "shuffle-skew"} {
		for _, want := range expectedOf(t, name).Tasks {
			if want.Records == nil {
				continue
			}
			var out, messages bytes.Buffer
			args := []string{"cat", runs + "/" + name, "--stage=0", "--task", strconv.Itoa(want.Index), mapTo(runs + "/input")}
			if cli.Run(t.Context(), args, nil, &out, &messages) != 0 || bytes.Count(out.Bytes(), []byte("\n")) != *want.Records {
				t.Errorf("%s, task %d: %d rows, want %d. %s", name, want.Index, bytes.Count(out.Bytes(), []byte("\n")), *want.Records, &messages)
			}
			compared++
		}
	}
	if compared < 25 {
		t.Errorf("only %d tasks were compared", compared)
	}
}

func TestLinesMayEndInCR(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(log, bytes.ReplaceAll(events(t, "parquet-udf"), []byte("\n"), []byte("\r")), 0o600); err != nil {
		t.Fatal(err)
	}
	if e := expectedOf(t, "parquet-udf"); known(t, historyOf(t, log, mapTo(runs+"/input")), e) != len(e.Tasks) {
		t.Error("some inputs are not known")
	}
}
