package eventlog

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// BytesRead is the counter of the bytes that an attempt read of its input.
var BytesRead = run.CounterName{Group: "Input Metrics", Name: "Bytes Read"}

// counterNames are in the order of the values in takeMetrics.
var counterNames = []run.CounterName{
	BytesRead, {Group: "Input Metrics", Name: "Records Read"},
	{Group: "Shuffle Read Metrics", Name: "Total Bytes Read"}, {Group: "Shuffle Read Metrics", Name: "Total Records Read"},
	{Group: "Shuffle Write Metrics", Name: "Shuffle Bytes Written"}, {Group: "Shuffle Write Metrics", Name: "Shuffle Records Written"},
	{Group: "Task Metrics", Name: "Memory Bytes Spilled"}, {Group: "Task Metrics", Name: "Disk Bytes Spilled"},
	{Group: "Task Metrics", Name: "Executor Run Time"}, {Group: "Task Metrics", Name: "JVM GC Time"},
}

func (a *Application) taskSeen(e *event) error {
	if e.Attempt < 0 && a.Stages[e.StageID] == nil {
		return nil // Spark had forgotten the task's stage
	}
	s := a.stage(e.StageID)
	attempt := a.running[e.Task.ID]
	if attempt == nil {
		if attempt = a.launch(s, e); attempt == nil {
			return nil
		}
	}
	if a.running[e.Task.ID] = attempt; e.Type == "SparkListenerTaskEnd" {
		delete(a.running, e.Task.ID)
		a.endAttempt(attempt, e)
		for _, metric := range e.Task.Metrics {
			if a.metrics[metric.ID] != nil {
				s.Metrics[metric.ID] = s.Launched[e.Task.ID].Partition
			}
		}
	}
	if a.attempts > maxAttempts {
		return plan.Invalid("stopped after %s", render.Count(maxAttempts, "attempt"))
	}
	return nil
}

// launch returns the attempt of a TID that is not running. It is nil if its partition cannot be told.
func (a *Application) launch(s *Stage, e *event) *run.Attempt {
	if at, seen := s.Launched[e.Task.ID]; seen { // its output was lost, or its events are out of order
		return s.Tasks[at.Partition].Attempts[at.position]
	}
	partition := e.Task.Index
	ranAll := s.RDDs != nil && e.Attempt == s.attempt && s.count == s.RDDs[0].Partitions
	switch {
	case e.Task.Partition != nil && *e.Task.Partition >= 0:
		partition = *e.Task.Partition
	case ranAll: // there is a task for each partition, in order
	case e.Attempt > 0 && len(s.Tasks) > 0:
		if e.Type == "SparkListenerTaskStart" { // its end comes here too
			a.unplaced++
		}
		return nil
	default:
		s.ByIndex = true
	}
	if partition < 0 {
		return nil
	}
	t := s.Tasks[partition]
	if t == nil {
		t = &run.Task{Index: partition, Input: run.Input{Size: run.Unknown}}
		s.Tasks[partition], s.Ran = t, append(s.Ran, t)
	}
	attempt := &run.Attempt{
		ID: strconv.Itoa(e.Task.ID), Host: a.intern(e.Task.Host), Container: a.intern(e.Task.Executor), StartMS: e.Task.LaunchMS,
		Speculative: e.Task.Speculative, Records: run.Unknown, Shuffled: run.Unknown,
	}
	s.Launched[e.Task.ID], a.attempts = Launch{partition, e.Task.Index, len(t.Attempts)}, a.attempts+1
	t.Attempts = append(t.Attempts, attempt)
	return attempt
}

func (a *Application) endAttempt(attempt *run.Attempt, e *event) {
	why := e.Reason
	if why.Reason == "Resubmitted" { // it had succeeded, on an executor that was then lost
		attempt.State, attempt.OutputLost, attempt.Error = run.Killed, true, "Its executor was lost, and its output with it."
		return
	}
	attempt.FinishMS, attempt.State = e.Task.FinishMS, run.Failed
	text := cmp.Or(why.Trace, strings.TrimPrefix(why.Class+": "+why.Description, ": "))
	switch why.Reason {
	case "Success":
		attempt.State = run.Succeeded
	case "ExceptionFailure":
	case "ExecutorLostFailure":
		text = "ExecutorLostFailure: " + cmp.Or(why.Loss, "its executor was lost")
		if why.ByApp != nil && !*why.ByApp { // as by preemption, which Spark does not count against the task
			attempt.State = run.Killed
		}
	case "FetchFailed":
		text, attempt.FetchFailed = "FetchFailed: "+why.Message, true
	case "TaskKilled", "TaskCommitDenied":
		first, _, _ := strings.Cut(why.Kill, "\n") // the rest is another task's error
		attempt.State, text = run.Killed, cmp.Or(first, why.Reason)
	default:
		text = why.Reason
	}
	attempt.Error = a.intern(text)
	takeMetrics(attempt, e.Metrics)
}

func takeMetrics(attempt *run.Attempt, m *taskMetrics) {
	if m == nil {
		return
	}
	attempt.Records, attempt.Shuffled = m.Input.Records, m.Read.Records
	var room [10 * binary.MaxVarintLen64]byte
	values := room[:0]
	for _, value := range []int64{m.Input.Bytes, m.Input.Records, m.Read.Local + m.Read.Remote, m.Read.Records,
		m.Write.Bytes, m.Write.Records, m.MemorySpill, m.DiskSpill, m.RunMS, m.GCMS} {
		values = binary.AppendVarint(values, value)
	}
	attempt.Counters = run.Counters{Names: &counterNames, Values: slices.Clone(values)}
}

var gaveUp = textfile.Pattern(`Task (\d+) in stage \d+\.\d+ failed \d+ times(?s:.*?)\(TID (\d+)`)

// finish gives each task its state, and notes what the log lacks.
func (a *Application) finish() {
	lost := 0
	for _, s := range a.Stages {
		slices.SortFunc(s.Ran, func(a, b *run.Task) int { return a.Index - b.Index })
		failed := s.gaveUpOn()
		for _, t := range s.Ran {
			lost += s.settle(t, t.Index == failed)
		}
		if s.FinishMS > 0 && s.Failure == "" && s.attempt == 0 {
			lost += max(s.count-len(s.Tasks), 0)
		}
	}
	if lost > 0 {
		a.Warnings = append(a.Warnings, "the log has gaps: it lacks events of "+render.Count(lost, "task")+whyGaps)
	}
	if a.unplaced > 0 {
		a.Warnings = append(a.Warnings, "left out "+render.Count(a.unplaced, "attempt")+
			" of stages that ran again: before Spark 3.3, a log does not give their partitions")
	}
}

// gaveUpOn returns the partition that made the stage fail, or Unknown.
func (s *Stage) gaveUpOn() int {
	if m := gaveUp().FindStringSubmatch(s.Failure); m != nil {
		tid, _ := strconv.Atoi(m[2])
		if at, ok := s.Launched[tid]; ok {
			return at.Partition
		}
	}
	// Spark 4 gives some errors with no task. It gave up on the first to use all its attempts.
	message, _, _ := strings.Cut(s.Failure, "\n")
	partition, most, endMS := run.Unknown, 0, int64(0)
	for _, t := range s.Ran {
		if message == "" || t.Finished() || !strings.Contains(t.LastError(), message) {
			continue
		}
		if n, end := len(t.Failures()), t.Main().FinishMS; n > most || n == most && end < endMS {
			partition, most, endMS = t.Index, n, end
		}
	}
	return partition
}

// settle sets a task's state. It returns 1 if the log has lost the task's end.
func (s *Stage) settle(t *run.Task, gaveUp bool) (lost int) {
	succeeded := slices.ContainsFunc(t.Attempts, func(a *run.Attempt) bool { return a.State == run.Succeeded })
	switch {
	case succeeded:
		t.State = run.Succeeded
	case gaveUp:
		t.State = run.Failed
	case s.FinishMS == 0:
		return 0
	case s.Failure == "":
		t.State, lost = run.Succeeded, 1
	default:
		t.State = run.Killed
	}
	for _, a := range t.Attempts {
		if a.State == "" && s.FinishMS > 0 { // its stage is over, so it must not count as running still
			a.State = run.Killed
			if lost > 0 {
				a.State = run.Succeeded
			}
		}
	}
	return lost
}
