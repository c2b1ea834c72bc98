package page

import (
	"cmp"
	"slices"
	"strings"

	"splittool/internal/diagnose"
	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/view"
)

const (
	mostDrawn  = 8   // stages that get pictures
	mostStages = 200 // that are listed
)

// A stage is one that the page draws.
type stage struct {
	*run.Stage
	stats   *diagnose.Stats // nil if it reads a shuffle, or no split can be read
	sizes   *figures.Sizes  // nil if no task has a size
	lengths []int64         // of each task's split or share of the shuffle, or -1
}

// measure works out the sizes of a stage's tasks. With an error, it has those of the splits before it.
func (p *Page) measure(from *run.Stage) (s *stage, err error) {
	s = &stage{Stage: from}
	p.drawn = append(p.drawn, s)
	if from.Splits != nil {
		if s.stats, err = p.Stats(from); s.stats != nil {
			s.sizes, s.lengths = s.stats.Sizes, s.stats.Lengths
		}
		return s, err
	}
	for _, t := range from.Ran {
		if a := t.Main(); a != nil && a.Shuffled >= 0 && t.Index < min(max(from.Count, len(from.Ran)), len(from.Ran)+run.MostUnseen) {
			s.lengths = append(append(s.lengths, slices.Repeat([]int64{-1}, t.Index-len(s.lengths))...), a.Shuffled)
		}
	}
	if s.lengths != nil {
		s.sizes = figures.Describe(s.lengths, "records")
	}
	return s, nil
}

// measureOthers adds the stages that cost most, where the reader can move among stages.
func (p *Page) measureOthers() {
	for _, s := range p.ByCost() {
		if s != p.lead.Stage && len(p.drawn) < mostDrawn && len(s.Ran) > 0 {
			_, _ = p.measure(s) // its sections then say that they have nothing to show
		}
	}
}

// drawing returns a stage as the page draws it, or nil.
func (p *Page) drawing(s *run.Stage) *stage {
	if at := slices.IndexFunc(p.drawn, func(drawn *stage) bool { return drawn.Stage == s }); at >= 0 {
		return p.drawn[at]
	}
	return nil
}

// size returns a task's size in the unit of sizes, or -1. The stage may be nil.
func (s *stage) size(index int) int64 {
	if s == nil || index < 0 || index >= len(s.lengths) {
		return -1
	}
	return s.lengths[index]
}

func (s *stage) isOutlier(index int) bool {
	return s.size(index) >= 0 && s.sizes.IsOutlier(s.size(index))
}

func (s *stage) hasSplitFiles() bool { return s.Splits != nil && s.Title == "" }

func (s *stage) readsShuffle() bool { return s.Splits == nil && len(s.Parents) > 0 }

// whyNoSplits says why a section about splits is empty, or "" if there are splits.
func (s *stage) whyNoSplits() string {
	switch {
	case s.stats != nil && s.stats.Splits == 0:
		return "The job has no splits. Input files that are not empty would fill this."
	case s.hasSplitFiles() && s.stats == nil:
		return "No split can be read. Split files that are whole would fill this."
	case s.hasSplitFiles():
		return ""
	case s.Count == run.Unknown:
		return "The job ended before it had any task. Its staging directory would fill this: give it with --splits."
	case s.Splits == nil:
		return "The stage reads no files, and the records that its tasks got of a shuffle are not known."
	}
	return "The splits are not known. The task logs would fill this: give them with --logs."
}

// A chapter is what the page says of one stage.
type chapter struct {
	Anchor, Title, About string
	State                string
	Noun                 string
	Evidence, Rule       string
	Settings             []string
	Command              string // that draws it, if the page does not

	ReadsShuffle bool
	Sizes        sizes
	Scatter      scatter
	Files        files
	Other        otherTask
}

// An otherTask stands for any task of a stage that the page does not show.
type otherTask struct {
	Prefix  string // of its anchor
	Count   int
	Command string // but for the task's number
}

func (p *Page) chapter(from *run.Stage, shown *tasks) chapter {
	c := chapter{Noun: from.Noun}
	if p.HasNumberedStages() && from.ID != "" {
		c.Anchor, c.Title, c.State = "stage-"+from.ID, view.StageName(from), run.StateWord(from.State)
		c.About = from.CountOf(len(from.Ran)) + ", " + render.Duration(p.Cost(from)) + " in all"
	}
	s := p.drawing(from)
	if s == nil {
		c.Command = p.view.Command(p.StageCommand("report", from).With("-o", c.Anchor+".html"))
		return c
	}
	c.ReadsShuffle = s.readsShuffle()
	c.Sizes, c.Scatter, c.Files = s.drawSizes(shown), s.drawScatter(shown, p.Started), s.drawFiles(shown)
	command := "history"
	if s.Splits != nil {
		command = "dump"
	}
	if s.Splits != nil && p.Started {
		c.Evidence = s.Evidence
	}
	if s.stats != nil {
		c.Rule, c.Settings = s.stats.Rule.Message, p.settings(s.stats.Rule.Settings)
	}
	c.Other = otherTask{Prefix: strings.TrimRight(key{from, 0}.anchor(), "0"), Count: max(s.Count, len(s.lengths))}
	if words := p.StageCommand(command, from); words != nil {
		c.Other.Command = p.view.Command(words.With("--task"))
	}
	return c
}

// otherChapters returns those of the stages but the lead, by the time that their tasks took.
func (p *Page) otherChapters(shown *tasks) (chapters []chapter, more int) {
	if !p.HasNumberedStages() {
		return nil, 0
	}
	others := slices.DeleteFunc(p.ByCost(), func(s *run.Stage) bool { return s == p.lead.Stage })
	for _, s := range others[:min(len(others), mostStages)] {
		chapters = append(chapters, p.chapter(s, shown))
	}
	return chapters, len(others) - len(chapters)
}

// stageOf returns the stage that a finding is about.
func (p *Page) stageOf(f run.Finding) *run.Stage { return cmp.Or(p.Stage(f.Stage), p.lead.Stage) }
