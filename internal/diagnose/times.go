package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"splittool/internal/records/codec"
	"splittool/internal/render"
	"splittool/internal/run"
)

// A task is long if it takes this many times the usual time, and also this much longer.
// On a busy cluster a few seconds mean nothing.
const (
	longFactor = 2.5
	longMargin = 15 * time.Second
)

// Many tasks are short if the usual one takes less than this.
const shortTime = 30 * time.Second

// usual has the medians of the tasks that succeeded. A size or count that is not known is 0.
type usual struct {
	tasks                   int
	took                    time.Duration
	size, records, shuffled int64
	hasRecords              bool
	compressed              bool // most of them read a compressed file
}

func usualOf(s *run.Stage) usual {
	n := len(s.Ran)
	times := make([]time.Duration, 0, n)
	sizes, records, shuffled := make([]int64, 0, n), make([]int64, 0, n), make([]int64, 0, n)
	compressed := 0
	for _, t := range s.Ran {
		a := t.Main()
		if a.Took() < 0 || a.State != run.Succeeded {
			continue
		}
		times = append(times, a.Took())
		compressed += count(isCompressed(t))
		if t.Input.Size >= 0 {
			sizes = append(sizes, t.Input.Size)
		}
		shuffled = append(shuffled, max(a.Shuffled, 0))
		if a.Records >= 0 {
			records = append(records, a.Records)
		}
	}
	return usual{len(times), median(times), median(sizes), median(records), median(shuffled), len(records) > 0, 2*compressed > len(times)}
}

// isCompressed goes by the first file, which is the largest where files are packed by size.
func isCompressed(t *run.Task) bool {
	return len(t.Input.Ranges) > 0 && cmp.Or(codec.ForPath(t.Input.Ranges[0].Path), codec.AddOnForPath(t.Input.Ranges[0].Path)) != nil
}

func median[T ~int64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// A longTask is one that took far longer than the usual one.
type longTask struct {
	*run.Task
	took  time.Duration
	isNow bool    // it has had that time so far, if the job is still running
	work  float64 // how many times the usual input it has; 0 if that is not known
}

func (t longTask) howLong() string {
	if t.isNow {
		return "is stuck now, unless the job was killed from outside: it has run for " + render.Duration(t.took)
	} else if t.Main().State != run.Succeeded {
		return "had not finished after " + render.Duration(t.took)
	}
	return "took " + render.Duration(t.took)
}

func isLong(took, usual time.Duration) bool {
	return float64(took) >= longFactor*float64(usual) && took-usual >= longMargin
}

func (d *Diagnosis) explainTimes(s *run.Stage) {
	u := usualOf(s)
	if u.tasks < 2 {
		d.blameHuge(s)
		return
	}
	before := len(d.Causes)
	long := d.longTasks(s, u)
	// Many long tasks are the job's normal work, beside a crowd of small ones.
	if len(long) <= max(2, len(s.Ran)/5) {
		for _, t := range long[:min(len(long), mostCauses)] {
			if f := d.skewedShuffle(s, t, u); f != nil {
				d.Causes = append(d.Causes, *f)
			} else if s.Splits != nil {
				d.Causes = append(d.Causes, d.blameLong(s, t, u, long))
			}
		}
		if len(long) > mostCauses && s.Splits != nil {
			d.Causes[len(d.Causes)-1].Message += fmt.Sprintf(" %s took long too.",
				render.Count(len(long)-mostCauses, "other "+s.Noun))
		}
	}
	if s.Splits != nil && len(d.Causes) == before && d.blameEmpty(s) {
		return
	}
	if s.Splits != nil && u.tasks >= ManyTasks && u.took < shortTime && !s.SharesProcess && s.State != run.Failed {
		d.blameShort(s, u)
	}
}

// longTasks returns the longest first. A task that did not end counts with the time that it has had.
func (d *Diagnosis) longTasks(s *run.Stage, u usual) (long []longTask) {
	for _, t := range s.Ran {
		a := t.Main()
		if a == nil || a.State == run.Failed || a.StartMS <= 0 || a.State == "" && d.EndMS(a, d.lastMS) != d.lastMS {
			continue
		}
		one := longTask{Task: t, took: run.Milliseconds(d.EndMS(a, d.lastMS) - a.StartMS)}
		one.isNow = a.State == "" && d.NowMS > 0
		// A compressed file is larger than its size says, and its records show that.
		if u.size > 0 && t.Input.Size >= 0 {
			one.work = float64(max(t.Input.Size, 1)) / float64(u.size)
		}
		if u.hasRecords && a.Records >= 0 {
			one.work = max(one.work, float64(max(a.Records, 1))/float64(max(u.records, 1)))
		}
		if isLong(one.took, u.took) {
			long = append(long, one)
		}
	}
	slices.SortStableFunc(long, func(a, b longTask) int { return cmp.Compare(b.took, a.took) })
	return long
}

func (d *Diagnosis) blameLong(s *run.Stage, t longTask, u usual, all []longTask) run.Finding {
	f := run.Finding{Code: SlowSplit, Stage: s.ID, Tasks: []int{t.Index}}
	f.Message = fmt.Sprintf("%s %s, and the median %s took %s. ", subject(s, t.Task), t.howLong(), s.Noun, render.Duration(u.took))
	expected := time.Duration(min(float64(u.took)*t.work, math.MaxInt64/2))
	// Until a task has ended, no count of records shows how much a compressed file holds.
	hidesSize := t.Main().State != run.Succeeded && isCompressed(t.Task) && !u.compressed
	if t.work >= 2 && (hidesSize || !isLong(t.took, expected)) {
		f.Code = LargeSplit
		f.Message += fmt.Sprintf("It is large: %s. %s", compare(t.Task, u), d.reads(t.Task))
		if f.Command = d.StageCommand("stats", s); f.Command != nil {
			f.Fix = "See why its split is so large:"
		}
		return f
	}
	if t.work == 0 {
		f.Message += "Its size is not known, so it may only be large. "
	} else if hidesSize {
		f.Message += "Its input is compressed, unlike that of the others, so it may only be large. "
	} else {
		f.Message += fmt.Sprintf("Its size does not explain that: %s. ", compare(t.Task, u))
	}
	f.Message += d.reads(t.Task) + hostOrInput(s, t, u, all)
	if f.Command = d.BlameCommand(s, t.Task); f.Command != nil {
		f.Fix = "See whether some of its records are odd:"
	}
	return f
}

// compare sets a task's input beside the usual one.
func compare(t *run.Task, u usual) string {
	var own, median []string
	if t.Input.Size >= 0 && u.size > 0 {
		own, median = append(own, render.Size(t.Input.Size)), append(median, render.Size(u.size))
	}
	if n := t.Records(); n >= 0 && u.hasRecords {
		own, median = append(own, render.Count(n, "record")), append(median, render.Number(u.records))
	}
	return fmt.Sprintf("it has %s, against %s", strings.Join(own, " and "), strings.Join(median, " and "))
}

// hostOrInput says what the evidence shows about the other possible cause, a slow host.
func hostOrInput(s *run.Stage, t longTask, u usual, all []longTask) string {
	main := t.Main()
	for _, a := range t.Attempts {
		if a.Host != main.Host && isLong(a.Took(), u.took) {
			return " It was slow on " + main.Host + " and on " + a.Host + ", which points to the input."
		}
	}
	onOtherHost := func(other longTask) bool { return other.Main().Host != main.Host }
	if len(all) >= 3 && !slices.ContainsFunc(all, onOtherHost) {
		return " All of the long " + s.Noun + "s ran on " + main.Host + ", so that host may be the cause."
	}
	return " It ran only on " + main.Host + ", so a slow host is not ruled out."
}

// blameShort gives the advice that the sizes have for small tasks, if they have any.
func (d *Diagnosis) blameShort(s *run.Stage, u usual) {
	const littleInput = 1 << 20 // a task reads this in far less time than it takes to start
	var f run.Finding
	if st, _ := d.Stats(s); st != nil && st.small != "" {
		f = st.Causes[slices.IndexFunc(st.Causes, func(f run.Finding) bool { return f.Code == st.small })]
	} else if u.size == 0 || u.size >= littleInput {
		return
	} else if f.Command = d.StageCommand("stats", s); f.Command != nil {
		f.Fix = "See why there are so many:"
	}
	f.Code, f.Stage, f.Tasks = ShortMaps, s.ID, []int{}
	f.Message = strings.TrimSpace(fmt.Sprintf("The median of the %s took %s. "+
		"With so little input, most of that is starting up. %s", s.CountOf(u.tasks), render.Duration(u.took), f.Message))
	d.Causes = append(d.Causes, f)
}
