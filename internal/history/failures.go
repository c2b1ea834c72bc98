package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/check"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/history/jhist"
	"splittool/internal/render"
)

// The codes of causes.
const (
	FailedSplit format.Code = "failed-split"
	BadHost     format.Code = "bad-host"
	JobFailed   format.Code = "job-failed"
	LargeSplit  format.Code = "large-split"
	SlowSplit   format.Code = "slow-split"
	ShortMaps   format.Code = "short-maps"
)

// mostCauses of one code are given one by one.
const mostCauses = 5

// Explain finds the causes. A healthy job has none.
func (h *History) Explain() {
	h.Causes = []render.Finding{}
	badHosts := h.badHosts()
	failed := h.failedMaps(badHosts)
	everyMap := h.everyMapFails(failed)
	if !everyMap {
		h.blameSplits(failed)
	}
	if everyMap || h.State != "" && h.State != jhist.Succeeded && len(h.Causes) == 0 {
		h.Causes = append(h.Causes, h.jobFailed(failed))
	}
	for _, host := range slices.Sorted(maps.Keys(badHosts)) {
		h.Causes = append(h.Causes, h.blameHost(host, badHosts[host]))
	}
	h.explainTimes()
}

// failedMaps returns the maps that never got through their input, apart from those that failed only on bad hosts.
func (h *History) failedMaps(badHosts map[string]*hostRecord) (failed []*Task) {
	onGoodHost := func(a *jhist.Attempt) bool { return badHosts[a.Host] == nil }
	for _, t := range h.maps {
		failures := t.failures()
		// One failure of a map that was then killed with the job shows nothing.
		gaveUp := t.State == jhist.Failed || len(failures) >= 2
		if gaveUp && !t.finished() && slices.ContainsFunc(failures, onGoodHost) {
			failed = append(failed, t)
		}
	}
	return failed
}

// everyMapFails reports whether no map succeeded and three or more failed alike, which points away from any one split.
func (h *History) everyMapFails(failed []*Task) bool {
	if len(failed) == 0 || slices.ContainsFunc(h.maps, (*Task).finished) {
		return false
	}
	alike, root := 0, h.rootOf(failed[0])
	for _, t := range h.maps {
		if t.hasFailure() && h.rootOf(t) == root {
			alike++
		}
	}
	return alike >= 3
}

func (h *History) rootOf(t *Task) string { return RootError(h.ErrorOf(t.Main())) }

func (h *History) blameSplits(failed []*Task) {
	for i, t := range failed {
		if i == mostCauses {
			rest := indexes(failed[i:])
			message := fmt.Sprintf("%s failed on every attempt too: %s.",
				render.Count(len(rest), "other map"), render.Tasks(rest, 10))
			h.Causes = append(h.Causes, render.Finding{Code: FailedSplit, Tasks: rest, Message: message})
			return
		}
		h.Causes = append(h.Causes, h.blameSplit(t))
	}
}

func indexes(tasks []*Task) (list []int) {
	for _, t := range tasks {
		list = append(list, t.Index)
	}
	return list
}

func (h *History) blameSplit(t *Task) render.Finding {
	failures := t.failures()
	var hosts, roots []string
	for _, a := range failures {
		hosts, roots = append(hosts, a.Host), append(roots, RootError(h.ErrorOf(a)))
	}
	hosts = slices.Compact(slices.Sorted(slices.Values(hosts)))
	times := fmt.Sprintf("all %d of its attempts", len(failures))
	switch len(failures) {
	case 1:
		times = "its only attempt"
	case 2:
		times = "both of its attempts"
	}
	f := render.Finding{Code: FailedSplit, Tasks: []int{t.Index}, Hadoop: h.rootOf(t), Command: h.CatCommand(t)}
	f.Message = fmt.Sprintf("%s failed on %s, on %s. %s", t.Name(), times, render.Some(hosts, 0), reads(t))
	if len(failures) == 1 {
		f.Message += " One failure does not prove that the input is the cause."
	} else if len(slices.Compact(roots)) > 1 {
		f.Message += " The attempts ended with different errors; this is the last."
	}
	if f.Command != nil {
		f.Fix = "Look among its records for one that explains the error:"
	}
	h.addCheck(&f)
	return f
}

// reads says in a sentence what a map reads.
func reads(t *Task) string {
	input := t.Input()
	if t.Copies == nil && len(t.Inputs) > 1 {
		var first []string
		for _, in := range t.Inputs[:min(len(t.Inputs), 3)] {
			first = append(first, hadoop.RangeText(in))
		}
		input = render.Some(first, len(t.Inputs))
	}
	switch {
	case input == "":
		return "Its input is not known."
	case t.Source == Recomputed:
		return "It probably reads " + input + " (inferred from the saved settings and today's files)."
	case t.Copies != nil:
		return "It " + input + "."
	}
	return "It reads " + input + "."
}

// addCheck puts what check knows first, if the split files have an error that Hadoop met.
func (h *History) addCheck(f *render.Finding) (added bool) {
	for _, found := range h.checked() {
		// Check gives a whole exception, and the history may have only a part of it.
		exception, _, _ := strings.Cut(found.Hadoop, ". ")
		met := exception != "" && f.Hadoop != "" &&
			(strings.Contains(f.Hadoop, exception) || strings.Contains(found.Hadoop, f.Hadoop))
		if found.Severity == render.Error && met {
			f.Message += " " + found.Message
			f.Fix, f.Command, f.Offer = found.Fix, found.Command, found.Offer
			return true
		}
	}
	return false
}

func (h *History) checked() []render.Finding {
	if h.findings == nil && h.opts.Staged != nil {
		h.findings = []render.Finding{}
		if report, err := check.Run(h.opts.Staged, check.Options{}); err == nil {
			h.findings = append(h.findings, report.Findings...)
		}
	}
	return h.findings
}

// jobFailed explains a job that no one split made fail.
func (h *History) jobFailed(failed []*Task) render.Finding {
	f := render.Finding{Code: JobFailed, Tasks: []int{}, Message: "The job failed.", Hadoop: RootError(h.Diagnostics)}
	reduce := slices.IndexFunc(h.Tasks, func(t *Task) bool {
		return !t.IsMap && t.State == jhist.Failed && t.hasFailure()
	})
	switch {
	case h.State == jhist.Killed && len(failed) == 0:
		f.Message = "The job was killed."
	case len(failed) > 0:
		f.Message = "No map succeeded, and several failed with the same error. " +
			"So the cause is probably in the job's code or settings, or in all of its input, and not in one split."
		f.Hadoop, f.Command = h.rootOf(failed[0]), h.Command("history", "--task", strconv.Itoa(failed[0].Index))
	case reduce >= 0:
		t := h.Tasks[reduce]
		f.Message = "The reduce " + t.Name() +
			" failed. A reduce reads the output of every map, so no one split is named."
		f.Hadoop, f.Command = h.rootOf(t), h.Command("history", "--task", t.Name())
	case !h.Inited:
		f.Message = "The job failed before it had any task."
	}
	if f.Command != nil {
		f.Fix = "See the whole error:"
	}
	if !h.addCheck(&f) {
		h.explainMetaLimit(&f)
	}
	return f
}

// explainMetaLimit explains the one error of check that needs no split files.
func (h *History) explainMetaLimit(f *render.Finding) {
	_, rest, found := strings.Cut(h.Diagnostics, "Split metadata size exceeded ")
	limit, _, _ := strings.Cut(rest, ".")
	if !found {
		return
	}
	key := h.Config.Name(conf.KeyMetaLimit)
	f.Message += fmt.Sprintf(" Its job.splitmetainfo was over the limit of %s bytes. "+
		"That file grows with the number of splits and of their hosts.", limit)
	f.Settings = []render.Setting{{Key: key}}
	if h.Config.Has(key) {
		f.Settings[0].Value = new(h.Config.Get(key))
	}
	f.Fix = "Make fewer splits, or submit the job with no limit. The application master keeps every split in memory."
	f.Offer = h.Config.Offer(advice.MetainfoLimit, key, "-1")
}

// A hostRecord is how the attempts on one host went.
type hostRecord struct {
	attempts, failures int
	cleared            []*Task // they failed here, and succeeded on another host
	first              *jhist.Attempt
}

// badHosts returns the hosts that failures follow.
func (h *History) badHosts() map[string]*hostRecord {
	hosts := map[string]*hostRecord{}
	var all hostRecord
	for _, t := range h.Tasks {
		for _, a := range t.Attempts {
			if a.State != jhist.Failed && a.State != jhist.Succeeded || a.Host == "" {
				continue
			}
			if hosts[a.Host] == nil {
				hosts[a.Host] = new(hostRecord)
			}
			hosts[a.Host].add(t, a)
			all.add(t, a)
		}
	}
	maps.DeleteFunc(hosts, func(_ string, here *hostRecord) bool {
		// On a large cluster two failures can meet by chance, unless the host ran nothing well.
		enough := len(here.cleared) >= 3 || len(here.cleared) == 2 && here.failures == here.attempts
		rate := float64(here.failures) / float64(here.attempts)
		elsewhere := float64(all.failures-here.failures) / float64(max(all.attempts-here.attempts, 1))
		return !enough || rate < 0.3 || rate < 3*elsewhere
	})
	return hosts
}

func (r *hostRecord) add(t *Task, a *jhist.Attempt) {
	r.attempts++
	if a.State != jhist.Failed {
		return
	}
	r.failures++
	main := t.Main()
	counted := len(r.cleared) > 0 && r.cleared[len(r.cleared)-1] == t
	if main.State == jhist.Succeeded && main.Host != a.Host && !counted {
		r.cleared, r.first = append(r.cleared, t), cmp.Or(r.first, a)
	}
}

func (h *History) blameHost(host string, r *hostRecord) render.Finding {
	onlyMaps := slices.DeleteFunc(slices.Clone(r.cleared), func(t *Task) bool { return !t.IsMap })
	return render.Finding{
		Code: BadHost, Tasks: append([]int{}, indexes(onlyMaps)...), Hadoop: RootError(h.ErrorOf(r.first)),
		Message: fmt.Sprintf("%d of the %d attempts on %s failed. %s that failed there succeeded on another host, "+
			"so the input is not the cause.", r.failures, r.attempts, host, render.Count(len(r.cleared), "task")),
		Fix:     "Look at the disks, memory and node manager log of that host. See one whole error:",
		Command: h.Command("history", "--task", r.cleared[0].Name()),
	}
}
