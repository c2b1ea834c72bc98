package cli

import (
	"fmt"

	"splittool/format"
	"splittool/internal/diagnose/diff"
	"splittool/internal/run"
)

func diffCommand() command {
	return command{
		name:     "diff",
		summary:  "compare two jobs by what their splits read",
		operands: "A B",
		about: "Reports files added, removed, grown or cut differently, and changed classes and split settings.\n" +
			"Either side may be a JSON document. As with diff(1), the exit status is 0 for no difference,\n" +
			"1 for some, and 2 if the two could not be compared.",
		examples: []string{
			"diff job_1766620800000_0002 job_1766620800000_0009",
			"diff . edited.json --hosts",
		},
		formats: []string{"text", "json"},
		flags:   inputFlags(boolFlag("hosts", "compare hosts too, which differ between any two runs")),
		run:     runDiff,
	}
}

func runDiff(c *call) error {
	collectEagerly(5) // this is cheap: what is kept of the splits has no pointers
	comparison := diff.New(diff.Options{Hosts: c.Bool("hosts"), Screen: c.out.Screen})
	for i, side := range []*diff.Side{comparison.A, comparison.B} {
		if err := c.readSide(c.Args().Get(i), side); err != nil {
			c.report(err)
			return status(exitCannotRun) // 1 would pass for a difference
		}
	}
	a, b := comparison.A.Header, comparison.B.Header
	if a.HasSplit != b.HasSplit {
		return fmt.Errorf("one side has no %s, so what its splits read is unknown", format.SplitFile)
	}
	if c.Bool("hosts") && (!a.HasEntries() || !b.HasEntries()) {
		return c.usage("--hosts needs %s on both sides", format.MetaFile)
	}
	d := comparison.Diff()
	code := exitInvalid
	if d.Same {
		code = exitOK
	}
	if c.format == "json" {
		return verdict(code, c.out.JSON(d))
	}
	return verdict(code, d.WriteText(c.out.Out, c.out.Width, c.out.Paint))
}

func (c *call) readSide(operand string, side *diff.Side) error {
	r, err := c.run(operand, run.NeedSettings)
	if err != nil {
		return err
	}
	stage, err := c.inputStage(r)
	if err != nil {
		return err
	}
	if stage.Missing > 0 {
		return fmt.Errorf("%s cannot be compared: the input of %s is not known", r.Given, stage.CountOf(stage.Missing))
	}
	side.Conf = stage.Settings
	return c.read(pick{Stage: stage}, run.How{Form: run.Shown}, side.Read)
}
