package cli

import (
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/load"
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

// selected returns the tasks that were chosen, of any stage.
func (c *call) selected(r *run.Run) (run.Selection, error) {
	chosen, err := r.Select(r.InputStage(), c.tasks())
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
	p := pick{Stage: r.InputStage()}
	for stage, tasks := range chosen {
		if stage.Splits == nil {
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
