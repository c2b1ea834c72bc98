package spark_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// laterJob is a job with one stage. It fails if it has an error.
func laterJob(id int, failure string) string {
	info, result := fmt.Sprintf(`"Stage ID":%d,"Number of Tasks":1,"RDD Info":[{"RDD ID":99,"Number of Partitions":1}]`, id), `"JobSucceeded"`
	ended := info + `,"Completion Time":2`
	if failure != "" {
		ended += `,"Failure Reason":"` + failure + `"`
		result = `"JobFailed","Exception":{"Message":"` + failure + `"}`
	}
	return `{"Event":"SparkListenerStageSubmitted","Stage Info":{` + info + "}}\n" +
		`{"Event":"SparkListenerStageCompleted","Stage Info":{` + ended + "}}\n" +
		fmt.Sprintf(`{"Event":"SparkListenerJobEnd","Job ID":%d,"Job Result":{"Result":%s}}`, id, result) + "\n"
}

func TestAFailedJobThatTheDriverOutlives(t *testing.T) {
	failed := events(t, "parquet-udf")
	at := bytes.Index(failed, []byte(`{"Event":"SparkListenerApplicationEnd"`))
	start, end := string(failed[:at]), string(failed[at:])
	const alongside = `{"Event":"SparkListenerJobEnd","Job ID":1,"Job Result":{"Result":"JobSucceeded"}}` + "\n"
	for name, c := range map[string]struct{ rest, state, says string }{
		"it goes on":             {laterJob(1, "") + end, `"ENDED"`, "A job failed on the way, but the driver went on, and its last job succeeded."},
		"it is still running":    {laterJob(1, ""), "null", "The driver went on after that."},
		"a job ran alongside":    {alongside + end, `"FAILED"`, "It failed after 31.6 s"},
		"it then fails for good": {laterJob(1, "") + laterJob(2, "disk on fire") + end, `"FAILED"`, "stages. Cause: The job failed. Error: disk on fire"},
		"it cleans up, and exits 1": {laterJob(1, "") + strings.Replace(end, `"ExitCode":0`, `"ExitCode":1`, 1), `"FAILED"`,
			"The driver exited with a status other than 0"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tree(t, "eventlog", start+c.rest)
			says(t, c.says, "history", dir)
			says(t, "task 1 failed on both of its attempts", "history", dir)
			says(t, `"user": "etl", "state": `+c.state, "history", dir, "--json")
		})
	}
}

// The log ends just before the straggler does. Its times are moved back by years, so that any clock is past them.
func TestWhichTaskIsStuckNow(t *testing.T) {
	const id = "application_1798583569749_0006"
	log := strings.NewReplacer(`Time":1798`, `Time":1598`, `stamp":1798`, `stamp":1598`).Replace(string(events(t, "gzip-straggler")))
	log = log[:strings.LastIndex(log[:strings.Index(log, "SparkListenerStageCompleted")], `{"Event":"SparkListenerTaskEnd"`)]
	findBy := func(log string) string {
		dir := tree(t, id+".inprogress", log)
		t.Setenv("SPARK_CONF_DIR", tree(t, "spark-defaults.conf", "spark.eventLog.dir file:"+filepath.ToSlash(dir)))
		t.Setenv("HADOOP_CONF_DIR", t.TempDir())
		return filepath.Join(dir, id+".inprogress")
	}
	file, logs := findBy(log), runs+"/gzip-straggler/logs"
	says(t, "In stage 0, task 0 is stuck now", "history", id)
	says(t, "It is large: it has 275 KiB, against 46 KiB. It reads hdfs://localhost:8020/lake/skew/archive.csv.gz", "history", id, "--logs", logs)
	says(t, "A straggler that cannot be split: task 0", "stats", id, "--logs", logs)

	// A file may be an old copy, so its time ends with its last event.
	says(t, "The oldest unfinished task is task 0 in stage 0, which had run for 8.2 s at the last event", "history", file)

	// No task has ended, so there is none to compare with.
	findBy(log[:strings.Index(log, `{"Event":"SparkListenerTaskEnd"`)])
	says(t, "The oldest unfinished task is task 0 in stage 0, which started", "history", id)
}
