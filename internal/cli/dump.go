package cli

import (
	"cmp"
	"sync"

	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/dump"
	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/run"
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
			"dump . --format jsonl | jq -c '.inputs[].path'",
		},
		formats: []string{"table", "json", "jsonl", "csv", "hex"},
		flags: inputFlags(
			taskFlag(),
			listFlag("path", "only splits that read a path matching `GLOB`, or a PATH:START+LENGTH"),
			&cli.StringFlag{Name: "byte", Usage: "with --path, only the split whose range holds the byte at `OFFSET`"},
			listFlag("host", "only splits that prefer `HOST`"),
			&cli.StringFlag{Name: "limit", Usage: "at most `N` splits"},
		),
		run: runDump,
	}
}

func (c *call) show(src format.Source, opts dump.Options) error {
	switch c.format {
	case "json":
		return convert.ToJSON(c.out.Out, src)
	case "jsonl":
		return dump.JSONLWith(c.out.Out, src, opts)
	case "csv":
		return dump.CSV(c.out.Out, src, opts)
	case "hex":
		return dump.Hex(c.out.Out, src, opts)
	}
	return dump.Table(c.out.Out, src, opts)
}

func (c *call) selection() (*dump.Selection, error) {
	sel := new(dump.Selection)
	var err error
	sel.Limit, err = c.positive("limit")
	add := func(flag string, add func(string) error) {
		for _, value := range c.StringSlice(flag) {
			if problem := add(value); problem != nil {
				err = cmp.Or(err, c.usage("--%s: %v", flag, problem))
			}
		}
	}
	add("path", sel.AddPath)
	add("host", sel.AddHost)
	if c.IsSet("byte") && err == nil {
		offset, err := c.bytes("byte")
		if err != nil {
			return nil, err
		}
		if !c.IsSet("path") {
			return nil, c.usage("--byte needs --path, to say of which file")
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

func runDump(c *call) error {
	sel, err := c.selection()
	if err != nil {
		return err
	}
	r, err := c.run(c.Args().First(), run.NeedSplits)
	if err != nil {
		return err
	}
	p, err := c.pick(r)
	if err != nil {
		return err
	}
	opts := c.out.DumpOptions()
	opts.Expand, opts.Title, opts.Copies = p.tasks != nil, render.Printable(p.Title), c.copies(p.Stage)
	opts.Partitions = r.HasNumberedStages()
	if sel.Copies = opts.Copies; c.IsSet("path") {
		opts.Show = sel.MatchRange
	}
	form := cmp.Or(map[string]run.Form{"hex": run.Annotated, "json": run.Whole}[c.format], run.Shown)
	return c.read(p, run.How{Form: form}, func(all format.Source) error {
		switch header, err := all.Header(); {
		case err == nil && !header.HasEntries() && c.IsSet("host"):
			return c.usage("--host needs %s, which has the hosts", format.MetaFile)
		case err == nil && !header.HasSplit && c.IsSet("path"):
			return c.usage("--path needs %s, which has the paths", format.SplitFile)
		}
		src := &watched{Source: p.only(sel).From(all)}
		if src.Source == all {
			return c.show(all, opts)
		}
		err := c.show(src, opts)
		switch {
		case err != nil:
		case !src.gaveAny:
			c.say("note: ", "no split matches the selection")
		case c.IsSet("byte"):
			c.say("note: ", "a task reads whole records, so the first bytes of a range may go to the task before it; "+
				"cat --offsets tells")
		}
		return err
	})
}

// copies tells dump which files a stage's ranges only list. It says once that they do, or why those are not known.
func (c *call) copies(stage *run.Stage) dump.Copies {
	if stage.Copies == nil {
		return nil
	}
	var tell, warn sync.Once
	return func(s *format.Split) ([]format.Range, bool) {
		files, listed, err := stage.Copies(s)
		if err != nil {
			warn.Do(func() { c.say("note: ", "these are ranges of a list of files, and "+err.Error()) })
		} else if listed && c.format == "table" {
			tell.Do(func() {
				c.say("note: ", "the splits are ranges of a list of files, so the rows are the files that each task copies")
			})
		}
		return files, listed && err == nil
	}
}
