package load

import (
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/mapreduce"
	"splittool/internal/rule"
	"splittool/internal/rule/split"
	"splittool/internal/run"
	"splittool/internal/spark"
)

// OpenOrData opens the one job that some operands name. It returns nil if they name data: files, directories or globs.
func (l *Loader) OpenOrData(operands []string) (*Input, error) {
	first := operands[0]
	if strings.ContainsAny(first, "*?[{") && !exists(first) {
		return nil, nil
	}
	in, err := l.Open(first)
	if err != nil || in.place == nil || !in.isData() {
		return in, err
	}
	return nil, nil
}

func (in *Input) isData() bool {
	if file := in.loneFile(); file != nil {
		return in.hasSplits() && !in.isOfSpark(file) && !splitsDocument().Match(asText(file.Head))
	}
	log, err := in.eventLog()
	settings, _ := in.job.ConfFile()
	return !in.hasSplits() && settings == nil && log == nil && err == nil && !in.place.IsArchive() &&
		!in.job.HoldsJobs() && in.lookAround() == nil && in.left.Histories == nil && in.left.Logs == nil
}

// Whole returns a run with a task for each file at or below some paths, in order of name. Hidden files are left out.
func (l *Loader) Whole(paths []string) (*run.Run, error) {
	settings := conf.New()
	settings.Set(conf.KeyRecursive, "true")
	lister := &rule.Lister{From: l.Engine.From, Config: settings}
	patterns := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if exists(path) {
			path = rule.EscapeGlob(path)
		}
		if patterns[i], err = lister.Complete(path); err != nil {
			return nil, err
		}
	}
	var inputs []run.Input
	for _, pattern := range patterns {
		files, err := lister.Files(rule.Format{}, []string{pattern})
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(files, func(a, b hadoop.FileStatus) int { return strings.Compare(a.Path, b.Path) })
		for _, file := range files {
			inputs = append(inputs, run.Input{Ranges: []format.Range{{Path: file.Path, Length: file.Size}}, Size: file.Size})
		}
	}
	return l.complete(mapreduce.OfSplits(strings.Join(paths, " "), inputs, nil, l.Engine)), nil
}

// Predicted returns the run that would have the splits of a result.
func (l *Loader) Predicted(given string, result *split.Result) *run.Run {
	inputs := make([]run.Input, result.Splits.Len())
	for i := range inputs {
		s := result.Splits.At(i, nil)
		inputs[i] = run.Input{Ranges: s.Inputs, Hosts: s.Hosts, Size: s.Length()}
	}
	var r *run.Run
	if result.ArePartitions {
		r = spark.OfPartitions(given, inputs, result.Rule, result.Scan, l.Engine)
	} else {
		r = mapreduce.OfSplits(given, inputs, result.Config, l.Engine)
	}
	stage := l.complete(r).InputStage()
	stage.Footers, stage.IsPredicted = result.Footers, true
	for _, warning := range result.Warnings {
		r.Warn("%s", warning)
	}
	return r
}
