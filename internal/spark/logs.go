package spark

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/spark/inputs"
	"splittool/internal/spark/tasklog"
	"splittool/internal/store"
)

// ReadLogs makes a run of logs with no event log. It returns nil if they show no task of Spark.
func ReadLogs(given string, places []store.Place, opts run.Options) *run.Run {
	r := &run.Run{Engine: Engine, Given: given, Started: true, OnlyLogs: true, Words: opts.Words}
	logs := new(tasklog.Logs)
	for _, place := range places {
		if err := logs.Read(place, "", ""); err != nil {
			r.Warn("%v", err)
		}
	}
	if len(logs.Attempts) == 0 {
		return nil
	}
	r.ID = cmp.Or(logs.Application, given)
	byTID := map[int][]int{}
	for i, seen := range logs.Sightings {
		for _, tid := range seen.Running {
			byTID[tid] = append(byTID[tid], i)
		}
	}
	tasks, unplaced := map[int]map[int]*run.Task{}, 0
	for _, tid := range slices.Sorted(maps.Keys(logs.Attempts)) {
		logged := logs.Attempts[tid]
		index := logged.Partition
		if index == run.Unknown && logged.Rerun {
			unplaced++
			continue
		} else if index == run.Unknown {
			index = logged.Index
		}
		if tasks[logged.Stage] == nil {
			tasks[logged.Stage] = map[int]*run.Task{}
		}
		t := cmp.Or(tasks[logged.Stage][index], &run.Task{Index: index, Input: run.Input{Size: run.Unknown}})
		tasks[logged.Stage][index] = t
		addLogged(t, tid, logs, byTID[tid])
		if last := logs.GaveUp; last != nil && last.Stage == logged.Stage && last.Index == logged.Index && !logged.Rerun {
			t.State, r.Error = run.Failed, cmp.Or(logged.Error, r.Error)
		}
	}
	if unplaced > 0 {
		r.Warn("left out %s of stages that ran again: only the driver's log gives their partitions", render.Count(unplaced, "attempt"))
	}
	for _, id := range slices.Sorted(maps.Keys(tasks)) {
		r.Stages = append(r.Stages, loggedStage(id, tasks[id], byTID, opts))
	}
	return r
}

func addLogged(t *run.Task, tid int, logs *tasklog.Logs, sightings []int) {
	logged := logs.Attempts[tid]
	t.Attempts = append(t.Attempts, &run.Attempt{
		ID: strconv.Itoa(tid), State: logged.State, Error: logged.Error, Host: logged.Host, Records: run.Unknown, Shuffled: run.Unknown,
	})
	own, isAll := inputs.Logged(logs, tid, sightings)
	// Nearly every task of a Hadoop RDD has one split, but only one that got to its end shows that.
	if logged.State == run.Succeeded {
		if t.State = run.Succeeded; isAll && own.Evidence != "" {
			t.Input = own
		}
	}
	if t.Input.Evidence == "" && len(own.Ranges) > len(t.Input.Begun) {
		t.Input.Begun = own.Ranges
	}
}

func loggedStage(id int, tasks map[int]*run.Task, byTID map[int][]int, opts run.Options) *run.Stage {
	s := newStage(id)
	s.Ran = slices.SortedFunc(maps.Values(tasks), func(a, b *run.Task) int { return a.Index - b.Index })
	s.Count = s.Ran[len(s.Ran)-1].Index + 1
	readsFiles, known := false, 0
	for _, t := range s.Ran {
		t.ID = "task " + strconv.Itoa(t.Index) + " in stage " + s.ID
		tid, _ := strconv.Atoi(t.Attempts[0].ID)
		if readsFiles = readsFiles || byTID[tid] != nil; t.Input.Evidence != "" {
			known++
		}
	}
	if !readsFiles {
		return s
	}
	s.Splits = &run.Splits{Title: "stage " + s.ID + ", from its logs", Missing: s.Count - known, FullSize: usualSize}
	s.Read = func(_ run.How, use func(format.Source) error) ([]run.Remark, error) { return nil, use(s.RanSource("")) }
	s.Parts, s.Rule = partsOf(s, nil, opts), explainBy(s, "The logs do not tell; the event log would.", nil)
	sentences, _ := run.Sources(s)
	if known < len(s.Ran) {
		sentences = append(sentences, "Most lines name no task, and those of tasks that run together are mixed. The event log would tell.")
	}
	s.Evidence = strings.Join(sentences, " ")
	return s
}
