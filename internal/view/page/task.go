package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/view"
)

// mostTries is how many attempts of one task are shown: the latest.
const mostTries = 40

// A key names a task.
type key struct {
	stage *run.Stage
	index int
}

// anchor is what follows the # in the address of the task.
func (k key) anchor() string {
	if k.stage.Prefix == "" {
		return fmt.Sprintf("stage-%s-task-%d", k.stage.ID, k.index)
	}
	return k.stage.TaskName(k.index)
}

// A task is a row of the table, with its details.
type task struct {
	Anchor, Name, ID string
	Stage, State     string
	Marks            []string // why it stands out
	HasFailure       bool
	IsPrinted        bool // with its details
	Host             string
	Hosts            string // of its split
	Input, Source    string
	Ranges           []string
	MoreRanges       int
	Size, Took       number
	Records          number
	Attempts         []attempt
	Tries            int // how many attempts there are in all
	Command          string
}

// StandsOut reports whether a cause names the task, or it is an outlier or has failed. It may be nil.
func (t *task) StandsOut() bool { return t != nil && (t.Marks != nil || t.HasFailure) }

// A number is a cell that sorts by Value, which is -1 if it is not known.
type number struct {
	Value int64
	Text  string
}

var unknown = number{-1, "–"}

func known[N ~int64](n N, spell func(N) string) number {
	if n < 0 {
		return unknown
	}
	return number{int64(n), spell(n)}
}

type attempt struct{ ID, State, Ran, Error string }

func latestAttempts(t *run.Task) []*run.Attempt {
	return t.Attempts[max(len(t.Attempts)-mostTries, 0):]
}

func newTask(at key) *task {
	t := &task{Anchor: at.anchor(), Name: at.stage.TaskName(at.index), ID: at.stage.FullName(at.index)}
	t.Stage, t.Size, t.Took, t.Records = at.stage.ID, unknown, unknown, unknown
	return t
}

// describe keeps no memory of a task, which may be a reader's.
func (p *Page) describe(from view.Row, mostRanges int) *task {
	t, in := newTask(key{from.Stage, from.Index}), from.Input
	t.ID, t.Input, t.Source = cmp.Or(from.ID, t.ID), p.view.Input(in), in.Evidence.Words()
	t.Hosts, t.Command = strings.Clone(strings.Join(in.Hosts, ", ")), p.view.Command(p.CatCommand(from.Stage, from.Task))
	if s := p.drawing(from.Stage); s.size(from.Index) >= 0 && s.Splits != nil {
		t.Size = known(s.size(from.Index), s.sizes.Spell)
	} else if s == nil && in.Ranges != nil {
		t.Size = known(in.Size, render.Size)
	}
	ranges := in.Ranges
	if len(in.Copies) > 0 {
		ranges = in.Copies
	}
	for _, r := range ranges[:min(len(ranges), mostRanges)] {
		t.Ranges = append(t.Ranges, hadoop.RangeText(r))
	}
	if t.MoreRanges, t.Host = len(ranges)-len(t.Ranges), t.Hosts; from.Stage.Ran != nil {
		t.addAttempts(from.Task)
	}
	return t
}

func (t *task) addAttempts(from *run.Task) {
	t.State, t.Tries, t.HasFailure = run.StateWord(from.State), len(from.Attempts), from.HasFailure()
	t.Took, t.Records = known(from.Main().Took(), render.Duration), known(from.Records(), render.Number)
	if a := from.Main(); a != nil && a.Records <= 0 && a.Shuffled > 0 {
		t.Records = known(a.Shuffled, render.Number)
	}
	hosts := map[string]bool{}
	previous := ""
	for _, a := range latestAttempts(from) {
		hosts[a.Host] = true
		one := attempt{ID: a.ID, State: run.StateWord(a.State), Ran: view.Ran(a), Error: a.Error}
		if a.Error != "" && a.Error == previous {
			one.Error = "The same error."
		}
		t.Attempts, previous = append(t.Attempts, one), a.Error
	}
	t.Host = strings.Join(slices.Sorted(maps.Keys(hosts)), ", ")
}
