package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"splittool/internal/history"
	"splittool/internal/history/lookup"
	"splittool/internal/shell"
)

func historyCommand() command {
	return command{
		name:     "history",
		summary:  "say which task failed or was slow, and what it read",
		operands: "INPUT",
		about: "Joins a job's history with its splits and logs. INPUT is a job, application, task or attempt id,\n" +
			"a .jhist file, or a directory that holds one. It exits 0 if it could read the history, however\n" +
			"the job ended.",
		examples: []string{
			"history job_1766620800000_0007",
			"history job.jhist --logs yarn-logs.txt --task 3",
			"history application_1766620800000_0007 --json | jq '.causes[].command'",
		},
		formats: []string{"text", "json", "csv"},
		flags:   layoutFlags(append([]cli.Flag{taskFlag()}, finishedFlags()...)...),
		run:     runHistory,
	}
}

func runHistory(r *run) error {
	view := history.View{Width: r.width, Paint: r.paint, ShowSecrets: r.showSecrets}
	if err := r.addTasks(view.AddTasks); err != nil {
		return err
	}
	operand := r.Args().First()
	found, err := r.lookUp(operand)
	if is[*lookup.NotFoundError](err) && found.Staging != nil {
		return hinted{err, shell.Splittool("check", found.Staging.String())}
	}
	if err != nil {
		return err
	}
	h, damage := r.history(operand, found)
	if h == nil {
		return damage
	}
	if err := cmp.Or(r.refuseOtherJob(func() string { return h.ID }), view.Within(h)); err != nil {
		return err
	}
	h.Explain()
	r.progress.clear()
	switch r.format {
	case "json":
		err = view.WriteJSON(r.out, h)
	case "csv":
		err = view.WriteCSV(r.out, h)
	default:
		err = view.WriteText(r.out, h)
	}
	return cmp.Or(err, damage)
}
