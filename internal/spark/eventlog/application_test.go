package eventlog

import (
	"testing"

	"splittool/internal/run"
)

func TestACancelledStageDidNotFail(t *testing.T) {
	for reason, want := range map[string]string{
		"Job 3 cancelled part of cancelled job group a":                run.Killed,
		"[SPARK_JOB_CANCELLED] Job 3 cancelled ":                       run.Killed,
		"Stage cancelled because SparkContext was shut down":           run.Killed,
		"[FAILED_READ_FILE] Cannot read /orders/were cancelled/a.json": run.Failed,
	} {
		if got := (&Stage{FinishMS: 1, Failure: reason}).State(); got != want {
			t.Errorf("%q gives %s, want %s", reason, got, want)
		}
	}
}
