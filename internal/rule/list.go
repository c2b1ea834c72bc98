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
	"syscall"
	"unicode/utf8"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/store"
	"splittool/internal/store/s3"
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

// Match returns the files and directories that paths or globs stand for.
func (l *Lister) Match(patterns []string) (roots []hadoop.FileStatus, err error) {
	var missing []string
	var cause string
	for _, pattern := range patterns {
		if exception := hadoop.PathException(pattern); exception != "" {
			class, message, _ := strings.Cut(exception, ": ")
			return nil, &ClientError{Exception: class, Message: message}
		}
		if !utf8.ValidString(pattern) {
			return nil, fmt.Errorf("the path %q is not UTF-8, so Hadoop cannot name it; rename it", pattern)
		}
		if _, err := l.Config.Long(keyLocalBlockSize, 0); err != nil && hadoop.Scheme(pattern) == "file" {
			return nil, err // the file system would not start
		}
		matches, isWild, err := l.glob(pattern)
		found := len(matches)
		matches = slices.DeleteFunc(matches, l.isHidden)
		if found > 0 && len(matches) == 0 {
			cause = "Hadoop hides names that start with _ or a dot"
		}
		visible := slices.Clone(matches)
		if matches = slices.DeleteFunc(matches, l.isSkipped); len(visible) > 0 && len(matches) == 0 {
			cause = fmt.Sprintf("Hadoop passes over %q, whose name is not UTF-8", visible[0].Path)
		}
		switch {
		case err != nil:
			return nil, err
		case len(matches) == 0 && isWild:
			missing = append(missing, "Input Pattern "+pattern+" matches 0 files")
		case len(matches) == 0:
			missing = append(missing, "Input path does not exist: "+pattern)
		}
		roots = append(roots, matches...)
	}
	if missing != nil {
		return nil, &ClientError{"InvalidInputException", strings.Join(missing, "; "), cause}
	}
	return roots, nil
}

// Complete is [store.Complete] for a path or glob that a user typed. It returns the path in full.
func (l *Lister) Complete(typed string) (string, error) {
	local := Qualify(typed)
	if store.IsURL(typed) {
		l.From.Allow(typed)
		return local, nil
	}
	if matches, _, err := l.glob(local); err != nil || len(matches) > 0 {
		return local, nil // listing it meets the error again
	}
	if remote := store.OnDefaultFS(typed); remote != typed {
		return Qualify(remote), nil
	}
	return "", fmt.Errorf("%s is not on the local disk, and no configuration in HADOOP_CONF_DIR names a cluster. "+
		"For a path on HDFS, give its URL", typed)
}

// Qualify returns a path as the client saves it: in full, and with a local one as file:/….
func Qualify(pattern string) string {
	if !store.IsURL(pattern) {
		return store.Local(pattern).HadoopPath()
	}
	root, rest := splitRoot(pattern)
	if hadoop.Scheme(root) == "file" && hadoop.Authority(root) == "" {
		root = "file:"
	}
	return root + path.Clean("/"+rest)
}

func splitRoot(url string) (root, rest string) {
	rest = hadoop.Unqualified(url)
	return url[:len(url)-len(rest)], rest
}

func (l *Lister) glob(pattern string) (matches []hadoop.FileStatus, isWild bool, err error) {
	root, rest := splitRoot(pattern)
	flat, err := expandBraces(rest, nil)
	if err != nil {
		return nil, false, err
	}
	isWild = len(flat) > 1
	for _, one := range flat {
		found, wild, err := l.globNames(root, strings.Split(strings.Trim(path.Clean(one), "/"), "/"))
		if err != nil {
			return nil, false, err
		}
		matches, isWild = append(matches, found...), isWild || wild
	}
	sortAsURIs(matches)
	return matches, isWild, nil
}

// globNames goes down from a root, one name at a time. Only a wildcard and the last name cost a call.
func (l *Lister) globNames(root string, globs []string) (found []hadoop.FileStatus, isWild bool, err error) {
	found = []hadoop.FileStatus{{Path: root, IsDir: true}}
	for i, glob := range globs {
		matcher, name, err := compileGlob(glob)
		if err != nil {
			return nil, false, err
		}
		isWild = isWild || matcher != nil
		isLast := i == len(globs)-1
		found = slices.DeleteFunc(found, func(f hadoop.FileStatus) bool { return !f.IsDir })
		found, err = l.expand(found, func(dir hadoop.FileStatus) (next []hadoop.FileStatus, err error) {
			switch {
			case matcher != nil:
				next, err = l.list(dir.Path + "/")
				next = slices.DeleteFunc(next, func(f hadoop.FileStatus) bool {
					return !matcher.MatchString(path.Base(f.Path))
				})
			case isLast:
				next = make([]hadoop.FileStatus, 1)
				next[0], err = l.status(dir.Path + "/" + name)
			default:
				next = []hadoop.FileStatus{{Path: dir.Path + "/" + name, IsDir: true}}
			}
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
				return nil, nil
			}
			return next, err
		})
		if err != nil {
			return nil, false, err
		}
	}
	return found, isWild, nil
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

// asTheJobSees gives a file the size of block that the job's settings imply, where the file has none of its own.
func (l *Lister) asTheJobSees(file hadoop.FileStatus) hadoop.FileStatus {
	switch {
	case file.IsDir:
	case !hasBlocks(file.Path):
		file.BlockSize = blockSizeOf(l.Config, file.Path)
	case l.From.IsCopy(file.Path):
		file.BlockSize = blockSizeOf(l.Config, file.Path)
		file.Blocks = evenBlocks(file.Size, file.BlockSize)
	}
	return file
}

// hasBlocks reports whether a path is on a file system that stores files in blocks.
func hasBlocks(path string) bool {
	return !strings.HasPrefix(path, "file:") && !strings.HasPrefix(path, "s3")
}

const keyLocalBlockSize = "fs.local.block.size"

// blockSizeOf returns the size of block that a file has if it was written with a job's settings.
func blockSizeOf(config *conf.Conf, path string) int64 {
	if hasBlocks(path) {
		return config.BlockSize()
	}
	if scheme, _, _ := strings.Cut(path, ":"); scheme != "file" {
		return s3.BlockSize(scheme, hadoop.Authority(path), config)
	}
	if size, err := config.Long(keyLocalBlockSize, store.DefaultBlockSize); err == nil {
		return size // even 0, or less
	}
	return store.DefaultBlockSize
}

// evenBlocks cuts a file into blocks on no host. A file too large to be real gets larger ones.
func evenBlocks(size, blockSize int64) (blocks []hadoop.Block) {
	const most = 1 << 20
	blockSize = max(blockSize, size/most)
	if size > 0 {
		blocks = make([]hadoop.Block, 0, (size-1)/blockSize+1)
	}
	for left := size; left > 0; left -= blockSize {
		blocks = append(blocks, hadoop.Block{Offset: size - left, Length: min(blockSize, left)})
	}
	return blocks
}
