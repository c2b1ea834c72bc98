package check

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"time"

	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/mapreduce/distcp"
	"splittool/internal/parallel"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/store"
)

// An inputFault is the input files that have one kind of fault, and the records that it reaches.
type inputFault struct {
	texts   []string
	records []int
}

// add notes a file, and those of its spans that reach an offset.
func (f *inputFault) add(spans figures.Spans, from int64, text string, args ...any) {
	f.texts = append(f.texts, fmt.Sprintf(text, args...))
	for _, s := range spans {
		if s.End() >= from {
			f.records = append(f.records, int(s.Split))
		}
	}
}

// inputFaults gathers them by kind.
type inputFaults struct {
	missing, cut, rewritten inputFault
	unread                  []string
	notChosen               *store.NotChosenError
	unchecked, copies       int
}

// An input is a file of the job as it is today.
type input struct {
	file  int32
	spans figures.Spans
	info  fs.FileInfo
	err   error
}

// checkInputs compares the splits with the files that they read.
func (c *checker) checkInputs() error {
	if c.opts.Inputs == nil || !c.hasRanges {
		return nil
	}
	// DistCp's splits are ranges of a listing, which it deletes when it ends.
	if distcp.Is(c.config) {
		c.add(run.Info, inputsNotChecked, "",
			"The inputs were not checked: DistCp's splits name only its listing of files.")
		return nil
	}
	var inputs []input
	for file, spans := range c.Contents.Spans.ByFile() {
		inputs = append(inputs, input{file: file, spans: spans})
	}
	const parallelCalls = 16
	var faults inputFaults
	compare := func(_ int, now input) error { return c.compareInput(now, &faults) }
	if err := parallel.InOrder(inputs, parallelCalls, c.stat, compare); err != nil {
		return err
	}
	if faults.notChosen == nil {
		c.sawInputs = len(inputs) > 0
		c.findUnlisted(&faults)
	}
	c.reportInputs(&faults)
	return nil
}

// pathOf returns the full path of a file. Hadoop leaves out the scheme of its default file system.
func (c *checker) pathOf(file int32) string { return c.config.Qualify(c.Contents.Files.Path(file)) }

// stat leaves it to compareInput to say which errors end the check.
func (c *checker) stat(in input) (input, error) {
	place, err := c.opts.Inputs.Resolve(c.pathOf(in.file))
	if in.err = err; err == nil {
		in.info, in.err = place.Stat()
	}
	return in, nil
}

func (c *checker) compareInput(now input, faults *inputFaults) error {
	path, end := c.pathOf(now.file), now.spans.End()
	if notChosen, ok := errors.AsType[*store.NotChosenError](now.err); ok {
		faults.notChosen = notChosen
		faults.unchecked++
		return nil
	}
	if errors.Is(now.err, fs.ErrNotExist) {
		faults.missing.add(now.spans, 0, "%s", path)
		return nil
	}
	if now.err != nil || now.info.IsDir() {
		return now.err
	}
	size := now.info.Size()
	known, _ := rule.Lookup(c.formatOf(now.file))
	if known.Rule == rule.ByLines && size == end+1 {
		end++ // its ranges lie a byte early
	}
	switch {
	case size < end && end != math.MaxInt64:
		faults.cut.add(now.spans, size+1, "%s (%s bytes now, %s in the splits)",
			path, render.Number(size), render.Number(end))
		return nil
	case size > end && !c.mayLeaveGaps(now.file):
		faults.unread = append(faults.unread, fmt.Sprintf("the last %s of %s", render.Count(size-end, "byte"), path))
	}
	if c.opts.Inputs.IsCopy(path) {
		faults.copies++
	} else if c.isAfterSubmission(path, now.info.ModTime()) {
		faults.rewritten.add(now.spans, 0, "%s (%s)", path, now.info.ModTime().UTC().Format(time.DateTime+" UTC"))
	}
	return nil
}

// isAfterSubmission reports whether a file was written after the client had listed it.
func (c *checker) isAfterSubmission(path string, modified time.Time) bool {
	submitted := c.submitted
	if c.Job.Split == nil || hadoop.Scheme(path) != hadoop.Scheme(c.Job.Split.Place.HadoopPath()) {
		submitted = submitted.Add(time.Minute) // two clocks may differ
	}
	return modified.After(submitted)
}

// listAgain lists the job's input paths as its client did.
func (c *checker) listAgain(skipped func(path string)) ([]hadoop.FileStatus, error) {
	patterns := rule.SavedPaths(c.config.Get(conf.KeyInputDir))
	if patterns == nil {
		return nil, errors.New("no job.xml names the input paths")
	}
	_, class := c.config.InputFormat()
	stock, isStock := rule.Lookup(class)
	if !isStock || stock.Rule == rule.ByStripes {
		return nil, fmt.Errorf("%s may leave files out on purpose", render.ShortClass(class))
	}
	for i, pattern := range patterns {
		patterns[i] = rule.Qualify(c.config.Qualify(pattern))
	}
	lister := rule.Lister{From: c.opts.Inputs, Config: c.config, Skipped: skipped}
	return lister.Files(stock, patterns)
}

// findUnlisted finds the files in the job's input paths that are in no split.
func (c *checker) findUnlisted(faults *inputFaults) {
	if c.config.Has(conf.KeyReplayDir) || c.missing > 0 {
		return
	}
	files, err := c.listAgain(func(path string) {
		faults.unread = append(faults.unread, fmt.Sprintf("all of %q, whose name is not UTF-8", path))
	})
	if err != nil {
		if faults.missing.texts == nil && c.Contents.Files.Len() > 0 {
			c.add(run.Info, inputsNotChecked, "", "Whole files that are in no split were not looked for: %v.", err)
		}
		return
	}
	inSplits := map[string]bool{}
	for file := range int32(c.Contents.Files.Len()) {
		inSplits[hadoop.Unqualified(c.pathOf(file))] = true
	}
	for _, file := range files {
		if !file.IsDir && file.Size > 0 && !inSplits[hadoop.Unqualified(file.Path)] {
			faults.unread = append(faults.unread, "all of "+file.Path)
		}
	}
}

func (c *checker) reportInputs(faults *inputFaults) {
	describe := func(f inputFault) (count, names, affected string) {
		return render.Count(len(f.texts), "input file"), some(f.texts), tasks(c.Tasks(f.records))
	}
	const submitAgain = "Submit the job again once its input no longer changes."
	if faults.missing.texts != nil {
		count, names, affected := describe(faults.missing)
		c.add(run.Error, inputMissing, "", "%s cannot be found: %s. That fails %s.", count, names, affected).
			Throws(notFoundException(faults.missing.texts[0])).Advise("Put the input back, or submit the job again.")
	}
	if faults.cut.texts != nil {
		count, names, affected := describe(faults.cut)
		c.add(run.Error, inputChanged, "",
			"%s became shorter after the splits were made: %s. So %s will fail, or read other records.",
			count, names, affected).Advise(submitAgain)
	}
	if faults.rewritten.texts != nil {
		count, names, affected := describe(faults.rewritten)
		c.add(run.Warning, inputChanged, "",
			"%s changed after the splits were made: %s. So %s may read other records than were there.",
			count, names, affected).Advise(submitAgain)
	}
	if faults.unread != nil {
		c.add(run.Warning, inputUnread, "",
			"No task reads %s. That input came after the submission, or the splits were edited.", some(faults.unread)).
			Advise(submitAgain)
	}
	if faults.notChosen != nil {
		f := c.add(run.Warning, inputsNotChecked, "", "%s could not be checked: %v.",
			render.Count(faults.unchecked, "input file"), faults.notChosen).
			Advise("Allow that file system, or put the place of a copy after the = sign.")
		f.Command = c.report.command("check", "--inputs", "--map-path", faults.notChosen.Mapping())
	}
	if faults.copies > 0 {
		c.add(run.Info, inputsNotChecked, "",
			"Only the size of %s was compared, since a local copy has a time of its own.",
			render.Count(faults.copies, "input file"))
	}
}
