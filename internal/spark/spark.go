// Package spark makes a run of whichever files a Spark application has left.
//
//	eventlog   the event log
//	tasklog    the logs of the executors and the driver
//	inputs     which files each task read
//	lineage, debugstring, scheduler   the stages of an application that has not run
package spark

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/rule/sparkrule"
	"splittool/internal/run"
	"splittool/internal/secret"
	"splittool/internal/spark/eventlog"
	"splittool/internal/spark/inputs"
	"splittool/internal/spark/tasklog"
	"splittool/internal/store"
)

// Engine is the name of the engine in a run.
const Engine = "spark"

// Files are what was found of one application.
type Files struct {
	Given    string
	EventLog eventlog.Source

	// Logs returns the places of the logs, once the event log has told whose they are.
	Logs func(application, owner string) []store.Place
}

// Read makes the run. Damage in the event log is no error here: the run has what came before it.
func Read(files Files, opts run.Options) (*run.Run, error) {
	app, damage := eventlog.Read(files.EventLog)
	if _, isInvalid := errors.AsType[plan.InputError](damage); isInvalid {
		damage = run.Invalidf("%s: %w", files.Given, damage)
	}
	if app.ID == "" && app.Version == "" && len(app.Stages) == 0 {
		return nil, cmp.Or(damage, run.Invalidf("%s has no events of Spark yet", files.Given))
	}
	r := &run.Run{
		Engine: Engine, Given: files.Given, ID: app.ID, Name: app.Name, User: app.User, Queue: app.Settings.Get("spark.yarn.queue"),
		Settings: app.Settings, Started: true, Error: app.Failure, SubmitMS: app.StartMS, FinishMS: app.EndMS,
		MasterStarts: []int64{app.StartMS}, Damage: damage, Words: opts.Words,
	}
	switch {
	case app.EndMS == 0:
	case app.Failure != "":
		r.State = run.Failed
	case app.Stopped:
		r.State = run.Killed
	case app.Outlived != "":
		r.State, r.Error = run.Ended, app.Outlived
	default:
		r.State = run.Succeeded
	}
	for _, warning := range app.Warnings {
		r.Warn("%s: %s", files.Given, warning)
	}
	finder := &inputs.Finder{App: app, Logs: readLogs(r, app, files.Logs(app.ID, app.User)), From: opts.From}
	stages := map[int]*run.Stage{}
	for _, id := range slices.Sorted(maps.Keys(app.Stages)) {
		stages[id] = stageOf(r, app.Stages[id], finder, opts)
		for _, parent := range app.Stages[id].Parents {
			if parent >= id {
				continue // Spark numbers parents first, so this is damage, and could make a cycle
			}
			// A stage that was skipped has no events, and one of an earlier job wrote its output.
			stages[id].Parents = append(stages[id].Parents, cmp.Or(stages[parent], newStage(parent)))
		}
		r.Stages = append(r.Stages, stages[id])
	}
	return r, nil
}

// readLogs drops logs that are of another application, since theirs would be the wrong input.
func readLogs(r *run.Run, app *eventlog.Application, places []store.Place) *tasklog.Logs {
	logs := &tasklog.Logs{AppAttempt: app.Attempt}
	for _, place := range places {
		if err := logs.Read(place, app.ID, app.User); err != nil {
			r.Warn("%v", err)
		}
	}
	stranger := logs.Application != "" && app.ID != "" && logs.Application != app.ID
	for tid, logged := range logs.Attempts {
		if s := app.Stages[logged.Stage]; s != nil && len(app.Warnings) == 0 && r.Damage == nil && app.EndMS > 0 {
			launch, known := s.Launched[tid]
			stranger = stranger || !known || launch.Index != logged.Index
		}
	}
	if stranger {
		r.Warn("the logs are not used: their tasks are not those of %s", app.ID)
		return new(tasklog.Logs)
	}
	return logs
}

func newStage(id int) *run.Stage {
	return &run.Stage{ID: strconv.Itoa(id), Noun: "task", Count: run.Unknown, OmitsHosts: true}
}

func stageOf(r *run.Run, from *eventlog.Stage, finder *inputs.Finder, opts run.Options) *run.Stage {
	s := newStage(from.ID)
	s.Name, s.Settings = from.Name, r.Settings
	if from.Execution != nil && strings.HasPrefix(s.Name, "$anonfun$") { // a thread of Spark's own submitted it
		s.Name = cmp.Or(from.Execution.Name, s.Name)
	}
	s.State, s.Ran, s.Outlived = from.State(), from.Ran, from.Outlived
	for _, launch := range from.Launched {
		s.Renumbered = s.Renumbered || launch.Index != launch.Partition && from.RanOnce()
	}
	if from.RDDs != nil {
		s.Count = max(from.RDDs[0].Partitions, 0)
	}
	found := finder.Find(from)
	for _, t := range s.Ran {
		t.ID = "task " + strconv.Itoa(t.Index) + " in stage " + s.ID
		if found != nil {
			t.Input = found.Input(t.Index, t)
			continue
		}
		for _, a := range t.Attempts {
			a.Records = a.Shuffled
		}
	}
	if found != nil {
		addSplits(r, s, found, opts)
	}
	return s
}

// addSplits gives a stage its input, also for the partitions that no task got to.
func addSplits(r *run.Run, s *run.Stage, found *inputs.Stage, opts run.Options) {
	input := func(index int) run.Input {
		if t := s.Task(index); t != nil {
			return t.Input
		}
		return found.Input(index, nil)
	}
	s.Settings = cmp.Or(found.Sources[0].Settings, found.Settings)
	s.Splits = &run.Splits{Title: secret.Hide(fmt.Sprintf("%s, stage %s: %s", r.ID, s.ID, s.Name))}
	s.Read = func(_ run.How, use func(format.Source) error) ([]run.Remark, error) {
		if s.Count > len(s.Ran)+run.MostUnseen {
			return nil, fmt.Errorf("stage %s counts %d partitions, but only %d ran", s.ID, s.Count, len(s.Ran))
		}
		return nil, cmp.Or(use(run.Source(s.Count, "", input)), r.Damage)
	}
	for index := 0; index < s.Count && index < len(s.Ran)+run.MostUnseen; index++ {
		if input(index).Evidence == "" {
			s.Missing++
		}
	}
	if len(found.Sources) == 1 && found.Sources[0].Scan != nil {
		s.Schema = found.Sources[0].Scan.Schema
	}
	s.Evidence = evidence(s, found)
	s.Parts = partsOf(s, found, opts)
	explain(s, found)
}

// evidence says where a stage's inputs are from, and what would tell the others.
func evidence(s *run.Stage, found *inputs.Stage) string {
	sentences, counts := run.Sources(s)
	for _, src := range found.Sources {
		if src.Confirmed != nil && len(sentences) < 4 {
			sentences = append(sentences, "They were packed again by Spark's rule, and agree with "+render.Some(src.Confirmed, 0)+".")
		}
		if src.Why != nil && s.Missing > 0 && len(sentences) < 6 {
			sentences = append(sentences, fmt.Sprintf("For %s, %v.", cmp.Or(src.Scope, "its RDD"), src.Why))
		}
	}
	switch {
	case counts[""] == 0:
	case found.ByIndex:
		sentences = append(sentences, "The stage ran only some partitions, and before Spark 3.3 a log does not say which.")
	case len(found.Logs.Sightings) == 0:
		sentences = append(sentences, "The executors' logs may tell: give them with --logs.")
	default:
		sentences = append(sentences, "A log names the task of each line if its pattern has the thread, %t.")
	}
	return strings.Join(slices.Compact(sentences), " ")
}

// OfPartitions makes a run of the partitions that a rule gave. The scan is nil outside Spark SQL.
func OfPartitions(given string, partitions []run.Input, rule string, scan *sparkrule.Scan, opts run.Options) *run.Run {
	s := newStage(0)
	s.Name, s.Count, s.Splits = given, len(partitions), &run.Splits{Title: given, FullSize: usualSize}
	if scan != nil {
		size, _ := sparkrule.MaxPartitionBytes(scan.Config) // the rule has read it once
		s.FullSize, s.Settings = cmp.Or(size, usualSize), scan.Config
	}
	s.Read = func(_ run.How, use func(format.Source) error) ([]run.Remark, error) {
		return nil, use(run.Source(s.Count, "", func(i int) run.Input { return partitions[i] }))
	}
	s.Parts, s.Rule = partsOf(s, nil, opts), explainBy(s, strings.TrimSuffix(rule, ".")+".", scan)
	return &run.Run{Engine: Engine, Given: given, Stages: []*run.Stage{s}}
}
