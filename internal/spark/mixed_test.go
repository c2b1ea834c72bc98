package spark_test

import (
	"os"
	"path/filepath"
	"testing"
)

// A task of a file source may read several files. One line that is surely its own does not make its whole input.
func TestOneSureLineIsNotAWholeInput(t *testing.T) {
	const events = `{"Event":"SparkListenerLogStart","Spark Version":"3.5.6"}
{"Event":"SparkListenerStageSubmitted","Stage Info":{"Stage ID":0,"Number of Tasks":2,"RDD Info":[{"RDD ID":0,"Name":"DataSourceRDD","Number of Partitions":2}]}}
{"Event":"SparkListenerTaskEnd","Stage ID":0,"Task End Reason":{"Reason":"Success"},"Task Info":{"Task ID":0,"Index":0}}
{"Event":"SparkListenerTaskEnd","Stage ID":0,"Task End Reason":{"Reason":"Success"},"Task Info":{"Task ID":1,"Index":1}}
`
	const log = `INFO Executor: Starting executor ID 1 on host e1
INFO Executor: Running task 0.0 in stage 0.0 (TID 0)
INFO Executor: Running task 1.0 in stage 0.0 (TID 1)
INFO FilePartitionReader: Reading file path: file:///a, range: 0-9, partition values: [empty row]
INFO FilePartitionReader: Reading file path: file:///b, range: 0-9, partition values: [empty row]
INFO Executor: Finished task 0.0 in stage 0.0 (TID 0). 1450 bytes result sent to driver
INFO FilePartitionReader: Reading file path: file:///c, range: 0-9, partition values: [empty row]
INFO Executor: Finished task 1.0 in stage 0.0 (TID 1). 1450 bytes result sent to driver
`
	dir := t.TempDir()
	for name, text := range map[string]string{"events": events, "stderr": log} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	h := historyOf(t, filepath.Join(dir, "events"), "--logs", filepath.Join(dir, "stderr"))
	if len(h.Tasks) != 2 || len(h.Tasks[1].Inputs) > 0 || len(h.Tasks[1].Begun) != 1 {
		t.Errorf("task 1 began /c, and its input is not known; got %+v", h.Tasks)
	}
}
