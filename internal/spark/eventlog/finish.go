package eventlog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"splittool/internal/plan"
)

// The outcomes of a job, other than success.
const (
	failed      = "failed"
	notFinished = "not finished"
)

const whyGaps = ". Spark drops events when its queue is full: raise spark.scheduler.listenerbus.eventqueue.capacity"

// plan returns what has been read. With failure, that is what came before the damage, if anything.
func (l *log) plan(failure error) (*plan.Plan, error) {
	l.gatherOrphans()
	if failure != nil && len(l.jobs) == 0 {
		return nil, failure
	}
	p := &plan.Plan{
		Title:   strings.Join(strings.Fields("Spark "+l.version+" event log"), " "),
		Caveat:  "A log does not record splits or preferred hosts.",
		Version: l.version, Logged: true, Warnings: l.warnings,
	}
	if l.app != "" {
		p.Title += " of " + l.app
	}
	slices.SortStableFunc(l.jobs, func(a, b *job) int { return cmp.Compare(a.start, b.start) })
	for _, j := range l.jobs {
		l.finishJob(j)
		p.Jobs = append(p.Jobs, j.Job)
	}
	if failure == nil && !l.ended {
		p.Warnings = append(p.Warnings, "the log has no end: the application is still running, or was killed")
	}
	if warning := l.warning(); warning != "" && l.trimmed {
		p.Warnings = append(p.Warnings, warning)
	} else if warning != "" {
		p.Warnings = append(p.Warnings, warning+whyGaps)
	}
	return p, failure
}

func (l *log) finishJob(j *job) {
	for _, s := range j.Submitted {
		run := l.runs[s.ID]
		s.Kind = cmp.Or(s.Kind, run.kind)
		if len(run.tasks) > 0 {
			s.Tasks = run.eachTask
		}
	}
	if j.end == 0 {
		l.judgeActive(j)
	}
	if len(j.Stages) > 0 {
		l.judgeUnsubmitted(j)
	}
}

func (run *stageRun) eachTask(use func(plan.Task) error) error {
	for _, key := range slices.Sorted(maps.Keys(run.tasks)) {
		if err := use(run.tasks[key]); err != nil {
			return err
		}
	}
	return nil
}

// judgeActive tells a job that did not finish from one whose end is lost. Spark logs a job's end
// straight after its final stage.
func (l *log) judgeActive(j *job) {
	done := j.start
	if len(j.Stages) > 0 {
		done = 0
		if run := l.runs[j.Stages[len(j.Stages)-1].ID]; run != nil && run.succeeded > j.start {
			done = run.succeeded
		}
	}
	if done == 0 || !l.ended && l.lastStart <= done {
		j.Outcome = notFinished
		return
	}
	j.end, j.Caveat = done, "The log lacks the end of this job, but no stage of it was left to run."
	l.lostEnds = append(l.lostEnds, j.ID)
}

// judgeUnsubmitted says of each stage that has no events whether j skipped it, did not get to it,
// or may have run it in a gap of the log.
func (l *log) judgeUnsubmitted(j *job) {
	final := j.Stages[len(j.Stages)-1]
	inGap := l.lostTasksDuring(j)
	// A job succeeds without its final stage only if that stage's shuffle output exists.
	if j.Outcome == "" && final.Fate != plan.Runs && final.NumTasks > 0 && final.Reason == "" && !l.trimmed {
		inGap = true
		l.lostSubmissions = append(l.lostSubmissions, final.ID)
	}
	needed := map[*plan.Stage]bool{final: true} // by a stage that was not reached either
	for _, s := range slices.Backward(j.Stages) {
		switch {
		case s.Fate == plan.Runs:
		case inGap && s.NumTasks > 0:
			s.Fate, s.Reason = plan.Unlogged, "unknown: the log has a gap, in which it may have run"
		case j.Outcome != "" && (needed[s] || s.Unlinked && final.Fate != plan.Runs):
			s.Reason = "unknown: the log ends before it is submitted"
			if j.Outcome == failed {
				s.Reason = "unknown: the job failed before it was submitted"
			}
			for _, parent := range s.Parents {
				needed[parent] = true
			}
		case s.NumTasks == 0:
			s.Fate, s.Reason = plan.Skipped, plan.NoPartitions
		default:
			s.Fate = plan.Skipped
			s.Reason = cmp.Or(s.Reason, "Spark did not submit it: its output existed, or a cache made it needless")
		}
	}
}
