package split

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
)

// largest returns the paths of the largest few files.
func largest(files rule.Files) (paths []string) {
	const few = 3
	var top []hadoop.FileStatus
	for file := range files {
		if !file.IsDir && file.Size > 0 && (len(top) < few || file.Size > top[few-1].Size) {
			top = append(top, file)
			slices.SortStableFunc(top, func(a, b hadoop.FileStatus) int { return cmp.Compare(b.Size, a.Size) })
			top = top[:min(len(top), few)]
		}
	}
	for _, file := range top {
		paths = append(paths, file.Path)
	}
	return paths
}

// uncuttable returns a file that is not text, and its kind. The kind is "" if there is none.
// It opens the largest file, as those of a Hive table have no suffix.
func (p *planner) uncuttable(files rule.Files) (path, kind string) {
	if top := largest(files); top != nil {
		kind, _ = p.Files.Kind(top[0]) // without the files, their names must do
		if _, hasRows := records.TableFormat(kind); hasRows || rule.WhyNotCut(kind) != "" {
			return top[0], kind
		}
	}
	for file := range files {
		if kind := rule.KindByName(file.Path); kind != "" && !file.IsDir {
			return file.Path, kind
		}
	}
	return "", ""
}

// readFooters reads those of files that are cut at a size, or of all if they are few.
func (p *planner) readFooters(files rule.Files, isCut func(hadoop.FileStatus) bool) {
	if top := largest(files); top == nil || !p.Files.HasFooters(top[0]) {
		return
	}
	var extents []records.Extent
	for file := range files {
		if !file.IsDir {
			extents = append(extents, records.Extent{Path: file.Path, End: file.Size, IsCut: isCut(file)})
		}
	}
	p.Footers = p.Files.Footers(extents)
}

// lookAtInput follows the splits. It finds their rows, or warns if their files cannot be read as they are cut.
func (p *planner) lookAtInput(files rule.Files, path, kind string, readsLines bool) {
	cut := map[string]bool{}
	for _, in := range p.Splits.Ranges() {
		if in.Start > 0 && kind != "" {
			cut[in.Path] = true
		}
	}
	_, hasRows := records.TableFormat(kind)
	switch {
	case hasRows && readsLines:
		p.warn("%s is %s, but this reader takes it for lines of text", path, kind)
	case hasRows && p.Footers == nil:
		p.readFooters(files, func(file hadoop.FileStatus) bool { return cut[file.Path] })
	case kind == "" && readsLines:
		if warning := p.Files.WarnOfQuotedBreaks(largest(files)); warning != "" {
			p.warn("%s", warning)
		}
	}
	if why := rule.WhyNotCut(kind); len(cut) > 0 && p.Footers == nil && why != "" && (!hasRows || !readsLines) {
		p.warn("%s is %s, and files were cut here by their size alone. %s", path, kind, why)
	}
}

// withRows counts the splits that get rows.
func (p *planner) withRows(splits *rule.SplitList) (n int64) {
	for i := range splits.Len() {
		if p.Footers.Rows(splits.At(i, nil).Inputs...) != 0 {
			n++
		}
	}
	return n
}

// tooFewGroups returns why no split size gives rows to the wanted number of tasks, or nil if one may.
func (p *planner) tooFewGroups(files rule.Files, path, kind string) error {
	p.readFooters(files, func(hadoop.FileStatus) bool { return true })
	if p.Footers == nil || p.Footers.Err != nil {
		return rule.NotToCut(path, kind)
	}
	var groups int64
	for _, own := range p.Footers.Groups {
		groups += int64(len(own))
	}
	if groups >= p.Maps || rule.IsAbout(groups, p.Maps) {
		return nil
	}
	word, noun := p.Footers.Format.Group(), "map"
	if p.ArePartitions {
		noun = "task"
	}
	return &rule.UnreachableError{Wanted: p.Maps, Nearest: groups, Noun: noun, Why: fmt.Sprintf("The input has %s, and each goes whole to one task. %s",
		render.Count(groups, word), strings.TrimSuffix(p.Footers.Format.HowToShare(), "."))}
}
