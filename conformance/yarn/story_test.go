//go:build conformance && linux

package yarn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"splittool/format"
)

// A historyAnswer is what history --json prints.
type historyAnswer struct {
	Causes []struct {
		Code, Command, Stage string
		Tasks                []int
	}
	Tasks []struct {
		Type, Task, Source string
		Inputs             []format.Range
	}
}

// shell runs a command line as a user would, who has only the cluster's configuration.
func shell(t *testing.T, line string) string {
	t.Helper()
	return string(output(t, exec.Command("sh", "-c", line)))
}

func askHistory(t *testing.T, id string) (answer historyAnswer) {
	t.Helper()
	must(t, json.Unmarshal([]byte(shell(t, "splittool history --json "+id)), &answer))
	return answer
}

// checkCat wants the bad record's line among those that a command prints.
func checkCat(t *testing.T, command, want string) {
	t.Helper()
	if got := shell(t, command+" | grep 1O4"); got != want {
		t.Errorf("%s: got %q, want %q", command, got, want)
	}
}

// checkBlame wants exit status 1, and as the first suspect the record for which cat --offsets prints the given line.
func checkBlame(t *testing.T, command string, task int, want string) {
	t.Helper()
	if !strings.HasPrefix(command, "splittool blame ") {
		t.Fatalf("the command is %q, want blame", command)
	}
	var answer struct {
		Suspects []struct {
			Path, Record string
			Task, Offset int
		}
	}
	text := shell(t, command+" --json; test $? = 1")
	must(t, json.Unmarshal([]byte(text), &answer))
	if len(answer.Suspects) == 0 {
		t.Fatalf("%s names no suspect:\n%s", command, text)
	}
	first := answer.Suspects[0]
	if got := fmt.Sprintf("%s\t%d\t%s\n", first.Path, first.Offset, first.Record); got != want || first.Task != task {
		t.Errorf("%s: want %q of task %d first, got:\n%s", command, want, task, text)
	}
}

// findBadRecord goes from the id of a failed job to its bad record. It returns the task that read it.
func findBadRecord(t *testing.T, id string) string {
	t.Helper()
	answer := askHistory(t, id)
	if len(answer.Causes) != 1 || answer.Causes[0].Code != "failed-split" {
		t.Fatalf("the causes are %+v", answer.Causes)
	}
	cause, task := answer.Causes[0], answer.Tasks[badMap]
	if !slices.Equal(cause.Tasks, []int{badMap}) {
		t.Errorf("the cause blames the maps %v", cause.Tasks)
	}
	// The source shows that Hadoop has deleted the staging directory.
	if task.Source != "logs" || !slices.Equal(task.Inputs, splits[badMap:badMap+1]) {
		t.Errorf("the failed task is %+v", task)
	}

	want := fmt.Sprintf("%s\t%d\t%s\n", splits[badMap].Path, badOffset, badRecord)
	checkBlame(t, cause.Command, badMap, want)
	checkBlame(t, "splittool blame "+id, badMap, want)
	checkCat(t, "splittool cat --offsets "+task.Task, want)
	if text := shell(t, "splittool history "+id); !strings.Contains(text, cause.Command) {
		t.Errorf("the text lacks the command:\n%s", text)
	}
	return task.Task
}

// rerunAlone corrects the bad record, and runs only the split of the task that failed.
func (c *cluster) rerunAlone(t *testing.T, id, task string) {
	saved := t.TempDir() + "/saved"
	shell(t, "splittool dump "+id+" --task "+task+" --json | splittool convert - -o "+saved)
	c.putOrders(t, false)
	records := shell(t, "splittool cat "+task)

	rerun := c.submit(t, "-libjars", absolute(t, "../../replay/target/splittool-replay.jar"),
		"-Dmapreduce.job.inputformat.class=splittool.ReplayInputFormat",
		"-Dsplittool.replay.format=org.apache.hadoop.mapreduce.lib.input.TextInputFormat",
		"-Dsplittool.replay.dir=file://"+saved, uber, uberBytes)
	if state := c.do(t, "wait", rerun); state != "SUCCEEDED" {
		t.Fatalf("the rerun ended as %s", state)
	}

	// Each item has one line, so the sums are the records that the maps got.
	sums := bytes.ReplaceAll(c.get(t, "/out/"+t.Name()+"/part-*"), []byte("\t"), []byte(","))
	if string(sums) != records || !strings.Contains(records, "a0500,104\n") {
		t.Errorf("the rerun read:\n%s\nbut cat prints:\n%s", sums, records)
	}
	answer := askHistory(t, rerun)
	tasks := answer.Tasks
	if len(answer.Causes) > 0 || tasks[1].Type == "map" || !slices.Equal(tasks[0].Inputs, splits[badMap:badMap+1]) {
		t.Errorf("the history of the rerun is %+v", answer)
	}
}
