package run

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/yarn"
)

// A Selection is the tasks that a user chose, by stage. It is nil if they chose none, which means all.
type Selection map[*Stage]yarn.Tasks

// Has reports whether a task was chosen.
func (sel Selection) Has(s *Stage, index int) bool { return sel == nil || sel[s].Has(index) }

// InputStage returns the first stage that reads input, or nil.
func (r *Run) InputStage() *Stage {
	if i := slices.IndexFunc(r.Stages, func(s *Stage) bool { return s.Splits != nil }); i >= 0 {
		return r.Stages[i]
	}
	return nil
}

// HasNumberedStages reports whether the run may have any number of stages. A task's name then needs its stage.
func (r *Run) HasNumberedStages() bool { return len(r.Stages) == 0 || r.Stages[0].Prefix == "" }

// Stage returns the stage of an id, or nil.
func (r *Run) Stage(id string) *Stage {
	if i := slices.IndexFunc(r.Stages, func(s *Stage) bool { return s.ID == id }); i >= 0 {
		return r.Stages[i]
	}
	return nil
}

// Select reads the values of --task. A bare number is of the given stage. It fails for the id of another job's
// task, and for a task that is not there, as far as the stage's count is known.
func (r *Run) Select(usual *Stage, specs []string) (Selection, error) {
	var sel Selection
	for _, spec := range specs {
		if stage, t, err := r.FindTask(spec); err != nil {
			return nil, err
		} else if t != nil {
			sel = sel.with(stage, yarn.Tasks{{t.Index, t.Index}})
			continue
		}
		for part := range strings.SplitSeq(yarn.TrimPasted(spec), ",") {
			stage, tasks, err := r.parseTasks(usual, part)
			if err == nil && stage.Count != Unknown {
				err = stage.within(tasks, stage.Count)
			}
			if err != nil {
				return nil, err
			}
			sel = sel.with(stage, tasks)
		}
	}
	return sel, nil
}

func (sel Selection) with(stage *Stage, tasks yarn.Tasks) Selection {
	if sel == nil {
		sel = Selection{}
	}
	sel[stage] = append(sel[stage], tasks...)
	return sel
}

// A SpellingError says that a value of --task is none.
type SpellingError struct{ error }

func (r *Run) parseTasks(stage *Stage, part string) (*Stage, yarn.Tasks, error) {
	var tasks yarn.Tasks
	id, isID := yarn.ParseID(part)
	if id.Cluster != "" && id.Type != 0 && r.ID != "" && id.Job() != r.ID {
		return nil, nil, fmt.Errorf("the task is of %s, but this job is %s; for its task of the same number, give --task %d",
			id.Job(), r.ID, id.Task)
	}
	for _, s := range r.Stages {
		if isID && s.Prefix == string(id.Type)+"_" {
			return s, yarn.Tasks{{id.Task, id.Task}}, nil
		}
	}
	if err := tasks.Add(part); err != nil {
		return nil, nil, SpellingError{err}
	} else if stage == nil {
		return nil, nil, errors.New("the job has no task")
	}
	return stage, tasks, nil
}

// within fails if a task, or the first of a range, is not among so many.
func (s *Stage) within(tasks yarn.Tasks, count int) error {
	for _, r := range tasks {
		if r[0] >= count && count > 0 {
			return fmt.Errorf("the job has no task %d; its last is %s", r[0], s.TaskName(count-1))
		} else if r[0] >= count {
			return fmt.Errorf("the job has no task %d: it has %s", r[0], render.Count(0, s.Noun))
		}
	}
	return nil
}

// Having returns a stage's source, which fails if it lacks a chosen task. Split files tell their count only when read.
func (s *Stage) Having(chosen yarn.Tasks, all format.Source) format.Source {
	if chosen == nil {
		return all
	}
	return &having{Source: all, stage: s, chosen: chosen}
}

type having struct {
	format.Source
	stage  *Stage
	chosen yarn.Tasks
	read   int
}

func (h *having) Header() (format.Header, error) {
	header, err := h.Source.Header()
	if err == nil && header.Count >= 0 {
		err = h.stage.within(h.chosen, header.Count)
	}
	return header, err
}

func (h *having) Next() (*format.Split, error) {
	if h.read == 0 {
		if _, err := h.Header(); err != nil {
			return nil, err
		}
	}
	s, err := h.Source.Next()
	if err == io.EOF { // a lone job.split has no count
		if missing := h.stage.within(h.chosen, h.read); missing != nil {
			return nil, missing
		}
	}
	h.read++
	return s, err
}
