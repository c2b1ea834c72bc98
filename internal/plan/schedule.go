package plan

import (
	"fmt"
	"slices"
)

// A request is a job before it is cut into stages.
type request struct {
	id         int
	rdd        *rdd
	partitions []int    // nil for all
	shuffle    *shuffle // set if the job only writes this shuffle
}

// A scheduler replays jobs one after another, as Spark's DAGScheduler would if no task failed
// and nothing left the cache.
type scheduler struct {
	cost
	listTasks bool
	written   map[*shuffle]string   // by which stage of which job
	cache     map[*rdd]map[int]bool // the stored partitions
	shortcut  map[*rdd]*rdd         // see [shortcuts]
}

// A jobRun is the scheduler's state for one job. Spark, too, forgets stages when a job ends.
type jobRun struct {
	*scheduler
	job      *job
	request  request
	writers  map[*shuffle]*stage
	writes   map[*stage]*shuffle
	waitsFor map[*stage]int      // how many parents have yet to finish
	waiting  map[*stage][]*stage // the children that wait for it
	computes map[*stage][]block  // what it will have cached when it finishes
}

// schedule plans requests over rdds, which must be in order, parents first.
func schedule(rdds []*rdd, requests []request, listTasks bool) ([]*job, cost, error) {
	s := &scheduler{
		listTasks: listTasks,
		written:   map[*shuffle]string{},
		cache:     map[*rdd]map[int]bool{},
		shortcut:  shortcuts(rdds),
	}
	var jobs []*job
	for _, req := range requests {
		r := jobRun{
			scheduler: s, job: &job{id: req.id, last: req.rdd}, request: req,
			writers: map[*shuffle]*stage{}, writes: map[*stage]*shuffle{},
			waitsFor: map[*stage]int{}, waiting: map[*stage][]*stage{}, computes: map[*stage][]block{},
		}
		if err := r.run(); err != nil {
			return nil, s.cost, fmt.Errorf("%s: %w", r.job.heading(), err)
		}
		jobs = append(jobs, r.job)
	}
	return jobs, s.cost, nil
}

func (r *jobRun) run() error {
	asked := r.request.partitions
	if r.job.last.partitions == 0 || asked != nil && len(asked) == 0 {
		return nil
	}
	final, err := r.cut(r.job.last, r.request.shuffle)
	if err != nil {
		return err
	}
	if final.kind == result && asked != nil {
		final.numTasks = len(asked)
	}
	if final.kind == result || r.missing(r.request.shuffle) {
		if err := r.submit(final); err != nil {
			return err
		}
	}
	// Stages finish in the order they began, and each may release more.
	for i := 0; i < len(r.job.submitted); i++ {
		if err := r.finish(r.job.submitted[i]); err != nil {
			return err
		}
	}
	r.explainSkips()
	return nil
}

// cut makes the stage that ends at last and writes out, after all the stages before it.
func (r *jobRun) cut(last *rdd, out *shuffle) (*stage, error) {
	s := &stage{kind: result, shuffle: unknown, numTasks: last.partitions, fate: skipped}
	var inputs []*shuffle
	var err error
	if s.rdds, inputs, err = r.reach(last, func(*rdd) bool { return true }); err != nil {
		return nil, err
	}
	for _, in := range inputs {
		if r.writers[in] == nil {
			if _, err := r.cut(in.writer, in); err != nil {
				return nil, err
			}
		}
		s.parents = append(s.parents, r.writers[in])
	}
	slices.SortFunc(s.parents, byID)
	s.parents = slices.Compact(s.parents)
	if out != nil {
		s.kind, s.shuffle = shuffleMap, out.id
		r.writers[out], r.writes[s] = s, out
	}
	s.id = r.stages
	r.stages++
	r.job.stages = append(r.job.stages, s)
	return s, r.check()
}

// reach returns the RDDs that last reaches by narrow dependencies and the shuffles they read,
// going on only from RDDs that pass.
func (r *jobRun) reach(last *rdd, pass func(*rdd) bool) (rdds []*rdd, inputs []*shuffle, err error) {
	rdds, err = parentsFirst([]*rdd{last}, func(child *rdd, d dep) bool {
		r.steps++
		if !pass(child) {
			return false
		}
		if d.kind == wide {
			inputs = append(inputs, d.shuffle)
		}
		return d.kind != wide
	})
	if err == nil {
		err = r.check()
	}
	return rdds, inputs, err
}

// submit launches s, or else submits its missing parents and leaves it waiting for them.
func (r *jobRun) submit(s *stage) error {
	s.fate = runs
	_, inputs, err := r.reach(s.last(), func(x *rdd) bool { return !r.allCached(x) })
	if err != nil {
		return err
	}
	var missing []*stage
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
		if parent.fate != runs {
			if err := r.submit(parent); err != nil {
				return err
			}
		}
	}
	return nil
}

// launch hands s to the task scheduler, which is when its tasks' preferences are fixed.
func (r *jobRun) launch(s *stage) error {
	r.job.submitted = append(r.job.submitted, s)
	fillsCache := slices.ContainsFunc(s.rdds, func(x *rdd) bool { return x.cached && !r.allCached(x) })
	if !r.listTasks && !fillsCache {
		return nil
	}
	if err := r.list(s.numTasks); err != nil {
		return err
	}
	for p := range s.numTasks {
		if s.kind == result && r.request.partitions != nil {
			p = r.request.partitions[p]
		}
		t, caches := r.trace(block{s.last(), p})
		if err := r.list(max(len(t.splits)-1, 0) + max(len(caches)-1, 0)); err != nil {
			return err
		}
		r.computes[s] = append(r.computes[s], caches...)
		if r.listTasks {
			s.tasks = append(s.tasks, t)
		}
	}
	return nil
}

// finish records what s leaves behind and launches the stages that waited only for it.
func (r *jobRun) finish(s *stage) error {
	if out := r.writes[s]; out != nil {
		r.written[out] = fmt.Sprintf("stage %d of job %d", s.id, r.job.id)
	}
	for _, b := range r.computes[s] {
		if r.cache[b.rdd] == nil {
			r.cache[b.rdd] = map[int]bool{}
		}
		r.cache[b.rdd][b.partition] = true
	}
	for _, child := range r.waiting[s] {
		if r.waitsFor[child]--; r.waitsFor[child] == 0 {
			if err := r.launch(child); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *jobRun) explainSkips() {
	for _, s := range r.job.stages {
		switch by := r.written[r.writes[s]]; {
		case s.fate != skipped:
		case s.numTasks == 0:
			s.reason = noPartitions
		case by != "":
			s.reason = by + " already wrote its shuffle output"
		}
	}
	for _, s := range slices.Backward(r.job.stages) {
		cached := ""
		for _, x := range s.rdds {
			if x.cached && r.allCached(x) {
				cached = x.String()
			}
		}
		for _, parent := range s.parents {
			switch {
			case parent.fate != skipped || parent.reason != "":
			case s.fate == skipped:
				parent.reason = fmt.Sprintf("stage %d, which reads it, is skipped", s.id)
			default:
				parent.reason = fmt.Sprintf("stage %d finds all of %s in the cache", s.id, cached)
			}
		}
	}
}

const noPartitions = "it has no partitions, so there is nothing to write"

// missing reports whether some map output of sh has yet to be written.
func (s *scheduler) missing(sh *shuffle) bool {
	return sh.writer.partitions > 0 && s.written[sh] == ""
}

func (s *scheduler) allCached(r *rdd) bool {
	return r.partitions != unknown && max(r.stored, len(s.cache[r])) >= r.partitions
}
