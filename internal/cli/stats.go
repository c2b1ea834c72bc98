package cli

import (
	"cmp"

	"splittool/internal/diagnose"
	"splittool/internal/run"
)

func statsCommand() command {
	return command{
		name:     "stats",
		summary:  "explain the number of tasks, their skew and their locality",
		operands: "INPUT",
		about: "Says why a job has so many tasks or one that never ends, and which setting governs that.\n" +
			"Then come the rule behind the count, sizes, the largest tasks, directories and hosts.",
		examples: []string{
			"stats job_1766620800000_0007",
			"stats . --json | jq '{splits, input_bytes}'",
		},
		formats: []string{"text", "json"},
		flags:   inputFlags(),
		run:     runStats,
	}
}

func runStats(c *call) error {
	collectEagerly(10)
	r, err := c.run(c.Args().First(), run.NeedSettings)
	if err != nil {
		return err
	}
	stage, err := c.inputStage(r)
	if err != nil {
		return err
	}
	st, err := diagnose.StatsOf(stage, run.How{})
	if st == nil {
		return err
	}
	if c.remark(st.Remarks...); err != nil {
		c.warn("these figures are of the splits before the damage")
	}
	if c.format == "json" {
		return cmp.Or(c.out.JSON(st), err)
	}
	return cmp.Or(c.out.Stats(st), err)
}
