// Package mapreduce makes a run of whichever files a MapReduce job has left.
//
//	staging   the split files, and below it check, repair and list
//	jhist     the history
//	tasklog   the tasks' logs
//	distcp    the listing that DistCp's splits are ranges of
//	explain   the rule behind the number of maps, and the advice
package mapreduce

import (
	"cmp"
	"errors"
	"path"
	"strings"
	"sync"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/mapreduce/distcp"
	"splittool/internal/mapreduce/explain"
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/mapreduce/tasklog"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/yarn"
)

// Files are what was found of one job. Any may be missing.
type Files struct {
	Given            string
	Staged           *staging.Job
	Histories        []store.Place // one for each application master, oldest first
	Conf, Logs, Home *store.Place  // Home is the staging directory, even with no split files
	LogsOf           yarn.ID       // the job, if only its logs tell that
	ReadLogs         bool          // even if the split files tell all
}

// A reader fills in a run.
type reader struct {
	*run.Run
	Files
	opts          run.Options
	maps, reduces *run.Stage

	ownSplits     *staging.Job // Staged, unless the job ran with other splits
	history       *jhist.History
	verdict       *run.Verdict
	logs          map[string]tasklog.Log
	baseClass     string // that the logged splits print themselves as; their own may extend it
	listing       func() *distcp.Listing
	notRecomputed error // why some inputs are still not known
}

func newReader(files Files, opts run.Options) *reader {
	r := &reader{Files: files, opts: opts, ownSplits: files.Staged}
	r.maps = &run.Stage{ID: "map", Noun: "map", Prefix: "m_", Count: run.Unknown, Splits: new(run.Splits)}
	r.reduces = &run.Stage{ID: "reduce", Noun: "reduce", Prefix: "r_", Count: run.Unknown, Parents: []*run.Stage{r.maps}}
	r.Run = &run.Run{Engine: "mapreduce", Given: files.Given, Words: opts.Words, Stages: []*run.Stage{r.maps}}
	r.listing = sync.OnceValue(r.findListing)
	r.maps.Read, r.maps.Copies, r.maps.Parts, r.maps.Rule = r.readSplits, r.copies, r.newParter().parts, r.rule
	r.Check, r.Explain = r.check, r.explainError
	return r
}

// Read makes the run. Damage in a history is no error here: the run has what came before it.
func Read(files Files, opts run.Options) (*run.Run, error) {
	r := newReader(files, opts)
	if files.Histories != nil {
		r.Damage = r.readHistories()
	}
	_, isInvalid := errors.AsType[run.Invalid](r.Damage)
	if r.Damage != nil && !r.Started && (files.Staged == nil || opts.Need == run.NeedAttempts || !isInvalid) {
		return nil, r.Damage
	}
	if !r.Started && files.LogsOf.Cluster != "" {
		r.ID, r.Started = files.LogsOf.Job(), true
	}
	if r.Started || opts.Need > run.NeedSplits {
		if err := r.readSettings(); err != nil {
			return nil, err
		}
	}
	if !r.Started {
		r.describeStaged()
		return r.Run, nil
	}
	r.Stages = append(r.Stages, r.reduces)
	r.readLogs()
	r.findInputs()
	return r.Run, nil
}

// OfSplits makes a run of splits that no file holds: those that a user typed, or that a rule gave.
func OfSplits(given string, inputs []run.Input, settings *conf.Conf, opts run.Options) *run.Run {
	r := newReader(Files{Given: given}, opts)
	r.useSettings(settings)
	r.maps.Count = len(inputs)
	for i, in := range inputs {
		r.maps.Ran = append(r.maps.Ran, &run.Task{Index: i, Input: in})
	}
	return r.Run
}

// readSettings prefers the copy that the master saved, which is of this job for certain.
func (r *reader) readSettings() error {
	holder := r.Staged
	if r.Conf != nil {
		holder = &staging.Job{SavedConf: r.Conf}
	}
	var settings *conf.Conf
	var err error
	if holder != nil {
		settings, err = holder.Conf()
	}
	switch _, isDamage := errors.AsType[*conf.Error](err); {
	case err == nil:
	case !isDamage && !r.Started:
		return err
	case settings == nil:
		r.Warn("%v; going on without it", err)
	default:
		r.Warn("%v; going on with the settings that could be read", err)
	}
	r.SettingsDamage = err
	r.useSettings(settings)
	return nil
}

func (r *reader) useSettings(settings *conf.Conf) {
	r.Settings, r.maps.Settings, r.maps.FullSize = settings, settings, settings.BlockSize()
	r.maps.CountsEachRecord = settings != nil && !rule.IsStreaming(settings) && settings.Launcher() == "" &&
		!strings.Contains(settings.Get("mapreduce.job.map.class")+settings.Get("mapred.map.runner.class"), "Multithreaded")
	if r.maps.FullSize < 1<<20 { // a test cluster: starting a map takes no less there
		r.maps.FullSize = 128 << 20
	}
}

// describeStaged takes what a history would tell from the staging directory.
func (r *reader) describeStaged() {
	r.Name, r.User = r.Settings.Get(conf.KeyJobName), r.Settings.Get(conf.KeyUser)
	r.SubmitMS = r.Staged.SubmittedAt().UnixMilli()
	r.ID = jobOf(r.Settings.Get(conf.KeyJobDir))
	if home := r.Staged.Home(); home != nil && r.ID == "" && r.opts.Need > run.NeedSplits {
		r.ID = jobOf(home.Base())
	}
}

// jobOf returns the id that a directory is named for, or "".
func jobOf(dir string) string {
	if id, ok := yarn.ParseID(path.Base(dir)); ok && id.Cluster != "" {
		return id.Job()
	}
	return ""
}

func (r *reader) findListing() *distcp.Listing {
	settings, home := r.Settings, r.Home
	if r.Staged != nil {
		home = cmp.Or(r.Staged.Home(), home)
	}
	if settings == nil && r.Staged != nil {
		settings, _ = r.Staged.Conf()
	}
	return distcp.Find(settings, home, r.opts.From)
}

// copies lets a split's path decide whether to look for a listing, so that no other job pays for that.
func (r *reader) copies(s *format.Split) ([]format.Range, bool, error) {
	if !distcp.MayBeListing(s, r.Settings) || r.listing() == nil {
		return nil, false, nil
	}
	files, err := r.listing().Files(s)
	return files, true, err
}

func (r *reader) rule(sum *figures.Summary, common run.Common) run.Explanation {
	job := explain.Job{Settings: r.Settings, Listing: r.listing(), Block: r.maps.FullSize, MetaSize: run.Unknown}
	job.FromLogs = r.ownSplits == nil && len(r.logs) > 0
	if r.ownSplits != nil && r.ownSplits.Meta != nil {
		job.MetaSize = r.ownSplits.Meta.Size()
	}
	return explain.Maps(job, sum, common)
}
