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
	for _, command := range []string{cause.Command, "splittool cat --offsets " + task.Task} {
		if got := shell(t, command+" | grep 1O4"); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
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
