package mapreduce

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// An inference makes a job's splits again from its saved settings and today's files.
// It is only a guess until it has been held against all else that is known.
type inference struct {
	*reader
	client *rule.Client
	files  []hadoop.FileStatus
	isCopy bool // of some file, which then has its own blocks and time
}

// recompute gives the maps that left no trace of their split the one that it must have been.
func (r *reader) recompute() {
	in := &inference{reader: r}
	splits, err := in.splits()
	if notChosen, ok := errors.AsType[*store.NotChosenError](err); ok {
		err = fmt.Errorf("that needs the input's file system. Allow it with --map-path %s or put a local copy after the =",
			shell.InSentence(notChosen.Mapping(), "FROM=TO"))
	}
	if err != nil {
		r.notRecomputed = err
		return
	}
	tied := in.tied(splits)
	for _, t := range r.maps.Ran {
		switch {
		case t.Input.Evidence != "" || t.Index >= len(splits):
		case tied[splits[t.Index].Length()]:
			r.notRecomputed = errors.New("splits of equal size go by the order of the listing, which is not known")
		default:
			t.Input.Ranges, t.Input.Evidence = splits[t.Index].Inputs, run.Recomputed
		}
	}
}

func (in *inference) splits() (splits []rule.Split, err error) {
	paths := rule.SavedPaths(in.Settings.Get(conf.KeyInputDir))
	if in.history == nil || !in.history.Inited || len(paths) == 0 || in.Settings.Has(conf.KeyReplayDir) {
		return nil, errors.New("the job's settings do not say what it read")
	}
	in.client, err = rule.NewClient(in.Settings, rule.ReadLines(in.opts.From))
	if err != nil {
		return nil, err
	}
	if err := in.list(paths); err != nil {
		return nil, err
	}
	switch {
	case in.client.Rule == rule.Combined && in.isCopy && in.maps.Count > 1:
		return nil, errors.New("the job combines blocks by their hosts, which a copy of the input does not show")
	case in.client.Rule == rule.BySize && in.client.OldAPI:
		return in.withAnyHint()
	}
	return in.try(in.client)
}

func (in *inference) list(paths []string) (err error) {
	lister := &rule.Lister{From: in.opts.From, Config: in.Settings}
	in.files, err = lister.Files(in.client.Format, paths)
	if err != nil {
		return err
	}
	const clockSkew = time.Minute
	count := 0
	for _, file := range in.files {
		if file.IsDir {
			continue
		}
		count++
		if in.opts.From.IsCopy(file.Path) {
			in.isCopy = true
		} else if file.Modified.After(time.UnixMilli(in.SubmitMS).Add(clockSkew)) {
			return fmt.Errorf("%s has changed since the job was submitted", file.Path)
		}
	}
	// The job's number may count directories too.
	listed, known := in.Settings.Int(conf.KeyInputFiles)
	if known && in.client.Rule == rule.BySize && listed != int64(count) && listed != int64(len(in.files)) {
		return fmt.Errorf("the input now has %s, and the job had %s", render.Count(count, "file"), render.Number(listed))
	}
	return nil
}

// try returns a client's splits if they fit the job.
func (in *inference) try(client *rule.Client) ([]rule.Split, error) {
	splits, err := client.Splits(slices.Values(in.files))
	if err != nil {
		return nil, err
	}
	return splits, in.contradiction(splits)
}

// withAnyHint is for the old API, whose client overwrites the number of maps that it was asked for.
// Nearly every job leaves that hint alone. If the default does not fit, only one result may.
func (in *inference) withAnyHint() ([]rule.Split, error) {
	const defaultHint = 2
	asking := func(hint int) *rule.Client {
		return in.client.With(map[string]string{conf.KeyMaps: strconv.Itoa(hint)})
	}
	splits, misfit := in.try(asking(defaultHint))
	if misfit == nil {
		return splits, nil
	}
	hints, err := in.client.HintsFor(slices.Values(in.files), in.maps.Count)
	if err != nil {
		return nil, err
	}
	var fitting, tried []rule.Split
	for _, hint := range hints {
		splits, err := asking(hint).Splits(slices.Values(in.files))
		if err != nil || slices.EqualFunc(splits, tried, sameSplit) {
			continue
		}
		if tried = splits; in.contradiction(splits) != nil {
			continue
		}
		if fitting != nil {
			return nil, rule.ErrSeveralHints
		}
		fitting = splits
	}
	if fitting == nil {
		return nil, misfit
	}
	return fitting, nil
}

func sameSplit(a, b rule.Split) bool { return sameRanges(a.Inputs, b.Inputs) }

// tied returns the lengths that splits of different files share, if the job may have listed those in another order.
// Only HDFS and S3 list by name, and only on one thread.
func (in *inference) tied(splits []rule.Split) map[int64]bool {
	threads, _ := in.Settings.Int("mapreduce.input.fileinputformat.list-status.num-threads")
	inAnyOrder := func(file hadoop.FileStatus) bool {
		scheme := hadoop.Scheme(file.Path)
		// S3 lists the files of a directory before the directories in it, and a copy does not.
		return scheme == "file" || strings.HasPrefix(scheme, "s3") && in.isCopy && in.Settings.Bool(conf.KeyRecursive)
	}
	if threads <= 1 && !slices.ContainsFunc(in.files, inAnyOrder) {
		return nil
	}
	tied := map[int64]bool{}
	for i, s := range splits {
		combinesFiles := in.client.Rule == rule.Combined && len(in.files) > 1 && len(splits) > 1
		if combinesFiles || i > 0 && s.Length() == splits[i-1].Length() && s.Inputs[0].Path != splits[i-1].Inputs[0].Path {
			tied[s.Length()] = true
		}
	}
	return tied
}
