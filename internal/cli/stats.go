package cli

import (
	"cmp"

	"splittool/internal/diagnose"
	"splittool/internal/run"
)

func statsCommand() command {
	return command{
		name:     "stats",
		summary:  "explain the number of maps, their skew and their locality",
		operands: "INPUT",
		about: "Says why a job has so many maps or one that never ends, and which setting in job.xml governs\n" +
			"that. Then come the rule behind the count, sizes, the largest tasks, directories and hosts.",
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
