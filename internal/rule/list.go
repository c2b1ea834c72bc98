package rule

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/store"
)

// A Lister finds a job's input files, as FileInputFormat.listStatus does.
type Lister struct {
	From     *store.Chosen
	Config   *conf.Conf
	Hidden   func(name string) bool // by default, names that start with _ or a dot
	Progress func(found int64)      // may be nil; called from any goroutine
	Skipped  func(path string)      // may be nil; told of each name that is not UTF-8

	found atomic.Int64
}

// parallelCalls is how many directories are listed at once.
const parallelCalls = 16

func (l *Lister) isHidden(file hadoop.FileStatus) bool {
	name := path.Base(file.Path)
	if l.Hidden != nil {
		return l.Hidden(name)
	}
	return name[0] == '_' || name[0] == '.'
}

// isSkipped reports a name that is not UTF-8. Java lists it with U+FFFD in place of the odd bytes,
// finds no such file, and goes on without a word.
func (l *Lister) isSkipped(file hadoop.FileStatus) bool {
	skipped := !utf8.ValidString(file.Path)
	if skipped && l.Skipped != nil {
		l.Skipped(file.Path)
	}
	return skipped
}

// Files returns what a format reads of some paths or globs. Without recursion that includes directories.
func (l *Lister) Files(f Format, patterns []string) ([]hadoop.FileStatus, error) {
	if filter := l.Config.Get(conf.KeyPathFilter); filter != "" {
		return nil, fmt.Errorf("the job chooses its files with the class %s (%s), which splittool cannot run",
			filter, conf.KeyPathFilter)
	}
	if f.Rule == ByStripes && strings.ContainsAny(strings.Join(patterns, ""), "*?[{") {
		return nil, errors.New("this format of Hive's expands no glob; name each directory")
	}
	roots, err := l.Match(patterns)
	if err != nil {
		return nil, err
	}
	files, err := l.Below(roots, l.Config.Bool(conf.KeyRecursive) || f.alwaysRecurses())
	files = l.keptBy(f, files)
	if err != nil || f.Records != records.SequenceFile || f.Rule != BySize {
		return files, err
	}
	for i, file := range files {
		if !file.IsDir {
			continue
		}
		data := file.Path + "/data" // a directory is taken for a MapFile
		files[i], err = l.status(data)
		if errors.Is(err, fs.ErrNotExist) {
			message := "File " + data + " does not exist" // each file system has its own words
			if hasBlocks(data) {
				message = "File does not exist: " + hadoop.Unqualified(data)
			}
			return nil, &ClientError{"FileNotFoundException", message,
				"It takes a directory for a MapFile. Add --recursive, or name the files with a glob"}
		} else if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Below puts what each directory holds in its place.
func (l *Lister) Below(roots []hadoop.FileStatus, recursive bool) ([]hadoop.FileStatus, error) {
	for {
		files, err := l.expand(roots, func(dir hadoop.FileStatus) ([]hadoop.FileStatus, error) {
			inside, err := l.list(dir.Path)
			return slices.DeleteFunc(inside, l.isHidden), err
		})
		files = slices.DeleteFunc(files, l.isSkipped)
		if err != nil || !recursive || !slices.ContainsFunc(files, func(f hadoop.FileStatus) bool { return f.IsDir }) {
			return files, err
		}
		roots = files
	}
}

// expand replaces each directory with what open gives for it, several at once. Files stay.
func (l *Lister) expand(
	entries []hadoop.FileStatus, open func(dir hadoop.FileStatus) ([]hadoop.FileStatus, error),
) ([]hadoop.FileStatus, error) {
	results, errs := make([][]hadoop.FileStatus, len(entries)), make([]error, len(entries))
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(parallelCalls, len(entries)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(entries)) && !failed.Load(); i = next.Add(1) - 1 {
				results[i] = entries[i : i+1]
				if entries[i].IsDir {
					results[i], errs[i] = open(entries[i])
				}
				if errs[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return slices.Concat(results...), cmp.Or(errs...)
}

func (l *Lister) status(name string) (hadoop.FileStatus, error) {
	place, err := l.From.Resolve(name)
	if err != nil {
		return hadoop.FileStatus{}, err
	}
	status, err := place.Status()
	if l.From.IsMapped(name) {
		status.Path = name
	}
	return l.asTheJobSees(status), err
}

func (l *Lister) list(dir string) ([]hadoop.FileStatus, error) {
	place, err := l.From.Resolve(dir)
	if err != nil {
		return nil, err
	}
	inside, err := place.List()
	isMapped := l.From.IsMapped(dir)
	for i := range inside {
		if isMapped {
			inside[i].Path = strings.TrimSuffix(dir, "/") + "/" + path.Base(inside[i].Path)
		}
		inside[i] = l.asTheJobSees(inside[i])
	}
	found := l.found.Add(int64(len(inside)))
	if l.Progress != nil {
		l.Progress(found)
	}
	if found > MaxSplits {
		return nil, fmt.Errorf("the input has over %s files, which is splittool's limit", render.Number(MaxSplits))
	}
	return inside, err
}
