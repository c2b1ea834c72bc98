package cli

import (
	"cmp"
	"time"

	"github.com/urfave/cli/v2"

	"splittool/internal/list"
	"splittool/internal/store"
)

func listCommand() command {
	return command{
		name:     "list",
		summary:  "survey the jobs left in a staging area",
		operands: "ROOT",
		about: "ROOT is a .staging directory, or a staging root with a directory for each user. Shows each\n" +
			"job's age, size, splits and health, and the likely reason that it is still there. Warns of\n" +
			"a .staging directory with the wrong owner. Nothing is changed or deleted.",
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

func runList(r *run) error {
	survey, err := r.survey()
	if err != nil {
		return err
	}
	root, err := store.Locate(r.Context.Context, r.Args().First())
	if err != nil {
		return err
	}
	sum, err := survey.Write(r.out, root, list.Options{Format: r.format, Width: r.width, Paint: r.paint})
	if closedPipe(err) || err != nil && sum.Totals.Jobs == 0 {
		return err
	}
	for _, m := range sum.Messages() {
		if m.Warning {
			r.warn("%s", m.Text)
		} else {
			r.say("note: ", m.Text)
		}
		r.hint(m.Command)
	}
	return err
}

// survey reads the flags.
func (r *run) survey() (*list.Survey, error) {
	const maxParallel = 1000
	parallel, parallelErr := r.positive("parallel")
	classes, classesErr := r.classes()
	olderThan, olderErr := r.age("older-than")
	newerThan, newerErr := r.age("newer-than")
	if err := cmp.Or(parallelErr, classesErr, olderErr, newerErr); err != nil {
		return nil, err
	}
	filter := list.Filter{Users: r.StringSlice("user"), OlderThan: olderThan, NewerThan: newerThan}
	for _, given := range r.StringSlice("job") {
		id, err := list.JobID(given)
		if err != nil {
			return nil, r.usage("--job: %v", err)
		}
		filter.IDs = append(filter.IDs, id)
	}
	return &list.Survey{
		Filter:      filter,
		Now:         time.Now(),
		Parallel:    min(parallel, maxParallel),
		Classes:     classes,
		ShowSecrets: r.showSecrets,
		Progress:    func(stage string, done, total int) { r.progress.set(stage, int64(done), int64(total), false) },
	}, nil
}

// age returns a flag's value, or 0 if it has none.
func (r *run) age(flag string) (time.Duration, error) {
	if !r.IsSet(flag) {
		return 0, nil
	}
	age, err := list.ParseAge(r.String(flag))
	if err != nil {
		return 0, r.usage("--%s: %v", flag, err)
	}
	return age, nil
}
