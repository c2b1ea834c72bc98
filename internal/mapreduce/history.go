package mapreduce

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"splittool/internal/failure"
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/mapreduce/tasklog"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

// readHistories takes in all that comes before any damage, which it returns.
func (r *reader) readHistories() (damage error) {
	var all []*jhist.History
	var cut error
	for _, place := range r.Histories {
		h, err := r.readHistory(place)
		all = append(all, h)
		bad, isDamage := errors.AsType[*jhist.Error](err)
		if isDamage && bad.Offset == 0 && !bad.Truncated {
			err = run.Invalidf("%s is not a job's history (.jhist): %w", place, err)
		} else if isDamage {
			err = run.Invalidf("%s: %w", place, err)
		}
		if !isDamage || !bad.Truncated {
			damage = cmp.Or(damage, err)
		} else if cut = err; h.ID != "" {
			r.Warn("%s ends in the middle of an event, at offset %d: it is still being written, or was cut", place, bad.Offset)
		}
	}
	h := jhist.Merge(all...)
	if h.ID == "" {
		return cmp.Or(damage, cut, errors.New(r.Histories[0].String()+" has no events yet"))
	}
	r.take(h)
	return damage
}

func (r *reader) readHistory(place store.Place) (*jhist.History, error) {
	file, err := place.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || r.opts.Watch == nil {
		return jhist.Read(file)
	}
	return jhist.Read(r.opts.Watch("reading", info.Size(), file))
}

func (r *reader) take(h *jhist.History) {
	r.history, r.Started = h, true
	r.ID, r.Name, r.User, r.Queue = h.ID, h.Name, h.User, h.Queue
	r.State, r.Error, r.SubmitMS, r.FinishMS = h.State, h.Diagnostics, h.SubmitMS, h.FinishMS
	for _, master := range h.Masters {
		r.MasterStarts = append(r.MasterStarts, master.StartMS)
	}
	if h.Inited {
		r.maps.Count, r.reduces.Count, r.maps.SharesProcess = h.Maps, h.Reduces, h.Uber
	}
	for _, t := range h.Tasks {
		stage, counter := r.reduces, "REDUCE_INPUT_RECORDS"
		if jhist.IsMap(t) {
			stage, counter = r.maps, "MAP_INPUT_RECORDS"
		}
		stage.Ran, t.Input.Size = append(stage.Ran, t), run.Unknown
		for _, a := range t.Attempts {
			a.Records, a.Shuffled = a.Counters.Get(jhist.TaskCounters, counter), run.Unknown
			if stage == r.reduces {
				a.Shuffled = a.Records
			}
		}
	}
}

// readLogs spares a job that went well, and whose split files tell its input.
func (r *reader) readLogs() {
	hasFailure := slices.ContainsFunc(slices.Concat(r.maps.Ran, r.reduces.Ran), (*run.Task).HasFailure)
	if r.Logs == nil || !r.ReadLogs && r.Staged != nil && !hasFailure {
		return
	}
	var err error
	r.logs, err = tasklog.Read(*r.Logs, cmp.Or(r.history, &jhist.History{ID: r.ID}))
	if err != nil {
		r.Warn("%v", err)
	}
	if r.history == nil {
		r.takeLogged()
	}
	for _, t := range slices.Concat(r.maps.Ran, r.reduces.Ran) {
		for _, a := range t.Failures() {
			// The history may have only the container's exit.
			if logged := r.logs[a.ID].Error; logged != "" && !strings.Contains(a.Error, "\n\tat ") {
				a.Error = strings.TrimSpace(logged + "\n" + a.Error)
			}
			if stderr := r.logs[a.ID].Stderr; stderr != "" && onlyStderrTells().MatchString(failure.Root(a.Error)) {
				a.Error += "\nIts stderr ends:\n" + stderr + "\nCaused by: " + failure.LastLine(stderr)
			}
		}
	}
}

var onlyStderrTells = textfile.Pattern(`subprocess failed with code|Broken pipe|Stream closed|^Exception from container-launch`)

// takeLogged makes tasks of the attempts that left a log, for a job with no history.
func (r *reader) takeLogged() {
	r.OnlyLogs = true
	tasks := map[yarn.ID]*run.Task{}
	inOrder := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(r.logs), inOrder) {
		id, _ := yarn.ParseID(name)
		id.Attempt = -1
		stage := map[byte]*run.Stage{'m': r.maps, 'r': r.reduces}[id.Type]
		if tasks[id] == nil {
			tasks[id] = &run.Task{Index: id.Task, Input: run.Input{Size: run.Unknown}}
			tasks[id].ID = fmt.Sprintf("task%s_%s", strings.TrimPrefix(r.ID, "job"), stage.TaskName(id.Task))
			stage.Ran = append(stage.Ran, tasks[id])
		}
		a := &run.Attempt{ID: name, Records: run.Unknown, Shuffled: run.Unknown}
		if log := r.logs[name]; log.Done {
			a.State, tasks[id].State = run.Succeeded, run.Succeeded
		} else if log.Error != "" {
			a.State = run.Failed
		}
		tasks[id].Attempts = append(tasks[id].Attempts, a)
	}
	for _, stage := range r.Stages {
		slices.SortFunc(stage.Ran, func(a, b *run.Task) int { return a.Index - b.Index })
	}
	if n := len(r.maps.Ran); n > 0 {
		r.maps.Count = r.maps.Ran[n-1].Index + 1
	}
}
