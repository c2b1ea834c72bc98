package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"splittool/dump"
	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
	"splittool/internal/view"
)

func catCommand() command {
	return command{
		name:     "cat",
		summary:  "print the records that a task read",
		operands: "INPUT...",
		about: "Prints the records that the job's record reader hands to a map, one on a line. INPUT is a job,\n" +
			"or ranges such as PATH:START+LENGTH, or a task log's \"Processing split:\" line. Without --task,\n" +
			"it prints those of every map. A pipe gets the exact bytes; a terminal gets them escaped.",
		examples: []string{
			"cat attempt_1766620800000_0007_m_000003_0 --offsets | grep 12O4",
			"cat . --task 3 --map-path hdfs://nn1:8020/data=./data",
			"cat hdfs://nn1:8020/data/a.csv:134217728+134217728 --limit 5",
		},
		flags: inputFlags(append([]cli.Flag{
			taskFlag(),
			boolFlag("offsets", "put the file's path and the record's byte offset before each record"),
			boolFlag("force", "print today's records of a file that has changed since the job"),
			&cli.StringFlag{Name: "limit", Usage: "at most `N` records"},
		}, settingFlags()...)...),
		run: runCat,
	}
}

func runCat(c *call) error {
	printer := &view.RecordPrinter{View: c.out, Offsets: c.Bool("offsets"), Escape: c.isTerminal, Tell: c.remark}
	var err error
	if printer.Limit, err = c.positive("limit"); err != nil {
		return err
	}
	r, err := c.runOrRanges()
	if err != nil {
		return err
	}
	p, err := c.pick(r)
	if err != nil {
		return err
	}
	printer.Files = c.files(r)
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

// files says how the input of a run is opened.
func (c *call) files(r *run.Run) records.Files {
	files := records.Files{From: c.load.Engine.From, Force: c.Bool("force")}
	if r.SubmitMS > 0 {
		files.Submitted = time.UnixMilli(r.SubmitMS)
	}
	return files
}

// runOrRanges loads the one job that the operands name, or makes one of the ranges that they spell.
func (c *call) runOrRanges() (*run.Run, error) {
	r, err := c.load.Ranges(c.Args().Slice())
	switch {
	case r != nil && c.IsSet("task"):
		return nil, c.usage("--task needs a job; a range is already the input of one task")
	case r != nil || err != nil:
		return r, err
	case c.NArg() > 1:
		return nil, c.usage("cat takes one job, or ranges such as PATH:START+LENGTH; a task goes after --task")
	}
	in, err := c.load.Open(c.Args().First())
	if err != nil {
		return nil, err
	}
	if whole, is := in.OtherFile(); is {
		err := run.Invalidf("%s is not a job; to read an input file, give a range of it", whole.Path)
		return nil, run.Hint(err, shell.Splittool("cat", shell.Operand(hadoop.RangeText(whole))))
	}
	return c.runOf(in, run.NeedSettings)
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
