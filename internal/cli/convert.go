package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/job"
	"splittool/internal/opened"
	"splittool/internal/output"
	"splittool/internal/render"
	"splittool/internal/repair"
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
			logsFlag(), mapPathFlag())...),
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
func (r *run) output() (output.Output, error) {
	out := output.Output{Path: r.String("output"), Overwrite: r.Bool("overwrite")}
	if store.IsURL(out.Path) {
		return out, r.usage("output is always local: write to a path, then copy it with hadoop fs -put")
	}
	if out.Path == "-" {
		out.Path = ""
	}
	if out.Path != "" {
		opened.Start()
	}
	if stdin, ok := r.stdin.(*os.File); ok && slices.Contains(r.Args().Slice(), "-") {
		opened.AddFile(stdin)
	}
	if left := out.Leftover(); left != "" {
		r.warn("%s is from a run that was killed, or is still running; delete it once this one is done", left)
	}
	return out, nil
}

func runConvert(r *run) error {
	out, err := r.output()
	if err != nil {
		return err
	}
	j, err := r.orFinished(r.Args().First(), r.find)
	if err != nil {
		return err
	}
	if j.Document != nil {
		return r.fromJSON(j, out)
	}
	write := func(w io.Writer) error {
		return r.read(j, func(src format.Source) error { return convert.ToJSON(w, src) })
	}
	if out.Path == "" {
		return write(r.out)
	}
	err = out.WriteFile(write)
	if damage, ok := errors.AsType[*format.Error](err); ok && damage.Code != format.BadHeader {
		r.say("note: ", "nothing was written; without -o, the document has the splits before the damage")
	}
	return err
}

func (r *run) fromJSON(j *job.Job, out output.Output) error {
	if out.Path == "" {
		return r.usage("%s is JSON, so name a directory for the split files with -o", j.Name)
	}
	var built convert.Result
	var recounted bool
	err := out.WriteDir(func(dir string) (err error) {
		built, err = r.build(j, dir)
		if err == nil {
			recounted, err = repair.FitConf(store.Local(out.Path), dir, built.Splits)
		}
		return err
	})
	if err == nil && recounted {
		r.say("note: ", fmt.Sprintf("the job.xml in %s now has %s=%d, to fit these splits",
			out.Path, conf.KeyMaps, built.Splits))
	}
	if err == nil && r.errWidth > 0 {
		r.say("", "Wrote "+render.Some(built.Files, 0)+" with "+render.Count(built.Splits, "split")+" to "+out.Path)
	}
	return err
}
