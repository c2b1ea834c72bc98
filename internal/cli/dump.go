package cli

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/dump"
	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/shell"
)

func dumpCommand() command {
	return command{
		name:     "dump",
		summary:  "show a job's splits",
		operands: "INPUT",
		about: "Shows each split's task, class, path, range (start+length), size and hosts. On a terminal\n" +
			"the table is shortened to fit; in a pipe it has a line per range and nothing is cut.\n" +
			"--task, --path and --host can be repeated.",
		surplus: "either split file stands for both, and a task goes after --task",
		examples: []string{
			"dump job.splitmetainfo",
			"dump . --task attempt_1766620800000_0002_m_000003_0",
			"dump hdfs://nn1:8020/staging/etl/.staging/job_1766620800000_0002 --path '*.gz'",
			"dump . --format jsonl | jq -r '.inputs[].path'",
		},
		formats: []string{"table", "json", "jsonl", "csv", "hex"},
		flags: inputFlags(append([]cli.Flag{
			taskFlag(),
			listFlag("path", "only splits that read a path matching `GLOB`, or a PATH:START+LENGTH"),
			&cli.StringFlag{Name: "byte", Usage: "with --path, only the split whose range holds the byte at `OFFSET`"},
			listFlag("host", "only splits that prefer `HOST`"),
			&cli.StringFlag{Name: "limit", Usage: "at most `N` splits"},
		}, finishedFlags()...)...),
		run: runDump,
	}
}

func runDump(r *run) error {
	sel, err := r.selection()
	if err != nil {
		return err
	}
	j, err := r.openAny(r.Args().First())
	if err != nil {
		return err
	}
	if j.Split == nil && j.Meta != nil && r.IsSet("path") {
		return r.usage("--path needs %s, which has the paths", format.SplitFile)
	}
	if err := r.refuseOtherJob(j.ID); err != nil {
		return err
	}
	opts := dump.Options{Width: r.width, Color: bool(r.paint), Expand: r.tasks() != nil, ShowSecrets: r.showSecrets}
	if j.Recalled != nil {
		opts.Title = render.Printable(j.Name) + ", without its split files"
	}
	opts.Copies = (&copier{run: r, job: j}).copies
	sel.Copies = opts.Copies
	if r.IsSet("path") {
		opts.Show = sel.MatchRange
	}
	err = r.readOnly(j, sel.MatchTask, func(all format.Source) error {
		header, err := all.Header()
		if err == nil && !header.HasEntries() && r.IsSet("host") {
			return r.usage("--host needs %s, which has the hosts", format.MetaFile)
		}
		src := &watched{Source: sel.From(r.withTasks(all))}
		err = r.show(src, opts)
		switch {
		case err != nil || src.Source == all:
		case !src.gaveAny:
			r.say("note: ", "no split matches the selection")
		case r.IsSet("byte"):
			r.say("note: ", "a map reads whole records, so the first bytes of a range may go to the map before it; "+
				"cat --offsets tells")
		}
		return err
	})
	damage, ok := errors.AsType[*format.Error](err)
	if ok && len(j.Files()) == 2 && !j.Alone && damage.File == j.Meta.Name {
		err = hinted{err, shell.Splittool("dump", shell.Operand(j.Split.Name), "--alone")}
	}
	return err
}

func (r *run) show(src format.Source, opts dump.Options) error {
	switch r.format {
	case "json":
		return convert.ToJSON(r.out, src)
	case "jsonl":
		return dump.JSONLWith(r.out, src, opts)
	case "csv":
		return dump.CSV(r.out, src, opts)
	case "hex":
		return dump.Hex(r.out, src, opts)
	}
	return dump.Table(r.out, src, opts)
}

func (r *run) selection() (*dump.Selection, error) {
	sel := new(dump.Selection)
	var err error
	sel.Limit, err = r.positive("limit")
	add := func(flag string, add func(string) error) {
		for _, value := range r.StringSlice(flag) {
			if problem := add(value); problem != nil {
				err = cmp.Or(err, r.usage("--%s: %v", flag, problem))
			}
		}
	}
	err = cmp.Or(err, r.addTasks(sel.AddTasks))
	add("path", sel.AddPath)
	add("host", sel.AddHost)
	if r.IsSet("byte") && err == nil {
		offset, err := r.bytes("byte")
		if err != nil {
			return nil, err
		}
		if !r.IsSet("path") {
			return nil, r.usage("--byte needs --path, to say of which file")
		}
		sel.AddByte(offset)
	}
	return sel, err
}

type watched struct {
	format.Source
	gaveAny bool
}

func (w *watched) Next() (*format.Split, error) {
	s, err := w.Source.Next()
	w.gaveAny = w.gaveAny || err == nil
	return s, err
}
