package jhist

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"splittool/internal/run"
)

const testTask = "task_1_0001_m_000000"

func jobEvent(kind, record, fields string) string {
	return fmt.Sprintf(`{"type":%q,"event":{%q:{%s}}}`, kind, record, fields)
}

func attemptEvent(kind, record string, attempt int) string {
	fields := fmt.Sprintf(`"taskid":%q,"attemptId":"attempt_1_0001_m_000000_%d"`, testTask, attempt)
	return jobEvent("MAP_ATTEMPT_"+kind, record, fields)
}

func started(n int) string  { return attemptEvent("STARTED", "TaskAttemptStarted", n) }
func finished(n int) string { return attemptEvent("FINISHED", "MapAttemptFinished", n) }
func failed(n int) string   { return attemptEvent("FAILED", "TaskAttemptUnsuccessfulCompletion", n) }
func killed(n int) string   { return attemptEvent("KILLED", "TaskAttemptUnsuccessfulCompletion", n) }

func wonBy(n int) string {
	const fields = `"taskid":%q,"successfulAttemptId":{"string":"attempt_1_0001_m_000000_%d"}`
	return jobEvent("TASK_FINISHED", "TaskFinished", fmt.Sprintf(fields, testTask, n))
}

func taskFailed(status string) string {
	return jobEvent("TASK_FAILED", "TaskFailed", fmt.Sprintf(`"taskid":%q,"status":%q`, testTask, status))
}

func fromEvents(t *testing.T, events ...string) *History {
	t.Helper()
	return mustRead(t, []byte(header(jsonHistory(t))+strings.Join(events, "\n")))
}

// story gives a task's state, and each attempt's number and state.
func story(task *run.Task) string {
	text := task.State + ":"
	for _, attempt := range task.Attempts {
		text += " " + attempt.ID[strings.LastIndex(attempt.ID, "_")+1:] + "=" + attempt.State
		if attempt.OutputLost {
			text += "(lost)"
		}
	}
	return text
}

func TestTaskStories(t *testing.T) {
	for want, events := range map[string][]string{
		": 0=":                                  {started(0)},
		"KILLED:":                               {killed(0), taskFailed(run.Killed)},
		"FAILED: 0=FAILED":                      {failed(0), taskFailed(run.Failed)}, // its container did not launch
		": 2= 10=":                              {started(10), started(2)},
		"SUCCEEDED: 0=SUCCEEDED 1=KILLED":       {started(0), started(1), finished(0), wonBy(0), killed(1)},
		": 0=FAILED(lost)":                      {started(0), finished(0), wonBy(0), failed(0)},
		": 0=FAILED 1=KILLED(lost)":             {failed(0), started(1), finished(1), wonBy(1), killed(1)},
		"SUCCEEDED: 0=SUCCEEDED 1=KILLED(lost)": {finished(0), finished(1), wonBy(0), killed(1)},
		"SUCCEEDED: 0=FAILED(lost) 1=SUCCEEDED": {finished(0), wonBy(0), failed(0), finished(1), wonBy(1)},
	} {
		if got := story(fromEvents(t, events...).Tasks[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestJobEnds(t *testing.T) {
	for kind, want := range map[string]string{"JOB_KILLED": run.Killed, "JOB_ERROR": "ERROR", "JOB_FAILED": run.Failed} {
		job := fromEvents(t, jobEvent(kind, "JobUnsuccessfulCompletion", `"diagnostics":{"string":"a\nb"}`))
		if job.State != want || job.Diagnostics != "a\nb" {
			t.Errorf("%s: got %q and %q", kind, job.State, job.Diagnostics)
		}
	}
}

func TestSetupTasksAreLeftOut(t *testing.T) {
	job := fromEvents(t, jobEvent("TASK_STARTED", "TaskStarted", `"taskid":"task_1_0001_s_000000"`))
	if len(job.Tasks) != 0 {
		t.Errorf("got %v", job.Tasks[0])
	}
}

func TestMergeOfRealMasters(t *testing.T) {
	first := mustRead(t, realFile(t, "am-restart/staging/*_1.jhist"))
	second := mustRead(t, realFile(t, "am-restart/staging/*_2.jhist"))
	job := Merge(first, &History{}, second, nil)
	if job.State != run.Succeeded || len(job.Masters) != 2 || job.LaunchMS != first.LaunchMS || len(job.Tasks) != 9 {
		t.Errorf("got %+v", job)
	}
	if got := story(job.Tasks[0]) + "; " + story(job.Tasks[3]); got != "SUCCEEDED: 0=SUCCEEDED; SUCCEEDED: 1000=SUCCEEDED" {
		t.Error(got)
	}
	if !reflect.DeepEqual(first, mustRead(t, realFile(t, "am-restart/staging/*_1.jhist"))) {
		t.Error("Merge changed its argument")
	}
}

func TestMergeKeepsWhatOnlyTheFirstMasterSaw(t *testing.T) {
	first := fromEvents(t, failed(0), started(1), finished(2), wonBy(2))
	second := fromEvents(t, started(2), killed(2), finished(1000), wonBy(1000))
	const want = "SUCCEEDED: 0=FAILED 1= 2=KILLED(lost) 1000=SUCCEEDED"
	if got := story(Merge(first, second).Tasks[0]); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
