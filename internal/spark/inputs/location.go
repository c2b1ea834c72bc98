package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
	"splittool/internal/spark/eventlog"
	"splittool/internal/textfile"
)

// A location is the paths that a scan was given. Spark cuts their list short, by default at 100 characters.
type location struct {
	paths     []string
	cutPath   string // the start of one more
	hasOthers bool
	inCatalog bool // a metastore gave the directories, in an order of its own
}

var locationSyntax = textfile.Pattern(`^(\w+)(?:\((\d+) paths\))?\[(.*?)\]?$`)

func locationOf(scan *eventlog.Scan) location {
	m := locationSyntax().FindStringSubmatch(scan.Location)
	if m == nil {
		return location{hasOthers: true}
	}
	l := location{paths: strings.Split(m[3], ", "), inCatalog: m[1] != "InMemoryFileIndex"}
	last := len(l.paths) - 1
	if start, isCut := strings.CutSuffix(l.paths[last], "..."); isCut {
		l.paths, l.cutPath, l.hasOthers = l.paths[:last], start, true
		if last == 0 && scan.FirstPath != "" {
			l.paths, l.cutPath = []string{scan.FirstPath}, ""
		}
	}
	if count, err := strconv.Atoi(m[2]); err == nil {
		l.hasOthers = count > len(l.paths)+min(len(l.cutPath), 1)
	} else if len(m[3]) >= 80 { // before 3.2, Spark drops the rest without a sign
		l.hasOthers = true
	}
	return l
}

func (l location) isWhole() bool { return !l.hasOthers && l.cutPath == "" }

// mayHold reports whether a file may be one of the location's.
func (l location) mayHold(path string) bool {
	return l.hasOthers || l.cutPath != "" && strings.HasPrefix(path, l.cutPath) ||
		slices.ContainsFunc(l.paths, func(root string) bool { return strings.HasPrefix(path+"/", strings.TrimSuffix(root, "/")+"/") })
}

// guesses returns lists of globs that may be the whole location. The scan's totals must confirm one.
func (l location) guesses(clues []clue) (guesses [][]string) {
	known := escapeAll(l.paths)
	if l.isWhole() {
		return [][]string{known}
	}
	if l.cutPath != "" {
		guesses = append(guesses, append(slices.Clone(known), rule.EscapeGlob(l.cutPath)+"*"))
	}
	var dirs []string
	for _, c := range clues {
		dirs = append(dirs, rule.EscapeGlob(hadoop.Dir(c.Path)))
	}
	if dirs = slices.Compact(slices.Sorted(slices.Values(dirs))); dirs != nil {
		guesses = append(guesses, dirs)
	}
	if first := cmp.Or(append(slices.Clone(l.paths), l.cutPath)...); strings.Count(hadoop.Unqualified(first), "/") > 1 {
		guesses = append(guesses, []string{rule.EscapeGlob(hadoop.Dir(first)) + "/*"}) // a glob gave its neighbours too
	}
	if known != nil {
		guesses = append(guesses, known)
	}
	return guesses
}

func escapeAll(paths []string) (globs []string) {
	for _, path := range paths {
		globs = append(globs, rule.EscapeGlob(path))
	}
	return globs
}

// A listing is the files at some paths, which many stages may read.
type listing struct {
	files []hadoop.FileStatus
	err   error
}

func (s *Stage) list(globs []string, recursive bool) ([]hadoop.FileStatus, error) {
	key := fmt.Sprint(recursive, globs)
	if _, done := s.listed[key]; !done {
		settings := s.Settings.Clone()
		settings.Set(conf.KeyRecursive, strconv.FormatBool(recursive))
		files, err := sparkrule.ListFiles(&rule.Lister{From: s.From, Config: settings}, globs)
		s.listed[key] = listing{files, err}
	}
	return s.asOfSubmission(s.listed[key].files), s.listed[key].err
}

// asOfSubmission leaves out the files that were written later. If the stage did read one, the rest will not fit.
func (s *Stage) asOfSubmission(files []hadoop.FileStatus) []hadoop.FileStatus {
	const clockSkew = time.Minute
	latest := time.UnixMilli(s.SubmitMS).Add(clockSkew)
	return slices.DeleteFunc(slices.Clone(files), func(f hadoop.FileStatus) bool {
		return s.SubmitMS > 0 && f.Modified.After(latest) && !s.From.IsCopy(f.Path)
	})
}

// todaysFiles returns the files that the scan chose, as far as its totals can tell.
func (s *Stage) todaysFiles(src *Source, place location, clues []clue) (_ []hadoop.FileStatus, why error) {
	if !place.isWhole() && src.Scan.Bytes < 0 {
		return nil, errors.New("the log has only the start of its paths; spark.sql.maxMetadataStringLength cuts them")
	}
	for _, globs := range place.guesses(clues) {
		for _, recursive := range []bool{false, true} { // a log does not have the reader's options
			files, err := s.list(globs, recursive)
			if err != nil {
				why = cmp.Or(why, err)
				continue
			}
			if files, err = prune(src, files, clues); err == nil && hasTotals(src, files, false) {
				return files, nil
			}
			why = cmp.Or(why, err, otherTotals(src.Scan, files))
		}
	}
	if !place.isWhole() {
		why = errors.New("the log has only the start of its paths, and no files near those have the size that it read")
	}
	return nil, why
}

func otherTotals(scan *eventlog.Scan, files []hadoop.FileStatus) error {
	var bytes int64
	for _, file := range files {
		bytes += file.Size
	}
	read := render.Count(scan.Files, "file")
	if scan.Bytes >= 0 {
		read += " of " + render.Count(scan.Bytes, "byte")
	}
	return fmt.Errorf("it read %s, and today there are %s of %s", read, render.Number(len(files)), render.Count(bytes, "byte"))
}
