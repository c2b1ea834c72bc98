// Package explain says why a MapReduce job has as many maps as it has, and which settings change that.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/mapreduce/distcp"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

const (
	manyMaps     = 20 // that are each small
	manySlivers  = 10 // maps that each read a small piece of a file
	sensibleSize = 256 << 20
)

// A Job is what there is to know of a job, beside its splits.
type Job struct {
	Settings *conf.Conf      // may be nil
	Listing  *distcp.Listing // nil unless the job is of DistCp
	Block    int64           // the size of a full split
	MetaSize int64           // of job.splitmetainfo, or run.Unknown
	FromLogs bool            // the splits are what the task logs print of them
}

// An explainer finds a job's rule and causes in its figures.
type explainer struct {
	Job
	*figures.Contents
	st        *figures.Summary
	common    run.Common
	class     format.Class // of most splits
	small     int64        // bytes below which a map spends its time starting
	knownRule bool         // of the job's input format

	rebuilt    *rule.Rebuilt // nil if the splits cannot be computed again
	rebuildErr error
}

// Maps explains the maps of a job.
func Maps(job Job, sum *figures.Summary, common run.Common) (e run.Explanation) {
	j := &explainer{Job: job, Contents: sum.Contents, st: sum, common: common, small: figures.Small(job.Block)}
	j.class = j.MainClass()
	j.rebuild()
	e.Rule = j.rule()
	if job.MetaSize >= 0 {
		e.Metainfo = &run.Limit{Bytes: job.MetaSize, Limit: job.Settings.MetaLimit()}
	}
	causes := []*run.Finding{j.overLimit(e.Metainfo)}
	if job.Listing != nil { // DistCp has settings of its own
		causes = append(causes, j.largeCopy())
	} else {
		lzo, small := j.lzoIndexes(), cmp.Or(j.smallMaps(), j.smallRegions(), j.smallTokenRanges())
		if small != nil {
			e.Small = small.Code
		}
		causes = append(causes, lzo, j.largeSplit(lzo != nil), j.repeats(), small, j.stretchedRange(), j.largeRecords())
	}
	for _, cause := range causes {
		if cause != nil {
			e.Causes = append(e.Causes, *cause)
		}
	}
	if j.knownRule && j.isPlain() && j.rebuilt != nil {
		e.Warnings = j.rebuilt.IdleSettings()
	}
	return e
}

// rebuild computes the splits again. For a format that is not known it tries the rule that its splits suggest.
func (j *explainer) rebuild() {
	if j.st.Damaged || j.Splits == 0 || j.WithoutInputs > 0 || j.Listing != nil || j.Settings.Has(conf.KeyReplayDir) {
		return
	}
	guess := rule.GuessSettings(j.Contents)
	config := j.Settings
	if config == nil {
		config = guess
	}
	_, class := config.InputFormat()
	f, known := rule.RuleOf(class)
	j.knownRule = known && j.Settings != nil
	if !known {
		_, guessed := guess.InputFormat()
		f, _ = rule.Lookup(guessed)
		f.Class = class
		if j.Settings.Has(conf.KeyNewAPI) {
			f.OldAPI = !j.Settings.Bool(conf.KeyNewAPI)
		}
	}
	j.rebuilt, j.rebuildErr = rule.Rebuild(f, config, j.Contents)
}

// isPrinted reports whether some splits that name no file are known only by their text in a log.
func (j *explainer) isPrinted() bool { return j.FromLogs && j.WithoutInputs > j.WithoutClass }

// isPlain reports whether the job's splits come from MapReduce's own settings, and not from an engine's.
func (j *explainer) isPlain() bool { return j.class.Engine() == "" }

// obeysSplitSizes reports whether MapReduce's minimum and maximum split sizes decide how the job's files are cut.
// These engines leave the cutting to one of Hadoop's formats. Others have settings of their own.
func (j *explainer) obeysSplitSizes() bool {
	engines := []format.Engine{"", format.Hive, format.HCatalog, format.Hudi, format.Cascading, format.Pig, format.Tez}
	return slices.Contains(engines, j.class.Engine())
}

// formatKey returns the property that names the job's input format. Without job.xml, its splits show the API.
func (j *explainer) formatKey() string {
	if j.Settings == nil && j.class.API&format.OldAPI == 0 {
		return conf.KeyNewFormat
	}
	key, _ := j.Settings.InputFormat()
	return key
}

// canPromise reports whether the map count for other settings can be computed with trust.
func (j *explainer) canPromise() bool {
	return j.rebuilt != nil && j.knownRule && (j.rebuilt.Matches || j.rebuilt.Rule == rule.Combined)
}

func (j *explainer) cause(code format.Code, message string, keys ...string) *run.Finding {
	return &run.Finding{Code: code, Message: message, Settings: run.SettingsOf(j.Settings, keys...)}
}

// offer completes a cause with settings, and with the number of maps that they give, which it returns.
// Without trust in that number it returns 0. Then, and where no advice was tested, it only says what to do.
func (j *explainer) offer(f *run.Finding, action string, set func() map[string]string) (maps int64) {
	f.Fix = action + "."
	if !j.canPromise() {
		return 0
	}
	found, err := j.rebuilt.Try(j.rebuilt.Located(), set())
	if err == nil && found.Maps != int64(j.Splits) {
		promise(f, action, found)
	}
	return found.Maps
}

func promise(f *run.Finding, action string, found rule.Advice) *run.Finding {
	f.Offer, f.ExpectedMaps = found.Offer, new(int(found.Maps))
	f.Fix = fmt.Sprintf("%s, which would give about %s.", action, render.Count(found.Maps, "map"))
	if found.Caution != "" {
		f.Fix += " " + found.Caution
	}
	return f
}

// formatNamed returns the first of the job's input formats whose name has a word in it, or "".
// That includes those which a wrapper, such as Hive's, names in its splits.
func (j *explainer) formatNamed(word string) string {
	for _, kind := range j.Kinds {
		if strings.Contains(kind.Format, word) {
			return render.ShortClass(kind.Format)
		}
	}
	if _, class := j.Settings.InputFormat(); strings.Contains(class, word) {
		return render.ShortClass(class)
	}
	return ""
}
