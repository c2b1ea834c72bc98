package output

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"splittool/format"
	"splittool/internal/store"
)

var pair = []string{format.SplitFile, format.MetaFile}

// WriteDir has write fill a temporary directory, and then moves what that holds into place.
// Other files in an existing directory stay as they are.
func (o Output) WriteDir(write func(dir string) error) error {
	path := filepath.Clean(store.Local(o.Path).String())
	if err := o.mayWriteDir(path); err != nil {
		return err
	}
	work, err := TempDir(nearestExisting(path))
	if err != nil {
		return err
	}
	staged := filepath.Join(work, "new")
	err = os.Mkdir(staged, 0o777)
	if err == nil {
		err = synced(staged, func() error { return write(staged) })
	}
	if err != nil {
		return renameInError(err, staged, path)
	}

	// Another run may have made the directory by now, so only a failed rename tells.
	err = moveWhole(staged, path)
	if err == nil || !isDir(path) {
		return err
	}
	unlock, err := lockDir(path)
	if err != nil {
		return err
	}
	temporary.Lock()
	defer temporary.Unlock()
	defer unlock()
	return o.replace(path, work)
}

// mayWriteDir refuses early, before any work is done.
func (o Output) mayWriteDir(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is not a directory", path)
	case slices.Contains(pair, filepath.Base(path)):
		return fmt.Errorf("%s would be a directory; name the directory that should hold the files", path)
	case err != nil:
		return nil
	}
	split, meta := filepath.Join(path, format.SplitFile), filepath.Join(path, format.MetaFile)
	return cmp.Or(notInput(path), o.mayWrite(split), o.mayWrite(meta))
}

// nearestExisting returns path, or else the nearest directory above it that exists.
func nearestExisting(path string) string {
	for {
		_, err := os.Stat(path)
		if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// moveWhole gives a directory a name that is not taken.
func moveWhole(from, to string) error {
	temporary.Lock()
	defer temporary.Unlock()
	return cmp.Or(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(from, to))
}

// A move is a rename that is yet to be made.
type move struct{ from, to string }

// A swap lists the moves that put new files in place of old ones.
type swap struct{ out, in []move }

// planSwap adds the moves that take the files of from into dir, and those that they replace into old.
func (o Output) planSwap(s *swap, from, dir, old string) error {
	entries, err := os.ReadDir(from)
	if err := cmp.Or(err, notInput(dir), os.Mkdir(old, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		source, target, aside := filepath.Join(from, name), filepath.Join(dir, name), filepath.Join(old, name)
		info, err := os.Lstat(target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			s.in = append(s.in, move{source, target})
			continue
		case err != nil:
		case info.IsDir() && entry.IsDir():
			err = o.planSwap(s, source, target, aside)
		case info.IsDir():
			err = fmt.Errorf("%s is a directory, so no file can be written there", target)
		default:
			err = o.mayWrite(target)
			s.out = append(s.out, move{target, aside})
			s.in = append(s.in, move{source, target})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replace moves every old file out before any new one in. The metainfo file is first out and last in.
// So a kill in between never leaves a mixed pair, and the old files are then in work.
func (o Output) replace(dir, work string) error {
	staged := filepath.Join(work, "new")
	for _, name := range pair {
		old := filepath.Join(dir, name)
		if exists(old) && !exists(filepath.Join(staged, name)) {
			return fmt.Errorf("%s would stay beside a new file that it does not belong with; "+
				"write to another directory", old)
		}
	}
	var s swap
	if err := o.planSwap(&s, staged, dir, filepath.Join(work, "old")); err != nil {
		return err
	}
	meta := filepath.Join(dir, format.MetaFile)
	turn := func(m move) int {
		switch meta {
		case m.from:
			return -1
		case m.to:
			return 1
		}
		return 0
	}
	moves := slices.Concat(s.out, s.in)
	slices.SortStableFunc(moves, func(a, b move) int { return turn(a) - turn(b) })
	for i, m := range moves {
		err := rename(m.from, m.to)
		if err == nil {
			continue
		}
		if !undo(moves[:i]) {
			// Cleanup must not remove the old files.
			temporary.paths = slices.DeleteFunc(temporary.paths, func(path string) bool { return path == work })
			return fmt.Errorf("%w; the old files are in %s", err, work)
		}
		return err
	}
	return nil
}

// undo reports whether it could take back all the moves.
func undo(done []move) bool {
	for _, m := range slices.Backward(done) {
		if rename(m.to, m.from) != nil {
			return false
		}
	}
	return true
}

var rename = moveNew // tests make it fail
