// Package history joins what became of a job's tasks with the input that each one read.
//
// Its folders read the files: lookup finds them, jhist reads a history, and tasklog reads logs.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/history/jhist"
	"splittool/internal/history/lookup"
	"splittool/internal/history/tasklog"
	"splittool/internal/job"
	"splittool/internal/render"
	"splittool/internal/shell"
	"splittool/internal/stats"
	"splittool/internal/store"
)

// Options adjust [Read].
type Options struct {
	Staged   *job.Job      // the job's split files, or nil
	From     *store.Chosen // where input files may be listed
	ReadLogs bool          // read the logs even if the split files tell all
	Words    render.JobWords

	ShowSecrets bool // in the fields of a split

	Watch func(label string, size int64, r io.Reader) io.Reader // sees the reading of each history file
}

// A History is a job with its tasks and their input.
type History struct {
	*jhist.Job
	Tasks   []*Task          // the maps by index, then the reduces
	Causes  []render.Finding // set by Explain
	Config  *conf.Conf       // nil if the settings were not found
	Remarks []job.Remark

	opts    Options
	found   lookup.Found
	maps    []*Task // the start of Tasks
	logs    map[string]tasklog.Log
	listing *job.Listing

	notRecomputed error // why some inputs are still not known

	findings []render.Finding // of check, once it has run
	stats    *stats.Stats
}

// A Task is a map or a reduce. Only a map has input.
type Task struct {
	*jhist.Task
	Inputs []format.Range
	Source Source
	Split  string         // in words, if it is no range of a file
	Copies []format.Range // what a map of DistCp copies
	Size   int64          // in bytes, or -1
}

// Read reads what was found of a job. With damage in a history it returns what came before, and the error.
func Read(found lookup.Found, opts Options) (*History, error) {
	h := &History{opts: opts, found: found}
	damage := h.readHistories()
	if h.ID == "" {
		return nil, cmp.Or(damage, errors.New(found.Histories[0].String()+" has no events yet"))
	}
	for _, task := range h.Job.Tasks {
		h.Tasks = append(h.Tasks, &Task{Task: task, Size: -1})
		if task.IsMap {
			h.maps = h.Tasks
		}
	}
	h.maps = slices.Clip(h.Tasks[:len(h.maps)])
	h.readConfig()
	if found.Logs != nil && (opts.ReadLogs || opts.Staged == nil || slices.ContainsFunc(h.Tasks, (*Task).hasFailure)) {
		h.readLogs()
	}
	h.findInputs()
	return h, damage
}

func (h *History) readHistories() (damage error) {
	var runs []*jhist.Job
	var cut error
	for _, place := range h.found.Histories {
		run, err := h.readHistory(place)
		runs = append(runs, run)
		bad, isDamage := errors.AsType[*jhist.Error](err)
		if isDamage && bad.Offset == 0 && !bad.Truncated {
			err = fmt.Errorf("%s is not a job's history (.jhist); task logs go after --logs: %w", place, err)
		} else if isDamage {
			err = fmt.Errorf("%s: %w", place, err)
		}
		if isDamage && bad.Truncated {
			cut = err
			if run.ID != "" {
				h.warn("%s ends in the middle of an event, at offset %d: it is still being written, or was cut",
					place, bad.Offset)
			}
		} else {
			damage = cmp.Or(damage, err)
		}
	}
	h.Job = jhist.Merge(runs...)
	if h.ID == "" {
		return cmp.Or(damage, cut)
	}
	return damage
}

func (h *History) readHistory(place store.Place) (*jhist.Job, error) {
	file, err := place.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || h.opts.Watch == nil {
		return jhist.Read(file)
	}
	return jhist.Read(h.opts.Watch("reading", info.Size(), file))
}

// readConfig prefers the copy that the master saved, which is of this job for certain.
func (h *History) readConfig() {
	holder := h.opts.Staged
	if h.found.Conf != nil {
		holder = &job.Job{SavedConf: h.found.Conf}
	}
	if holder == nil {
		return
	}
	var err error
	h.Config, err = holder.Conf()
	if err != nil {
		h.warn("%v; going on with the settings that could be read", err)
	}
}

func (h *History) readLogs() {
	var err error
	h.logs, err = tasklog.Read(*h.found.Logs, h.Job)
	if err != nil {
		h.warn("%v", err)
	}
}

// Listing returns the listing of a job of DistCp, or nil for any other job.
func (h *History) Listing() *job.Listing { return h.listing }

// Task returns the map of an index, or nil if the history does not have it.
func (h *History) Task(index int) *Task {
	at, found := slices.BinarySearchFunc(h.maps, index, func(t *Task, index int) int {
		return cmp.Compare(t.Index, index)
	})
	if !found {
		return nil
	}
	return h.maps[at]
}

// ErrorOf returns why an attempt ended. Where the history has only the container's exit, it adds the log's exception.
func (h *History) ErrorOf(a *jhist.Attempt) string {
	logged := h.logs[a.ID].Error
	if a.State != jhist.Failed || logged == "" || strings.Contains(a.Error, "\n\tat ") {
		return a.Error
	}
	return strings.TrimSpace(logged + "\n" + a.Error)
}

// Command returns a command line for the same job, or nil if the job came from a pipe.
func (h *History) Command(name string, options ...string) shell.Command {
	return h.opts.Words.Command(name, options...)
}

// CatCommand returns the command that prints a map's records, or nil if its files are not known.
func (h *History) CatCommand(t *Task) shell.Command {
	if len(t.Inputs) == 0 {
		return nil
	}
	if h.opts.Words != nil {
		return h.Command("cat", "--task", strconv.Itoa(t.Index), "--offsets")
	}
	words := []string{"cat"}
	for _, in := range t.Inputs {
		words = append(words, shell.Operand(hadoop.RangeText(in)))
	}
	return shell.Splittool(append(words, "--offsets")...)
}

func (h *History) warn(text string, args ...any) {
	h.Remarks = append(h.Remarks, job.Remark{Text: fmt.Sprintf(text, args...), IsWarning: true})
}

func (h *History) note(text string, args ...any) {
	h.Remarks = append(h.Remarks, job.Remark{Text: fmt.Sprintf(text, args...)})
}
