// Package read finds out what kind of input it is given, and makes a plan of it.
package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"splittool/format"
	"splittool/internal/job"
	"splittool/internal/plan"
	"splittool/internal/plan/spark/eventlog"
	"splittool/internal/textfile"
)

const errSplitsUnused = plan.OptionError("--splits applies only to a lineage document")

// A SplitReader calls use with the splits of a job, or of a document that convert wrote.
type SplitReader func(j *job.Job, use func(format.Source) error) error

// A Watcher sees a file of some size being read, so that it can show progress.
type Watcher func(size int64, r io.Reader) io.Reader

// Input plans whatever j stands for. After damage it returns both a plan and an error.
func Input(j *job.Job, opts plan.Options, readSplits SplitReader, watch Watcher) (*plan.Plan, error) {
	file := cmp.Or(j.Document, j.Split, j.Meta)
	isSparkFile := file != nil && !holdsSplits(j, file)
	var p *plan.Plan
	var err error
	switch {
	case isSparkFile:
		p, err = sparkFile(file, opts, watch)
	case len(opts.Splits) > 0:
		return nil, errSplitsUnused
	case file != nil || j.Recalled != nil:
		p, err = mapReduceJob(j, opts, readSplits)
	default:
		p, err = logDir(j, opts)
	}
	if p != nil && !opts.ShowSecrets {
		hideSecrets(p)
	}
	return p, err
}

func sparkFile(file *job.File, opts plan.Options, watch Watcher) (*plan.Plan, error) {
	in, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return Spark(watch(file.Size(), in), opts)
}

func logDir(j *job.Job, opts plan.Options) (*plan.Plan, error) {
	p, err := eventlog.ReadDir(*j.Dir, opts)
	if errors.Is(err, eventlog.ErrNoLog) {
		err = fmt.Errorf("%s holds neither split files nor the events_* files of a Spark event log; "+
			"name a file in it, or one application's eventlog_v2_ directory", j.Name)
	}
	return p, err
}

// A document from convert has one of these keys before any that a lineage has.
var splitsDocument = textfile.Pattern(`^\s*\{[^\[]*"(schema_version|splits)"`)

func holdsSplits(j *job.Job, file *job.File) bool {
	// A file with a split file's name is a damaged one, whatever it holds.
	if !j.Alone || format.Identify(file.Head) != "" {
		return true
	}
	head, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(file.Head))) // neither reader can fail
	return splitsDocument().Match(head)
}
