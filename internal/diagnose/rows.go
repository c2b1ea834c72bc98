package diagnose

import (
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/records/table"
	"splittool/internal/render"
	"splittool/internal/run"
)

// The codes of the causes that the footers of Parquet and ORC show. Attempts can show empty tasks too.
const (
	EmptyTasks  format.Code = "empty-tasks"
	LargeGroups format.Code = "large-groups"
	SkewedRows  format.Code = "skewed-rows"
)

// Rows are the records that a stage's tasks get, by the footers of its files.
type Rows struct {
	Total  int64    `json:"total"`
	Min    int64    `json:"min"`
	Median int64    `json:"median"`
	Max    int64    `json:"max"`
	Empty  int      `json:"empty_tasks"`
	Known  int      `json:"-"`
	Tasks  []*int64 `json:"tasks"` // nil for one that is not known

	*records.Footers `json:"-"`
}

// lookAtInput reads the footers of the stage's files or, if those are text, the start of a few.
func (st *Stats) lookAtInput() {
	stage, contents := st.Stage, st.Contents
	if st.Damaged || len(st.Largest) == 0 || st.Largest[0].Path == "" {
		return
	}
	footers := stage.Footers
	if footers == nil && stage.Files.HasFooters(st.Largest[0].Path) {
		var files []records.Extent
		for file, spans := range contents.Spans.ByFile() {
			files = append(files, records.Extent{Path: contents.Files.Path(file), End: spans.End(), IsCut: len(spans) > 1})
		}
		footers = stage.Files.Footers(files)
	}
	if footers != nil {
		st.countRows(footers)
		return
	}
	var paths []string
	for _, large := range st.Largest {
		paths = append(paths, large.Path)
	}
	if !stage.Like.Whole && !stage.IsPredicted {
		st.warn(stage.Files.WarnOfQuotedBreaks(paths))
	}
}

func (st *Stats) warn(text string) {
	if text != "" {
		st.Remarks = append(st.Remarks, run.Remark{Text: text, IsWarning: true})
	}
}

func (st *Stats) countRows(footers *records.Footers) {
	st.warn(footers.Gaps())
	counts, unknown := make([]int64, st.Splits), make([]bool, st.Splits)
	for i, size := range st.Lengths {
		unknown[i] = size < 0
	}
	for file, spans := range st.Contents.Spans.ByFile() {
		path := st.Contents.Files.Path(file)
		for _, span := range spans {
			rows := footers.Rows(format.Range{Path: path, Start: span.Start, Length: span.Length})
			counts[span.Split], unknown[span.Split] = hadoop.Sum(counts[span.Split], max(rows, 0)), unknown[span.Split] || rows < 0
		}
	}
	r := &Rows{Footers: footers, Tasks: make([]*int64, st.Splits)}
	var known []int64
	for i, rows := range counts {
		if !unknown[i] {
			r.Tasks[i], known, r.Total = &counts[i], append(known, rows), hadoop.Sum(r.Total, rows)
			r.Empty += int(1 - min(rows, 1))
		}
	}
	if r.Known = len(known); known != nil {
		r.Median, r.Min, r.Max = median(known), slices.Min(known), slices.Max(known)
		st.Records = r
	}
}

// RowCause returns what the footers show and the sizes hide, or nil.
func (st *Stats) RowCause() *run.Finding {
	r := st.Records
	if r == nil || r.Total == 0 {
		return nil
	}
	top := slices.IndexFunc(r.Tasks, func(rows *int64) bool { return rows != nil && *rows == r.Max })
	f := &run.Finding{Tasks: []int{top}, Settings: []run.Setting{}}
	most := fmt.Sprintf("%s gets %s, %.0f%% of them all.", st.Stage.TaskName(top), render.Count(r.Max, "row"), render.Percent(r.Max, r.Total))
	path, groups, pieces := st.mostCut()
	word := r.Format.Group()
	switch largest := largestGroup(groups); {
	case r.Empty >= 2 && 3*r.Empty >= r.Known && pieces > len(groups):
		f.Code = EmptyTasks
		f.Message = fmt.Sprintf("%s of %s get no rows, and %s A %s goes whole to one task, and %s has %s for its %s.",
			render.Number(r.Empty), st.Stage.CountOf(r.Known), most, word, path, render.Count(len(groups), word), render.Count(pieces, "piece"))
	case pieces > len(groups) && largest >= 2*st.Sizes.Median && r.Max >= 2*r.Median:
		f.Code = LargeGroups
		f.Message = fmt.Sprintf("%s has a %s of %s, which goes whole to one task, and %s", path, word, render.Size(largest), most)
	case r.Known >= 3 && r.Max >= 4*r.Median && r.Median > 0 && st.Lengths[top] < 2*st.Sizes.Median:
		f.Code = SkewedRows
		f.Message = fmt.Sprintf("The bytes hide a skew in rows: %s The median %s gets %s.", most, st.Stage.Noun, render.Number(r.Median))
		return f.Advise("Some %ss hold far more rows than others. If the work goes by rows, repartition after reading.", word)
	default:
		return nil
	}
	return f.Advise("Smaller splits will not help. %s", r.Format.HowToShare())
}

// mostCut returns the file that has most pieces beyond its groups.
func (st *Stats) mostCut() (path string, groups []table.Group, pieces int) {
	for file, spans := range st.Contents.Spans.ByFile() {
		name := st.Contents.Files.Path(file)
		if own, known := st.Records.Groups[name]; known && len(own) > 0 && len(spans)-len(own) > pieces-len(groups) {
			path, groups, pieces = name, own, len(spans)
		}
	}
	return path, groups, pieces
}

func largestGroup(groups []table.Group) (length int64) {
	for _, g := range groups {
		length = max(length, g.Length)
	}
	return length
}
