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

const (
	mostTasks  = 2000   // that are shown one by one
	mostPlain  = 500    // of those, that stand out in no way
	mostListed = 20_000 // runs of ids, for the tasks that stand out and found no room
	mostRanges = 20     // of one task
	mostTries  = 40     // attempts of one task: the latest
	mostNamed  = 12     // links in one list
)

// tasks are those that the page shows one by one.
type tasks struct {
	List    []*task
	Timed   bool     // there is a history
	States  []string // for the filter
	LeftOut string
	Rest    string // the ids of those that stand out, and found no room
	Empty   string

	at map[key]*task
}

// A key names a task.
type key struct {
	stage *run.Stage
	index int
}

// A task is a row of the table, with its details.
type task struct {
	Name, ID, State string
	Marks           []string // why it stands out
	Host            string
	Hosts           string // of its split
	Input, Source   string
	Ranges          []string
	MoreRanges      int
	Size, Took      number
	Records         number
	Attempts        []attempt
	Tries           int // how many attempts there are in all
	Command         string
	hasFailure      bool
}

// A number is a cell that sorts by Value, which is -1 if it is not known.
type number struct {
	Value int64
	Text  string
}

func known[N ~int64](n N, spell func(N) string) number {
	if n < 0 {
		return number{-1, "–"}
	}
	return number{int64(n), spell(n)}
}

type attempt struct{ ID, State, Ran, Error string }

// size returns a map's size in the unit of stats, or -1.
func (p *Page) size(index int) int64 {
	if p.stats == nil || index < 0 || index >= len(p.stats.Lengths) {
		return -1
	}
	return p.stats.Lengths[index]
}

func (p *Page) isOutlier(index int) bool {
	return p.size(index) >= 0 && p.stats.Sizes.IsOutlier(p.size(index))
}

// leaveOut says what the page does not show. The first count of the candidates are shown, and the first stand out.
func (shown *tasks) leaveOut(stages []*run.Stage, all []candidate, total, count, notable int) {
	if count == total {
		return
	}
	which, rest := "outliers", "largest"
	if shown.Timed {
		which, rest = "failed tasks and outliers", "longest"
	}
	shown.LeftOut = fmt.Sprintf("Of %s, %s are shown one by one: ", render.Count(total, "task"), render.Number(count))
	if notable == 0 {
		shown.LeftOut += "the " + rest + ". There are no " + strings.Replace(which, " and ", " or ", 1) + "."
		return
	}
	if notable <= count {
		shown.LeftOut += fmt.Sprintf("all %s (%s), and the %s of the rest.", which, render.Number(notable), rest)
		return
	}
	shown.LeftOut += fmt.Sprintf("the first of %s %s. The others are named below the table.",
		render.Number(notable), which)
	left := map[*run.Stage][]int{}
	for _, c := range all[count:notable] {
		left[c.stage] = append(left[c.stage], c.index)
	}
	for _, s := range stages {
		shown.Rest = strings.TrimSpace(shown.Rest + " " + s.TaskNames(left[s], mostListed))
	}
}

// marks returns the codes of the causes that name each task.
func (p *Page) marks() map[key][]string {
	marks := map[key][]string{}
	for _, cause := range p.All(p.stats, nil) {
		for _, index := range cause.Tasks {
			at := key{p.Stage(cause.Stage), index}
			marks[at] = append(marks[at], string(cause.Code))
		}
	}
	return marks
}

// A candidate is a task that may be shown.
type candidate struct {
	key
	rank   int   // above 0 if it stands out
	weight int64 // its time, or else its size
}

func byRank(a, b candidate) int { return cmp.Or(b.rank-a.rank, cmp.Compare(b.weight, a.weight)) }

// candidates returns the tasks that stand out, and then as many of the rest as can be shown. total counts all tasks.
func (p *Page) candidates(marks map[key][]string) (list []candidate, total int, timed bool) {
	var plain []candidate
	add := func(at key, weight int64, rank int) {
		if marks[at] != nil {
			rank = 3
		} else if at.stage == p.lead && p.isOutlier(at.index) {
			rank = max(rank, 2)
		}
		if total++; rank > 0 {
			list = append(list, candidate{at, rank, weight})
		} else {
			plain = keepFirst(plain, candidate{at, rank, weight}, max(mostTasks/2, mostPlain), byRank)
		}
	}
	for _, t := range view.Rows(p.Run, nil) {
		rank := 0
		if t.State == run.Failed {
			rank = 3
		} else if t.HasFailure() {
			rank = 1
		}
		add(key{t.Stage, t.Index}, int64(t.Main().Took()), rank)
	}
	timed = total > 0
	for index := 0; !timed && p.stats != nil && index < p.stats.Splits; index++ {
		add(key{p.lead, index}, p.size(index), 0)
	}
	slices.SortStableFunc(list, byRank)
	return append(list, plain...), total, timed
}

// chooseTasks takes all tasks if they fit, and else those that stand out, and then the longest or largest.
func (p *Page) chooseTasks(most int) *tasks {
	shown := &tasks{at: map[key]*task{}}
	marks := p.marks()
	chosen, total, timed := p.candidates(marks)
	if shown.Timed = timed; len(chosen) == 0 {
		shown.Empty = p.noSplits()
		return shown
	}
	if all := chosen; total > most/2 {
		notable, _ := slices.BinarySearchFunc(all, 0, func(c candidate, _ int) int { return -c.rank })
		chosen = all[:min(notable+mostPlain, most, len(all))]
		shown.leaveOut(p.Stages, all, total, len(chosen), notable)
	}
	for _, c := range chosen {
		shown.at[c.key] = nil
	}
	for _, s := range p.Stages {
		for from, err := range s.Tasks() {
			if err != nil {
				break // the page tells of the damage
			}
			at := key{s, from.Index}
			if _, wanted := shown.at[at]; !wanted {
				continue
			}
			t := p.describe(view.Row{Stage: s, Task: from}, timed)
			if t.Marks = marks[at]; t.Marks == nil && s == p.lead && p.isOutlier(at.index) {
				t.Marks = []string{"outlier"}
			}
			shown.List, shown.at[at] = append(shown.List, t), t
			if timed && !slices.Contains(shown.States, t.State) {
				shown.States = append(shown.States, t.State)
			}
		}
	}
	slices.Sort(shown.States)
	return shown
}

// noSplits says why a section about splits is empty.
func (p *Page) noSplits() string {
	switch {
	case p.stats != nil && p.stats.Splits == 0:
		return "The job has no splits. Input files that are not empty would fill this."
	case p.hasSplitFiles() && p.stats == nil:
		return "No split can be read. Split files that are whole would fill this."
	case p.hasSplitFiles():
		return ""
	case p.lead.Count == run.Unknown:
		return "The job ended before it had any task. Its staging directory would fill this: give it with --splits."
	}
	return "The splits are not known. The task logs would fill this: give them with --logs."
}

// describe keeps no memory of a task, which may be a reader's.
func (p *Page) describe(from view.Row, timed bool) *task {
	in := from.Input
	t := &task{
		Name: from.Name(), ID: cmp.Or(from.ID, from.Name()), Input: p.view.Input(in), Source: in.Evidence.Words(),
		Hosts: strings.Clone(strings.Join(in.Hosts, ", ")), Command: p.view.Command(p.CatCommand(from.Stage, from.Task)),
		Size: known[int64](-1, nil), Took: known(from.Main().Took(), render.Duration), Records: known(from.Records(), render.Number),
	}
	if from.Stage == p.lead && p.size(from.Index) >= 0 {
		t.Size = known(p.size(from.Index), p.stats.Sizes.Spell)
	}
	ranges := in.Ranges
	if len(in.Copies) > 0 {
		ranges = in.Copies
	}
	for _, r := range ranges[:min(len(ranges), mostRanges)] {
		t.Ranges = append(t.Ranges, hadoop.RangeText(r))
	}
	if t.MoreRanges, t.Host = len(ranges)-len(t.Ranges), t.Hosts; !timed {
		return t
	}
	t.Tries, t.hasFailure = len(from.Attempts), from.HasFailure()
	hosts := map[string]bool{}
	previous := ""
	for _, a := range latestAttempts(from.Task) {
		hosts[a.Host] = true
		one := attempt{ID: a.ID, State: run.StateWord(a.State), Ran: view.Ran(a), Error: a.Error}
		if a.Error != "" && a.Error == previous {
			one.Error = "The same error."
		}
		t.Attempts, previous = append(t.Attempts, one), a.Error
	}
	t.State, t.Host = run.StateWord(from.State), strings.Join(slices.Sorted(maps.Keys(hosts)), ", ")
	return t
}

func latestAttempts(t *run.Task) []*run.Attempt {
	return t.Attempts[max(len(t.Attempts)-mostTries, 0):]
}
