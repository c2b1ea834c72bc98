package diagnose

import (
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

// The codes of the causes that sizes show, in any engine.
const (
	Unsplittable format.Code = "unsplittable"
	Straggler    format.Code = "straggler"
	SmallFiles   format.Code = "small-files"
	FewHosts     format.Code = "few-hosts"
)

// ManyTasks is how many small or short tasks it takes to matter.
const ManyTasks = 20

// Stats explain a stage's number of tasks, their skew and their locality.
type Stats struct {
	*figures.Summary
	Rule     run.Rule      `json:"rule"`
	Causes   []run.Finding `json:"causes"`
	Metainfo *run.Limit    `json:"metainfo"`
	Records  *Rows         `json:"records,omitzero"`

	Stage   *run.Stage   `json:"-"`
	Remarks []run.Remark `json:"-"`
	small   format.Code
}

// Measure sums up a stage's splits. With damage it gives the figures of those before it, if any, and the error.
func Measure(stage *run.Stage, how run.How) (*Stats, error) {
	st := &Stats{Stage: stage}
	var err error
	st.Remarks, err = stage.Read(how, func(src format.Source) (err error) {
		st.Summary, err = figures.Of(src, st.asCopied)
		return err
	})
	if err != nil && (st.Summary == nil || st.Splits == 0) {
		return nil, err
	}
	st.Damaged = err != nil
	if stage.OmitsHosts && len(st.Hosts) == 0 {
		st.NoHost = nil
	}
	for i, large := range st.Largest {
		st.Largest[i].Task = stage.TaskName(large.Index)
	}
	return st, err
}

// StatsOf is Measure, with the rule and the causes.
func StatsOf(stage *run.Stage, how run.How) (*Stats, error) {
	st, err := Measure(stage, how)
	if st == nil {
		return nil, err
	}
	common := run.Common{Large: st.largeSplit(), SmallFiles: st.smallFiles()}
	explained := stage.Rule(st.Summary, common)
	st.Rule, st.Causes, st.Metainfo, st.small = explained.Rule, explained.Causes, explained.Metainfo, explained.Small
	for _, warning := range explained.Warnings {
		st.warn(warning)
	}
	st.lookAtInput()
	if cause := st.RowCause(); cause != nil {
		st.Causes = slices.Insert(st.Causes, 0, *cause)
	}
	// A stage with another cause has more to gain there.
	if cause := st.fewHosts(); cause != nil && common.Large == nil && st.small == "" && !st.IsHuge(stage.FullSize) {
		st.Causes = append(st.Causes, *cause)
	}
	for i := range st.Causes {
		st.Causes[i].Stage = stage.ID
	}
	return st, err
}

// asCopied gives a split the files that it lists as its inputs. Where those are not known, it has none.
func (st *Stats) asCopied(s *format.Split) *format.Split {
	if st.Stage.Copies == nil {
		return s
	}
	files, listed, unknown := st.Stage.Copies(s)
	if !listed {
		return s
	}
	copied := &format.Split{Index: s.Index, Class: s.Class, Locations: s.Locations, Inputs: files}
	if unknown == nil {
		copied.Length = hadoop.Length(files)
		copied.InputLength, copied.HasLength, copied.Unit = copied.Length, true, format.ByteUnit
	}
	return copied
}

func (st *Stats) largeSplit() *run.Finding {
	if st.Splits == 0 || st.InputBytes == nil {
		return nil
	}
	top, full := st.Largest[0], st.Stage.FullSize
	isSkewed, compared := st.Skew(full)
	isOneLargeRange := top.Ranges == 1 && (isSkewed || st.IsHuge(full))
	mayHaveIndex := rule.KindByName(top.Path) == rule.LZO // which the splits do not show
	f := &run.Finding{Code: Straggler, Tasks: []int{top.Index}, Settings: []run.Setting{}}
	switch used := rule.Codec(st.Stage.Settings, top.Path); {
	case isOneLargeRange && used != nil && !used.Splittable && top.FromStart && !mayHaveIndex:
		f.Code = Unsplittable
		f.Message = fmt.Sprintf("A straggler that cannot be split: %s reads all %s of %s%s.",
			top.Task, render.Size(top.Size), top.Path, compared)
		return f.Advise("Split-size settings will not help, since %s can only be read from its start. "+
			"Store the data as several files, as bzip2, or in a splittable format such as ORC.", used.Name)
	case top.Ranges > 1 && !isSkewed && st.Splits <= 2 && figures.IsHuge(top.Size/4, full):
		f.Message = fmt.Sprintf("A straggler: %s reads %s in %s.", top.Task, render.Size(top.Size), render.Count(top.Ranges, "range"))
	case (!isOneLargeRange || !mayHaveIndex) && (!isSkewed || top.Size < 4*full):
		return nil
	case top.Path == "":
		f.Message = fmt.Sprintf("A straggler: %s reads %s%s.", top.Task, render.Size(top.Size), compared)
	default:
		f.Message = fmt.Sprintf("A straggler: %s reads %s of %s%s.", top.Task, render.Size(top.Size), top.Path, compared)
	}
	return f
}

func (st *Stats) smallFiles() *run.Finding {
	var dirs figures.Tally
	var count int
	var bytes int64
	for file, spans := range st.Contents.Spans.ByFile() {
		s := spans[0]
		isCombined := st.Contents.Kind(file).Traits&format.Combines != 0 // inside a wrapper
		if len(spans) == 1 && s.Length < figures.Small(st.Stage.FullSize) && s.Length == st.Lengths[s.Split] && !isCombined {
			count++
			bytes += s.Length
			dirs.Add(hadoop.Dir(st.Contents.Files.Path(file)), int(s.Split), s.Length)
		}
	}
	if count < ManyTasks || 2*count < st.Splits {
		return nil
	}
	return &run.Finding{Code: SmallFiles, Settings: []run.Setting{},
		Message: fmt.Sprintf("Many small files: %s of %s each read one whole file, of %s on average. %s",
			render.Number(count), st.Stage.CountOf(st.Splits), render.Size(bytes/int64(count)), whereTheyAre(dirs.BySplits()))}
}

func whereTheyAre(dirs []*figures.Count) string {
	name := func(dir *figures.Count) string {
		if dir.Name == "" {
			return "the top directory"
		}
		return dir.Name
	}
	if len(dirs) == 1 {
		return fmt.Sprintf("All %s are in %s.", render.Number(dirs[0].Splits), name(dirs[0]))
	}
	var most []string
	for _, dir := range dirs[:min(len(dirs), 2)] {
		most = append(most, fmt.Sprintf("%s (%s)", name(dir), render.Number(dir.Splits)))
	}
	return "They are in " + render.Some(most, len(dirs)) + "."
}

// fewHosts finds input that piles up on some hosts of several. If it is spread evenly over few, the cluster may have no others.
func (st *Stats) fewHosts() *run.Finding {
	hosts := st.Hosts
	if st.InputBytes == nil || *st.InputBytes == 0 || len(hosts) < 2 || len(st.Contents.Spans) == 0 ||
		st.NoHost == nil || st.Splits-*st.NoHost < ManyTasks {
		return nil
	}
	total, typical := *st.InputBytes, hosts[len(hosts)/2].Bytes
	busy := slices.DeleteFunc(slices.Clone(hosts), func(h *figures.Count) bool {
		return h.Bytes < total/4 || h.Bytes/3 < typical
	})
	if len(busy) == 0 || busy[0].Bytes < total/2 {
		return nil
	}
	var names []string
	for _, h := range busy[:min(len(busy), 3)] {
		names = append(names, fmt.Sprintf("%s holds %.0f%%", h.Name, render.Percent(h.Bytes, total)))
	}
	f := &run.Finding{Code: FewHosts, Settings: run.SettingsOf(st.Stage.Settings, "dfs.replication"),
		Message: fmt.Sprintf("Most input is on %s of %s: %s. Tasks queue for those, or read from them over the network.",
			render.Number(len(busy)), render.Count(len(hosts), "host"), render.Some(names, len(busy)))}
	return f.Advise("A writer on a data node keeps the first replica there. " +
		"Raise the input's replication with hdfs dfs -setrep, or copy it with distcp.")
}
