package view

import (
	"cmp"
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/failure"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
)

// In JSON, an unknown value is null.
type jobJSON struct {
	Engine      string  `json:"engine"`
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
	Stage    string        `json:"stage"`
	Index    int           `json:"index"`
	Task     string        `json:"task"`
	Type     string        `json:"type"`
	State    *string       `json:"state"`
	Inputs   []rangeJSON   `json:"inputs"`
	Source   *run.Evidence `json:"source"`
	Begun    []rangeJSON   `json:"begun,omitzero"`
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

// HistoryJSON writes the run, its causes and its tasks as one document.
func (v View) HistoryJSON(d *diagnose.Diagnosis, chosen run.Selection) error {
	job := jobJSON{
		Engine: d.Engine, ID: d.ID, Name: d.Name, User: d.User, State: render.NullIf(d.State, ""), Queue: d.Queue,
		SubmitMS: render.NullIf(d.SubmitMS, 0), FinishMS: render.NullIf(d.FinishMS, 0),
		Masters: len(d.MasterStarts), Diagnostics: render.NullIf(d.Error, ""),
	}
	for _, s := range d.Stages {
		count := map[string]**int{"map": &job.Maps, "reduce": &job.Reduces}[s.Noun]
		if count != nil {
			*count = render.NullIf(s.Count, run.Unknown)
		}
	}
	tasks := func(add func(taskJSON) error) error {
		for _, row := range Rows(d.Run, chosen) {
			if err := add(v.taskJSON(row)); err != nil {
				return err
			}
		}
		return nil
	}
	return v.JSON(struct {
		Job    jobJSON                   `json:"job"`
		Causes []run.Finding             `json:"causes"`
		Tasks  render.JSONList[taskJSON] `json:"tasks"`
	}{job, d.Causes, tasks})
}

func (v View) taskJSON(t Row) taskJSON {
	out := taskJSON{
		Stage: t.Stage.ID, Index: t.Index, Task: t.ID, Type: t.Stage.Noun, State: render.NullIf(t.State, ""),
		Inputs: rangesJSON(t.Input.Ranges), Source: render.NullIf(t.Input.Evidence, ""), Split: v.words(t.Input),
	}
	if t.Input.Begun != nil {
		out.Begun = rangesJSON(t.Input.Begun)
	}
	if t.Input.Copies != nil {
		out.Copies = rangesJSON(t.Input.Copies)
	}
	for _, a := range t.Attempts {
		out.Attempts = append(out.Attempts, attemptJSON{
			ID: a.ID, State: render.NullIf(a.State, ""), Host: render.NullIf(a.Host, ""), StartMS: render.NullIf(a.StartMS, 0),
			FinishMS: render.NullIf(a.FinishMS, 0), Speculative: a.Speculative, Error: render.NullIf(a.Error, ""), Counters: countersJSON(a.Counters),
		})
	}
	return out
}

func rangesJSON(ranges []format.Range) []rangeJSON {
	list := make([]rangeJSON, len(ranges))
	for i, in := range ranges {
		list[i] = rangeJSON(in)
	}
	return list
}

// countersJSON is an object for each group, in the order of the file.
type countersJSON run.Counters

func (c countersJSON) MarshalJSONTo(enc *jsontext.Encoder) error {
	out, group := append(enc.AvailableBuffer(), '{'), ""
	for counter, value := range run.Counters(c).All() {
		switch {
		case len(out) == 1:
			out = append(render.AppendJSONString(out, counter.Group), ":{"...)
		case counter.Group != group:
			out = append(render.AppendJSONString(append(out, "},"...), counter.Group), ":{"...)
		default:
			out = append(out, ',')
		}
		out = strconv.AppendInt(append(render.AppendJSONString(out, counter.Name), ':'), value, 10)
		group = counter.Group
	}
	if len(out) > 1 {
		out = append(out, '}')
	}
	return enc.WriteValue(append(out, '}'))
}

// HistoryCSV writes a row for each attempt, and one for a task that has none.
func (v View) HistoryCSV(d *diagnose.Diagnosis, chosen run.Selection) error {
	out := csv.NewWriter(v.Out)
	_ = out.Write([]string{"index", "task", "type", "state", "inputs", "input_bytes", "source",
		"attempt", "attempt_state", "host", "start_ms", "finish_ms", "records", "error", "stage"})
	cell := func(text string) string { return render.Cell(v.Screen.Text(text)) }
	for _, t := range Rows(d.Run, chosen) {
		var ranges []string
		for _, in := range t.Input.Ranges {
			ranges = append(ranges, hadoop.RangeText(in))
		}
		task := []string{strconv.Itoa(t.Index), cell(t.ID), t.Stage.Noun, cell(t.State),
			cell(cmp.Or(strings.Join(ranges, ","), v.words(t.Input))), ifAtLeast(0, t.Input.Size), string(t.Input.Evidence)}
		if len(t.Attempts) == 0 {
			_ = out.Write(append(task, "", "", "", "", "", "", "", t.Stage.ID))
		}
		for _, a := range t.Attempts {
			_ = out.Write(append(task, cell(a.ID), cell(a.State), cell(a.Host),
				ifAtLeast(1, a.StartMS), ifAtLeast(1, a.FinishMS), ifAtLeast(0, a.Records), cell(failure.Root(a.Error)), t.Stage.ID))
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
