package sparkrule

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/rule"
)

// isHidden reports whether Spark SQL skips a file or directory of this name. Unlike Hadoop, it reads
// a name such as _day=1, and skips a file that "hdfs dfs -put" is still writing.
func isHidden(name string) bool {
	return strings.HasPrefix(name, "_") && !strings.Contains(name, "=") ||
		strings.HasPrefix(name, ".") || strings.HasSuffix(name, "._COPYING_")
}

// ListFiles returns the files that Spark SQL reads of some paths or globs.
// Hadoop's setting for recursion stands for the option recursiveFileLookup.
func ListFiles(lister *rule.Lister, paths []string) ([]hadoop.FileStatus, error) {
	roots, err := matchRoots(lister, paths)
	if err != nil {
		return nil, err
	}
	lister.Hidden = isHidden
	files, err := lister.Below(roots, true)
	if err != nil {
		return nil, err
	}
	seen := make(map[string]bool, len(files))
	files = slices.DeleteFunc(files, func(f hadoop.FileStatus) bool {
		repeated := seen[f.Path]
		seen[f.Path] = true
		return repeated || isHidden(nameOf(f.Path))
	})
	if lister.Config.Bool(conf.KeyRecursive) {
		return files, nil
	}
	rootPaths := make([]string, len(roots))
	for i, root := range roots {
		rootPaths[i] = strings.TrimSuffix(root.Path, "/")
	}
	return dataFiles(rootPaths, files)
}

// matchRoots takes a hidden name too. Spark looks into such a directory, if it is named or a glob matches it.
func matchRoots(lister *rule.Lister, paths []string) (roots []hadoop.FileStatus, err error) {
	lister.Hidden = func(string) bool { return false }
	for _, path := range paths {
		pattern := rule.Qualify(path)
		matches, err := lister.Match([]string{pattern})
		if refusal, ok := errors.AsType[*rule.ClientError](err); ok && refusal.Exception == "InvalidInputException" {
			err = fmt.Errorf("[PATH_NOT_FOUND] Path does not exist: %s, so Spark fails", pattern)
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, matches...)
	}
	return roots, nil
}

// dataFiles chooses among all the files at or below roots, as Spark does without recursion.
//
// If some directories are named like day=1, it reads only the files in those. Otherwise it reads
// what lies directly in each root, and so reads a file twice if two roots lead to it.
func dataFiles(roots []string, files []hadoop.FileStatus) ([]hadoop.FileStatus, error) {
	isRoot := map[string]bool{}
	for _, root := range roots {
		isRoot[root] = true
	}
	isBase := maps.Clone(isRoot)
	for _, file := range files {
		if isRoot[file.Path] {
			isBase[dirOf(file.Path)] = true
		}
	}

	var dirs []dataDir
	partitioned := map[string]bool{}
	for _, file := range files {
		path := dirOf(file.Path)
		if _, seen := partitioned[path]; seen {
			continue
		}
		dir, err := parseDir(path, isBase)
		if err != nil {
			return nil, err
		}
		dirs, partitioned[path] = append(dirs, dir), dir.columns != ""
	}

	first := slices.IndexFunc(dirs, func(dir dataDir) bool { return dir.columns != "" })
	if first < 0 {
		return directlyIn(roots, files), nil
	}
	for _, dir := range dirs {
		if err := dir.conflict(dirs[first]); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(files, func(f hadoop.FileStatus) bool { return !partitioned[dirOf(f.Path)] }), nil
}

// directlyIn replaces each root with the file that it is, or with the files that it holds.
func directlyIn(roots []string, files []hadoop.FileStatus) (chosen []hadoop.FileStatus) {
	at := map[string][]int{}
	for _, root := range roots {
		at[root] = nil
	}
	for i, file := range files {
		for _, path := range []string{file.Path, dirOf(file.Path)} {
			if others, isRoot := at[path]; isRoot {
				at[path] = append(others, i)
			}
		}
	}
	for _, root := range roots {
		for _, i := range at[root] {
			chosen = append(chosen, files[i])
		}
	}
	return chosen
}

// A dataDir is a directory that holds files.
type dataDir struct {
	path    string
	table   string // the directory above those named like day=1, or else path
	columns string // "/year/day" for …/year=2025/day=1
}

// parseDir walks up from path to a base, or until the names like day=1 end.
func parseDir(path string, isBase map[string]bool) (dataDir, error) {
	dir := dataDir{path: path, table: path}
	for at := path; at != "" && !isBase[at]; at = dirOf(at) {
		column, value, named := strings.Cut(nameOf(at), "=")
		switch {
		case named && (column == "" || value == ""):
			return dir, fmt.Errorf(`%s: Spark fails with "Empty partition column", as it expects a name like day=1`, at)
		case named:
			dir.table, dir.columns = dirOf(at), "/"+strings.ToLower(column)+dir.columns
		case dir.columns != "":
			return dir, nil
		}
	}
	return dir, nil
}

// conflict returns Spark's objection to reading d together with a partition of a table.
func (d dataDir) conflict(partition dataDir) error {
	problem := ""
	switch {
	case !strings.EqualFold(d.table, partition.table):
		problem = "Conflicting directory structures detected"
	case d.columns != "" && d.columns != partition.columns:
		problem = "Conflicting partition column names detected"
	default:
		return nil
	}
	return fmt.Errorf("%s and %s are not partitions of one table, so Spark fails with %q; "+
		"read them one at a time, or recursively", partition.path, d.path, problem)
}

func nameOf(path string) string { return path[strings.LastIndex(path, "/")+1:] }

func dirOf(path string) string { return path[:max(strings.LastIndex(path, "/"), 0)] }
