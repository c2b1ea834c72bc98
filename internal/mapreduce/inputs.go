package mapreduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/mapreduce/splittext"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/yarn"
)

// findInputs gives each map its input, from the best evidence that it has.
func (r *reader) findInputs() {
	for _, t := range r.maps.Ran {
		r.takeFromLogs(t)
		r.takeFromStatus(t)
	}
	if r.ownSplits != nil {
		r.takeFromStaging()
	}
	if slices.ContainsFunc(r.maps.Ran, func(t *run.Task) bool { return t.Input.Evidence == "" }) {
		r.recompute()
	}
	if listing := r.listing(); listing != nil && listing.Problem != "" {
		r.Note("the splits of DistCp are ranges of a list of files, and %s", listing.Problem)
	}
	known := 0
	for _, t := range r.maps.Ran {
		r.maps.Measure(&t.Input)
		if len(t.Input.Ranges) > 0 || t.Input.Evidence == run.FromStaging { // a log has only a part of other splits
			known++
		}
	}
	if r.maps.Evidence = r.evidence(); r.ownSplits == nil {
		r.maps.Title, r.maps.Missing = r.ID+", without its split files", max(r.maps.Count-known, 0)
	}
}

func (r *reader) takeFromLogs(t *run.Task) {
	at := slices.IndexFunc(t.Attempts, func(a *run.Attempt) bool { return r.logs[a.ID].Split != "" })
	if at < 0 {
		return
	}
	text := r.logs[t.Attempts[at].ID].Split
	in := &t.Input
	in.Evidence, in.Ranges = run.FromLogs, hadoop.ParseRanges(text)
	if in.Split = splittext.Parse(text, r.Settings); in.Split != nil {
		in.Ranges = in.Split.Inputs
		sizeFromCounters(t, in.Split)
	}
	if r.baseClass == "" && strings.HasPrefix(text, "Paths:") {
		combining, _ := rule.Named("combine-text", !r.Settings.Bool(conf.KeyNewAPI))
		r.baseClass = combining.SplitClass()
	}
	for i := range in.Ranges {
		in.Ranges[i].Path = r.qualify(in.Ranges[i].Path)
	}
	if in.Ranges == nil {
		in.Text = text
	}
}

// qualify puts back the file system, which the log line of a combined split leaves out.
func (r *reader) qualify(name string) string {
	if !strings.HasPrefix(name, "/") || r.listing().Is(name) {
		return name
	}
	for _, dir := range rule.SavedPaths(r.Settings.Get(conf.KeyInputDir)) {
		pattern := hadoop.Unqualified(dir)
		fixed := pattern[:strings.IndexAny(pattern+"*", `*?[{\`)]
		if root, ok := strings.CutSuffix(dir, pattern); ok && root != "" && strings.HasPrefix(name, fixed) {
			return root + name
		}
	}
	return r.Settings.Qualify(name)
}

// takeFromStatus uses the status text, in which the record readers of the old API name their range.
func (r *reader) takeFromStatus(t *run.Task) {
	const cutAt = 512 // mapreduce.task.max.status.length
	a := t.Main()
	if a == nil || len(a.Status) >= cutAt || !strings.Contains(a.Status, "+") {
		return
	}
	status, _, _ := strings.Cut(a.Status, " > ") // such as " > sort"
	ranges := hadoop.ParseRanges(status)
	// Each reader within a combined split sets the status anew, so it names only the last range.
	_, class := r.Settings.InputFormat()
	f, known := rule.Lookup(class)
	if len(ranges) == 1 && known && f.Rule != rule.Combined && (t.Input.Evidence == "" || sameRanges(ranges, t.Input.Ranges)) {
		t.Input.Ranges, t.Input.Evidence = ranges, run.FromHistory
	}
}

func sameRanges(a, b []format.Range) bool {
	return slices.EqualFunc(a, b, func(a, b format.Range) bool {
		return a.Start == b.Start && a.Length == b.Length && hadoop.Unqualified(a.Path) == hadoop.Unqualified(b.Path)
	})
}

// takeFromStaging uses the split files, unless they are not those that the job ran with.
func (r *reader) takeFromStaging() {
	var staged []run.Input
	count := run.Unknown
	_, err := r.ownSplits.Read(run.How{Again: true}, func(src format.Source) error {
		header, err := src.Header()
		count = header.Count
		return cmp.Or(err, format.Each(src, func(s *format.Split) error {
			staged = append(staged, run.Input{Ranges: s.Inputs, Split: s}.Clone())
			return nil
		}))
	})
	if err != nil {
		r.Warn("%v", err)
	} else {
		count = len(staged)
	}
	if why := r.disagreement(staged, count); why != "" {
		r.Warn("the split files of %s are not used: %s", r.ownSplits.Name, why)
		r.ownSplits = nil
		return
	}
	for _, t := range r.maps.Ran {
		if t.Index >= len(staged) {
			break
		}
		// A log's words say more than the fields of a split that names no file.
		if in := staged[t.Index]; len(in.Ranges) > 0 || t.Input.Evidence == "" && in.Split != nil {
			t.Input = run.Input{Ranges: in.Ranges, Split: in.Split, Hosts: t.Input.Hosts, Evidence: run.FromStaging}
		}
	}
}

// disagreement says why splits cannot be the job's own, or returns "".
func (r *reader) disagreement(staged []run.Input, count int) string {
	settings, _ := r.ownSplits.Conf()
	if id := jobOf(settings.Get(conf.KeyJobDir)); id != "" && id != r.ID {
		return "they are those of " + id
	}
	if r.history != nil && r.history.Inited && count >= 0 && count != r.maps.Count {
		return fmt.Sprintf("they have %s, and the job had %s", render.Count(count, "split"), r.maps.CountOf(r.maps.Count))
	}
	for _, t := range r.maps.Ran {
		if t.Index >= len(staged) || len(t.Input.Ranges) == 0 || len(staged[t.Index].Ranges) == 0 {
			continue
		}
		// A wrapper may log only a part of itself, so one range in common is enough.
		logged := func(in format.Range) bool { return sameRanges([]format.Range{in}, t.Input.Ranges[:1]) }
		if !slices.ContainsFunc(staged[t.Index].Ranges, logged) {
			return fmt.Sprintf("%s read %s, and they say otherwise", r.maps.TaskName(t.Index), hadoop.RangeText(t.Input.Ranges[0]))
		}
	}
	return ""
}

// evidence says where the maps' inputs come from, and what would tell the others.
func (r *reader) evidence() string {
	sentences, counts := run.Sources(r.maps)
	if counts[run.FromHistory] > 0 && r.Settings == nil && len(r.logs) == 0 {
		sentences = append(sentences, "If the job combines files, the history names only each map's last range.")
	}
	if r.notRecomputed != nil && r.Settings != nil {
		sentences = append(sentences, fmt.Sprintf("The splits could not be computed again: %v.", r.notRecomputed))
	}
	if counts[""] > 0 && len(r.logs) == 0 {
		id, _ := yarn.ParseID(r.ID)
		sentences = append(sentences, "Task logs have it: save the output of `yarn logs -applicationId "+id.Application()+
			"`, and give that file with --logs.")
	}
	if r.OnlyLogs {
		sentences = append(sentences, "A task that left no log is not counted.")
	}
	return strings.Join(sentences, " ")
}

// readSplits reads the split files, or else gives what the other evidence shows of them.
func (r *reader) readSplits(how run.How, use func(format.Source) error) ([]run.Remark, error) {
	const mostUnseen = 1_000_000 // maps that the history counts but does not name
	switch {
	case r.ownSplits != nil:
		return r.ownSplits.Read(how, use)
	case r.maps.Count == run.Unknown:
		return nil, cmp.Or(r.Damage, fmt.Errorf("the split files of %s are gone, and it ended before it had any task", r.ID))
	case r.maps.Count > len(r.maps.Ran)+mostUnseen:
		return nil, fmt.Errorf("%s counts %d maps, but names only %d", r.ID, r.maps.Count, len(r.maps.Ran))
	}
	if how.Form == run.Plain {
		return nil, cmp.Or(use(r.maps.RanSource(cmp.Or(r.splitClass(), r.baseClass))), r.Damage)
	}
	return nil, cmp.Or(use(rule.AsWritten(r.maps.RanSource(r.splitClass()), how.Form >= run.Whole)), r.Damage)
}

// splitClass returns the class that the job's input format gives its splits, or "" if that is not known.
func (r *reader) splitClass() string {
	_, class := r.Settings.InputFormat()
	f, _ := rule.Lookup(class)
	hasSeveral := func(t *run.Task) bool { return len(t.Input.Ranges) > 1 }
	if r.Settings == nil || f.Rule != rule.Combined && slices.ContainsFunc(r.maps.Ran, hasSeveral) {
		return ""
	}
	return f.SplitClass()
}
