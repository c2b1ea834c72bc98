package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"splittool/internal/diagnose"
	"splittool/internal/render"
	"splittool/internal/run"
)

// pointSize is the room that a point, or a line of text, takes in pixels.
const pointSize = 16

// A scatter sets each task's time against its size.
type scatter struct {
	Empty, Note string
	Across, Up  axis
	Points      []point
	Named       []point // drawn over the others
	Legend      []string
}

type point struct {
	mark
	X     float64
	Y     int
	Shift int // in pixels across, so that it covers no other that is named

	Label          string
	LabelX, LabelY int // from the point's true place
}

// pointClasses are in the order that they are drawn, so that no other covers those that stand out.
var pointClasses = []string{"others", "succeeded", "killed", "failed", "long"}

func (s *stage) drawScatter(shown *tasks, hasHistory bool) scatter {
	if !hasHistory {
		return scatter{Empty: noHistory}
	}
	var timed []*run.Task
	var longest int64
	for _, t := range s.Ran {
		if took := t.Main().Took(); took >= 0 && s.size(t.Index) >= 0 {
			timed, longest = append(timed, t), max(longest, took.Milliseconds())
		}
	}
	if timed == nil {
		return scatter{Empty: cmp.Or(s.whyNoSplits(),
			fmt.Sprintf("No %s has both a size and a time. Those that read files and have ended would fill this.", s.Noun))}
	}
	out := scatter{Across: s.sizeAxis(), Up: timeAxis("Time", longest)}
	taken := map[[2]int]bool{} // the cells of a grid that have a point for the tasks that are not shown
	classes := map[string]bool{}
	for _, t := range timed {
		took := t.Main().Took()
		dot := point{X: out.Across.share(s.size(t.Index)), Y: height(out.Up.share(took.Milliseconds()))}
		dot.mark = shown.mark(key{s.Stage, t.Index}, "", "others")
		if cell := [2]int{int(dot.X * 100), dot.Y / 5}; dot.Task != nil {
			dot.Class = pointClass(t, dot.Task.Marks)
		} else if taken[cell] {
			continue
		} else {
			taken[cell] = true
		}
		dot.Title = fmt.Sprintf("%s: %s in %s, %s", s.TaskName(t.Index), s.spell(t.Index), render.Duration(took), run.StateWord(t.State))
		out.Points, classes[dot.Class] = append(out.Points, dot), true
	}
	slices.SortStableFunc(out.Points, func(a, b point) int {
		return slices.Index(pointClasses, a.Class) - slices.Index(pointClasses, b.Class)
	})
	out.name()
	out.Legend = legend(classes, slices.Concat(pointClasses[1:], pointClasses[:1])...)
	if classes["others"] {
		out.Note += fmt.Sprintf(" A pale point stands for all the other %ss near it.", s.Noun)
	}
	return out
}

func pointClass(t *run.Task, marks []string) string {
	for _, code := range []string{string(diagnose.SlowSplit), string(diagnose.LargeSplit), string(diagnose.SkewedShuffle)} {
		if slices.Contains(marks, code) {
			return "long"
		}
	}
	return cmp.Or(map[string]string{run.Succeeded: "succeeded", run.Failed: "failed"}[t.Main().State], "killed")
}

// name labels the first few points that a cause names. None of them covers another, and no label does.
func (out *scatter) name() {
	unnamed := 0
	for i, dot := range slices.Backward(out.Points) {
		if dot.Task == nil || dot.Task.Marks == nil {
			continue
		} else if len(out.Named) == mostNamed {
			unnamed++
			continue
		}
		dot.Label = dot.Task.Name + ", " + dot.Task.Marks[0]
		out.Named, out.Points = append(out.Named, dot), slices.Delete(out.Points, i, i+1)
	}
	slices.SortStableFunc(out.Named, func(a, b point) int { return cmp.Or(a.Y-b.Y, cmp.Compare(a.Task.Name, b.Task.Name)) })
	widest := out.moveApart()
	if widest > 0 {
		out.Note = "Named points that would cover each other are moved apart, sideways."
	}
	if unnamed > 0 {
		out.Note += " The table names " + render.Number(unnamed) + " more."
	}
	free := 0 // the first height at which no label stands
	for i := range out.Named {
		dot := &out.Named[i]
		y := min(max(dot.Y, free), plotHeight-pointSize*(len(out.Named)-1-i))
		dot.LabelX, dot.LabelY, free = dot.inward()*(widest+pointSize), y-dot.Y, y+pointSize
	}
}

// moveApart returns the widest shift.
func (out *scatter) moveApart() (widest int) {
	const narrowPlot = 290 // pixels, on a phone
	for i := range out.Named {
		dot := &out.Named[i]
		for _, other := range out.Named[:i] {
			if dot.Y-other.Y < pointSize && math.Abs(dot.X-other.X)*narrowPlot < pointSize {
				dot.Shift = dot.inward() * max(dot.inward()*dot.Shift, dot.inward()*other.Shift+pointSize)
			}
		}
		widest = max(widest, dot.inward()*dot.Shift)
	}
	return widest
}

// inward is the way across to the middle of the picture.
func (dot point) inward() int {
	if dot.X > 0.5 {
		return -1
	}
	return 1
}
