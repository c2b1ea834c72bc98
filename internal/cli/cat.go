package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/dump"
	"splittool/format"
	"splittool/internal/cat"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/inputformat"
	"splittool/internal/inputformat/record"
	"splittool/internal/job"
	"splittool/internal/shell"
	"splittool/internal/store"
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
		flags: inputFlags(slices.Concat([]cli.Flag{
			taskFlag(),
			boolFlag("offsets", "put the file's path and the record's byte offset before each record"),
			boolFlag("force", "print today's records of a file that has changed since the job"),
			&cli.StringFlag{Name: "limit", Usage: "at most `N` records"},
		}, finishedFlags(), settingFlags())...),
		run: runCat,
	}
}

func runCat(r *run) error {
	opts, err := r.catOptions()
	if err != nil {
		return err
	}
	if ranges := rangesIn(r.Args().Slice()); ranges != nil {
		return r.hintCat(r.catRanges(ranges, opts))
	}
	if r.NArg() > 1 {
		return r.usage("cat takes one job, or ranges such as PATH:START+LENGTH; a task goes after --task")
	}
	return r.hintCat(r.catJob(opts))
}

func (r *run) catOptions() (opts cat.Options, err error) {
	opts = cat.Options{Offsets: r.Bool("offsets"), Escape: r.isTerminal, ShowSecrets: r.showSecrets,
		Force: r.Bool("force")}
	opts.Remark = func(remark job.Remark) { r.remark([]job.Remark{remark}) }
	opts.Limit, err = r.positive("limit")
	if err != nil {
		return opts, err
	}
	opts.Choice, err = r.choice()
	if err != nil {
		return opts, err
	}
	opts.From, err = r.chosen()
	return opts, err
}

// rangesIn returns the ranges that the operands spell: each its own, or all one line that was pasted without quotes.
func rangesIn(operands []string) (ranges []format.Range) {
	for _, operand := range operands {
		_, err := os.Stat(operand)
		own := hadoop.ParseRanges(operand)
		if line := strings.Join(operands, " "); own == nil && strings.Contains(line, hadoop.SplitLinePrefix) {
			return hadoop.ParseRanges(line)
		}
		if own == nil || err == nil {
			return nil
		}
		ranges = append(ranges, own...)
	}
	return ranges
}

func (r *run) catRanges(ranges []format.Range, opts cat.Options) error {
	if r.IsSet("task") {
		return r.usage("--task needs a job; a range is already the input of one task")
	}
	site, err := conf.Site()
	if err != nil {
		return err
	}
	// A log leaves out the file system of a combined split. As in Hadoop, that means the default one.
	line := strings.Join(r.Args().Slice(), " ")
	fromLog := strings.Contains(line, hadoop.SplitLinePrefix) || strings.HasPrefix(line, "Paths:")
	for i, in := range ranges {
		switch {
		case opts.From.IsMapped(in.Path):
		case fromLog:
			ranges[i].Path = site.Qualify(in.Path)
		default:
			ranges[i].Path = store.Complete(in.Path)
		}
		opts.From.Allow(ranges[i].Path)
	}
	printer, err := cat.NewPrinter(r.out, opts)
	if err != nil {
		return err
	}
	return printer.Print(inputformat.NewSource([]inputformat.Split{{Inputs: ranges}}, ""))
}

func (r *run) catJob(opts cat.Options) error {
	var sel dump.Selection
	if err := r.addTasks(sel.AddTasks); err != nil {
		return err
	}
	j, err := r.openAny(r.Args().First())
	if err != nil {
		return err
	}
	if j.Split == nil && j.Meta != nil {
		return fmt.Errorf("cat needs %s, which has the paths", format.SplitFile)
	}
	if j.IsOtherFile() {
		whole := hadoop.RangeText(format.Range{Path: j.Name, Length: j.Split.Size()})
		err := invalid{fmt.Errorf("%s is not a job; to read an input file, give a range of it", j.Name)}
		return hinted{err, shell.Splittool("cat", shell.Operand(whole))}
	}
	if err := r.refuseOtherJob(j.ID); err != nil {
		return err
	}
	opts.Layouts, opts.Submitted = j.Classes, j.SubmittedAt()
	opts.Job, err = r.config(j)
	if err != nil {
		return err
	}
	opts.Listing = j.Listing(opts.Job, opts.From)
	printer, err := cat.NewPrinter(r.out, opts)
	if err != nil {
		return err
	}
	j.Watch = nil // the records are the work, not the splits
	return r.read(j, func(all format.Source) error {
		return printer.Print(sel.From(r.withTasks(all)))
	})
}

// hintCat adds the next command to an error.
func (r *run) hintCat(err error) error {
	if notChosen, ok := errors.AsType[*store.NotChosenError](err); ok {
		err = fmt.Errorf("%w. Allow it as below, or put a local copy or another address after the =", err)
		return hinted{err, r.again("--map-path", notChosen.Mapping())}
	}
	if noFiles, ok := errors.AsType[*cat.NoFilesError](err); ok {
		return hinted{err, r.sameJob(r.Args().First()).Command("dump", "--task", strconv.Itoa(noFiles.Task))}
	}
	if is[*cat.ChangedError](err) {
		return hinted{invalid{err}, r.again("--force")}
	}
	if is[*record.Error](err) {
		return invalid{err}
	}
	return err
}
