package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/dump"
	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/load"
	"splittool/internal/mapreduce/staging/repair"
	"splittool/internal/opened"
	"splittool/internal/output"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/store"
)

func convertCommand() command {
	return command{
		name:     "convert",
		summary:  "turn split files into JSON, or JSON into split files",
		operands: "INPUT",
		about: "Split files become a JSON document. A JSON document becomes a directory with both files and\n" +
			"their .crc files. An unedited document gives the same bytes. After an edit, counts and offsets\n" +
			"are worked out again. Output appears whole or not at all.",
		surplus: "the output goes after -o",
		examples: []string{
			"convert job.splitmetainfo -o job.json",
			"convert job.json -o rebuilt",
			"convert . | jq 'del(.splits[0])' | splittool convert - -o shorter",
		},
		flags: inputFlags(append(outputFlags("write to `PATH`: a file for JSON, a directory for split files"),
			taskFlag())...),
		run: runConvert,
	}
}

func outputFlags(usage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage},
		boolFlag("overwrite", "replace output that exists"),
	}
}

// output returns where -o says to write. Its path is empty for standard output.
func (c *call) output() (output.Output, error) {
	out := output.Output{Path: c.String("output"), Overwrite: c.Bool("overwrite")}
	if store.IsURL(out.Path) {
		return out, c.usage("output is always local: write to a path, then copy it with hadoop fs -put")
	}
	if out.Path == "-" {
		out.Path = ""
	}
	if out.Path != "" {
		opened.Start()
	}
	if stdin, ok := c.stdin.(*os.File); ok && slices.Contains(c.Args().Slice(), "-") {
		opened.AddFile(stdin)
	}
	if left := out.Leftover(); left != "" {
		c.warn("%s is from a run that was killed, or is still running; delete it once this one is done", left)
	}
	return out, nil
}

func runConvert(c *call) error {
	out, err := c.output()
	if err != nil {
		return err
	}
	in, err := c.load.Open(c.Args().First())
	if err != nil {
		return err
	}
	if in.IsDocument() && c.IsSet("task") {
		return c.usage("--task picks the splits that go into a document, and %s is one already", c.Args().First())
	} else if in.IsDocument() {
		return c.build(in, out)
	}
	r, err := c.runOf(in, run.NeedSplits)
	if err != nil {
		return err
	}
	p, err := c.pick(r)
	if err != nil {
		return err
	}
	how := run.How{Form: run.Exact}
	if p.tasks != nil {
		how.Form = run.Whole // a part gives other bytes in any case
	}
	write := func(w io.Writer) error {
		return c.read(p, how, func(src format.Source) error { return convert.ToJSON(w, p.only(new(dump.Selection)).From(src)) })
	}
	if out.Path == "" {
		return write(c.out.Out)
	}
	err = out.WriteFile(write)
	if damage, ok := errors.AsType[*format.Error](err); ok && damage.Code != format.BadHeader {
		c.say("note: ", "nothing was written; without -o, the document has the splits before the damage")
	}
	return err
}

func (c *call) build(in *load.Input, out output.Output) error {
	if out.Path == "" {
		return c.usage("%s is JSON, so name a directory for the split files with -o", in.Name())
	}
	var built convert.Result
	var recounted bool
	err := out.WriteDir(func(dir string) (err error) {
		if built, err = in.Build(dir); err == nil {
			recounted, err = repair.FitConf(store.Local(out.Path), dir, built.Splits)
		}
		return err
	})
	if err == nil && recounted {
		c.say("note: ", fmt.Sprintf("the job.xml in %s now has %s=%d, to fit these splits", out.Path, conf.KeyMaps, built.Splits))
	}
	if err == nil && c.err.Width > 0 {
		c.say("", "Wrote "+render.Some(built.Files, 0)+" with "+render.Count(built.Splits, "split")+" to "+out.Path)
	}
	return err
}
