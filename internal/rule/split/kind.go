package split

import (
	"io"
	"slices"

	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/rule"
)

// uncuttable returns a file that no advice may cut, and its kind. The kind is "" if there is none.
// With look, it also opens the largest file, as those of a Hive table have no suffix.
func (p *planner) uncuttable(files rule.Files, look bool) (path, kind string) {
	var largest hadoop.FileStatus
	for file := range files {
		if file.IsDir {
			continue
		}
		if kind := rule.KindByName(file.Path); kind != "" {
			return file.Path, kind
		}
		if file.Size > largest.Size {
			largest = file
		}
	}
	if !look || p.rebuilt != nil || largest.Size == 0 { // --like alone asks no cluster
		return "", ""
	}
	kind, err := p.sniff(largest.Path)
	if err != nil {
		p.warn("%s was taken for text, as it could not be read: %v", largest.Path, err)
	}
	if rule.WhyNotCut(kind) == "" {
		return "", ""
	}
	return largest.Path, kind
}

func (p *planner) sniff(path string) (kind string, err error) {
	place, err := p.From.Resolve(path)
	if err != nil {
		return "", err
	}
	file, _, err := place.OpenRegular()
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, 64))
	return records.Sniff(head), err
}

// warnOfCuts warns if the splits cut input of a kind that uncuttable found.
func (p *planner) warnOfCuts(path, kind string) {
	if kind != "" && slices.ContainsFunc(p.Splits, rule.Split.CutsAFile) {
		p.warn("%s is %s, and files were cut here as if they were text. %s", path, kind, rule.WhyNotCut(kind))
	}
}
