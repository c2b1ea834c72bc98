package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/rule/split"
	"splittool/internal/run"
)

func statsCommand() command {
	return command{
		name:     "stats",
		summary:  "explain the number of tasks, their skew and their locality",
		operands: "INPUT...",
		about: "Says why a job has so many tasks or one that never ends, and which setting governs that.\n" +
			"Then come the rule behind the count, sizes, the largest tasks, directories and hosts.\n" +
			"With --engine, INPUT is data files, directories or globs, as the job that would read them.",
		examples: []string{
			"stats job_1766620800000_0007",
			"stats --engine spark-sql hdfs://nn1:8020/lake/orders",
			"stats . --json | jq '{splits, input_bytes}'",
		},
		formats: []string{"text", "json"},
		flags:   inputFlags(settingFlags()...),
		run:     runStats,
	}
}

func runStats(c *call) error {
	collectEagerly(3)
	r, err := c.runOrPredicted()
	if err != nil {
		return c.hintData(err)
	}
	stage, err := c.inputStage(r)
	if err != nil {
		return err
	}
	st, err := diagnose.StatsOf(stage, run.How{})
	if st == nil {
		return c.hintData(err)
	}
	if c.remark(st.Remarks...); err != nil {
		c.warn("these figures are of the splits before the damage")
	}
	if c.format == "json" {
		return cmp.Or(c.out.JSON(st), err)
	}
	return cmp.Or(c.out.Stats(st), err)
}

// runOrPredicted takes the operands for data only if the user describes the job that would read them.
func (c *call) runOrPredicted() (*run.Run, error) {
	switch {
	case c.describesJob():
		if in, err := c.load.OpenOrData(c.Args().Slice()); in != nil && err == nil {
			return nil, c.usage("%s is a job. To try other settings on its input, use split --like", in.Name())
		}
		return c.predicted()
	case c.NArg() > 1:
		return nil, c.usage("stats takes one job, or data with --engine")
	}
	return c.run(c.Args().First(), run.NeedSettings)
}

func (c *call) describesJob() bool {
	return slices.ContainsFunc(settingFlags(), func(flag cli.Flag) bool { return c.IsSet(flag.Names()[0]) })
}

// hintData adds the way on to an error, if data was given in place of a job.
func (c *call) hintData(err error) error {
	if c.describesJob() || c.NArg() > 1 || c.Args().First() == "-" || is[run.Hinted](err) || is[*format.Error](err) {
		return err
	}
	if in, openErr := c.load.OpenOrData(c.Args().Slice()); in != nil || openErr != nil {
		return err
	}
	err = fmt.Errorf("%w. If it is data, name the engine that would read it: %s", err, strings.Join(split.Engines, ", "))
	return run.Hint(err, c.again("--engine", split.SuggestedEngine))
}
