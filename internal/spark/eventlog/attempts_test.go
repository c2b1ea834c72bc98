package eventlog

import (
	"testing"

	"splittool/internal/run"
)

func end(t *testing.T, a *Application, tid, partition int, atMS int64, reason string) {
	t.Helper()
	e := taskEvent{
		Type: "SparkListenerTaskEnd", Task: taskInfo{ID: tid, Partition: &partition, FinishMS: atMS}, Reason: endReason{Reason: reason},
	}
	if err := a.take(&event{taskEvent: e}); err != nil {
		t.Fatal(err)
	}
}

func TestALostAttemptIsFoundWithoutASearch(t *testing.T) {
	a := newApplication()
	for tid := range 3 {
		end(t, a, tid, 0, 1, "Success")
	}
	attempts := a.Stages[0].Tasks[0].Attempts
	attempts[0], attempts[2] = nil, nil // a search from either end would panic
	end(t, a, 1, 0, 2, "Resubmitted")
	if !attempts[1].OutputLost {
		t.Errorf("got %+v, want its output lost", attempts[1])
	}
}

func TestSparkGaveUpOnTheFirstTaskToUseAllItsAttempts(t *testing.T) {
	a := newApplication()
	for tid, partition := range []int{0, 1, 2, 3, 2, 1, 3} {
		end(t, a, tid, partition, int64(tid), "UnknownReason")
	}
	s := a.Stages[0]
	if got := s.gaveUpOn(); got != run.Unknown {
		t.Errorf("with no failure of the stage, got task %d", got)
	}
	s.Failure = "UnknownReason"
	if got := s.gaveUpOn(); got != 2 {
		t.Errorf("got task %d, want 2", got)
	}
	// Each list of a task's failures is an allocation, so this counts the passes over attempts.
	if lists := testing.AllocsPerRun(100, func() { s.gaveUpOn() }); lists > float64(len(s.Ran))+1 {
		t.Errorf("made %v lists for %d tasks", lists, len(s.Ran))
	}
}
