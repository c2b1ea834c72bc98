package load

import (
	"cmp"
	"errors"
	"fmt"

	"splittool/format"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/plan"
	"splittool/internal/run"
	"splittool/internal/spark"
	"splittool/internal/spark/eventlog"
	"splittool/internal/textfile"
)

// Plan returns the stages of a run, or of a lineage that never ran. After damage it returns a plan and an error.
func (in *Input) Plan(opts plan.Options) (p *plan.Plan, remarks []run.Remark, err error) {
	if file := in.sparkFile(); file != nil {
		p, err = in.planFile(file, opts)
		return p, nil, in.named(err)
	}
	if len(opts.Splits) > 0 {
		return nil, nil, plan.ErrSplitsUnused
	}
	if in.place != nil && len(in.job.Files()) == 0 && !in.IsDocument() {
		if log, err := in.eventLog(); err != nil {
			return nil, nil, err
		} else if log != nil {
			p, err = eventlog.Plan(log, opts)
			return p, nil, in.named(err)
		}
		if err := in.lookAround(); err == nil && in.left.Histories == nil && in.left.Logs == nil && in.Logs == "" {
			return nil, nil, fmt.Errorf("%s holds neither split files nor the events_* files of a Spark event log; "+
				"name a file in it, or one application's eventlog_v2_ directory", in.Name())
		}
	}
	r, err := in.Run(run.NeedSettings)
	if err != nil {
		return nil, nil, err
	}
	if r.Engine == spark.Engine {
		return nil, nil, fmt.Errorf("%s has only Spark's logs, and a plan needs the event log", in.Name())
	}
	p, err = mapreduce.Plan(r, opts)
	return p, r.Remarks, in.named(err)
}

func (in *Input) named(err error) error {
	if _, isInvalid := errors.AsType[plan.InputError](err); isInvalid {
		return run.Invalid{Err: fmt.Errorf("%s: %w", in.Name(), err)}
	}
	return err
}

// A document from convert has one of these keys before any that a lineage has.
var splitsDocument = textfile.Pattern(`^\s*\{[^\[]*"(schema_version|splits)"`)

// sparkFile returns the one file that the input is, unless that is of MapReduce.
// A file with a split file's name is a damaged one, whatever it holds.
func (in *Input) sparkFile() *staging.File {
	if in.job == nil || !in.job.Alone || !in.hasSplits() {
		return nil
	}
	file := cmp.Or(in.job.Document, in.job.Split, in.job.Meta)
	if format.Identify(file.Head) != "" || splitsDocument().Match(asText(file.Head)) {
		return nil
	}
	return file
}

func (in *Input) planFile(file *staging.File, opts plan.Options) (*plan.Plan, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return spark.Plan(in.Engine.Watch("reading", file.Size(), r), opts)
}
