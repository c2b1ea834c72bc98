package page

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/figures"
	"splittool/internal/render"
)

// sizes is the section about the sizes of splits.
type sizes struct {
	Empty    string
	Summary  string
	Axis     axis
	Across   string // the title of the other axis
	Bars     []bar
	MedianY  int
	Buckets  []bucket
	Outliers []outlier
	Noun     string
	More     int // outliers that are not named
}

type outlier struct {
	Task   *task
	Amount string
}

type bucket struct {
	Label, Count string
	Share        float64
}

func (s *stage) drawSizes(shown *tasks) sizes {
	if s.sizes == nil {
		return sizes{Empty: cmp.Or(s.whyNoSplits(),
			"These splits do not say how much they read. Splits of files would fill this.")}
	}
	all := s.sizes
	out := sizes{Noun: s.Noun, Axis: s.sizeAxis(), Across: s.CountOf(all.Splits) + ", largest first"}
	out.MedianY = height(out.Axis.share(all.Median))
	out.Summary = fmt.Sprintf("The smallest is %s, the median %s, and the largest %s.",
		all.Spell(all.Min), all.Spell(all.Median), s.amount(all.Max))
	most := slices.MaxFunc(all.Histogram, func(a, b figures.Bucket) int { return a.Splits - b.Splits }).Splits
	for _, b := range all.Histogram {
		share := float64(b.Splits) / float64(most)
		if b.Splits > 0 {
			share = max(share, 0.01) // one split must show too
		}
		out.Buckets = append(out.Buckets, bucket{"up to " + all.Spell(b.To), render.Number(b.Splits), share})
	}

	order := make([]int32, 0, len(s.lengths))
	for index, size := range s.lengths {
		if size >= 0 {
			order = append(order, int32(index))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(s.size(int(b)), s.size(int(a))) })
	for _, index := range order {
		if !s.isOutlier(int(index)) {
			break
		}
		if t := shown.at[key{s.Stage, int(index)}]; t != nil && len(out.Outliers) < mostNamed {
			out.Outliers = append(out.Outliers, outlier{t, s.spell(int(index))})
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
		b.Y = min(height(out.Axis.share(s.size(index))), plotHeight-1)
		b.Height = plotHeight - b.Y
		b.mark = shown.mark(key{s.Stage, index}, s.TaskName(index)+": "+s.spell(index), "succeeded")
		if s.isOutlier(index) {
			b.Class = "outlier"
		}
		out.Bars = append(out.Bars, b)
	}
	return out
}

// spell writes the size of a task.
func (s *stage) spell(index int) string { return s.amount(s.size(index)) }

func (s *stage) amount(size int64) string {
	if s.Splits == nil {
		return render.Count(size, "record")
	}
	return s.sizes.Spell(size)
}
