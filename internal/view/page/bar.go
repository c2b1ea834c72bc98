package page

import (
	"cmp"
	"slices"

	"splittool/internal/run"
)

// mostColumns is how many bars a picture has at most. A larger job has several tasks in each.
const mostColumns = 160

// A mark is a shape in a picture.
type mark struct {
	Anchor string // of its task, if it has one
	Task   *task  // if the page shows that
	Title  string
	Class  string
}

// A bar is a rectangle. X and Width are shares of the picture's width.
type bar struct {
	mark
	X, Width  float64
	Y, Height int
	Label     string
	IsTight   bool // the label fits only on a wide screen
}

// Baseline returns how far below its top a bar's label stands.
func (b bar) Baseline() int { return b.Height/2 + 4 }

// label gives a bar a label, if that fits.
func (b *bar) label(text string) {
	const onWide, onPhone = 0.012, 0.021 // the share that a character takes
	if size := float64(len(text) + 1); b.Width >= onWide*size {
		b.Label, b.IsTight = text, b.Width < onPhone*size
	}
}

// lanes has the end of the latest bar in each lane.
type lanes[N cmp.Ordered] []N

// take gives a bar the first lane that is free or, if there are most already, the one that is free soonest.
func (l *lanes[N]) take(from, to N, most int) (lane int) {
	lane = slices.IndexFunc(*l, func(end N) bool { return end <= from })
	if lane < 0 && len(*l) < most {
		lane, *l = len(*l), append(*l, to)
	} else if lane < 0 {
		lane = slices.Index(*l, slices.Min(*l))
	}
	(*l)[lane] = to
	return lane
}

// stateClass returns the class of a task or an attempt that ended in a state.
func stateClass(state string) string {
	return cmp.Or(map[string]string{run.Succeeded: "succeeded", run.Failed: "failed", "": "unfinished"}[state], "killed")
}

// legend returns the classes that a picture uses, in order.
func legend(used map[string]bool, order ...string) []string {
	return slices.DeleteFunc(order, func(class string) bool { return !used[class] })
}
