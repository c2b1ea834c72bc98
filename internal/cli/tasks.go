package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/load"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/yarn"
)

// tasks returns the values of --task, or else the task that the operand names.
func (c *call) tasks() []string {
	if id, ok := load.ID(c.Args().First()); ok && id.Type != 0 && !c.IsSet("task") {
		return c.Args().Slice()[:1]
	}
	return c.StringSlice("task")
}

// namesJob reports whether a task was given by an id that has its job's in it.
func (c *call) namesJob() bool {
	return slices.ContainsFunc(strings.Split(strings.Join(c.tasks(), ","), ","), func(part string) bool {
		id, _ := yarn.ParseID(part)
		return id.Cluster != ""
	})
}

// givenStage returns the stage of --stage, or nil.
func (c *call) givenStage(r *run.Run) (*run.Stage, error) {
	// A log gives a stage with its attempt, as 2.0.
	id, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(strings.ToLower(c.String("stage")), "stage")), ".")
	if s := r.Stage(id); s != nil || !c.IsSet("stage") {
		return s, nil
	}
	return nil, c.usage("--stage: expected %s, found %q", stageIDs(r.Stages), c.String("stage"))
}

func stageIDs(stages []*run.Stage) string {
	var ids []string
	for _, s := range stages[:min(len(stages), 12)] {
		ids = append(ids, s.ID)
	}
	return "one of " + cmp.Or(render.Some(ids, len(stages)), "no stages")
}

// stage returns the stage that a command is about: that of --stage, else the only one that reads input,
// else the one that a cause names. With mayChoose it goes on to the one that cost most, and says so.
func (c *call) stage(r *run.Run, mayChoose bool) (*run.Stage, error) {
	if s, err := c.givenStage(r); s != nil || err != nil {
		return s, err
	}
	reading := slices.DeleteFunc(slices.Clone(r.Stages), func(s *run.Stage) bool { return s.Splits == nil })
	if len(reading) == 1 {
		return reading[0], nil
	}
	d := diagnose.Of(r, c.out.Input)
	lead := cmp.Or(d.Lead(true), d.Lead(false))
	named := slices.ContainsFunc(d.Causes, func(f run.Finding) bool { return lead != nil && f.Stage == lead.ID })
	switch {
	case lead == nil:
		return nil, fmt.Errorf("%s ran no stage", cmp.Or(r.ID, r.Given))
	case len(reading) > 1 && !named && !mayChoose:
		return nil, c.usage("several stages read input, so give --stage with %s", stageIDs(reading))
	case len(reading) > 1:
		c.say("note: ", fmt.Sprintf("this is stage %s. --stage takes %s", lead.ID, stageIDs(reading)))
	}
	return lead, nil
}

// inputStage is stage, for a command that needs splits.
func (c *call) inputStage(r *run.Run) (*run.Stage, error) {
	s, err := c.stage(r, true)
	return s, cmp.Or(err, readsInput(s))
}

func readsInput(s *run.Stage) error {
	if s != nil && s.Splits == nil {
		return fmt.Errorf("stage %s reads no input, so it has no splits", s.ID)
	}
	return nil
}

// selected returns the tasks that were chosen, of any stage.
func (c *call) selected(r *run.Run) (chosen run.Selection, err error) {
	lacksStage := func(spec string) bool {
		_, t, err := r.FindTask(spec)
		return t == nil && err == nil
	}
	var usual *run.Stage
	if slices.ContainsFunc(c.tasks(), lacksStage) {
		if usual, err = c.stage(r, false); err != nil {
			return nil, err
		}
	}
	chosen, err = r.Select(usual, c.tasks())
	if is[run.SpellingError](err) && c.IsSet("task") {
		return nil, c.usage("--task: %v", err)
	}
	return chosen, err
}

// A pick is a stage that reads input, with the tasks that were chosen of it.
type pick struct {
	*run.Stage
	tasks yarn.Tasks // nil for all
}

func (c *call) pick(r *run.Run) (pick, error) {
	chosen, err := c.selected(r)
	var p pick
	switch {
	case err != nil:
	case chosen == nil:
		p.Stage, err = c.inputStage(r)
	case len(chosen) > 1 && r.HasNumberedStages():
		err = c.usage("--task: the tasks must be of one stage")
	}
	for stage, tasks := range chosen {
		if stage.Prefix == "" {
			err = cmp.Or(err, readsInput(stage))
		} else if stage.Splits == nil {
			return p, fmt.Errorf("%s is a %s task, and reads no split", stage.TaskName(tasks[0][0]), stage.Noun)
		}
		p = pick{stage, tasks}
	}
	return p, err
}

// read calls use with the splits of the chosen tasks. It then warns of their oddities.
func (c *call) read(p pick, how run.How, use func(format.Source) error) error {
	if p.tasks != nil && how.Form != run.Exact {
		how.Only = p.tasks.Has
	}
	remarks, err := p.Read(how, func(all format.Source) error { return use(p.Having(p.tasks, all)) })
	if !closedPipe(err) {
		c.remark(remarks...)
	}
	return err
}
