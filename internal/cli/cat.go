package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/dump"
	"splittool/format"
	"splittool/internal/records"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/view"
)

func catCommand() command {
	return command{
		name:     "cat",
		summary:  "print the records that a task read",
		operands: "INPUT...",
		about: "Prints the records that a task's reader hands to it, one on a line. INPUT is a job, data files,\n" +
			"directories or globs, ranges such as PATH:START+LENGTH, or the line of a task's log that names\n" +
			"its input. Rows of Parquet, ORC and Avro are JSON. A pipe gets other records as their exact\n" +
			"bytes; a terminal gets them escaped.",
		examples: []string{
			"cat attempt_1766620800000_0007_m_000003_0 --offsets | grep 12O4",
			"cat orders.parquet --columns id,quantity --limit 5",
			"cat . --task 3 --map-path hdfs://nn1:8020/data=./data",
			"cat hdfs://nn1:8020/data/a.csv:134217728+134217728 --limit 5",
		},
		flags: inputFlags(append([]cli.Flag{
			taskFlag(),
			boolFlag("offsets", "put the file's path and the record's byte offset, or the row's number, before each record"),
			listFlag("columns", "of Parquet, ORC or Avro, only the columns `A,B`"),
			boolFlag("force", "print today's records of a file that has changed since the job"),
			&cli.StringFlag{Name: "limit", Usage: "at most `N` records"},
		}, settingFlags()...)...),
		run: runCat,
	}
}

func runCat(c *call) error {
	printer := &view.RecordPrinter{View: c.out, Offsets: c.Bool("offsets"), Force: c.Bool("force"),
		Escape: c.isTerminal, Tell: c.remark}
	var err error
	if printer.Limit, err = c.positive("limit"); err != nil {
		return err
	}
	r, err := c.runOrRanges(run.NeedSettings)
	if err != nil {
		return err
	}
	p, err := c.pick(r)
	if err != nil {
		return err
	}
	for _, list := range c.StringSlice("columns") {
		for name := range strings.SplitSeq(list, ",") {
			printer.Columns = append(printer.Columns, strings.TrimSpace(name))
		}
	}
	c.progress.w = nil // the records are the work, not the splits
	return c.hintRecords(c.read(p, run.How{}, func(src format.Source) error {
		if header, err := src.Header(); err == nil && !header.HasSplit {
			return fmt.Errorf("cat needs %s, which has the paths", format.SplitFile)
		}
		return printer.Splits(p.Stage, p.only(new(dump.Selection)).From(src))
	}))
}

// only limits a selection to the chosen tasks.
func (p pick) only(sel *dump.Selection) *dump.Selection {
	for _, tasks := range p.tasks {
		_ = sel.AddTasks(fmt.Sprintf("%d-%d", tasks[0], tasks[1])) // they have been read once
	}
	return sel
}

// runOrRanges loads the one job that the operands name, or makes one of the ranges or the data that they name.
func (c *call) runOrRanges(need run.Need) (*run.Run, error) {
	cutBy := ""
	for _, flag := range []string{"engine", "max-size", "min-size", "option"} {
		if c.IsSet(flag) {
			cutBy = flag
		}
	}
	r, err := c.load.Ranges(c.Args().Slice())
	switch {
	case r != nil && c.IsSet("task"):
		return nil, c.usage("--task needs a job; a range is already the input of one task")
	case r != nil && cutBy != "":
		return nil, c.usage("--%s says how to cut data files; a range is cut already", cutBy)
	case r != nil || err != nil:
		return r, err
	}
	in, err := c.load.OpenOrData(c.Args().Slice())
	switch {
	case err != nil:
		return nil, err
	case in != nil && c.NArg() > 1:
		return nil, c.usage("%s takes one job, or data; a task goes after --task", c.Command.Name)
	case in != nil && (cutBy != "" || c.IsSet("recursive")):
		return nil, c.usage("--%s is for data files, and %s is a job. To try other settings on its input, use split --like",
			cmp.Or(cutBy, "recursive"), in.Name())
	case in != nil:
		return c.runOf(in, need)
	case cutBy != "" || c.IsSet("task"):
		return c.predicted()
	}
	return c.load.Whole(c.Args().Slice())
}

// hintRecords adds the next command to an error in reading input.
func (c *call) hintRecords(err error) error {
	if notChosen, ok := errors.AsType[*store.NotChosenError](err); ok {
		err = fmt.Errorf("%w. Allow it as below, or put a local copy or another address after the =", err)
		return run.Hint(err, c.again("--map-path", notChosen.Mapping()))
	}
	if is[*records.ChangedError](err) {
		return run.Hint(run.Invalid{Err: err}, c.again("--force"))
	}
	return err
}
