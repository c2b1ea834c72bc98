package history

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/history/jhist"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// A View says how to show a history.
type View struct {
	Width       int // of the terminal, or 0 for a pipe
	Paint       render.Palette
	ShowSecrets bool

	maps    hadoop.Tasks
	reduces []int
}

// AddTasks limits the view to some tasks: maps as dump takes them, or reduces by their ids.
func (v *View) AddTasks(spec string) error {
	for part := range strings.SplitSeq(hadoop.TrimPasted(spec), ",") {
		if id, ok := hadoop.ParseID(part); ok && id.Type == 'r' {
			v.reduces = append(v.reduces, id.Task)
		} else if err := v.maps.Add(part); err != nil {
			return err
		}
	}
	return nil
}

func (v *View) showsAll() bool { return v.maps == nil && v.reduces == nil }

// Within fails if a task was chosen that the job does not have.
func (v *View) Within(h *History) error {
	for _, index := range v.reduces {
		if index >= h.Reduces {
			return fmt.Errorf("the job has no task r_%06d; it has %s", index, render.Count(h.Reduces, "reduce"))
		}
	}
	err := v.maps.Within(h.Maps)
	if err == nil && !v.showsAll() && len(v.tasks(h)) == 0 {
		return errors.New("the history does not name that task")
	}
	return err
}

func (v *View) tasks(h *History) []*Task {
	if v.showsAll() {
		return h.Tasks
	}
	return slices.DeleteFunc(slices.Clone(h.Tasks), func(t *Task) bool {
		return t.IsMap && !v.maps.Has(t.Index) || !t.IsMap && !slices.Contains(v.reduces, t.Index)
	})
}

func (v *View) hide(text string) string {
	if v.ShowSecrets {
		return text
	}
	return secret.Hide(text)
}

func (v *View) causes(h *History) []render.Finding {
	causes := slices.Clone(h.Causes)
	if !v.ShowSecrets {
		render.HideSecrets(causes)
	}
	return causes
}

// In JSON, an unknown value is null.
type jobJSON struct {
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	User        string  `json:"user"`
	State       *string `json:"state"`
	Queue       string  `json:"queue"`
	SubmitMS    *int64  `json:"submit_ms"`
	FinishMS    *int64  `json:"finish_ms"`
	Maps        *int    `json:"maps"`
	Reduces     *int    `json:"reduces"`
	Masters     int     `json:"masters"`
	Diagnostics *string `json:"diagnostics"`
}

type taskJSON struct {
	Index    int           `json:"index"`
	Task     string        `json:"task"`
	Type     string        `json:"type"`
	State    *string       `json:"state"`
	Inputs   []rangeJSON   `json:"inputs"`
	Source   *Source       `json:"source"`
	Split    string        `json:"split,omitempty"`
	Copies   []rangeJSON   `json:"copies,omitzero"`
	Attempts []attemptJSON `json:"attempts"`
}

type rangeJSON struct {
	Path   string `json:"path"`
	Start  int64  `json:"start"`
	Length int64  `json:"length"`
}

type attemptJSON struct {
	ID          string       `json:"id"`
	State       *string      `json:"state"`
	Host        *string      `json:"host"`
	StartMS     *int64       `json:"start_ms"`
	FinishMS    *int64       `json:"finish_ms"`
	Speculative bool         `json:"speculative"`
	Error       *string      `json:"error"`
	Counters    countersJSON `json:"counters"`
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// WriteJSON writes the job, its causes and its tasks as one document.
func (v *View) WriteJSON(w io.Writer, h *History) error {
	job := jobJSON{
		ID: h.ID, Name: v.hide(h.Name), User: h.User, State: orNull(h.State), Queue: h.Queue, Masters: len(h.Masters),
		SubmitMS: orNull(h.SubmitMS), FinishMS: orNull(h.FinishMS), Diagnostics: orNull(v.hide(h.Diagnostics)),
	}
	if h.Inited {
		job.Maps, job.Reduces = &h.Maps, &h.Reduces
	}
	tasks := func(add func(taskJSON) error) error {
		for _, t := range v.tasks(h) {
			if err := add(v.taskJSON(h, t)); err != nil {
				return err
			}
		}
		return nil
	}
	return render.WriteJSON(w, struct {
		Job    jobJSON                   `json:"job"`
		Causes []render.Finding          `json:"causes"`
		Tasks  render.JSONList[taskJSON] `json:"tasks"`
	}{job, v.causes(h), tasks})
}

func (t *Task) kind() string {
	if t.IsMap {
		return "map"
	}
	return "reduce"
}

func (v *View) taskJSON(h *History, t *Task) taskJSON {
	out := taskJSON{
		Index: t.Index, Task: t.ID, Type: t.kind(), State: orNull(t.State),
		Inputs: v.rangesJSON(t.Inputs), Source: orNull(t.Source), Split: v.hide(t.Split), Attempts: []attemptJSON{},
	}
	if t.Copies != nil {
		out.Copies = v.rangesJSON(t.Copies)
	}
	for _, a := range t.Attempts {
		out.Attempts = append(out.Attempts, attemptJSON{
			ID: a.ID, State: orNull(a.State), Host: orNull(a.Host), StartMS: orNull(a.StartMS), FinishMS: orNull(a.FinishMS),
			Speculative: a.Speculative, Error: orNull(v.hide(h.ErrorOf(a))), Counters: countersJSON{a.Counters},
		})
	}
	return out
}

func (v *View) rangesJSON(ranges []format.Range) []rangeJSON {
	list := make([]rangeJSON, len(ranges))
	for i, in := range ranges {
		list[i] = rangeJSON{v.hide(in.Path), in.Start, in.Length}
	}
	return list
}

// countersJSON is an object for each group, in the order of the file.
type countersJSON struct{ jhist.Counters }

func (c countersJSON) MarshalJSONTo(enc *jsontext.Encoder) error {
	out, group := append(enc.AvailableBuffer(), '{'), ""
	for counter := range c.All() {
		switch {
		case len(out) == 1:
			out = append(render.AppendJSONString(out, counter.Group), ":{"...)
		case counter.Group != group:
			out = append(render.AppendJSONString(append(out, "},"...), counter.Group), ":{"...)
		default:
			out = append(out, ',')
		}
		out = render.AppendInt(append(render.AppendJSONString(out, counter.Name), ':'), counter.Value)
		group = counter.Group
	}
	if len(out) > 1 {
		out = append(out, '}')
	}
	return enc.WriteValue(append(out, '}'))
}

// WriteCSV writes a row for each attempt, and one for a task that has none.
func (v *View) WriteCSV(w io.Writer, h *History) error {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"index", "task", "type", "state", "inputs", "input_bytes", "source",
		"attempt", "attempt_state", "host", "start_ms", "finish_ms", "records", "error"})
	for _, t := range v.tasks(h) {
		var ranges []string
		for _, in := range t.Inputs {
			ranges = append(ranges, hadoop.RangeText(in))
		}
		task := []string{strconv.Itoa(t.Index), render.Cell(t.ID), t.kind(), render.Cell(t.State),
			render.Cell(v.hide(cmp.Or(strings.Join(ranges, ","), t.Split))), ifAtLeast(0, t.Size), string(t.Source)}
		if len(t.Attempts) == 0 {
			_ = out.Write(append(task, make([]string, 7)...))
		}
		for _, a := range t.Attempts {
			_ = out.Write(append(task, render.Cell(a.ID), render.Cell(a.State), render.Cell(a.Host),
				ifAtLeast(1, a.StartMS), ifAtLeast(1, a.FinishMS), ifAtLeast(0, t.Records(a)),
				render.Cell(v.hide(RootError(h.ErrorOf(a))))))
		}
	}
	out.Flush()
	return out.Error()
}

// ifAtLeast leaves a cell empty for a number that stands for "not known".
func ifAtLeast(least, n int64) string {
	if n < least {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
