package staging

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"splittool/format"
)

// Work in progress has this prefix. What a kill leaves behind is known by it.
const partialPrefix = ".splittool-partial-"

// ErrExists means that output would replace something, and that was not allowed.
var ErrExists = errors.New("already exists; use --overwrite to replace it")

// temporary lists what Cleanup removes. Its lock is also held while output is moved into place.
var temporary struct {
	sync.Mutex
	paths []string
}

// TempDir makes a directory that [Cleanup] will remove, in parent or the system's usual place.
func TempDir(parent string) (string, error) {
	temporary.Lock()
	defer temporary.Unlock()
	dir, err := os.MkdirTemp(parent, partialPrefix)
	if err == nil {
		temporary.paths = append(temporary.paths, dir)
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Op, pathErr.Path = "write in", cmp.Or(parent, os.TempDir())
	}
	return dir, err
}

// Cleanup removes all temporary files. It waits for output that is being moved into place, and
// calls then before any more can be.
func Cleanup(then func()) {
	temporary.Lock()
	defer temporary.Unlock()
	for _, path := range temporary.paths {
		_ = os.RemoveAll(path)
	}
	temporary.paths = nil
	then()
}

// An Output is a local file or directory that appears whole or not at all.
type Output struct {
	Path      string
	Overwrite bool
	Inputs    []*File // never to be replaced
}

// refuse says why path must not be written, if it must not.
func (o Output) refuse(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && slices.ContainsFunc(o.Inputs, func(f *File) bool {
		return f != nil && f.Info != nil && os.SameFile(f.Info, info)
	}) {
		return fmt.Errorf("%s is the input, which is never changed; write somewhere else", path)
	}
	if !o.Overwrite {
		return fmt.Errorf("%s %w", path, ErrExists)
	}
	return nil
}

// WriteFile has write fill a temporary file, and then renames that.
func (o Output) WriteFile(write func(io.Writer) error) error {
	path := o.Path
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a directory; name a file for the JSON", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return writeTo(path, write) // a pipe or device cannot be replaced
	}
	if err := o.refuse(path); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir, err := TempDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	staged := filepath.Join(dir, filepath.Base(path))
	if err := cmp.Or(writeTo(staged, write), syncAll(dir)); err != nil {
		return o.blame(err, dir, filepath.Dir(path))
	}
	if old, err := os.Stat(path); err == nil {
		_ = os.Chmod(staged, old.Mode())
	}
	return os.Rename(staged, path)
}

func writeTo(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(write(f), f.Close())
}

// WriteDir has write fill a temporary directory, and then moves what that holds into place.
// Other files in an existing directory stay as they are.
func (o Output) WriteDir(write func(dir string) error) error {
	path := filepath.Clean(o.Path)
	info, err := os.Stat(path)
	exists := err == nil
	parent := path
	switch {
	case exists && !info.IsDir():
		return fmt.Errorf("%s is not a directory", path)
	case exists:
		if err := cmp.Or(o.refuse(filepath.Join(path, format.SplitFile)), o.refuse(filepath.Join(path, format.MetaFile))); err != nil {
			return err
		}
	default:
		for ; errors.Is(err, fs.ErrNotExist) && parent != filepath.Dir(parent); _, err = os.Stat(parent) {
			parent = filepath.Dir(parent)
		}
	}
	work, err := TempDir(parent)
	if err != nil {
		return err
	}
	staged := filepath.Join(work, "new")
	if err = os.Mkdir(staged, 0o777); err == nil {
		err = write(staged)
	}
	if err = cmp.Or(err, syncAll(staged)); err != nil {
		return o.blame(err, staged, path)
	}
	temporary.Lock()
	defer temporary.Unlock()
	if !exists {
		return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.Rename(staged, path))
	}
	return o.replace(path, work)
}

// replace moves every old file out before any new one in, with the metainfo file first out and last
// in. A kill in between thus leaves no pair at all, never a mixed one, and the old files in work.
func (o Output) replace(dir, work string) error {
	entries, err := os.ReadDir(filepath.Join(work, "new"))
	if err != nil {
		return err
	}
	for _, name := range []string{format.SplitFile, format.MetaFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
			return fmt.Errorf("%s would stay beside a new file that it does not belong with; write to another directory", filepath.Join(dir, name))
		}
	}
	var out, in [][2]string
	for _, entry := range entries {
		target := filepath.Join(dir, entry.Name())
		if err := o.refuse(target); err != nil {
			return err
		}
		outAt, inAt := len(out), 0
		if entry.Name() == format.MetaFile {
			outAt, inAt = 0, len(in)
		}
		if _, err := os.Lstat(target); err == nil {
			out = slices.Insert(out, outAt, [2]string{target, filepath.Join(work, entry.Name())})
		}
		in = slices.Insert(in, inAt, [2]string{filepath.Join(work, "new", entry.Name()), target})
	}
	moves := append(out, in...)
	for i, move := range moves {
		if err := rename(move[0], move[1]); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				if rename(done[1], done[0]) != nil { // the old files must outlive Cleanup
					temporary.paths = slices.DeleteFunc(temporary.paths, func(path string) bool { return path == work })
					return fmt.Errorf("%w; the old files are in %s", err, work)
				}
			}
			return err
		}
	}
	return nil
}

var rename = os.Rename // tests make it fail

// blame makes an error name the user's path and not the temporary one.
func (Output) blame(err error, staged, path string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Path = strings.Replace(pathErr.Path, staged, path, 1)
	}
	return err
}

// syncAll gets the files onto the disk, so that a crash cannot leave them renamed but empty.
func syncAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(f.Sync(), f.Close())
	})
}

// IsPartial reports whether a directory entry is what an interrupted convert or repair left.
func IsPartial(name string) bool { return strings.HasPrefix(name, partialPrefix) }

// Leftover returns what an interrupted convert or repair left in a local directory, or "".
func Leftover(dir *Place) string {
	if dir == nil || !dir.IsLocal() {
		return ""
	}
	entries, _ := dir.ReadDir()
	temporary.Lock()
	defer temporary.Unlock()
	for _, entry := range entries {
		if path := filepath.Join(dir.String(), entry.Name()); IsPartial(entry.Name()) && !slices.Contains(temporary.paths, path) {
			return path
		}
	}
	return ""
}
