package page

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/figures"
	"splittool/internal/render"
)

const (
	largestFiles = 8
	brokenFiles  = 4 // smaller files that are shown for their gaps or overlaps
)

// files is the section that shows files cut into their splits.
type files struct {
	Empty, Note string
	Strips      []strip
	Legend      []string
}

type file struct {
	id    int32
	spans figures.Spans
	size  int64
}

func (s *stage) drawFiles(shown *tasks) files {
	if s.stats == nil || len(s.stats.Contents.Spans) == 0 {
		return files{Empty: cmp.Or(s.whyNoSplits(),
			"These splits name no files. A job.split with ranges of files would fill this.")}
	}
	var chosen, broken []file
	largestFirst := func(a, b file) int { return cmp.Compare(b.size, a.size) }
	count := 0
	for id, spans := range s.stats.Contents.Spans.ByFile() {
		f := file{id, spans, spans.End()}
		chosen = keepFirst(chosen, f, largestFiles, largestFirst)
		for range spans.Breaks() {
			broken = keepFirst(broken, f, largestFiles+brokenFiles, largestFirst)
			break
		}
		count++
	}
	for _, f := range broken {
		if len(chosen) < largestFiles+brokenFiles && !slices.ContainsFunc(chosen, func(c file) bool { return c.id == f.id }) {
			chosen = append(chosen, f)
		}
	}
	// Beside a far larger file, a strip would be too short to show its splits.
	oneScale := chosen[len(chosen)-1].size >= chosen[0].size/10
	var out files
	classes := map[string]bool{}
	for _, f := range chosen {
		whole := f.size
		if oneScale {
			whole = chosen[0].size
		}
		drawn := s.drawStrip(f, whole, shown)
		for _, b := range drawn.Bars {
			classes[b.Class] = true
		}
		out.Strips = append(out.Strips, drawn)
	}
	out.Legend = legend(classes, "failed", "killed", "unfinished", "idle", "group", "gap", "overlap")
	out.Note = "Each strip runs from a file's first byte to the end of its last split. A number is that of a " + s.Noun + "."
	if classes["group"] {
		out.Note += " A " + s.stats.Records.Format.Group() + " goes whole to one " + s.Noun + "."
	}
	if !oneScale {
		out.Note += " Each file has its own scale."
	}
	if len(out.Strips) < count {
		out.Note = fmt.Sprintf("%d of %s. %s", len(out.Strips), render.Count(count, "file"), out.Note)
	}
	if unknown := s.stats.Contents.WithoutInputs; unknown > 0 {
		out.Note += fmt.Sprintf(" The files of %s are not known, so a gap may be none.", s.CountOf(unknown))
	}
	return out
}
