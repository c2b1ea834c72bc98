package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"splittool/internal/figures"
	"splittool/internal/render"
)

const (
	stripHeight  = 22
	largestFiles = 8
	brokenFiles  = 4 // smaller files that are shown for their gaps or overlaps
)

// files is the section that shows files cut into their splits.
type files struct {
	Empty, Note string
	Strips      []strip
	Legend      []string
}

type strip struct {
	Path, Size, About string
	Pieces, Breaks    []bar
	Height            int
}

type file struct {
	id    int32
	spans figures.Spans
	size  int64
}

func (p *Page) files(shown *tasks) files {
	if p.stats == nil || len(p.stats.Contents.Spans) == 0 {
		return files{Empty: cmp.Or(p.noSplits(),
			"These splits name no files. A job.split with ranges of files would fill this.")}
	}
	var chosen, broken []file
	largestFirst := func(a, b file) int { return cmp.Compare(b.size, a.size) }
	count := 0
	for id, spans := range p.stats.Contents.Spans.ByFile() {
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
		out.Strips = append(out.Strips, p.strip(f, float64(max(whole, 1)), shown, classes))
	}
	out.Legend = legend(classes, "failed", "gap", "overlap")
	out.Note = "Each strip runs from a file's first byte to the end of its last split. A number is a map's index."
	if !oneScale {
		out.Note += " Each file has its own scale."
	}
	if len(out.Strips) < count {
		out.Note = fmt.Sprintf("%d of %s. %s", len(out.Strips), render.Count(count, "file"), out.Note)
	}
	if unknown := p.stats.Contents.WithoutInputs; unknown > 0 {
		out.Note += fmt.Sprintf(" The files of %s are not known, so a gap may be none.", render.Count(unknown, "map"))
	}
	return out
}

// strip draws a file. The picture is as wide as whole bytes. It notes the classes that it uses.
func (p *Page) strip(f file, whole float64, shown *tasks, classes map[string]bool) strip {
	s := strip{Path: p.stats.Contents.Files.Path(f.id), Size: render.Size(f.size),
		About: render.Count(len(f.spans), "split"), Height: stripHeight}
	place := func(start, end int64) bar {
		x := min(max(float64(start)/whole, 0), 1)
		return bar{X: x, Width: max(min(float64(end)/whole, 1)-x, 0), Height: stripHeight}
	}
	each := (len(f.spans) + mostColumns - 1) / mostColumns
	if each > 1 {
		s.About += fmt.Sprintf(", drawn %d to a piece", each)
	}
	for group := range slices.Chunk(f.spans, each) {
		first, index := group[0], int(group[0].Split)
		b := place(first.Start, group.End())
		b.mark = mark{shown.at[key{p.lead, index}], fmt.Sprintf("%s: %d+%d", p.lead.TaskName(index), first.Start, first.Length),
			"succeeded"}
		if b.Task != nil && b.Task.State == "failed" {
			b.Class, b.Title = "failed", b.Title+", failed"
		}
		if each == 1 {
			b.Label = labelFor(b, strconv.Itoa(index))
		}
		s.Pieces, classes[b.Class] = append(s.Pieces, b), true
	}
	counts := map[string]int{}
	for broken := range f.spans.Breaks() {
		kind, by := "gap", "no split"
		if broken.IsOverlap {
			kind, by = "overlap", p.lead.TaskName(int(broken.Before))+" and "+p.lead.TaskName(int(broken.Split))
		}
		counts[kind]++
		if counts[kind] <= mostColumns {
			b := place(broken.Start, broken.End())
			b.Width = max(b.Width, 0.006) // one byte must show too
			b.Y, b.Height, s.Height = stripHeight+2, 10, stripHeight+12
			b.mark = mark{Class: kind,
				Title: fmt.Sprintf("%s: bytes %d+%d are in %s", kind, broken.Start, broken.Length, by)}
			s.Breaks, classes[kind] = append(s.Breaks, b), true
		}
	}
	for _, kind := range []string{"gap", "overlap"} {
		if counts[kind] > 0 {
			s.About += ", " + render.Count(counts[kind], kind)
		}
	}
	return s
}

// labelFor returns a label if it fits into a bar on a wide screen. A narrow one shows no labels.
func labelFor(b bar, label string) string {
	if b.Width < 0.012*float64(len(label)+1) {
		return ""
	}
	return label
}
