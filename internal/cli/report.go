package cli

import (
	"cmp"
	"io"

	"splittool/internal/run"
	"splittool/internal/view/page"
)

func reportCommand() command {
	return command{
		name:     "report",
		summary:  "write one web page about a job, to look at or attach to a ticket",
		operands: "INPUT",
		about: "The page has the answers of check, stats and history, pictures of sizes, times and files, and a\n" +
			"table of tasks. It is one file that loads nothing. INPUT is a Spark application, a MapReduce job\n" +
			"or a staging directory. A damaged job gets a page about its damage, and exit status 1.",
		surplus: "the output goes after -o",
		examples: []string{
			"report job_1766620800000_0007 -o job.html",
			"report application_1766620800000_0008 --stage 2 -o stage.html",
			"report job.jhist --logs yarn-logs.txt --splits ./staging -o job.html",
		},
		flags: inputFlags(outputFlags("write the page to `FILE`")...),
		run:   runReport,
	}
}

func runReport(c *call) error {
	collectEagerly(50)
	out, err := c.output()
	if err != nil {
		return err
	}
	if out.Path == "" && c.isTerminal {
		return c.usage("name a file for the page with -o, such as -o job.html")
	}
	r, err := c.run(c.Args().First(), run.WantAttempts)
	if err != nil {
		return err
	}
	stage, err := c.givenStage(r)
	if err != nil {
		return err
	}
	var damage error
	write := func(w io.Writer) error {
		p, err := page.New(c.out, r, stage)
		c.progress.clear()
		if err != nil {
			return err
		}
		damage = p.Fault()
		return p.Write(w)
	}
	if out.Public = !c.out.Screen.Open; out.Path == "" {
		err = write(c.out.Out)
	} else if err = out.WriteFile(write); err == nil && (c.err.Width > 0 || damage != nil) {
		c.say("", "Wrote "+out.Path)
	}
	return cmp.Or(err, damage)
}
