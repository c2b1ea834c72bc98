package convert

import (
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/hadoop"
)

// A warning tells of the first split that has one kind of problem, and counts them all.
type warning struct {
	kind, text           string
	first, count, latest int // first and latest are indexes of splits
}

type warnings []*warning

// review notes what an edit may have overlooked in a split that was written. kept was its Record before.
func (ws *warnings) review(h *head, s *format.Split, kept string) {
	if h.HasEntries() && !h.NoLengths && s.Unit != format.UnknownUnit && s.InputLength != s.Length {
		ws.warn(s, "input_length", "is %d, but the fields give %d; remove it to have it worked out",
			s.InputLength, s.Length)
	}
	if problem := s.Inconsistency(); problem != nil {
		ws.warn(s, "fields", "%s: expected %s, found %s", problem.Field, problem.Expected, problem.Found)
	}
	for _, in := range s.Inputs {
		if exception := hadoop.PathException(in.Path); exception != "" {
			ws.warn(s, "fields", "Hadoop refuses the path %q: %s", in.Path, exception)
		} else if in.Start < 0 {
			ws.warn(s, "fields", "no task can read from the start %d", in.Start)
		}
	}
	if kept != "" && s.Record == "" {
		ws.warn(s, "original_record", "no longer agrees with the fields, so the fields were written")
	}
}

func (ws *warnings) warn(s *format.Split, key, message string, args ...any) {
	if w := ws.find(message); w == nil {
		*ws = append(*ws, &warning{message, key + ": " + fmt.Sprintf(message, args...), s.Index, 1, s.Index})
	} else if w.latest != s.Index {
		w.count, w.latest = w.count+1, s.Index
	}
}

func (ws *warnings) find(kind string) *warning {
	if i := slices.IndexFunc(*ws, func(w *warning) bool { return w.kind == kind }); i >= 0 {
		return (*ws)[i]
	}
	return nil
}

// merge takes over the warnings of a run, whose indexes count from start.
func (ws *warnings) merge(later warnings, start int) {
	for _, l := range later {
		if w := ws.find(l.kind); w != nil {
			w.count += l.count
		} else {
			l.first, l.latest = start+l.first, start+l.latest
			*ws = append(*ws, l)
		}
	}
}

func (w *warning) String() string {
	text := fmt.Sprintf(".splits[%d].%s", w.first, w.text)
	if w.count > 1 {
		text += fmt.Sprintf(" (%d splits in all)", w.count)
	}
	return text
}
