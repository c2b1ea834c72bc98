package page

import (
	"fmt"
	"slices"
	"strconv"

	"splittool/format"
	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/run"
)

const (
	stripHeight = 22
	noteHeight  = 10 // of a lane below the pieces
	stripLanes  = 4  // of pieces that overlap; further ones are drawn over others
)

// A strip is a file, cut into its splits.
type strip struct {
	Path, Size, About string
	Bars              []bar
	Height            int

	whole float64 // how many bytes the picture is wide
}

func (s *stage) drawStrip(f file, whole int64, shown *tasks) strip {
	out := strip{Path: s.stats.Contents.Files.Path(f.id), Size: render.Size(f.size), whole: float64(max(whole, 1))}
	out.addPieces(s, f.spans, shown)
	out.addGroups(s)
	out.addBreaks(s, f.spans)
	return out
}

// place returns a bar for some bytes.
func (out *strip) place(start, end int64, y, height int) bar {
	x := min(max(float64(start)/out.whole, 0), 1)
	out.Height = max(out.Height, y+height)
	return bar{X: x, Width: max(min(float64(end)/out.whole, 1)-x, 0), Y: y, Height: height}
}

func (out *strip) addPieces(s *stage, spans figures.Spans, shown *tasks) {
	out.About = render.Count(len(spans), "split")
	each := (len(spans) + mostColumns - 1) / mostColumns
	if each > 1 {
		out.About += fmt.Sprintf(", drawn %d to a piece", each)
	}
	var lanes lanes[int64]
	for group := range slices.Chunk(spans, each) {
		first, index := group[0], int(group[0].Split)
		b := out.place(first.Start, group.End(), lanes.take(first.Start, group.End(), stripLanes)*(stripHeight+2), stripHeight)
		class, how := s.outcome(index, format.Range{Path: out.Path, Start: first.Start, Length: group.End() - first.Start})
		b.mark = shown.mark(key{s.Stage, index}, fmt.Sprintf("%s: %d+%d%s", s.TaskName(index), first.Start, first.Length, how), class)
		if each == 1 {
			b.label(strconv.Itoa(index))
		}
		out.Bars = append(out.Bars, b)
	}
}

// outcome returns the class of a task's piece, and words for it.
func (s *stage) outcome(index int, piece format.Range) (class, how string) {
	t := s.Task(index)
	switch {
	case t != nil && t.State != run.Succeeded:
		return stateClass(t.State), ", " + run.StateWord(t.State)
	case s.stats.Records != nil && s.stats.Records.Rows(piece) == 0, t != nil && t.Records() == 0:
		return "idle", ", no records"
	case t == nil && s.Ran != nil:
		return "unfinished", ", not started"
	}
	return "succeeded", ""
}

// addGroups draws the row groups or stripes, where the footer was read.
func (out *strip) addGroups(s *stage) {
	if s.stats.Records == nil || len(s.stats.Records.Groups[out.Path]) == 0 {
		return
	}
	groups, word, y := s.stats.Records.Groups[out.Path], s.stats.Records.Format.Group(), out.Height+2
	out.About += ", " + render.Count(len(groups), word)
	for some := range slices.Chunk(groups, (len(groups)+mostColumns-1)/mostColumns) {
		first, last := some[0], some[len(some)-1]
		b := out.place(first.Start, last.Start+last.Length, y, noteHeight)
		b.Class, b.Title = "group", fmt.Sprintf("%s %d: %s", word, first.Index, render.Count(first.Rows, "row"))
		out.Bars = append(out.Bars, b)
	}
}

func (out *strip) addBreaks(s *stage, spans figures.Spans) {
	counts, y := map[string]int{}, out.Height+2
	for broken := range spans.Breaks() {
		kind, by := "gap", "no split"
		if broken.IsOverlap {
			kind, by = "overlap", s.TaskName(int(broken.Before))+" and "+s.TaskName(int(broken.Split))
		}
		if counts[kind]++; counts[kind] <= mostColumns {
			b := out.place(broken.Start, broken.End(), y, noteHeight)
			b.Width = max(b.Width, 0.006) // one byte must show too
			b.Class, b.Title = kind, fmt.Sprintf("%s: bytes %d+%d are in %s", kind, broken.Start, broken.Length, by)
			out.Bars = append(out.Bars, b)
		}
	}
	for _, kind := range []string{"gap", "overlap"} {
		if counts[kind] > 0 {
			out.About += ", " + render.Count(counts[kind], kind)
		}
	}
}
