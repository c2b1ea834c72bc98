package eventlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// gaps is the evidence of lost events. Spark drops events of any type while its queue is full, and
// writes nothing in the log to say so.
type gaps struct {
	lostStarts      []int // ids of jobs
	lostEnds        []int // ids of jobs
	lostSubmissions []int // ids of stages
	lostTasks       bool

	nextTask int    // the id that the next new task should have
	lastTask int    // when the latest new task was seen
	spans    []span // in which whole tasks were lost, in order

	// An orphan is a stage that ran with no job to list it. It has a job of its own, without an id,
	// until a job ends that has no start.
	orphans map[int]*plan.Stage
	waiting []listing // the orphans, oldest first, and some that have found their job since
}

// A span is the time between two events.
type span struct{ from, to int }

// countTask notices lost tasks: Spark numbers all the tasks of an application as they start.
func (l *log) countTask(id int) {
	isFirstKept := l.trimmed && l.nextTask == 0
	if id > l.nextTask && !isFirstKept {
		l.noteLostTasks()
	}
	if id >= l.nextTask {
		l.nextTask, l.lastTask = id+1, l.now
	}
}

// noteLostTasks records that tasks ran since the latest one that was seen.
func (l *log) noteLostTasks() {
	l.spans = append(l.spans, span{l.lastTask, l.now})
	l.Listed++
	l.lostTasks = true
}

// lostTasksDuring reports whether a whole stage of j could have run without leaving an event.
func (l *log) lostTasksDuring(j *job) bool {
	i := sort.Search(len(l.spans), func(i int) bool { return l.spans[i].to > j.start })
	return i < len(l.spans) && (j.end == 0 || l.spans[i].from < j.end)
}

// startUnsubmitted starts a stage that is first seen in a later event than its submission.
func (l *log) startUnsubmitted(id, attempt int) *stageRun {
	l.lostSubmissions = append(l.lostSubmissions, id)
	return l.start(id, attempt)
}

func (l *log) addOrphan(id int) {
	s := bareStage(id)
	j := &job{Job: &plan.Job{ID: plan.Unknown, Stages: []*plan.Stage{s}}, start: l.now}
	l.orphans[id], l.listings[id] = s, []listing{{j, s}}
	l.waiting = append(l.waiting, listing{j, s})
	l.Stages++
}

func (l *log) describeOrphan(in listing, info stageInfo) error {
	if err := cmp.Or(l.List(info.weight()), info.describe(in.stage, l.orphans)); err != nil {
		return fmt.Errorf("stage %d: %w", info.ID, err)
	}
	in.job.Action = info.Name
	return nil
}

// recoverJob makes the job that is ending without a start. A job's final stage is submitted last,
// so the newest orphan is taken for that, and the orphans that it reads for the job's other stages.
func (l *log) recoverJob(id int) *job {
	j := &job{Job: &plan.Job{ID: id}, start: l.now}
	j.Caveat = "The log lacks the start of this job, so its stages are unknown."
	l.jobs, l.lostStarts = append(l.jobs, j), append(l.lostStarts, id)
	l.Stages++
	for len(l.waiting) > 0 && len(j.Stages) == 0 {
		final := l.waiting[len(l.waiting)-1]
		l.waiting = l.waiting[:len(l.waiting)-1]
		if l.orphans[final.stage.ID] != final.stage {
			continue
		}
		j.Last, j.Action = final.stage.Last(), final.job.Action
		j.Caveat = "The log lacks the start of this job. That these stages are its own is inferred from " +
			"the order of events, and any that it skipped are missing."
		l.adopt(j, l.withAncestors(final.stage))
	}
	return j
}

// withAncestors returns final and the orphans that it reads, directly or not.
func (l *log) withAncestors(final *plan.Stage) []*plan.Stage {
	stages := []*plan.Stage{final}
	delete(l.orphans, final.ID)
	for i := 0; i < len(stages); i++ {
		for _, parent := range stages[i].Parents {
			if l.orphans[parent.ID] == parent {
				delete(l.orphans, parent.ID)
				stages = append(stages, parent)
			}
		}
	}
	return stages
}

// adopt moves orphans into j.
func (l *log) adopt(j *job, stages []*plan.Stage) {
	own := func(s *plan.Stage) *job { return l.listings[s.ID][0].job }
	slices.SortFunc(stages, func(a, b *plan.Stage) int { return cmp.Compare(own(a).start, own(b).start) })
	j.start, j.Submitted = own(stages[0]).start, slices.Clone(stages)
	for _, s := range stages {
		l.listings[s.ID][0].job = j
		if run := l.runs[s.ID]; run.first.stage == s {
			run.first.job = j
		}
		if last := s.Last(); last != nil && l.written[last.ID].stage == s {
			l.written[last.ID] = listing{j, s}
		}
	}
	slices.SortFunc(stages, func(a, b *plan.Stage) int { return cmp.Compare(a.ID, b.ID) })
	j.Stages = stages
}

// gatherOrphans puts the stages whose job is still unknown into one last job.
func (l *log) gatherOrphans() {
	if len(l.orphans) == 0 {
		return
	}
	j := &job{Job: &plan.Job{ID: plan.Unknown, Action: "unknown"}, end: l.now}
	j.Caveat = "These stages ran, but the log does not say for which job or jobs."
	l.adopt(j, slices.Collect(maps.Values(l.orphans)))
	j.start = l.now + 1
	l.jobs = append(l.jobs, j)
}

// warning says what is known to be lost, or returns "".
func (g *gaps) warning() string {
	var lost []string
	for _, kind := range []struct {
		one, many string
		ids       []int
	}{
		{"the start of job ", "the start of jobs ", g.lostStarts},
		{"the end of job ", "the end of jobs ", g.lostEnds},
		{"the job of stage ", "the job of stages ", slices.Collect(maps.Keys(g.orphans))},
		{"the submission of stage ", "the submission of stages ", g.lostSubmissions},
	} {
		slices.Sort(kind.ids)
		var ids []string
		for _, id := range kind.ids[:min(len(kind.ids), 3)] {
			ids = append(ids, strconv.Itoa(id))
		}
		if len(ids) == 1 {
			lost = append(lost, kind.one+ids[0])
		} else if len(ids) > 1 {
			lost = append(lost, kind.many+render.Some(ids, len(kind.ids)))
		}
	}
	if g.lostTasks {
		lost = append(lost, "events of some tasks")
	}
	if lost == nil {
		return ""
	}
	return "the log has gaps: it lacks " + strings.Join(lost, "; ")
}
