package jhist

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"splittool/internal/run"
)

// A builder makes a Job from events.
type builder struct {
	job      *History
	tasks    map[string]*run.Task
	attempts map[string]*run.Attempt
	winners  map[*run.Task]*run.Attempt // the attempt by which a task with several succeeded

	// Hosts, states and stack traces repeat many times in a large job, and are kept once.
	texts        map[string]string
	counterNames map[string]*[]run.CounterName
}

func newBuilder() *builder {
	return &builder{
		job:          &History{},
		tasks:        map[string]*run.Task{},
		attempts:     map[string]*run.Attempt{},
		winners:      map[*run.Task]*run.Attempt{},
		texts:        map[string]string{},
		counterNames: map[string]*[]run.CounterName{},
	}
}

func (b *builder) add(e *event) *Error {
	job := b.job
	if job.ID == "" {
		job.ID = string(e.text[jobID])
	}
	switch string(e.text[eventType]) {
	case "AM_STARTED":
		job.Masters = append(job.Masters, Master{
			ID:        string(e.text[masterID]),
			Container: string(e.text[containerID]),
			Host:      string(e.text[host]),
			StartMS:   e.time(startTime),
		})
	case "JOB_SUBMITTED":
		if len(e.text[jobID]) == 0 { // a run of zero bytes decodes as this event
			return &Error{Expected: "an event with a job id", Found: "none"}
		}
		job.Name, job.User = string(e.text[jobName]), string(e.text[userName])
		job.Queue, job.ConfPath = string(e.text[queueName]), string(e.text[confPath])
		job.SubmitMS = e.time(submitTime)
	case "JOB_QUEUE_CHANGED":
		job.Queue = string(e.text[queueName])
	case "JOB_INFO_CHANGED":
		job.SubmitMS, job.LaunchMS = e.time(submitTime), e.time(launchTime)
	case "JOB_INITED":
		return b.initJob(e)
	case "JOB_FINISHED", "JOB_FAILED", "JOB_KILLED", "JOB_ERROR":
		job.State, job.Diagnostics, job.FinishMS = e.jobEnd(), string(e.text[diagnostics]), e.time(finishTime)
	case "TASK_STARTED":
		return b.withTask(e, b.startTask)
	case "TASK_FINISHED", "TASK_FAILED":
		return b.withTask(e, b.endTask)
	case "MAP_ATTEMPT_STARTED", "REDUCE_ATTEMPT_STARTED":
		return b.withTask(e, b.startAttempt)
	case "MAP_ATTEMPT_FINISHED", "MAP_ATTEMPT_FAILED", "MAP_ATTEMPT_KILLED",
		"REDUCE_ATTEMPT_FINISHED", "REDUCE_ATTEMPT_FAILED", "REDUCE_ATTEMPT_KILLED":
		return b.withTask(e, b.endAttempt)
	}
	return nil
}

// time returns 0 for an unknown time, which Hadoop writes as 0 or -1.
func (e *event) time(s slot) int64 { return max(e.number[s], 0) }

// state returns the end that the event records. The type alone does not tell it: TASK_FAILED is
// also for a task that was killed.
func (e *event) state() string {
	kind := e.text[eventType]
	switch {
	case bytes.HasSuffix(kind, []byte("_FINISHED")):
		return run.Succeeded
	case bytes.HasSuffix(kind, []byte("_KILLED")), string(e.text[endState]) == run.Killed:
		return run.Killed
	}
	return run.Failed
}

func (b *builder) initJob(e *event) *Error {
	maps, reduces := e.number[totalMaps], e.number[totalReduces]
	for _, count := range []int64{maps, reduces} {
		if count < 0 || count != int64(int32(count)) {
			return &Error{Expected: "an event with a number of tasks", Found: strconv.FormatInt(count, 10)}
		}
	}
	job := b.job
	job.Inited, job.Maps, job.Reduces = true, int(maps), int(reduces)
	job.Uber, job.LaunchMS = e.number[uberized] != 0, e.time(launchTime)
	return nil
}

// withTask calls use with the task that the event names.
func (b *builder) withTask(e *event, use func(*run.Task, *event)) *Error {
	task := b.tasks[string(e.text[taskID])]
	if task == nil {
		id := string(e.text[taskID])
		letter, index, ok := parseTaskID(id)
		if !ok {
			return &Error{Expected: "an event with a task id", Found: excerpt(e.text[taskID])}
		}
		if letter != 'm' && letter != 'r' { // a task that sets the job up, or cleans up after it
			return nil
		}
		task = &run.Task{ID: id, Index: index}
		b.tasks[id] = task
		b.job.Tasks = append(b.job.Tasks, task)
	}
	use(task, e)
	return nil
}

// parseTaskID reads the end of "task_1766620800000_0007_m_000003".
func parseTaskID(id string) (letter byte, index int, ok bool) {
	last := strings.LastIndexByte(id, '_')
	if !strings.HasPrefix(id, "task_") || id[last-2] != '_' {
		return 0, 0, false
	}
	number, err := strconv.ParseUint(id[last+1:], 10, 31)
	return id[last-1], int(number), err == nil
}

func (b *builder) startTask(task *run.Task, e *event) {
	locations := e.text[splitLocations]
	if len(locations) == 0 {
		return
	}
	task.Input.Hosts = make([]string, 0, bytes.Count(locations, []byte(","))+1)
	for name := range bytes.SplitSeq(locations, []byte(",")) {
		task.Input.Hosts = append(task.Input.Hosts, b.intern(name))
	}
}

func (b *builder) endTask(task *run.Task, e *event) {
	task.State = e.state()
	if len(task.Attempts) > 1 {
		b.winners[task] = b.attempts[string(e.text[winnerID])]
	}
}

func (b *builder) attempt(task *run.Task, e *event) *run.Attempt {
	attempt := b.attempts[string(e.text[attemptID])]
	if attempt == nil {
		attempt = &run.Attempt{ID: string(e.text[attemptID])}
		b.attempts[attempt.ID] = attempt
		task.Attempts = append(task.Attempts, attempt)
	}
	return attempt
}

func (b *builder) startAttempt(task *run.Task, e *event) {
	attempt := b.attempt(task, e)
	attempt.StartMS = e.time(startTime)
	attempt.Container = string(e.text[containerID])
	attempt.Host = cmp.Or(attempt.Host, b.known(e.text[host]))
	attempt.Speculative = string(e.text[avatar]) == "SPECULATIVE"
}

func (b *builder) endAttempt(task *run.Task, e *event) {
	state := e.state()
	if state == run.Killed && b.attempts[string(e.text[attemptID])] == nil {
		return // it never started
	}
	attempt := b.attempt(task, e)
	if attempt.State == run.Succeeded && state != run.Succeeded {
		attempt.OutputLost = true
		winner := cmp.Or(b.winners[task], attempt) // the oldest releases do not name it
		if task.State == run.Succeeded && winner == attempt {
			task.State = "" // it must run again
		}
	}
	attempt.State = state
	attempt.FinishMS = e.time(finishTime)
	attempt.Host = cmp.Or(b.known(e.text[host]), attempt.Host)
	attempt.Error = b.intern(e.text[errorText])
	attempt.Status = cmp.Or(b.intern(e.text[statusText]), attempt.Status)
	if len(e.counters.values) > 0 {
		attempt.Counters = b.counters(&e.counters)
	}
}

func (b *builder) counters(list *counterList) run.Counters {
	names := b.counterNames[string(list.names)]
	if names == nil {
		names = new(list.decodeNames(b.intern))
		b.counterNames[string(list.names)] = names
	}
	return run.Counters{Names: names, Values: bytes.Clone(list.values)}
}

// known returns a host, or "" for Hadoop's word for none.
func (b *builder) known(name []byte) string {
	if string(name) == "UNKNOWN" {
		return ""
	}
	return b.intern(name)
}

func (b *builder) intern(text []byte) string {
	s, ok := b.texts[string(text)]
	if !ok {
		s = string(text)
		b.texts[s] = s
	}
	return s
}
