package page

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/figures"
	"splittool/internal/render"
)

// mostColumns is how many bars a picture has at most. A larger job has several maps in each.
const mostColumns = 160

// sizes is the section about the sizes of splits.
type sizes struct {
	Empty    string
	Summary  string
	Axis     axis
	Across   string // the title of the other axis
	Bars     []bar
	MedianY  int
	Buckets  []bucket
	Outliers []*task
	More     int // outliers that are not named
}

// A mark is a shape in a picture. It links to its task, if the page shows that.
type mark struct {
	Task  *task
	Title string
	Class string
}

// A bar is a rectangle. X and Width are shares of the picture's width.
type bar struct {
	mark
	X, Width  float64
	Y, Height int
	Label     string
}

// legend returns the classes that a picture uses, in order.
func legend(used map[string]bool, order ...string) []string {
	return slices.DeleteFunc(order, func(class string) bool { return !used[class] })
}

// Baseline returns how far below its top a bar's label stands.
func (b bar) Baseline() int { return b.Height/2 + 4 }

type bucket struct {
	Label, Count string
	Share        float64
}

func (p *Page) sizes(shown *tasks) sizes {
	if p.stats == nil || p.stats.Sizes == nil {
		return sizes{Empty: cmp.Or(p.noSplits(),
			"These splits do not say how much they read. Splits of files would fill this.")}
	}
	s := p.stats.Sizes
	out := sizes{Axis: p.sizeAxis(), Across: render.Count(s.Splits, "map") + ", largest first"}
	out.MedianY = height(out.Axis.share(s.Median))
	out.Summary = fmt.Sprintf("The smallest is %s, the median %s, and the largest %s.",
		s.Spell(s.Min), s.Spell(s.Median), s.Spell(s.Max))
	most := slices.MaxFunc(s.Histogram, func(a, b figures.Bucket) int { return a.Splits - b.Splits }).Splits
	for _, b := range s.Histogram {
		share := float64(b.Splits) / float64(most)
		if b.Splits > 0 {
			share = max(share, 0.01) // one split must show too
		}
		out.Buckets = append(out.Buckets, bucket{"up to " + s.Spell(b.To), render.Number(b.Splits), share})
	}

	order := make([]int32, 0, len(p.stats.Lengths))
	for index, size := range p.stats.Lengths {
		if size >= 0 {
			order = append(order, int32(index))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(p.size(int(b)), p.size(int(a))) })
	for _, index := range order {
		if !p.isOutlier(int(index)) {
			break
		}
		if t := shown.at[key{p.lead, int(index)}]; t != nil && len(out.Outliers) < mostNamed {
			out.Outliers = append(out.Outliers, t)
		} else {
			out.More++
		}
	}
	columns := min(len(order), mostColumns)
	if columns < len(order) {
		out.Across += fmt.Sprintf("; a bar is the largest of about %s", render.Number((len(order)+columns-1)/columns))
	}
	slot := 1 / float64(max(columns, 3)) // a few maps get no huge bars
	for i := range columns {
		index := int(order[i*len(order)/columns])
		b := bar{X: (float64(i) + 0.1) * slot, Width: 0.8 * slot}
		b.Y = min(height(out.Axis.share(p.size(index))), plotHeight-1)
		b.Height = plotHeight - b.Y
		b.mark = mark{shown.at[key{p.lead, index}], p.lead.TaskName(index) + ": " + s.Spell(p.size(index)), "succeeded"}
		if p.isOutlier(index) {
			b.Class = "outlier"
		}
		out.Bars = append(out.Bars, b)
	}
	return out
}
