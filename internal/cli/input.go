package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"splittool/internal/load"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// inputFlags are those of every command that takes an INPUT.
func inputFlags(own ...cli.Flag) []cli.Flag {
	splits := cli.Flag(&cli.StringFlag{Name: "splits", Usage: "a finished job's staging directory is `DIR`"})
	if !slices.ContainsFunc(own, func(f cli.Flag) bool { return f.Names()[0] == "splits" }) {
		own = append(own, splits)
	}
	return layoutFlags(append(own,
		&cli.StringFlag{Name: "logs", Usage: "a finished job's logs are at `PATH`: aggregated, saved, or a worker's"},
		&cli.StringFlag{Name: "stage", Usage: "the `STAGE` of a Spark application, by its number"},
		listFlag("map-path", "for `FROM=TO`, read input paths that start with FROM from TO"),
		aloneFlag())...)
}

func aloneFlag() cli.Flag {
	return boolFlag("alone", "read only the file named, not its partner beside it")
}

func taskFlag() cli.Flag {
	return listFlag("task", "only `TASKS`: 7 or 3-9,100- or an id, or Spark's words for a task")
}

// loader gathers those flags.
func (c *call) loader() (*load.Loader, error) {
	l := &load.Loader{Context: c.Context.Context, Stdin: c.stdin, Logs: c.String("logs"), Alone: c.Bool("alone")}
	l.Warn = func(text string) { c.warn("%s", text) }
	l.Progress = func(label string, done, all int64) { c.progress.set(label, done, all, false) }
	l.Again = func(operand string) shell.Command { return shell.Splittool(c.Command.Name, operand) }
	l.Splits, _ = c.Value("splits").(string) // in plan, it is a list and means something else
	for _, flag := range []string{"logs", "splits", "s3-endpoint", "map-path", "layout", "layout-file"} {
		values := c.StringSlice(flag)
		if values == nil && c.IsSet(flag) {
			values = []string{c.String(flag)}
		}
		for _, value := range values {
			l.Options = append(l.Options, "--"+flag, value)
		}
	}
	from, fromErr := c.chosen()
	layouts, layoutsErr := c.classes()
	choice, choiceErr := c.choice()
	l.Engine = run.Options{From: from, Layouts: layouts, Choice: choice, Watch: c.progress.watch}
	return l, cmp.Or(fromErr, layoutsErr, choiceErr)
}

// chosen returns the file systems that the user chose: those of the operands and of --map-path.
func (c *call) chosen() (*store.Chosen, error) {
	chosen := store.NewChosen(c.Context.Context)
	for _, operand := range append(c.Args().Slice(), c.String("splits"), c.String("like")) {
		chosen.Allow(operand)
	}
	for _, spec := range c.StringSlice("map-path") {
		from, to, ok := store.CutMapping(spec)
		if !ok {
			return nil, c.usage("--map-path: expected FROM=TO, such as hdfs://nn1:8020/data=./data, found %q", spec)
		}
		if err := chosen.Map(from, to); err != nil {
			return nil, fmt.Errorf("--map-path: %w", err)
		}
	}
	return chosen, nil
}

// run loads an operand, and passes on what there is to say of its files.
func (c *call) run(operand string, need run.Need) (*run.Run, error) {
	in, err := c.load.Open(operand)
	if err != nil {
		return nil, err
	}
	return c.runOf(in, need)
}

func (c *call) runOf(in *load.Input, need run.Need) (*run.Run, error) {
	if c.namesJob() {
		need = max(need, run.NeedSettings) // which have the job's id
	}
	r, err := in.Run(need)
	if err == nil {
		c.remark(r.Remarks...)
	}
	return r, err
}
