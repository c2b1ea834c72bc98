package cli

import (
	"cmp"
	"errors"
	"math"

	"splittool/internal/diagnose"
	"splittool/internal/run"
	"splittool/internal/view"
)

func historyCommand() command {
	return command{
		name:     "history",
		summary:  "say which task failed or was slow, and what it read",
		operands: "INPUT",
		about: "Joins what became of each task with the input that it read. INPUT is a job, application, task or\n" +
			"attempt id, a Spark event log, a .jhist file, or a directory that holds one. It exits 0 if it\n" +
			"could read those, however the job ended.",
		examples: []string{
			"history job_1766620800000_0007",
			"history application_1766620800000_0008 --stage 2",
			"history job.jhist --logs yarn-logs.txt --task 3",
			"history application_1766620800000_0007 --json | jq '.causes[].command'",
		},
		formats: []string{"text", "json", "csv"},
		flags:   inputFlags(taskFlag()),
		run:     runHistory,
	}
}

func runHistory(c *call) error {
	collectEagerly(60) // the attempts are most of the heap, and all are kept
	r, err := c.run(c.Args().First(), run.NeedAttempts)
	if err != nil {
		return err
	}
	chosen, err := c.selected(r)
	if err != nil {
		return err
	} else if chosen != nil && view.Rows(r, chosen) == nil {
		return errors.New("nothing that is left of the job names that task")
	}
	d := diagnose.Of(r, c.out.Input)
	c.progress.clear()
	stage, err := c.givenStage(r)
	if err != nil {
		return err
	} else if c.format == "text" {
		return cmp.Or(c.out.History(d, chosen, stage), r.Damage)
	} else if stage != nil && chosen == nil {
		chosen = run.Selection{stage: {{0, math.MaxInt}}}
	}
	write := map[string]func(*diagnose.Diagnosis, run.Selection) error{"json": c.out.HistoryJSON, "csv": c.out.HistoryCSV}
	return cmp.Or(write[c.format](d, chosen), r.Damage)
}
