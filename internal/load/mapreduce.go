package load

import (
	"cmp"
	"errors"
	"fmt"

	"splittool/internal/conf"
	"splittool/internal/load/lookup"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
	"splittool/internal/yarn/logs"
)

// mapReduce gathers what there is of a job, and then decides once.
func (in *Input) mapReduce(opts run.Options) (*run.Run, error) {
	files := mapreduce.Files{Given: in.Name(), ReadLogs: in.Logs != ""}
	if err := in.gather(&files, opts.Need); err != nil {
		return nil, err
	}
	if files.Histories == nil && files.LogsOf.Cluster == "" {
		if err := in.needsHistory(files, opts.Need); err != nil {
			return nil, err
		}
		if files.Staged == nil {
			files.Staged = in.job // reading it says what is missing
		}
	}
	if files.Histories == nil && files.LogsOf.Cluster != "" && logs.AreOfTez(*files.Logs, files.LogsOf) {
		return nil, fmt.Errorf("%s: %w", in.Name(), errTez)
	}
	r, err := mapreduce.Read(files, opts)
	if err == nil && opts.Need < run.WantAttempts && r.InputStage().Title != "" {
		r.Note("there are no split files. %s", r.InputStage().Evidence)
	}
	return r, err
}

func (in *Input) gather(files *mapreduce.Files, need run.Need) (err error) {
	if in.hasSplits() {
		if files.Staged, err = in.Staged(); err != nil || need < run.WantAttempts && in.Splits == "" {
			return err
		}
	}
	if err := in.lookAround(); err != nil {
		return err
	}
	given, err := in.givenLogs()
	if err != nil {
		return err
	} else if given != nil {
		in.left.Logs = given
	}
	in.left.MarkAsInput()
	files.Histories, files.Conf, files.Logs, files.Home = in.left.Histories, in.left.Conf, in.left.Logs, in.left.Staging
	if files.Histories == nil && files.Logs != nil && (files.Staged == nil || need >= run.WantAttempts) {
		files.LogsOf, _ = logs.ApplicationAt(*files.Logs)
	}
	switch {
	case in.Splits != "":
		files.Staged, err = in.Loader.Staged(in.Splits)
	case files.Staged == nil && in.left.Staging != nil:
		if files.Staged, err = in.stagedAt(*in.left.Staging); err == nil && files.Staged.Split == nil {
			files.Staged = nil
		}
	}
	return err
}

// hasSplits reports whether the operand itself stands for split files, whole or damaged.
func (in *Input) hasSplits() bool {
	if in.job == nil || in.job.Document != nil {
		return in.job != nil
	}
	other := in.job.OtherFile()
	return len(in.job.Files()) > 0 && (other == nil || !jhist.Is(other.Head) && !logs.MayBe(other.Name, other.Head))
}

// lookAround finds the history and the logs that go with a path or a pipe. Those of an id are known.
func (in *Input) lookAround() error {
	if in.id.Cluster != "" || in.application != "" {
		return nil
	}
	in.missing = &lookup.NotFoundError{Looked: []string{in.Name()}}
	other := in.job.OtherFile()
	switch {
	case other != nil && !in.hasSplits():
		if err := other.Keep(); err != nil { // a pipe cannot be opened again
			return err
		}
		if !jhist.Is(other.Head) {
			in.left.Logs = other.Place
		} else if in.job.Dir == nil {
			in.left.Histories = []store.Place{*other.Place}
		} else {
			in.left, in.missing = lookup.Near(*in.place)
		}
	case other != nil && in.place != nil && !in.Alone: // it may be a history whose start is damaged
		in.missing = run.Invalidf("%s is not a job's history (.jhist), nor its logs", in.Name())
	case in.job.Alone || in.job.Dir == nil:
	case in.job.Name == in.place.String() && in.place.IsDir():
		in.left, in.missing = lookup.Near(*in.place)
		if in.left.Logs == nil && !in.hasSplits() && logs.AreIn(*in.place) {
			in.left.Logs = in.place
		}
	default:
		in.left, in.missing = lookup.Near(*in.job.Home())
	}
	_, isNone := errors.AsType[*lookup.NotFoundError](in.missing)
	if _, isOther := errors.AsType[run.Invalid](in.missing); isNone || isOther {
		return nil
	}
	return in.missing
}

// needsHistory returns why a job with no history will not do, or nil if it will.
func (in *Input) needsHistory(files mapreduce.Files, need run.Need) error {
	switch {
	case need == run.NeedAttempts && in.left.Staging != nil:
		return run.Hint(in.missing, shell.Splittool("check", shell.Operand(in.left.Staging.String())))
	case need == run.NeedAttempts, in.job == nil, in.Splits != "":
		return in.missing
	case need < run.WantAttempts || files.Staged != nil:
		return nil
	case in.job.Dir != nil && in.job.HoldsJobs():
		return run.Hint(in.missing, shell.Splittool("list", shell.Operand(in.operand)))
	}
	if settings, _ := in.job.ConfFile(); settings == nil {
		return fmt.Errorf("%s holds no split files, job.xml or history", in.Name())
	}
	return nil
}

// Staged is Open, and then [Input.Staged].
func (l *Loader) Staged(operand string) (*staging.Job, error) {
	in, err := l.Open(operand)
	if err != nil {
		return nil, err
	}
	return in.Staged()
}

// Staged returns the input's split files. A JSON document is built first.
func (in *Input) Staged() (*staging.Job, error) {
	switch {
	case in.job == nil && in.missing != nil:
		return nil, in.missing
	case in.job == nil:
		return nil, run.Hint(fmt.Errorf("the staging directory of %s is gone: Hadoop deletes it when the job ends, "+
			"unless mapreduce.task.files.preserve.failedtasks is true", in.id.Job()), shell.Splittool("history", in.id.Job()))
	case in.IsDocument() && len(in.job.Files()) == 0:
		return in.job, in.buildAside()
	}
	return in.job, nil
}

// StagingRoot returns the place of an operand or, if that is "", where this machine's client stages its jobs.
func (l *Loader) StagingRoot(operand string) (store.Place, error) {
	if operand != "" {
		return store.Locate(l.Context, operand)
	}
	site, err := conf.Site()
	if err != nil {
		return store.Place{}, err
	}
	return store.Locate(l.Context, site.Qualify(cmp.Or(site.Get(conf.KeyStagingRoot), conf.DefaultStagingRoot)))
}
