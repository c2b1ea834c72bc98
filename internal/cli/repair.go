package cli

import (
	"fmt"
	"io"

	"splittool/internal/conf"
	"splittool/internal/render"
	"splittool/internal/repair"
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
		flags: inputFlags(append(outputFlags("write the copy to `DIR`"),
			boolFlag("dry-run", "only say what would be done"),
			boolFlag("force", "also make the changes that lose or could alter input"))...),
		run: runRepair,
	}
}

func runRepair(r *run) error {
	collectEagerly(5)
	out, err := r.output()
	if err != nil {
		return err
	}
	if out.Path == "" && !r.Bool("dry-run") {
		return r.usage("name a directory for the repaired copy with -o, or use --dry-run")
	}
	j, err := r.open(r.Args().First())
	if err != nil {
		return err
	}
	plan, err := repair.New(j)
	refused := err == nil && len(plan.Forced) > 0 && !r.Bool("force")
	switch {
	case err != nil:
	case refused || r.Bool("dry-run"):
		err = plan.Try()
	default:
		err = plan.Save(out)
	}
	if is[repair.Refusal](err) || is[*conf.Error](err) {
		err = invalid{fmt.Errorf("%s cannot be repaired: %w", j.Name, err)}
		return hinted{err, shell.Splittool("check", shell.Operand(j.Name))}
	}
	if err != nil {
		return err
	}
	text := plan.Text(r.width, r.paint, r.hide)
	splits := render.Count(plan.Splits(), "split")
	switch {
	case refused:
	case r.Bool("dry-run"):
		text += "The copy would have " + splits + ". Nothing was written.\n"
	default:
		text += render.Paragraph("", "Wrote a copy with "+splits+" to "+out.Path, r.width)
		text += "See them with: " + shell.Splittool("dump", shell.Operand(out.Path)).String() + "\n"
	}
	_, err = io.WriteString(r.out, text)
	if refused {
		const why = "since input would be lost or could differ"
		return invalid{fmt.Errorf("repairing %s needs --force, %s; nothing was written", j.Name, why)}
	}
	return err
}
