package cli

import (
	"cmp"
	"time"

	"github.com/urfave/cli/v2"

	"splittool/internal/mapreduce/staging/list"
	"splittool/internal/run"
)

func listCommand() command {
	return command{
		name:     "list",
		summary:  "survey the jobs left in a staging area",
		operands: "[ROOT]",
		about: "ROOT is a .staging directory, or a staging root with a directory for each user. Shows each\n" +
			"job's age, size, splits and health, and the likely reason that it is still there. Warns of\n" +
			"a .staging directory with the wrong owner. Nothing is changed or deleted.\n" +
			"Without ROOT, it looks in the staging root of your Hadoop configuration.",
		examples: []string{
			"list hdfs:///tmp/hadoop-yarn/staging",
			"list hdfs:///user --job application_1766620800000_0002",
			"list webhdfs://nn1:9870/user/etl/.staging --older-than 30d --format csv",
		},
		formats: []string{"table", "json", "csv"},
		flags: layoutFlags(
			&cli.StringFlag{Name: "older-than", Usage: "only jobs untouched for `AGE`: 90m, 12h, 7d, 2w"},
			&cli.StringFlag{Name: "newer-than", Usage: "only jobs touched within `AGE`"},
			listFlag("user", "only the jobs of `USER`"),
			listFlag("job", "only the job with this job, application or task `ID`"),
			&cli.StringFlag{Name: "parallel", Usage: "read `N` directories at a time", Value: "16"}),
		run: runList,
	}
}

func runList(c *call) error {
	survey, err := c.survey()
	if err != nil {
		return err
	}
	root, err := c.load.StagingRoot(c.Args().First())
	if err != nil {
		return err
	}
	sum, err := survey.Write(c.out.Out, root, list.Options{Format: c.format, Width: c.out.Width, Paint: c.out.Paint})
	if closedPipe(err) || err != nil && sum.Totals.Jobs == 0 {
		return err
	}
	for _, m := range sum.Messages() {
		if m.Severity == run.Warning {
			c.warn("%s", m.Message)
		} else {
			c.say("note: ", m.Message)
		}
		c.err.Hint(m.Command)
	}
	return err
}

// survey reads the flags.
func (c *call) survey() (*list.Survey, error) {
	const maxParallel = 1000
	parallel, parallelErr := c.positive("parallel")
	classes, classesErr := c.classes()
	olderThan, olderErr := c.age("older-than")
	newerThan, newerErr := c.age("newer-than")
	if err := cmp.Or(parallelErr, classesErr, olderErr, newerErr); err != nil {
		return nil, err
	}
	filter := list.Filter{Users: c.StringSlice("user"), OlderThan: olderThan, NewerThan: newerThan}
	for _, given := range c.StringSlice("job") {
		id, err := list.JobID(given)
		if err != nil {
			return nil, c.usage("--job: %v", err)
		}
		filter.IDs = append(filter.IDs, id)
	}
	return &list.Survey{
		Filter:   filter,
		Now:      time.Now(),
		Parallel: min(parallel, maxParallel),
		Classes:  classes,
		Screen:   c.out.Screen,
		Progress: func(stage string, done, total int) { c.progress.set(stage, int64(done), int64(total), false) },
	}, nil
}

// age returns a flag's value, or 0 if it has none.
func (c *call) age(flag string) (time.Duration, error) {
	if !c.IsSet(flag) {
		return 0, nil
	}
	age, err := list.ParseAge(c.String(flag))
	if err != nil {
		return 0, c.usage("--%s: %v", flag, err)
	}
	return age, nil
}
