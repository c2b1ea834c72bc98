package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"splittool/internal/failure"
	"splittool/internal/render"
	"splittool/internal/run"
)

func (d *Diagnosis) explainFailures() {
	badHosts := d.badHosts()
	var others, outlived []*run.Stage
	for _, s := range d.Stages {
		if s.Outlived {
			outlived = append(outlived, s)
		} else {
			others = append(others, s)
		}
	}
	d.explainStages(others, badHosts, d.State != "" && d.State != run.Succeeded && d.State != run.Ended || d.State == "" && d.Error != "")
	first := len(d.Causes)
	d.explainStages(outlived, badHosts, d.State == run.Ended)
	for i := first; i < len(d.Causes); i++ {
		d.Causes[i].Message += " The driver went on after that."
	}
	for _, host := range slices.Sorted(maps.Keys(badHosts)) {
		d.Causes = append(d.Causes, d.blameHost(host, badHosts[host]))
	}
}

// explainStages adds the failures of some stages. If they made a job fail, it adds at least one.
func (d *Diagnosis) explainStages(stages []*run.Stage, badHosts map[string]*hostRecord, jobFailed bool) {
	before := len(d.Causes)
	for _, s := range stages {
		if s.Splits == nil {
			continue
		}
		if failed := d.spareInput(s, failedTasks(s, badHosts)); failAlike(s, failed) {
			d.addFailure(d.allFail(s, failed[0]))
		} else {
			d.blameSplits(s, failed)
		}
	}
	if jobFailed && len(d.Causes) == before {
		d.addFailure(d.jobFailed(stages))
	}
}

// spareInput gives one cause for each error that no input brings about. It returns the tasks that failed otherwise.
func (d *Diagnosis) spareInput(s *run.Stage, failed []*run.Task) (others []*run.Task) {
	byGist := map[string][]*run.Task{}
	var gists []string
	for _, t := range failed {
		gist := failure.Gist(t.LastError())
		if !failure.Of(t.LastError()).Kind.SparesInput() {
			others = append(others, t)
		} else if byGist[gist] = append(byGist[gist], t); len(byGist[gist]) == 1 {
			gists = append(gists, gist)
		}
	}
	for _, gist := range gists[:min(len(gists), mostCauses)] {
		who := subject(s, byGist[gist][0])
		if n := len(byGist[gist]) - 1; n > 0 {
			who += " and " + render.Count(n, "other "+s.Noun)
		}
		d.addFailure(d.withError(s, byGist[gist][0], who+" failed, and no split is to blame."))
	}
	return others
}

// withKnown completes a cause with what is known of its error.
func (d *Diagnosis) withKnown(f *run.Finding, text string) failure.Known {
	known := failure.Of(text)
	f.Kind, f.Error, f.Fix = known.Kind, failure.Root(text), known.Fix
	f.Message = strings.TrimSpace(f.Message + " " + known.Cause)
	for _, key := range known.KeysOf(d.Engine) {
		f.Settings = append(f.Settings, run.SettingsOf(d.Settings, key)...)
	}
	return known
}

// withoutCommand drops the end of a fix that leads up to a command.
func withoutCommand(fix string) string {
	if !strings.HasSuffix(fix, ":") {
		return fix
	}
	return fix[:strings.LastIndex(fix, ". ")+1]
}

// addFailure adds a cause, with what the engine knows of its error.
func (d *Diagnosis) addFailure(f run.Finding) {
	if d.Explain != nil {
		d.Explain(&f)
	}
	d.Causes = append(d.Causes, f)
}

// failedTasks returns those that never got through their input, apart from those that failed only on bad hosts,
// or only to fetch the output of others.
func failedTasks(s *run.Stage, badHosts map[string]*hostRecord) (failed []*run.Task) {
	onGoodHost := func(a *run.Attempt) bool { return badHosts[a.Host] == nil && !a.FetchFailed }
	for _, t := range s.Ran {
		if t.Finished() || !t.HasFailure() {
			continue
		}
		// One failure of a task that was then killed with the job shows nothing.
		failures := t.Failures()
		if gaveUp := t.State == run.Failed || len(failures) >= 2; gaveUp && slices.ContainsFunc(failures, onGoodHost) {
			failed = append(failed, t)
		}
	}
	return failed
}

// failAlike reports whether no task succeeded and three or more failed alike, which points away from any one split.
func failAlike(s *run.Stage, failed []*run.Task) bool {
	if len(failed) == 0 || slices.ContainsFunc(s.Ran, (*run.Task).Finished) {
		return false
	}
	alike, gist := 0, failure.Gist(failed[0].LastError())
	for _, t := range s.Ran {
		if t.HasFailure() && failure.Gist(t.LastError()) == gist {
			alike++
		}
	}
	return alike >= 3
}

func (d *Diagnosis) blameSplits(s *run.Stage, failed []*run.Task) {
	for _, t := range failed[:min(len(failed), mostCauses)] {
		d.addFailure(d.blameSplit(s, t))
	}
	if len(failed) > mostCauses {
		rest := indexes(failed[mostCauses:])
		d.Causes = append(d.Causes, run.Finding{Code: FailedSplit, Stage: s.ID, Tasks: rest,
			Message: fmt.Sprintf("%s failed on every attempt too: %s.",
				render.Count(len(rest), "other "+s.Noun), s.TaskNames(rest, 10))})
	}
}

func (d *Diagnosis) blameSplit(s *run.Stage, t *run.Task) run.Finding {
	failures := t.Failures()
	var hosts, roots []string
	for _, a := range failures {
		hosts, roots = append(hosts, a.Host), append(roots, failure.Gist(a.Error))
	}
	times := fmt.Sprintf("all %d of its attempts", len(failures))
	switch len(failures) {
	case 1:
		times = "its only attempt"
	case 2:
		times = "both of its attempts"
	}
	if hosts = slices.Compact(slices.Sorted(slices.Values(hosts))); hosts[0] != "" {
		times += ", on " + render.Some(hosts, 0)
	}
	f := run.Finding{Code: FailedSplit, Stage: s.ID, Tasks: []int{t.Index}}
	f.Message = fmt.Sprintf("%s failed on %s. %s", subject(s, t), times, d.reads(t))
	if len(failures) == 1 {
		f.Message += " One failure does not prove that the input is the cause."
	} else if len(slices.Compact(roots)) > 1 {
		f.Message += " The attempts ended with different errors; this is the last."
	}
	if d.withKnown(&f, t.LastError()).InInput {
		f.Command = d.BlameCommand(s, t)
	}
	if f.Command == nil {
		f.Fix = withoutCommand(f.Fix)
	}
	return f
}

func (d *Diagnosis) allFail(s *run.Stage, first *run.Task) run.Finding {
	return d.withError(s, first, "No "+s.Noun+" succeeded, and several failed with the same error. "+
		"So the cause is probably in the job's code or settings, or in all of its input, and not in one split.")
}

// withError returns the cause of a job that no one split made fail, with the error of a task.
func (d *Diagnosis) withError(s *run.Stage, t *run.Task, message string) run.Finding {
	f := run.Finding{Code: JobFailed, Stage: s.ID, Tasks: []int{}, Message: message}
	if known := d.withKnown(&f, t.LastError()); known.InInput && known.Kind != failure.Unknown && d.CatCommand(s, t) != nil {
		f.Command = d.BlameCommand(s, t)
	} else if f.Fix, f.Command = withoutCommand(f.Fix), d.TaskCommand("history", s, t.Index); f.Command != nil {
		f.Fix = strings.TrimSpace(f.Fix + " See the whole error:")
	}
	return f
}

// jobFailed explains a job in which no task that reads input is to blame.
func (d *Diagnosis) jobFailed(stages []*run.Stage) run.Finding {
	f := run.Finding{Code: JobFailed, Tasks: []int{}, Message: "The job failed.", Error: failure.Root(d.Error)}
	if d.State == run.Killed {
		f.Message = "The job was killed."
		return f
	}
	for _, s := range stages {
		at := slices.IndexFunc(s.Ran, func(t *run.Task) bool { return t.State == run.Failed && t.HasFailure() })
		if at >= 0 && s.Splits == nil {
			reads := "no input"
			if len(s.Parents) > 0 {
				reads = "the output of every task before it"
			} else if d.OnlyLogs {
				reads = "no file that these logs show"
			}
			return d.withError(s, s.Ran[at], subject(s, s.Ran[at])+" failed. It reads "+reads+", so no one split is named.")
		}
	}
	if !slices.ContainsFunc(d.Stages, func(s *run.Stage) bool { return s.Count != run.Unknown }) {
		f.Message = "The job failed before it had any task."
	}
	d.withKnown(&f, d.Error)
	if f.Fix = withoutCommand(f.Fix); f.Kind == failure.Unknown {
		f.Fix = ""
	}
	return f
}
