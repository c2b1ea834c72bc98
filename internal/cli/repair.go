package cli

import (
	"io"

	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/repair"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/shell"
)

func repairCommand() command {
	return command{
		name:     "repair",
		summary:  "write a repaired copy of a staging directory",
		operands: "INPUT",
		about: "Rebuilds job.splitmetainfo from job.split, keeping the hosts that survive, and corrects headers,\n" +
			"names, sidecars and the map count. The original is never changed. Whatever loses or could\n" +
			"alter input needs --force.",
		surplus: "the directory for the copy goes after -o",
		examples: []string{
			"repair job_1766620800000_0002 --dry-run",
			"repair job_1766620800000_0002 -o repaired",
		},
		flags: layoutFlags(append(outputFlags("write the copy to `DIR`"),
			aloneFlag(),
			boolFlag("dry-run", "only say what would be done"),
			boolFlag("force", "also make the changes that lose or could alter input"))...),
		run: runRepair,
	}
}

func runRepair(c *call) error {
	collectEagerly(5)
	out, err := c.output()
	if err != nil {
		return err
	}
	if out.Path == "" && !c.Bool("dry-run") {
		return c.usage("name a directory for the repaired copy with -o, or use --dry-run")
	}
	j, err := c.load.Staged(c.Args().First())
	if err != nil {
		return err
	}
	plan, err := repair.New(j)
	refused := err == nil && len(plan.Forced) > 0 && !c.Bool("force")
	switch {
	case err != nil:
	case refused || c.Bool("dry-run"):
		err = plan.Try()
	default:
		err = plan.Save(out)
	}
	if is[repair.Refusal](err) || is[*conf.Error](err) {
		err = run.Invalidf("%s cannot be repaired: %w", j.Name, err)
		return run.Hint(err, shell.Splittool("check", shell.Operand(j.Name)))
	}
	if err != nil {
		return err
	}
	text := plan.Text(c.out.Width, c.out.Paint, c.out.Screen.Text)
	splits := render.Count(plan.Splits(), "split")
	switch {
	case refused:
	case c.Bool("dry-run"):
		text += "The copy would have " + splits + ". Nothing was written.\n"
	default:
		text += render.Paragraph("", "Wrote a copy with "+splits+" to "+out.Path, c.out.Width)
		text += "See them with: " + c.out.Command(shell.Splittool("dump", shell.Operand(out.Path))) + "\n"
	}
	_, err = io.WriteString(c.out.Out, text)
	if refused {
		const why = "since input would be lost or could differ"
		return run.Invalidf("repairing %s needs --force, %s; nothing was written", j.Name, why)
	}
	return err
}
