package history

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/contents"
	"splittool/internal/hadoop"
	"splittool/internal/inputformat"
	"splittool/internal/job"
	"splittool/internal/render"
)

// A Source is the evidence for a map's input. It is "" if there is none.
type Source string

// The sources, best first.
const (
	FromStaging Source = "staging"
	FromHistory Source = "history"
	FromLogs    Source = "logs"
	Recomputed  Source = "recomputed"
)

var sourceWords = map[Source]string{
	FromStaging: "the split files",
	FromHistory: "the history",
	FromLogs:    "the task logs",
	Recomputed:  "the saved settings and today's files (inferred)",
}

// Words says what the source is, to follow "from".
func (s Source) Words() string { return sourceWords[s] }

// findInputs gives each map its input, from the best evidence that it has.
func (h *History) findInputs() {
	for _, t := range h.maps {
		h.takeFromLogs(t)
		h.takeFromStatus(t)
	}
	if h.opts.Staged != nil {
		h.takeFromStaging()
	}
	if slices.ContainsFunc(h.maps, func(t *Task) bool { return t.Source == "" }) {
		h.recompute()
	}
	h.listing = cmp.Or(h.opts.Staged, &job.Job{Dir: h.found.Staging}).Listing(h.Config, h.opts.From)
	if h.listing != nil && h.listing.Problem != "" {
		h.note("the splits of DistCp are ranges of a list of files, and %s", h.listing.Problem)
	}
	for _, t := range h.maps {
		h.measure(t)
	}
}

func (h *History) takeFromLogs(t *Task) {
	for _, a := range t.Attempts {
		text := h.logs[a.ID].Split
		if text == "" {
			continue
		}
		t.Inputs, t.Source = hadoop.ParseRanges(text), FromLogs
		for i := range t.Inputs {
			t.Inputs[i].Path = h.qualify(t.Inputs[i].Path)
		}
		if t.Inputs == nil {
			t.Split = text
		}
		return
	}
}

// qualify puts back the file system, which the log line of a combined split leaves out.
func (h *History) qualify(name string) string {
	if !strings.HasPrefix(name, "/") || name == h.Config.Get(conf.KeyDistCpListing) {
		return name
	}
	for _, dir := range inputformat.SavedPaths(h.Config.Get(conf.KeyInputDir)) {
		pattern := hadoop.Unqualified(dir)
		fixed := pattern[:strings.IndexAny(pattern+"*", `*?[{\`)]
		if root, ok := strings.CutSuffix(dir, pattern); ok && root != "" && strings.HasPrefix(name, fixed) {
			return root + name
		}
	}
	return h.Config.Qualify(name)
}

// takeFromStatus uses the status text, in which the record readers of the old API name their range.
func (h *History) takeFromStatus(t *Task) {
	const cutAt = 512 // mapreduce.task.max.status.length
	a := t.Main()
	if a == nil || len(a.Status) >= cutAt || !strings.Contains(a.Status, "+") {
		return
	}
	status, _, _ := strings.Cut(a.Status, " > ") // such as " > sort"
	ranges := hadoop.ParseRanges(status)
	// Each reader within a combined split sets the status anew, so it names only the last range.
	_, class := h.Config.InputFormat()
	f, known := inputformat.Lookup(class)
	if len(ranges) != 1 || !known || f.Rule == inputformat.Combined || t.Source != "" && !sameRanges(ranges, t.Inputs) {
		return
	}
	t.Inputs, t.Source = ranges, FromHistory
}

func sameRanges(a, b []format.Range) bool {
	return slices.EqualFunc(a, b, func(a, b format.Range) bool {
		return a.Start == b.Start && a.Length == b.Length && hadoop.Unqualified(a.Path) == hadoop.Unqualified(b.Path)
	})
}

// takeFromStaging uses the split files, unless they are not those that the job ran with.
func (h *History) takeFromStaging() {
	staged := h.opts.Staged
	var splits []*Task
	var count int
	_, err := staged.Read(job.ReadOptions{}, func(src format.Source) error {
		header, err := src.Header()
		count = header.Count
		return cmp.Or(err, format.Each(src, func(s *format.Split) error {
			splits = append(splits, Planned(s, h.opts.ShowSecrets))
			return nil
		}))
	})
	if err != nil {
		h.warn("%v", err)
	} else {
		count = len(splits)
	}
	if why := h.disagreement(splits, count); why != "" {
		h.warn("the split files of %s are not used: %s", staged.Name, why)
		h.opts.Staged = nil
		return
	}
	for _, t := range h.maps {
		if t.Index < len(splits) && (len(splits[t.Index].Inputs) > 0 || t.Source == "" && splits[t.Index].Split != "") {
			t.Inputs, t.Split, t.Source = splits[t.Index].Inputs, splits[t.Index].Split, FromStaging
		}
	}
}

// Planned returns a map with only its input, which it copies out of the reader's memory.
func Planned(s *format.Split, showSecrets bool) *Task {
	t := &Task{Source: FromStaging, Size: -1}
	for _, in := range s.Inputs {
		t.Inputs = append(t.Inputs, format.Range{Path: strings.Clone(in.Path), Start: in.Start, Length: in.Length})
	}
	if t.Inputs == nil && s.Class != "" {
		words := append([]string{render.ShortClass(s.Class)}, contents.Describe(s, showSecrets)...)
		t.Split = strings.Clone(strings.Join(words, " "))
	}
	return t
}

// disagreement says why splits cannot be the job's own, or returns "".
func (h *History) disagreement(splits []*Task, count int) string {
	config, _ := h.opts.Staged.Conf()
	if id, ok := hadoop.ParseID(path.Base(config.Get(conf.KeyJobDir))); ok && id.Job() != h.ID {
		return "they are those of " + id.Job()
	}
	if h.Inited && count >= 0 && count != h.Maps {
		return fmt.Sprintf("they have %s, and the job had %s", render.Count(count, "split"), render.Count(h.Maps, "map"))
	}
	for _, t := range h.maps {
		if t.Index >= len(splits) || len(t.Inputs) == 0 || len(splits[t.Index].Inputs) == 0 {
			continue
		}
		// A wrapper may log only a part of itself, so one range in common is enough.
		logged := func(in format.Range) bool { return sameRanges([]format.Range{in}, t.Inputs[:1]) }
		if !slices.ContainsFunc(splits[t.Index].Inputs, logged) {
			return fmt.Sprintf("%s read %s, and they say otherwise", t.Name(), hadoop.RangeText(t.Inputs[0]))
		}
	}
	return ""
}

// measure sets a map's size. For DistCp that is the size of the files that it copies.
func (h *History) measure(t *Task) {
	ranges := t.Inputs
	if h.listing != nil {
		files, err := h.listing.Files(&format.Split{Inputs: t.Inputs})
		if err != nil || h.listing.Problem != "" || t.Inputs == nil {
			return
		}
		t.Copies = append([]format.Range{}, files...)
		ranges = t.Copies
	}
	if ranges != nil {
		t.Size = inputformat.Split{Inputs: ranges}.Length()
	}
}

// Evidence says where the maps' inputs come from.
func (h *History) Evidence() string {
	counts := map[Source]int{}
	for _, t := range h.maps {
		counts[t.Source]++
	}
	var parts []string
	for _, source := range []Source{FromStaging, FromHistory, FromLogs, Recomputed} {
		switch n := counts[source]; {
		case n == 0:
		case n == len(h.maps):
			parts = append(parts, source.Words())
		default:
			parts = append(parts, source.Words()+" for "+render.Count(n, "map"))
		}
	}
	var sentences []string
	if parts != nil {
		sentences = append(sentences, "Inputs are from "+strings.Join(parts, ", and ")+".")
	}
	if counts[FromHistory] > 0 && h.Config == nil && len(h.logs) == 0 {
		sentences = append(sentences, "If the job combines files, the history names only each map's last range.")
	}
	if counts[""] > 0 {
		sentences = append(sentences, "The input of "+render.Count(counts[""], "map")+" is not known.")
	}
	if h.notRecomputed != nil && h.Config != nil {
		sentences = append(sentences, fmt.Sprintf("The splits could not be computed again: %v.", h.notRecomputed))
	}
	if counts[""] > 0 && len(h.logs) == 0 {
		id, _ := hadoop.ParseID(h.ID)
		sentences = append(sentences, "Task logs have it: save the output of `yarn logs -applicationId "+id.Application()+
			"`, and give that file with --logs.")
	}
	return strings.Join(sentences, " ")
}

// Staged returns the job's split files, or nil if they are gone or are not the job's own.
func (h *History) Staged() *job.Job { return h.opts.Staged }

// An UnstartedError says that only the settings of a job are left.
type UnstartedError struct {
	ID     string
	Config *conf.Conf // nil if they too were not found
}

func (e *UnstartedError) Error() string {
	return "the split files of " + e.ID + " are gone, and it ended before it had any task"
}

// Recalled returns the job as its split files showed it, as far as the evidence goes.
func (h *History) Recalled() (*job.Job, error) {
	const mostUnseen = 1_000_000 // maps that the history counts but does not name
	switch {
	case h.opts.Staged != nil:
		return h.opts.Staged, nil
	case !h.Inited:
		return nil, &UnstartedError{h.ID, h.Config}
	case h.Maps < 0 || h.Maps > len(h.maps)+mostUnseen:
		return nil, fmt.Errorf("the history of %s counts %d maps, but names only %d", h.ID, h.Maps, len(h.maps))
	}
	_, formatClass := h.Config.InputFormat()
	f, _ := inputformat.Lookup(formatClass)
	class := f.SplitClass()
	splits := make([]inputformat.Split, h.Maps)
	j := &job.Job{Name: h.ID, SavedConf: h.found.Conf, Submitted: time.UnixMilli(h.SubmitMS)}
	for i := range splits {
		if t := h.Task(i); t != nil {
			splits[i] = inputformat.Split{Inputs: t.Inputs, Hosts: t.Hosts}
		}
		ranges := len(splits[i].Inputs)
		if ranges == 0 {
			j.Unknown++
		}
		if h.Config == nil || ranges > 1 && f.Rule != inputformat.Combined {
			class = ""
		}
	}
	if j.Unknown == h.Maps {
		class = ""
	}
	j.Recalled = func() format.Source { return inputformat.NewSource(splits, class) }
	return j, nil
}
