package history

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"splittool/internal/history/jhist"
	"splittool/internal/render"
	"splittool/internal/stats"
)

// A map is long if it takes this many times the usual time, and also this much longer.
// On a busy cluster a few seconds mean nothing.
const (
	longFactor = 2.5
	longMargin = 15 * time.Second
)

// Maps are short if there are at least this many, and the usual one takes less than this.
const (
	manyMaps  = 20
	shortTime = 30 * time.Second
)

// usual has the medians of the maps that succeeded. A size or count that is not known is 0.
type usual struct {
	maps          int
	took          time.Duration
	size, records int64
}

func (h *History) usual() usual {
	var times []time.Duration
	var sizes, records []int64
	for _, t := range h.maps {
		a := t.Main()
		if Took(a) < 0 || a.State != jhist.Succeeded {
			continue
		}
		times = append(times, Took(a))
		if t.Size >= 0 {
			sizes = append(sizes, t.Size)
		}
		if n := t.Records(a); n >= 0 {
			records = append(records, n)
		}
	}
	return usual{len(times), median(times), median(sizes), median(records)}
}

func median[T ~int64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// A longMap is one that took far longer than the usual one.
type longMap struct {
	*Task
	took time.Duration
	work float64 // how many times the usual input it has; 0 if that is not known
}

func isLong(took, usual time.Duration) bool {
	return float64(took) >= longFactor*float64(usual) && took-usual >= longMargin
}

func (h *History) explainTimes() {
	u := h.usual()
	if u.maps < 2 {
		return
	}
	long := h.longMaps(u)
	// Many long maps are the job's normal work, beside a crowd of small ones.
	if len(long) <= max(2, len(h.maps)/5) {
		for _, m := range long[:min(len(long), mostCauses)] {
			h.Causes = append(h.Causes, h.blameLong(m, u, long))
		}
		if len(long) > mostCauses {
			h.Causes[len(h.Causes)-1].Message += fmt.Sprintf(" %s took long too.",
				render.Count(len(long)-mostCauses, "other map"))
		}
	}
	if u.maps >= manyMaps && u.took < shortTime && !h.Uber {
		h.blameShort(u)
	}
}

// longMaps returns the longest first. A map that did not end counts with the time that it has had.
func (h *History) longMaps(u usual) (long []longMap) {
	last := h.LastMS()
	for _, t := range h.maps {
		a := t.Main()
		if a == nil || a.State == jhist.Failed || a.StartMS <= 0 || a.State == "" && h.EndMS(a, last) != last {
			continue
		}
		m := longMap{Task: t, took: milliseconds(h.EndMS(a, last) - a.StartMS)}
		// A compressed file is larger than its size says, and its records show that.
		if u.size > 0 && t.Size >= 0 {
			m.work = float64(max(t.Size, 1)) / float64(u.size)
		}
		if n := t.Records(a); u.records > 0 && n >= 0 {
			m.work = max(m.work, float64(max(n, 1))/float64(u.records))
		}
		if isLong(m.took, u.took) {
			long = append(long, m)
		}
	}
	slices.SortStableFunc(long, func(a, b longMap) int { return cmp.Compare(b.took, a.took) })
	return long
}

// LastMS returns the latest time in the history.
func (h *History) LastMS() int64 {
	last := max(h.FinishMS, h.LaunchMS, h.SubmitMS)
	for _, t := range h.Tasks {
		for _, a := range t.Attempts {
			last = max(last, a.StartMS, a.FinishMS)
		}
	}
	return last
}

// EndMS returns when an attempt ended or, if it has no end, the latest time at which it may still have run.
// It is given LastMS.
func (h *History) EndMS(a *jhist.Attempt, last int64) int64 {
	if a.State != "" {
		return max(a.FinishMS, a.StartMS)
	}
	for _, master := range h.Masters {
		if master.StartMS > a.StartMS { // it died with its own master
			return master.StartMS
		}
	}
	return last
}

func (h *History) blameLong(m longMap, u usual, all []longMap) render.Finding {
	a := m.Main()
	took := "took " + render.Duration(m.took)
	if a.State != jhist.Succeeded {
		took = "had not finished after " + render.Duration(m.took)
	}
	f := render.Finding{Code: SlowSplit, Tasks: []int{m.Index}}
	f.Message = fmt.Sprintf("%s %s, and the median map took %s. ", m.Name(), took, render.Duration(u.took))
	expected := time.Duration(min(float64(u.took)*m.work, math.MaxInt64/2))
	if m.work >= 2 && !isLong(m.took, expected) {
		f.Code = LargeSplit
		f.Message += fmt.Sprintf("It is large: %s. %s", compare(m.Task, u), reads(m.Task))
		if f.Command = h.Command("stats"); f.Command != nil {
			f.Fix = "See why its split is so large:"
		}
		return f
	}
	if m.work == 0 {
		f.Message += "Its size is not known, so it may only be large. "
	} else {
		f.Message += fmt.Sprintf("Its size does not explain that: %s. ", compare(m.Task, u))
	}
	f.Message += reads(m.Task) + hostOrInput(m, u, all)
	if f.Command = h.CatCommand(m.Task); f.Command != nil {
		f.Fix = "Look among its records for some that cost more than others:"
	}
	return f
}

// compare sets a map's input beside the usual one.
func compare(t *Task, u usual) string {
	var own, median []string
	if t.Size >= 0 && u.size > 0 {
		own, median = append(own, render.Size(t.Size)), append(median, render.Size(u.size))
	}
	if n := t.Records(t.Main()); n >= 0 && u.records > 0 {
		own, median = append(own, render.Count(n, "record")), append(median, render.Number(u.records))
	}
	return fmt.Sprintf("it has %s, against %s", strings.Join(own, " and "), strings.Join(median, " and "))
}

// hostOrInput says what the evidence shows about the other possible cause, a slow host.
func hostOrInput(m longMap, u usual, all []longMap) string {
	main := m.Main()
	for _, a := range m.Attempts {
		if a.Host != main.Host && isLong(Took(a), u.took) {
			return " It was slow on " + main.Host + " and on " + a.Host + ", which points to the input."
		}
	}
	onOtherHost := func(other longMap) bool { return other.Main().Host != main.Host }
	if len(all) >= 3 && !slices.ContainsFunc(all, onOtherHost) {
		return " All of the long maps ran on " + main.Host + ", so that host may be the cause."
	}
	return " It ran only on " + main.Host + ", so a slow host is not ruled out."
}

func (h *History) blameShort(u usual) {
	const littleInput = 1 << 20 // a map reads this in far less time than its container takes to start
	var advice *render.Finding
	if st := h.Stats(); st != nil {
		advice = st.SmallMaps()
	}
	if advice == nil && (u.size == 0 || u.size >= littleInput) {
		return
	}
	f := render.Finding{}
	if advice != nil {
		f = *advice
	} else if f.Command = h.Command("stats"); f.Command != nil {
		f.Fix = "See why there are so many:"
	}
	f.Code, f.Tasks = ShortMaps, []int{}
	f.Message = strings.TrimSpace(fmt.Sprintf("The median of the %s took %s. "+
		"With so little input, most of that is starting up. %s",
		render.Count(u.maps, "map"), render.Duration(u.took), f.Message))
	h.Causes = append(h.Causes, f)
}

// Stats returns the figures of the job's splits, or nil if those are not known.
func (h *History) Stats() *stats.Stats {
	if h.stats != nil {
		return h.stats
	}
	j, err := h.Recalled()
	if err != nil {
		return nil
	}
	h.stats, _, _ = stats.Of(j, stats.Options{Config: h.Config, Listing: h.listing})
	return h.stats
}
