package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/view"
)

const (
	mostTasks  = 2000   // that are shown one by one
	mostPlain  = 500    // of those, that stand out in no way
	mostListed = 20_000 // runs of ids, for the tasks that stand out and found no room
	rangesEach = 15     // for which there is room, for each task that there is room for
	mostNamed  = 12     // links in one list
)

// tasks are those that the page shows one by one.
type tasks struct {
	List    []*task
	Timed   bool     // there is a history
	States  []string // for the filter
	Stages  []string // the same, if the names of the tasks do not tell them
	LeftOut string
	Rest    string // the ids of those that stand out, and found no room
	Find    string // a command that finds a file's task, if the filter does not see every range
	Empty   string

	at map[key]*task
}

// mark returns a shape that leads to a task.
func (shown *tasks) mark(at key, title, class string) mark {
	return mark{Task: shown.at[at], Anchor: at.anchor(), Title: title, Class: class}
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
		shown.Rest = strings.TrimSpace(shown.Rest + " " + render.Runs(left[s], mostListed, s.FullName))
	}
}

// marks returns the codes of the findings that name each task.
func (p *Page) marks() map[key][]string {
	marks := map[key][]string{}
	for _, f := range p.findings {
		s := p.stageOf(f)
		for _, index := range f.Tasks {
			marks[key{s, index}] = append(marks[key{s, index}], string(f.Code))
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
		} else if p.drawing(at.stage).isOutlier(at.index) {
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
	for index := 0; !timed && index < len(p.lead.lengths)-p.garbled; index++ {
		add(key{p.lead.Stage, index}, p.lead.size(index), 0)
	}
	slices.SortStableFunc(list, byRank)
	return append(list, plain...), total, timed
}

// chooseTasks takes all tasks if they fit, and else those that stand out, and then the longest or largest.
func (p *Page) chooseTasks(most int) *tasks {
	shown := &tasks{at: map[key]*task{}}
	marks := p.marks()
	chosen, total, timed := p.candidates(marks)
	shown.Timed = timed
	if all := chosen; total > most/2 {
		notable, _ := slices.BinarySearchFunc(all, 0, func(c candidate, _ int) int { return -c.rank })
		chosen = all[:min(notable+mostPlain, most, len(all))]
		shown.leaveOut(p.Stages, all, total, len(chosen), notable)
	}
	if len(chosen) > 0 {
		p.addRows(shown, chosen, marks, rangesEach*most/len(chosen))
	}
	if !timed {
		p.addLost(shown)
	}
	if shown.List == nil {
		shown.Empty = p.lead.whyNoSplits()
	}
	for _, c := range chosen[:min(len(chosen), mostNamed)] {
		if t := shown.at[c.key]; t != nil {
			t.IsPrinted = t.HasFailure
		}
	}
	return shown
}

func (p *Page) addRows(shown *tasks, chosen []candidate, marks map[key][]string, mostRanges int) {
	for _, c := range chosen {
		shown.at[c.key] = nil
	}
	stages := slices.DeleteFunc(slices.Clone(p.Stages), func(s *run.Stage) bool { return s == p.lead.Stage || s.Ran == nil })
	for _, s := range slices.Insert(stages, 0, p.lead.Stage) {
		for from, err := range s.Tasks() {
			if err != nil {
				break // the page tells of the damage
			}
			at := key{s, from.Index}
			if _, wanted := shown.at[at]; !wanted {
				continue
			}
			t := p.describe(view.Row{Stage: s, Task: from}, mostRanges)
			if t.Marks = marks[at]; t.Marks == nil && p.drawing(s).isOutlier(at.index) {
				t.Marks = []string{"outlier"}
			}
			if t.MoreRanges > 0 {
				shown.Find = cmp.Or(shown.Find, p.view.Command(p.StageCommand("dump", s).With("--path", "FILE")))
			}
			shown.List, shown.at[at] = append(shown.List, t), t
			if shown.States = addOnce(shown.States, t.State); s.Prefix == "" {
				shown.Stages = addOnce(shown.Stages, s.ID)
			}
		}
	}
	slices.Sort(shown.States)
}

// addLost adds a row for the first few splits that lie in or after damage.
func (p *Page) addLost(shown *tasks) {
	readable, all := p.readable()
	for index := readable; index < min(all, readable+mostPlain); index++ {
		at := key{p.lead.Stage, index}
		t := newTask(at)
		t.Marks, t.Input = []string{"not read"}, "not known, as the split lies in or after the damage"
		shown.List, shown.at[at] = append(shown.List, t), t
	}
}

func addOnce(list []string, s string) []string {
	if s == "" || slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
