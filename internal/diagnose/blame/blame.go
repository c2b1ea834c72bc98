// Package blame looks through the input of failed tasks, or through data, for the record or the file at fault.
package blame

import (
	"cmp"
	"runtime"
	"slices"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/failure"
	"splittool/internal/parallel"
	"splittool/internal/records"
	"splittool/internal/run"
	"splittool/internal/yarn"
)

// Evidence is why a record or a file is a suspect.
type Evidence string

// The kinds of evidence.
const (
	ByRun   Evidence = "run"
	Damaged Evidence = "damaged"
	Schema  Evidence = "schema"
	Quoted  Evidence = "quoted"
	Counter Evidence = "counter"
	Odd     Evidence = "odd"
)

func bySureness(a, b Suspect) int {
	order := []Evidence{ByRun, Damaged, Schema, Quoted, Counter, Odd}
	return slices.Index(order, a.Evidence) - slices.Index(order, b.Evidence)
}

// A Suspect is a record, a place or a file. What does not apply is null.
type Suspect struct {
	Stage    *string  `json:"stage"`
	Task     *int     `json:"task"`
	Path     string   `json:"path"`
	Offset   *int64   `json:"offset"`
	Row      *int64   `json:"row"`
	Record   *Text    `json:"record"`
	Evidence Evidence `json:"evidence"`
	Message  string   `json:"message"`
}

// Text is the start of a record. Unlike other text, it is shown with any password that it holds.
type Text string

// mostText is how many bytes of a record are kept.
const mostText = 64 << 10

// A Report is the suspects, and how they were looked for.
type Report struct {
	Suspects []Suspect `json:"suspects"`
	Tried    []string  `json:"tried"`
	NotTried []string  `json:"not_tried"`
	Unread   int       `json:"-"` // files
}

// A Search says how to look.
type Search struct {
	Force    bool     // read files that have changed since the job
	Command  *Command // if set, it is run on each task's records
	Progress func(label string, done, all int64)

	Report
}

// A target is some input whose records are compared with each other.
type target struct {
	stage   *run.Stage
	task    *run.Task // nil for data
	parts   []records.Part
	files   records.Files
	quotes  []string // from its error
	noEmpty bool     // its error quotes an empty value
	stopAt  int64    // the record at which every attempt stopped, from 1; or 0
}

// Tasks looks at the chosen tasks or, if none is, at those that the causes name. If only is set, they are of that stage.
func (s *Search) Tasks(d *diagnose.Diagnosis, only *run.Stage, chosen run.Selection) (*Report, error) {
	for _, stage := range d.Stages {
		named := named(d, stage, chosen)
		if len(named) == 0 || stage.Splits == nil || only != nil && stage != only {
			continue
		}
		err := eachSplit(stage, named, func(split *format.Split) error {
			parts, err := stage.Parts(split)
			if err != nil {
				return err
			}
			t := &target{stage: stage, task: cmp.Or(stage.Task(split.Index), &run.Task{Index: split.Index}), parts: parts, files: stage.Files}
			t.readFailures()
			return s.search(t)
		})
		if err != nil {
			return s.finish(), err
		}
	}
	if len(s.Tried) == 0 {
		s.NotTried = append(s.NotTried, "any input, as history blames no split; --task chooses one")
	}
	return s.finish(), nil
}

// named returns the tasks to look at. If several fail alike, the first shows why.
func named(d *diagnose.Diagnosis, stage *run.Stage, chosen run.Selection) yarn.Tasks {
	if chosen != nil {
		return chosen[stage]
	}
	var tasks yarn.Tasks
	for _, cause := range d.Causes {
		indexes := cause.Tasks
		if cause.Code == diagnose.JobFailed && cause.Kind != "" && !cause.Kind.SparesInput() {
			if at := slices.IndexFunc(stage.Ran, (*run.Task).HasFailure); at >= 0 {
				indexes = []int{stage.Ran[at].Index}
			}
		} else if cause.Code != diagnose.FailedSplit && cause.Code != diagnose.SlowSplit {
			continue
		}
		for _, index := range indexes {
			if cause.Stage == stage.ID {
				tasks = append(tasks, [2]int{index, index})
			}
		}
	}
	return tasks
}

// eachSplit visits the splits of some tasks, or of all.
func eachSplit(stage *run.Stage, tasks yarn.Tasks, use func(*format.Split) error) error {
	how := run.How{Only: func(index int) bool { return tasks == nil || tasks.Has(index) }, Again: true}
	_, err := stage.Read(how, func(src format.Source) error {
		return format.Each(stage.Having(tasks, src), func(split *format.Split) error {
			if !how.Only(split.Index) {
				return nil
			}
			return use(split)
		})
	})
	return err
}

// Data looks at all the input of a stage that never ran, as one.
func (s *Search) Data(stage *run.Stage) (*Report, error) {
	t := &target{stage: stage, files: stage.Files}
	err := eachSplit(stage, nil, func(split *format.Split) error {
		parts, err := stage.Parts(split)
		t.parts = append(t.parts, parts...)
		return err
	})
	if err == nil {
		err = s.search(t)
	}
	return s.finish(), err
}

// readFailures takes the clues from a task's attempts.
func (t *target) readFailures() {
	failures := t.task.Failures()
	if len(failures) == 0 {
		return
	}
	last := failures[len(failures)-1]
	if kind := failure.Of(last.Error).Kind; kind == failure.Record || kind == failure.Unknown {
		root := failure.Root(last.Error)
		t.quotes, t.noEmpty = quotedIn(root), emptyValue().MatchString(root)
	}
	differs := func(a *run.Attempt) bool { return a.Records != last.Records }
	if t.stage.CountsEachRecord && len(failures) > 1 && !slices.ContainsFunc(failures, differs) {
		t.stopAt = max(last.Records, 0)
	}
}

// search reads the parts at the same time, and goes on past any that is damaged.
func (s *Search) search(t *target) error {
	t.files.Force = s.Force
	all := newFindings(t)
	pieces := t.pieces()
	workers := 2 * runtime.GOMAXPROCS(0)
	if t.stopAt > 0 {
		workers = 1 // the records must be counted in order
	}
	err := parallel.InOrder(pieces, workers, all.scan, func(i int, found *scanned) error {
		all.add(found)
		s.Progress("reading", int64(i+1), int64(len(pieces)))
		return nil
	})
	if err != nil {
		return err
	}
	suspects := all.suspects()
	s.Tried, s.NotTried = append(s.Tried, all.tried()), append(s.NotTried, all.unread...)
	s.Unread += len(all.unread)
	if s.Command != nil {
		found, outcome, err := s.Command.halve(t, s.Progress)
		if err != nil {
			return err
		}
		suspects, s.Tried = append(found, suspects...), append(s.Tried, outcome)
	}
	s.keep(t, suspects)
	return nil
}

// keep gives each record once, with its surest evidence. Beside a surer suspect of a task, an odd record is only noise.
func (s *Search) keep(t *target, suspects []Suspect) {
	type place struct {
		path        string
		offset, row int64
	}
	seen := map[place]bool{}
	for _, one := range suspects {
		at := place{one.Path, *cmp.Or(one.Offset, new(int64(-1))), *cmp.Or(one.Row, new(int64(-1)))}
		if seen[at] || one.Evidence == Odd && t.task != nil && suspects[0].Evidence != Odd {
			continue
		}
		if seen[at] = true; t.task != nil {
			one.Stage, one.Task = &t.stage.ID, &t.task.Index
		}
		s.Suspects = append(s.Suspects, one)
	}
}

func (s *Search) finish() *Report {
	slices.SortStableFunc(s.Suspects, bySureness)
	if s.Command == nil && len(s.Tried) > 0 {
		s.NotTried = append(s.NotTried, "your own code on each record. Give it with --run, as in --run 'python3 mapper.py'")
	}
	return &s.Report
}
