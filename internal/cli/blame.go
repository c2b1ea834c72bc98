package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"splittool/internal/diagnose"
	"splittool/internal/diagnose/blame"
	"splittool/internal/run"
)

func blameCommand() command {
	return command{
		name:     "blame",
		summary:  "name the record or the file that broke a job",
		operands: "INPUT...",
		about: "Reads the input of a job's failed or slow tasks, and gives its suspects with the evidence for each.\n" +
			"Given data files, directories or globs, it looks through them all. It exits 1 if it names a\n" +
			"suspect, and 0 if it names none.",
		examples: []string{
			"blame application_1766620800000_0007",
			"blame job_1766620800000_0007 --run 'python3 mapper.py'",
			"blame 'hdfs://nn1:8020/data/clicks/*.gz'",
		},
		formats: []string{"text", "json"},
		flags: inputFlags(append([]cli.Flag{
			taskFlag(),
			&cli.StringFlag{Name: "run", Usage: "find the records on which `COMMAND` fails, given them on its standard input"},
			&cli.StringFlag{Name: "run-limit", Value: "1m", Usage: "a run of COMMAND that takes longer than `TIME` has failed"},
			boolFlag("force", "read a file that has changed since the job"),
		}, settingFlags()...)...),
		run: runBlame,
	}
}

func runBlame(c *call) error {
	search := &blame.Search{Force: c.Bool("force"), Progress: c.load.Progress}
	limit, err := time.ParseDuration(c.String("run-limit"))
	if err != nil || limit <= 0 {
		return c.usage("--run-limit: expected a time with its unit, such as 30s, found %q", c.String("run-limit"))
	} else if c.IsSet("run") {
		search.Command = &blame.Command{Context: c.Context.Context, Text: c.String("run"), Limit: limit}
	}
	r, err := c.runOrRanges(run.WantAttempts)
	if err != nil {
		return err
	}
	chosen, err := c.selected(r)
	if err != nil {
		return err
	}
	stage, err := c.givenStage(r)
	if err != nil {
		return err
	}
	var report *blame.Report
	if r.Started || chosen != nil {
		report, err = search.Tasks(diagnose.Of(r, c.out.Input), stage, chosen)
	} else {
		report, err = search.Data(r.InputStage())
	}
	if c.progress.clear(); err != nil && len(report.Suspects) == 0 {
		return c.hintRecords(err)
	} else if err != nil {
		c.report(c.hintRecords(err))
	}
	code := exitOK
	if len(report.Suspects) > 0 {
		code = exitInvalid
	} else if report.Unread > 0 { // no suspect is then no all-clear
		code = exitCannotRun
	}
	if c.format == "json" {
		return verdict(code, c.out.JSON(report))
	}
	return verdict(code, c.out.Suspects(r, report))
}
