// Package scheduler cuts RDDs into stages and tasks, by the rules of Spark's DAGScheduler.
package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/plan"
)

// A Request is a job before it is cut into stages.
type Request struct {
	ID         int
	RDD        *plan.RDD
	Partitions []int         // nil for all
	Shuffle    *plan.Shuffle // set if the job only writes this shuffle
}

// A scheduler replays jobs one after another, as Spark's DAGScheduler would if no task failed
// and nothing left the cache.
type scheduler struct {
	plan.Cost
	listTasks bool
	written   map[*plan.Shuffle]string   // by which stage of which job
	cache     map[*plan.RDD]map[int]bool // the stored partitions
	shortcut  map[*plan.RDD]*plan.RDD    // see [shortcuts]
}

// A jobRun is the scheduler's state for one job. Spark, too, forgets stages when a job ends.
type jobRun struct {
	*scheduler
	job      *plan.Job
	request  Request
	writers  map[*plan.Shuffle]*plan.Stage
	writes   map[*plan.Stage]*plan.Shuffle
	waitsFor map[*plan.Stage]int           // how many parents have yet to finish
	waiting  map[*plan.Stage][]*plan.Stage // the children that wait for it
	computes map[*plan.Stage][]block       // what it will have cached when it finishes
}

// Run plans requests over rdds, which must be in order, parents first.
func Run(rdds []*plan.RDD, requests []Request, listTasks bool) ([]*plan.Job, plan.Cost, error) {
	s := &scheduler{
		listTasks: listTasks,
		written:   map[*plan.Shuffle]string{},
		cache:     map[*plan.RDD]map[int]bool{},
		shortcut:  shortcuts(rdds),
	}
	var jobs []*plan.Job
	for _, req := range requests {
		r := jobRun{
			scheduler: s, job: &plan.Job{ID: req.ID, Last: req.RDD}, request: req,
			writers: map[*plan.Shuffle]*plan.Stage{}, writes: map[*plan.Stage]*plan.Shuffle{},
			waitsFor: map[*plan.Stage]int{}, waiting: map[*plan.Stage][]*plan.Stage{},
			computes: map[*plan.Stage][]block{},
		}
		if err := r.run(); err != nil {
			return nil, s.Cost, fmt.Errorf("%s: %w", r.job, err)
		}
		jobs = append(jobs, r.job)
	}
	return jobs, s.Cost, nil
}

func (r *jobRun) run() error {
	asked := r.request.Partitions
	if r.job.Last.Partitions == 0 || asked != nil && len(asked) == 0 {
		return nil
	}
	final, err := r.cut(r.job.Last, r.request.Shuffle)
	if err != nil {
		return err
	}
	if final.Kind == plan.Result && asked != nil {
		final.NumTasks = len(asked)
	}
	if final.Kind == plan.Result || r.missing(r.request.Shuffle) {
		if err := r.submit(final); err != nil {
			return err
		}
	}
	// Stages finish in the order they began, and each may release more.
	for i := 0; i < len(r.job.Submitted); i++ {
		if err := r.finish(r.job.Submitted[i]); err != nil {
			return err
		}
	}
	r.explainSkips()
	return nil
}

// cut makes the stage that ends at last and writes out, after all the stages before it.
func (r *jobRun) cut(last *plan.RDD, out *plan.Shuffle) (*plan.Stage, error) {
	s := &plan.Stage{Kind: plan.Result, Shuffle: plan.Unknown, NumTasks: last.Partitions, Fate: plan.Skipped}
	rdds, inputs, err := r.reach(last, func(*plan.RDD) bool { return true })
	if err != nil {
		return nil, err
	}
	s.RDDs = rdds
	for _, in := range inputs {
		if r.writers[in] == nil {
			if _, err := r.cut(in.Writer, in); err != nil {
				return nil, err
			}
		}
		s.Parents = append(s.Parents, r.writers[in])
	}
	slices.SortFunc(s.Parents, byID)
	s.Parents = slices.Compact(s.Parents)
	if out != nil {
		s.Kind, s.Shuffle = plan.ShuffleMap, out.ID
		r.writers[out], r.writes[s] = s, out
	}
	s.ID = r.Stages
	r.Stages++
	r.job.Stages = append(r.job.Stages, s)
	return s, r.Check()
}

// reach returns the RDDs that last reaches by narrow dependencies and the shuffles they read,
// going on only from RDDs that pass.
func (r *jobRun) reach(last *plan.RDD, pass func(*plan.RDD) bool) ([]*plan.RDD, []*plan.Shuffle, error) {
	var inputs []*plan.Shuffle
	rdds, err := plan.ParentsFirst([]*plan.RDD{last}, func(child *plan.RDD, d plan.Dep) bool {
		r.Steps++
		if !pass(child) {
			return false
		}
		if d.Kind == plan.Wide {
			inputs = append(inputs, d.Shuffle)
		}
		return d.Kind != plan.Wide
	})
	return rdds, inputs, cmp.Or(err, r.Check())
}

// submit launches s, or else submits its missing parents and leaves it waiting for them.
func (r *jobRun) submit(s *plan.Stage) error {
	s.Fate = plan.Runs
	_, inputs, err := r.reach(s.Last(), func(x *plan.RDD) bool { return !r.allCached(x) })
	if err != nil {
		return err
	}
	var missing []*plan.Stage
	for _, in := range inputs {
		if r.missing(in) {
			missing = append(missing, r.writers[in])
		}
	}
	if len(missing) == 0 {
		return r.launch(s)
	}
	slices.SortFunc(missing, byID)
	r.waitsFor[s] = len(missing)
	for _, parent := range missing {
		r.waiting[parent] = append(r.waiting[parent], s)
		if parent.Fate != plan.Runs {
			if err := r.submit(parent); err != nil {
				return err
			}
		}
	}
	return nil
}

// launch hands s to the task scheduler, which is when its tasks' preferences are fixed.
func (r *jobRun) launch(s *plan.Stage) error {
	r.job.Submitted = append(r.job.Submitted, s)
	fillsCache := slices.ContainsFunc(s.RDDs, func(x *plan.RDD) bool { return x.Cached && !r.allCached(x) })
	if !r.listTasks && !fillsCache {
		return nil
	}
	if err := r.List(s.NumTasks); err != nil {
		return err
	}
	var tasks []plan.Task
	for p := range s.NumTasks {
		if s.Kind == plan.Result && r.request.Partitions != nil {
			p = r.request.Partitions[p]
		}
		t, caches := r.trace(block{s.Last(), p})
		if err := r.List(max(len(t.Splits)-1, 0) + max(len(caches)-1, 0)); err != nil {
			return err
		}
		r.computes[s] = append(r.computes[s], caches...)
		if r.listTasks {
			tasks = append(tasks, t)
		}
	}
	if tasks != nil {
		s.Tasks = plan.Each(tasks, func(t plan.Task) plan.Task { return t })
	}
	return nil
}

// finish records what s leaves behind and launches the stages that waited only for it.
func (r *jobRun) finish(s *plan.Stage) error {
	if out := r.writes[s]; out != nil {
		r.written[out] = fmt.Sprintf("stage %d of job %d", s.ID, r.job.ID)
	}
	for _, b := range r.computes[s] {
		if r.cache[b.rdd] == nil {
			r.cache[b.rdd] = map[int]bool{}
		}
		r.cache[b.rdd][b.partition] = true
	}
	for _, child := range r.waiting[s] {
		r.waitsFor[child]--
		if r.waitsFor[child] == 0 {
			if err := r.launch(child); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *jobRun) explainSkips() {
	for _, s := range r.job.Stages {
		switch by := r.written[r.writes[s]]; {
		case s.Fate != plan.Skipped:
		case s.NumTasks == 0:
			s.Reason = plan.NoPartitions
		case by != "":
			s.Reason = by + " already wrote its shuffle output"
		}
	}
	for _, s := range slices.Backward(r.job.Stages) {
		cached := ""
		for _, x := range s.RDDs {
			if x.Cached && r.allCached(x) {
				cached = x.String()
			}
		}
		for _, parent := range s.Parents {
			switch {
			case parent.Fate != plan.Skipped || parent.Reason != "":
			case s.Fate == plan.Skipped:
				parent.Reason = fmt.Sprintf("stage %d, which reads it, is skipped", s.ID)
			default:
				parent.Reason = fmt.Sprintf("stage %d finds all of %s in the cache", s.ID, cached)
			}
		}
	}
}

// missing reports whether some map output of sh has yet to be written.
func (s *scheduler) missing(sh *plan.Shuffle) bool {
	return sh.Writer.Partitions > 0 && s.written[sh] == ""
}

func (s *scheduler) allCached(r *plan.RDD) bool {
	return r.Partitions != plan.Unknown && max(r.Stored, len(s.cache[r])) >= r.Partitions
}

func byID(a, b *plan.Stage) int { return cmp.Compare(a.ID, b.ID) }
