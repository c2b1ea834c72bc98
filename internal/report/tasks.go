package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/history"
	"splittool/internal/history/jhist"
	"splittool/internal/job"
	"splittool/internal/render"
)

const (
	mostTasks  = 2000   // that are shown one by one
	mostPlain  = 500    // of those, that stand out in no way
	mostListed = 20_000 // runs of ids, for the tasks that stand out and found no room
	mostRanges = 20     // of one task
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

	maps map[int]*task
	of   map[*history.Task]*task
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
	Command         string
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

// marks returns the codes of the causes that name each map.
func (p *Page) marks() map[int][]string {
	var causes []render.Finding
	if p.History != nil {
		causes = p.History.Causes
	}
	if p.stats != nil {
		causes = slices.Concat(causes, p.stats.Causes)
	}
	marks := map[int][]string{}
	for _, cause := range causes {
		for _, index := range cause.Tasks {
			marks[index] = append(marks[index], string(cause.Code))
		}
	}
	return marks
}

// A candidate is a task that may be shown. One that has no history is a map.
type candidate struct {
	*history.Task
	index  int
	rank   int   // above 0 if it stands out
	weight int64 // its time, or else its size
}

func (p *Page) candidates(marks map[int][]string) (list []candidate) {
	rank := func(index int) int {
		switch {
		case marks[index] != nil:
			return 3
		case p.isOutlier(index):
			return 2
		}
		return 0
	}
	if p.History == nil || len(p.History.Tasks) == 0 {
		for index := 0; p.stats != nil && index < p.stats.Splits; index++ {
			list = append(list, candidate{index: index, rank: rank(index), weight: p.size(index)})
		}
		return list
	}
	for _, t := range p.History.Tasks {
		c := candidate{Task: t, index: t.Index, weight: int64(history.Took(t.Main()))}
		if t.IsMap {
			c.rank = rank(t.Index)
		}
		if slices.ContainsFunc(t.Attempts, func(a *jhist.Attempt) bool { return a.State == jhist.Failed }) {
			c.rank = max(c.rank, 1)
		}
		if t.State == jhist.Failed {
			c.rank = 3
		}
		list = append(list, c)
	}
	return list
}

func (c candidate) isReduce() bool { return c.Task != nil && !c.IsMap }

// chooseTasks takes all tasks if they fit, and else those that stand out, and then the longest or largest.
func (p *Page) chooseTasks(most int) *tasks {
	shown := &tasks{maps: map[int]*task{}, of: map[*history.Task]*task{}}
	marks := p.marks()
	all := p.candidates(marks)
	shown.Timed = len(all) > 0 && all[0].Task != nil
	chosen := all
	if len(all) > most/2 {
		slices.SortStableFunc(all, func(a, b candidate) int {
			return cmp.Or(b.rank-a.rank, cmp.Compare(b.weight, a.weight))
		})
		notable, _ := slices.BinarySearchFunc(all, 0, func(c candidate, _ int) int { return -c.rank })
		chosen = all[:min(notable+mostPlain, most, len(all))]
		shown.leaveOut(all, len(chosen), notable)
		slices.SortFunc(chosen, byName)
	}
	planned := p.planned(chosen)
	for _, c := range chosen {
		t := p.describe(c, planned[c.index])
		if !c.isReduce() {
			t.Marks, shown.maps[c.index] = marks[c.index], t
			if t.Marks == nil && p.isOutlier(c.index) {
				t.Marks = []string{"outlier"}
			}
		}
		shown.List, shown.of[c.Task] = append(shown.List, t), t
		if shown.Timed && !slices.Contains(shown.States, t.State) {
			shown.States = append(shown.States, t.State)
		}
	}
	slices.Sort(shown.States)
	if len(all) == 0 {
		shown.Empty = p.noSplits()
	}
	return shown
}

func byName(a, b candidate) int {
	switch {
	case a.isReduce() == b.isReduce():
		return a.index - b.index
	case a.isReduce():
		return 1
	}
	return -1
}

// leaveOut says what the page does not show. The first of all are shown, and the first stand out.
func (shown *tasks) leaveOut(all []candidate, count, notable int) {
	if count == len(all) {
		return
	}
	which, rest := "outliers", "largest"
	if shown.Timed {
		which, rest = "failed tasks and outliers", "longest"
	}
	shown.LeftOut = fmt.Sprintf("Of %s, %s are shown one by one: ", render.Count(len(all), "task"), render.Number(count))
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
	var indexes []int
	var reduces []string
	for _, c := range all[count:notable] {
		if c.isReduce() {
			reduces = append(reduces, c.Name())
		} else {
			indexes = append(indexes, c.index)
		}
	}
	slices.Sort(indexes)
	shown.Rest = strings.TrimSpace(render.Tasks(indexes, mostListed) + " " +
		strings.Join(reduces[:min(len(reduces), mostListed)], ", "))
}

// noSplits says why a section about splits is empty.
func (p *Page) noSplits() string {
	switch {
	case p.stats != nil && p.stats.Splits == 0:
		return "The job has no splits. Input files that are not empty would fill this."
	case p.Job != nil && p.stats == nil:
		return "No split can be read. Split files that are whole would fill this."
	case p.Job == nil && !p.History.Inited:
		return "The job ended before it had any task. Its staging directory would fill this: give it with --splits."
	case p.Job == nil:
		return "The splits are not known. The task logs would fill this: give them with --logs."
	}
	return ""
}

// planned reads the splits of the chosen maps that have no history.
func (p *Page) planned(chosen []candidate) map[int]*history.Task {
	planned := map[int]*history.Task{}
	for _, c := range chosen {
		if c.Task == nil {
			planned[c.index] = nil
		}
	}
	if len(planned) == 0 {
		return planned
	}
	// Stats has met the same damage, and the page tells of it.
	_, _ = p.splits.Read(job.ReadOptions{}, func(src format.Source) error {
		return format.Each(src, func(s *format.Split) error {
			if _, wanted := planned[s.Index]; !wanted {
				return nil
			}
			t := history.Planned(s, p.ShowSecrets)
			t.Task = &jhist.Task{Index: s.Index, IsMap: true}
			for _, host := range s.Locations {
				t.Hosts = append(t.Hosts, strings.Clone(host))
			}
			if p.Listing != nil {
				t.Copies, _ = p.Listing.Files(s)
			}
			planned[s.Index] = t
			return nil
		})
	})
	return planned
}

func (p *Page) describe(c candidate, planned *history.Task) *task {
	from := cmp.Or(c.Task, planned, &history.Task{Task: &jhist.Task{Index: c.index, IsMap: true}})
	main := from.Main()
	t := &task{
		Name: from.Name(), ID: cmp.Or(from.ID, from.Name()), Input: from.Input(), Source: from.Source.Words(),
		Hosts: strings.Join(from.Hosts, ", "),
		Size:  known[int64](-1, nil), Took: known(history.Took(main), render.Duration),
		Records: known(from.Records(main), render.Number),
	}
	if from.IsMap && p.size(c.index) >= 0 {
		t.Size = known(p.size(c.index), p.stats.Sizes.Spell)
	}
	ranges := from.Inputs
	if len(from.Copies) > 0 {
		ranges = from.Copies
	}
	for _, in := range ranges[:min(len(ranges), mostRanges)] {
		t.Ranges = append(t.Ranges, hadoop.RangeText(in))
	}
	t.MoreRanges = len(ranges) - len(t.Ranges)
	if len(from.Inputs) > 0 {
		t.Command = p.command(p.Words.Command("cat", "--task", strconv.Itoa(c.index), "--offsets"))
	}
	t.Host = t.Hosts
	if c.Task != nil {
		t.State, t.Host = history.StateWord(from.State), ""
		p.addAttempts(t, from)
	}
	return t
}

func (p *Page) addAttempts(t *task, from *history.Task) {
	hosts := map[string]bool{}
	previous := ""
	for _, a := range from.Attempts {
		hosts[a.Host] = true
		trace := p.History.ErrorOf(a)
		one := attempt{ID: a.ID, State: history.StateWord(a.State), Ran: from.Ran(a), Error: trace}
		if trace != "" && trace == previous {
			one.Error = "The same error."
		}
		t.Attempts, previous = append(t.Attempts, one), trace
	}
	t.Host = strings.Join(slices.Sorted(maps.Keys(hosts)), ", ")
}
