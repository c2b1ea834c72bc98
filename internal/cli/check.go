package cli

import (
	"fmt"

	"splittool/internal/run"
	"splittool/internal/store"
)

func checkCommand() command {
	return command{
		name:     "check",
		summary:  "say what is wrong with staging directories, and what to do",
		operands: "INPUT...",
		about: "Checks the two split files against each other, their .crc sidecars, job.xml and the staged jars.\n" +
			"If they are gone, it checks the ranges that the job's history and logs show.\n" +
			"An error means that Hadoop fails or silently reads other input, and gives exit status 1.\n" +
			"A warning means that the job runs but something is probably wrong.",
		examples: []string{
			"check hdfs://nn1:8020/staging/etl/.staging/job_1766620800000_0002",
			"check --strict --json .staging/job_* | jq '.jobs[].findings[].code'",
		},
		formats: []string{"text", "json"},
		flags: inputFlags(
			boolFlag("strict", "exit with status 1 for warnings too"),
			boolFlag("inputs", "also look for input files that are gone, changed or in no split")),
		run: runCheck,
	}
}

func runCheck(c *call) error {
	collectEagerly(2)
	var verdicts []*run.Verdict
	worst := exitOK
	var writeErr error
	for _, operand := range c.Args().Slice() {
		r, found, err := c.check(operand)
		if err != nil {
			worst = max(worst, c.report(err)) // and on to the next input
			unreadable := run.Finding{Code: "unreadable", Severity: run.Error, Message: message(err)}
			verdicts = append(verdicts, &run.Verdict{Input: operand, Findings: []run.Finding{unreadable}})
			continue
		}
		if found.Count(run.Error) > 0 || c.Bool("strict") && found.Count(run.Warning) > 0 {
			worst = max(worst, exitInvalid)
		}
		if c.format == "text" && writeErr == nil {
			if n := len(verdicts); n > 0 && len(verdicts[n-1].Findings)+len(found.Findings) > 0 {
				_ = c.out.Print("\n")
			}
			writeErr = c.out.Verdict(found, r.Words)
		}
		verdicts = append(verdicts, new(*found)) // a copy, so that the run can be freed
	}
	if c.format == "json" {
		writeErr = c.out.JSON(map[string]any{"jobs": verdicts})
	}
	return verdict(worst, writeErr)
}

func (c *call) check(operand string) (*run.Run, *run.Verdict, error) {
	r, err := c.run(operand, run.NeedSplits)
	if err != nil {
		return nil, nil, err
	}
	if r.Check == nil {
		err := fmt.Errorf("%s is of Spark, which leaves no split files to check", operand)
		return nil, nil, run.Hint(err, r.Words.Command("history"))
	}
	var inputs *store.Chosen
	if c.Bool("inputs") {
		inputs = c.load.Engine.From
	}
	defer c.progress.clear()
	found, err := r.Check(inputs)
	return r, found, err
}
