package spark_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"splittool/internal/cli"
)

// tree writes files, given as names and texts, and returns their directory.
func tree(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// says fails unless a command prints want, as its answer or in a message.
func says(t *testing.T, want string, args ...string) {
	t.Helper()
	var out bytes.Buffer
	cli.Run(t.Context(), args, nil, &out, &out)
	if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
		t.Errorf("%v lacks %q:\n%s", args, want, &out)
	}
}

func started(name string) string {
	return `{"Event":"SparkListenerApplicationStart","App Name":"` + name + `","App ID":"application_1_0001","Timestamp":1}` + "\n"
}

func submitted(attempt, tasks int) string {
	return fmt.Sprintf(`{"Event":"SparkListenerStageSubmitted","Stage Info":{"Stage ID":0,"Stage Attempt ID":%d,`+
		`"Number of Tasks":%d,"RDD Info":[{"RDD ID":1,"Parent IDs":[0],"Number of Partitions":2}]}}`+"\n", attempt, tasks)
}

func ran(attempt int, info string) string {
	rest := fmt.Sprintf(`","Stage ID":0,"Stage Attempt ID":%d,"Task End Reason":{"Reason":"Success"},"Task Info":{%s}}`+"\n", attempt, info)
	return `{"Event":"SparkListenerTaskStart` + rest + `{"Event":"SparkListenerTaskEnd` + rest
}

func TestAnAttemptWithNoPartitionCountsOnce(t *testing.T) {
	log := started("a") + submitted(0, 2) + ran(0, `"Task ID":0,"Index":0`) + submitted(1, 1) + ran(1, `"Task ID":1,"Index":0`)
	says(t, "left out 1 attempt of", "history", tree(t, "eventlog", log))
}

func TestAnIndexIsNotTakenForAPartition(t *testing.T) {
	dir := tree(t, "eventlog", started("a")+submitted(0, 1)+ran(0, `"Task ID":5,"Index":0,"Partition ID":1`))
	says(t, "give the TID too", "history", dir, "--task", "task 0.0 in stage 0.0")
	says(t, "task 1 in stage 0", "history", dir, "--json", "--task", "Task 0 in stage 0.0 failed 1 times: Lost task 0.0 in stage 0.0 (TID 5)")
}

func TestTheLastAttemptOfAnApplicationIsRead(t *testing.T) {
	says(t, `"tenth"`, "history", tree(t, "application_1_0001_9", started("ninth"), "application_1_0001_10", started("tenth")))
}

func TestLogsAloneKeepTasksApart(t *testing.T) {
	const line = "26/01/02 03:04:05 INFO Executor: Running task 0.0 in stage 0.%d (TID %[1]d)\n"
	first := fmt.Sprintf(line, 0)
	says(t, "left out 1 attempt of", "history", tree(t, "stderr", first+fmt.Sprintf(line, 1)))
	says(t, "only those of app-20260102030405-0001 were read", "history",
		tree(t, "app-20260102030405-0000/0/stderr", first, "app-20260102030405-0001/0/stderr", first))
}

func TestNoCommandShowsThePasswordInAName(t *testing.T) {
	const url = "jdbc:postgresql://db/x?password=hunter2 "
	log := strings.NewReplacer(`Name":"parquet-udf`, `Name":"`+url, `"Stage Name":"`, `"Stage Name":"`+url,
		"invalid literal", url).Replace(string(events(t, "parquet-udf")))
	dir := tree(t, "eventlog", log)
	for _, command := range []string{"history", "stats", "dump", "report"} {
		var out bytes.Buffer
		if status := cli.Run(t.Context(), []string{command, dir}, nil, &out, &out); status != 0 || strings.Contains(out.String(), "hunter2") {
			t.Errorf("%s gives status %d:\n%.500s", command, status, &out)
		}
	}
}
