// Package output writes files whole or not at all, and removes temporary ones.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"splittool/internal/opened"
)

// An Output is a local file or directory that appears whole or not at all.
// It never replaces a file that package opened knows as input.
type Output struct {
	Path      string
	Overwrite bool
	Public    bool // the file holds no password, so others may read it
}

// mayWrite fails if path exists and must not be replaced.
func (o Output) mayWrite(path string) error {
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := notInput(path); err != nil || o.Overwrite {
		return err
	}
	return errExists(path)
}

func errExists(path string) error {
	return fmt.Errorf("%s already exists; use --overwrite to replace it", path)
}

// notInput fails if path is one of the inputs, under any name.
func notInput(path string) error {
	if opened.Has(path) {
		return fmt.Errorf("%s is the input, which is never changed; write somewhere else", path)
	}
	return nil
}

// WriteFile has write fill a temporary file, and then renames that.
// A pipe, a device or an open descriptor such as /dev/stdout is written directly.
func (o Output) WriteFile(write func(io.Writer) error) error {
	path := o.Path
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		return fmt.Errorf("%s is a directory; name a file to write", path)
	case !info.Mode().IsRegular():
		return writeTo(path, 0, write)
	case isDescriptor(path):
		return o.writeDescriptor(info, write)
	}
	if err := o.mayWrite(path); err != nil {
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
	if err := synced(dir, func() error { return writeTo(staged, os.O_CREATE, write) }); err != nil {
		return renameInError(err, dir, filepath.Dir(path))
	}
	if old, err := os.Stat(path); err == nil && o.Public {
		_ = os.Chmod(staged, old.Mode())
	} else if !o.Public {
		if err := os.Chmod(staged, 0o600); err != nil {
			return err
		}
	}
	if !o.Overwrite {
		return moveNew(staged, path) // another program may have made the file by now
	}
	if err := notInput(path); err != nil { // write may have opened more
		return err
	}
	return os.Rename(staged, path)
}

// isDescriptor reports whether path names a file that the shell has opened for this process.
func isDescriptor(path string) bool {
	path = filepath.Clean(path)
	dir := filepath.Dir(path)
	return path == "/dev/stdout" || path == "/dev/stderr" || dir == "/dev/fd" || dir == "/proc/self/fd"
}

// writeDescriptor writes after what the file holds: the shell has already emptied it, if that was wanted.
func (o Output) writeDescriptor(target fs.FileInfo, write func(io.Writer) error) error {
	if err := notInput(o.Path); err != nil {
		return err
	}
	// A second open would not move the position that the shell's next command writes at.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		info, err := stream.Stat()
		if err == nil && os.SameFile(info, target) {
			return write(stream)
		}
	}
	return writeTo(o.Path, os.O_APPEND, write)
}

func writeTo(path string, flags int, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(write(f), f.Close())
}

// moveNew is a rename that fails if the new name is taken.
func moveNew(from, to string) error {
	err := os.Link(from, to)
	if err == nil {
		return os.Remove(from)
	}
	if _, statErr := os.Lstat(to); statErr == nil {
		return errExists(to)
	}
	// Directories, and some file systems, have no hard links. For them the look above has to do.
	return os.Rename(from, to)
}

// renameInError makes an error name the user's path and not the temporary one.
func renameInError(err error, staged, path string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Path = strings.Replace(pathErr.Path, staged, path, 1)
	}
	return err
}
