package page

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/diagnose"
	"splittool/internal/run"
)

// A scatter sets each map's time against its size.
type scatter struct {
	Empty, Note string
	Across, Up  axis
	Points      []point
	Legend      []string
}

type point struct {
	mark
	X     float64
	Y     int
	Label string
}

func (p *Page) scatter(shown *tasks) scatter {
	if !p.Started {
		return scatter{Empty: noHistory}
	}
	var timed []*run.Task
	var longest int64
	for _, t := range p.lead.Ran {
		if took := t.Main().Took(); took >= 0 && p.size(t.Index) >= 0 {
			timed, longest = append(timed, t), max(longest, took.Milliseconds())
		}
	}
	if timed == nil {
		return scatter{Empty: cmp.Or(p.noSplits(),
			"No map has both a size and a time. Maps of files that have ended would fill this.")}
	}
	out := scatter{Across: p.sizeAxis(), Up: timeAxis("Time", longest)}
	var top []point
	taken := map[[2]int]bool{} // the cells of a grid that have a point for the maps that are not shown
	classes := map[string]bool{}
	for _, t := range timed {
		took := t.Main().Took().Milliseconds()
		dot := point{X: out.Across.share(p.size(t.Index)), Y: height(out.Up.share(took))}
		dot.mark = mark{Task: shown.at[key{p.lead, t.Index}], Class: "others"}
		if cell := [2]int{int(dot.X * 100), dot.Y / 5}; dot.Task == nil {
			if !taken[cell] {
				taken[cell], classes[dot.Class] = true, true
				out.Points = append(out.Points, dot)
			}
			continue
		}
		dot.Class = cmp.Or(map[string]string{run.Succeeded: "succeeded", run.Failed: "failed"}[t.Main().State], "killed")
		if slices.Contains(dot.Task.Marks, string(diagnose.SlowSplit)) ||
			slices.Contains(dot.Task.Marks, string(diagnose.LargeSplit)) {
			dot.Class = "long"
		}
		classes[dot.Class] = true
		dot.Title = fmt.Sprintf("%s: %s in %s, %s", dot.Task.Name, dot.Task.Size.Text, dot.Task.Took.Text, dot.Task.State)
		top = append(top, dot)
	}
	// Those that stand out are drawn last, so that no other covers them.
	order := []string{"succeeded", "killed", "failed", "long"}
	slices.SortStableFunc(top, func(a, b point) int {
		return slices.Index(order, a.Class) - slices.Index(order, b.Class)
	})
	label(top)
	out.Points = append(out.Points, top...)
	out.Legend = legend(classes, append(order, "others")...)
	if classes["others"] {
		out.Note = "A pale point stands for all the other maps near it."
	}
	return out
}

// label names the points of the maps that a cause names, where the names do not cover each other.
func label(points []point) {
	var labelled []point
	for i, dot := range slices.Backward(points) {
		near := func(other point) bool { return max(other.Y-dot.Y, dot.Y-other.Y) < 14 }
		if dot.Task.Marks != nil && len(labelled) < mostNamed && !slices.ContainsFunc(labelled, near) {
			points[i].Label = dot.Task.Name + ", " + dot.Task.Marks[0]
			labelled = append(labelled, dot)
		}
	}
}
