package eventlog

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/plan"
)

// A log is what the events so far have said.
type log struct {
	plan.Cost
	listTasks    bool
	app, version string
	ended        bool
	trimmed      bool // its first parts are gone
	warnings     []string

	now       int // the number of the current event
	lastStart int // when the latest job started
	jobs      []*job
	active    map[int]*job
	listings  map[int][]listing // by stage id, in active jobs: jobs running at once share stages
	runs      map[int]*stageRun // by stage id
	written   map[int]listing   // by the last RDD of a shuffle map stage that has run
	gaps
}

// A job is a job with the numbers of its first and last event.
type job struct {
	*plan.Job
	start, end int // end is 0 while it is active
}

// A listing is a stage as one job has it.
type listing struct {
	job   *job
	stage *plan.Stage
}

// A stageRun is what the log says of a stage over all its attempts.
type stageRun struct {
	first        listing // the job that it was submitted for
	firstAttempt int
	lastAttempt  int // the latest whose number of tasks is known, or Unknown
	running      bool
	succeeded    int // when it last completed without failure, or 0
	kind         plan.Kind
	started      int               // how many tasks
	tasks        map[int]plan.Task // by partition or, where that is unknown, by -1-index
}

var handlers = map[string]func(*log, *event) error{
	"SparkListenerLogStart":         func(l *log, e *event) error { l.version = e.Version; return nil },
	"SparkListenerApplicationStart": func(l *log, e *event) error { l.app = e.App; return nil },
	"SparkListenerApplicationEnd":   func(l *log, _ *event) error { l.ended = true; return nil },
	"SparkListenerJobStart":         (*log).jobStart,
	"SparkListenerJobEnd":           (*log).jobEnd,
	"SparkListenerStageSubmitted":   (*log).stageSubmitted,
	"SparkListenerStageCompleted":   (*log).stageCompleted,
	"SparkListenerTaskStart":        (*log).taskSeen,
	"SparkListenerTaskEnd":          (*log).taskSeen,
}

func (l *log) wants(kind string) bool { return handlers[kind] != nil }

func (l *log) take(e *event) error {
	l.now++
	return cmp.Or(handlers[e.Type](l, e), l.Check())
}

func newLog(opts plan.Options) *log {
	return &log{
		listTasks: opts.Tasks, active: map[int]*job{}, listings: map[int][]listing{},
		runs: map[int]*stageRun{}, written: map[int]listing{},
		gaps: gaps{orphans: map[int]*plan.Stage{}},
	}
}

func (l *log) jobStart(e *event) error {
	if e.Job < 0 || l.active[e.Job] != nil {
		return plan.Invalid("job %d cannot start: expected a new id of 0 or more", e.Job)
	}
	if e.Stages == nil && len(e.StageIDs) > 0 {
		return plan.Invalid(`job %d has no "Stage Infos": logs of Spark 1.1 and older are not read`, e.Job)
	}
	j := &job{Job: &plan.Job{ID: e.Job}, start: l.now}
	if err := l.addStages(j, e.Stages); err != nil {
		return err
	}
	l.jobs, l.active[j.ID], l.lastStart = append(l.jobs, j), j, l.now
	for _, s := range j.Stages {
		in := listing{j, s}
		l.listings[s.ID] = append(l.listings[s.ID], in)
		if run := l.runs[s.ID]; run != nil && run.running {
			in.submit()
			s.Partial = run.first.stage.Partial
		} else if by, ok := l.written[s.Last().ID]; ok {
			s.Reason = by.String() + " already wrote shuffle output from the same RDD"
		}
	}
	return nil
}

func (l *log) addStages(j *job, infos []stageInfo) error {
	slices.SortFunc(infos, func(a, b stageInfo) int { return cmp.Compare(a.ID, b.ID) })
	earlier := map[int]*plan.Stage{}
	for i, info := range infos {
		if earlier[info.ID] != nil {
			return plan.Invalid("job %d lists stage %d twice", j.ID, info.ID)
		}
		s := bareStage(info.ID)
		if err := cmp.Or(l.List(info.weight()), info.describe(s, earlier)); err != nil {
			return fmt.Errorf("job %d, stage %d: %w", j.ID, info.ID, err)
		}
		j.Stages, earlier[s.ID] = append(j.Stages, s), s
		if i == len(infos)-1 { // the final stage has the highest id
			j.Last, j.Action = s.Last(), info.Name
		} else { // any other writes a shuffle, and is named after its last RDD
			s.Kind, s.Last().CallSite = plan.ShuffleMap, cmp.Or(s.Last().CallSite, info.Name)
		}
	}
	l.Stages += max(len(j.Stages), 1)
	return l.Check()
}

func (in listing) String() string {
	if in.job.ID == plan.Unknown {
		return fmt.Sprintf("stage %d", in.stage.ID)
	}
	return fmt.Sprintf("stage %d of job %d", in.stage.ID, in.job.ID)
}

func (in listing) submit() {
	if in.stage.Fate != plan.Runs { // or this is another attempt
		in.stage.Fate, in.stage.Reason = plan.Runs, ""
		in.job.Submitted = append(in.job.Submitted, in.stage)
	}
}

func (l *log) jobEnd(e *event) error {
	j := l.active[e.Job]
	if j == nil {
		j = l.recoverJob(e.Job)
	}
	if e.Outcome.Result != "JobSucceeded" {
		j.Outcome = failed
	}
	j.end = l.now
	delete(l.active, j.ID)
	for _, s := range j.Stages {
		l.listings[s.ID] = slices.DeleteFunc(l.listings[s.ID], func(in listing) bool { return in.job == j })
	}
	return nil
}

// start notes that an attempt of a stage is running.
func (l *log) start(id, attempt int) *stageRun {
	if len(l.listings[id]) == 0 {
		l.addOrphan(id)
	}
	run := l.runs[id]
	if run == nil {
		run = &stageRun{
			first: l.listings[id][0], firstAttempt: attempt, lastAttempt: plan.Unknown, tasks: map[int]plan.Task{},
		}
		l.runs[id] = run
	}
	run.running = true
	for _, in := range l.listings[id] {
		in.submit()
	}
	return run
}

func (l *log) stageSubmitted(e *event) error {
	return l.learnAttempt(l.start(e.Stage.ID, e.Stage.Attempt), e.Stage)
}

// learnAttempt takes the number of tasks from an attempt. A job's start lists all the tasks of a
// stage, but Spark submits only those whose output is missing.
func (l *log) learnAttempt(run *stageRun, info stageInfo) error {
	if info.NumTasks < 0 {
		return plan.Invalid(`stage %d: expected a "Number of Tasks" of 0 or more`, info.ID)
	}
	if info.Attempt <= run.lastAttempt {
		return nil
	}
	isRetry := info.Attempt > run.firstAttempt
	run.lastAttempt = info.Attempt
	for _, in := range l.listings[info.ID] {
		s := in.stage
		if s.RDDs == nil {
			if err := l.describeOrphan(in, info); err != nil {
				return err
			}
		}
		if isRetry {
			s.Retries = append(s.Retries, info.NumTasks)
			l.Listed++
		} else {
			s.Partial = info.NumTasks < s.NumTasks || info.Attempt > 0 && info.NumTasks < s.Last().Partitions
			s.NumTasks = info.NumTasks
		}
	}
	return nil
}

func (l *log) stageCompleted(e *event) error {
	info := e.Stage
	run := l.runs[info.ID]
	if run == nil {
		run = l.startUnsubmitted(info.ID, info.Attempt)
	}
	if err := l.learnAttempt(run, info); err != nil {
		return err
	}
	run.running = false
	if run.started == 0 && run.kind == "" && info.NumTasks > 0 && info.Failure == nil {
		l.noteLostTasks() // no later task id may come to show the gap
	}
	if info.Failure != nil {
		return nil
	}
	run.succeeded = l.now
	if run.started < info.NumTasks && info.Attempt == 0 {
		l.lostTasks = true
	}
	s := run.first.stage
	if cmp.Or(run.kind, s.Kind) == plan.ShuffleMap && s.Last() != nil {
		l.written[s.Last().ID] = run.first
	}
	return nil
}

var taskKinds = map[string]plan.Kind{"ShuffleMapTask": plan.ShuffleMap, "ResultTask": plan.Result}

func (l *log) taskSeen(e *event) error {
	l.countTask(e.Task.ID)
	run := l.runs[e.StageID]
	if run == nil && e.Attempt < 0 {
		return nil // Spark had forgotten the task's stage
	}
	if run == nil {
		run = l.startUnsubmitted(e.StageID, e.Attempt)
	}
	run.kind = cmp.Or(run.kind, taskKinds[e.TaskType])
	if e.TaskType == "" {
		run.started++
	}
	if l.listTasks {
		l.Listed += run.addTask(e)
	}
	return nil
}

// addTask keeps the attempt of a task that succeeded, or else its first. It returns the cost.
func (run *stageRun) addTask(e *event) int {
	t := plan.Task{Partition: plan.Unknown, RanOn: e.Task.Host}
	s := run.first.stage
	switch {
	case e.Task.Partition != nil && *e.Task.Partition >= 0:
		t.Partition = *e.Task.Partition
	case e.Attempt != run.firstAttempt:
		return 0 // it repeats some task of the first attempt
	case run.lastAttempt != plan.Unknown && s.Last() != nil && s.NumTasks == s.Last().Partitions:
		t.Partition = e.Task.Index // there is a task for each partition, in order
	}
	key := t.Partition
	if key == plan.Unknown {
		key -= e.Task.Index
	}
	_, seen := run.tasks[key]
	succeeded := e.TaskType != "" && !e.Task.Failed && !e.Task.Killed
	if succeeded || !seen {
		run.tasks[key] = t
	}
	if seen {
		return len(t.RanOn) / textPerItem
	}
	return 1 + len(t.RanOn)/textPerItem
}
