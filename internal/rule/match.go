package rule

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"splittool/internal/hadoop"
	"splittool/internal/store"
)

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
