package format

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"path/filepath"
)

// A Job is the open split files of one staging directory.
type Job struct {
	// Options may be changed before reading, for example to add classes.
	Options Options

	split, meta fs.File // one may be nil
}

// Open opens a staging directory, or either of its split files together with the other.
// One of the two may be missing.
func Open(name string) (*Job, error) {
	open := func(name string) (fs.File, error) { return os.Open(name) }
	return openJob(open, filepath.ToSlash(name))
}

// OpenFS is [Open] for another file system, whose files must implement [io.ReaderAt] or be small
// enough to hold in memory.
func OpenFS(fsys fs.FS, name string) (*Job, error) { return openJob(fsys.Open, name) }

func openJob(open func(string) (fs.File, error), dir string) (*Job, error) {
	if base := path.Base(dir); base == SplitFile || base == MetaFile {
		dir = path.Dir(dir)
	}
	j := &Job{Options: Options{SplitName: path.Join(dir, SplitFile), MetaName: path.Join(dir, MetaFile)}}
	var splitErr, metaErr error
	j.split, splitErr = openIfThere(open, j.Options.SplitName)
	j.meta, metaErr = openIfThere(open, j.Options.MetaName)
	if err := cmp.Or(splitErr, metaErr); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	if j.split == nil && j.meta == nil {
		return nil, fmt.Errorf("%s has neither %s nor %s: %w", dir, SplitFile, MetaFile, fs.ErrNotExist)
	}
	return j, nil
}

// openIfThere returns a file that implements io.ReaderAt, or nil if there is none.
func openIfThere(open func(string) (fs.File, error), name string) (fs.File, error) {
	file, err := open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if _, ok := file.(io.ReaderAt); ok {
		return file, nil
	}
	data, err := io.ReadAll(file)
	return struct {
		fs.File
		io.ReaderAt
	}{file, bytes.NewReader(data)}, err
}

func fromStart(file fs.File) io.Reader {
	if file == nil {
		return nil
	}
	return io.NewSectionReader(file.(io.ReaderAt), 0, math.MaxInt64)
}

// Source returns a new reader of the job's splits, as packages dump and convert take it.
// The entries need not be in the order of the splits.
func (j *Job) Source() Source {
	src := NewReader(fromStart(j.split), fromStart(j.meta), j.Options)
	if j.split == nil || j.meta == nil {
		return src
	}
	return InAnyOrder(src, j.split.(io.ReaderAt), j.meta.(io.ReaderAt), j.Options)
}

// All yields the splits in the order of their tasks. Each is valid until the next: see
// [Split.Clone]. After damage it yields an empty split with an [*Error], and stops.
func (j *Job) All() iter.Seq2[*Split, error] {
	return func(yield func(*Split, error) bool) {
		src := j.Source()
		for {
			s, err := src.Next()
			switch {
			case err == io.EOF:
				return
			case err != nil:
				yield(new(Split), err)
				return
			case !yield(s, nil):
				return
			}
		}
	}
}

// At reads the split at an offset of job.split, as a map task does. It has no entry, so its Index
// is -1 and it has no Locations.
func (j *Job) At(offset int64) (*Split, error) {
	if j.split == nil {
		return nil, &fs.PathError{Op: "open", Path: j.Options.SplitName, Err: fs.ErrNotExist}
	}
	s := new(Split)
	r := &SplitReader{history: map[string]classHistory{}, index: -1} // it never looks at the header
	r.codec.configure(j.Options)
	r.seek(j.split.(io.ReaderAt), offset)
	if err := r.readAt(s, EndUnknown); err != nil {
		return nil, err
	}
	return s, nil
}

// Close closes both files.
func (j *Job) Close() error {
	var errs []error
	for _, file := range []fs.File{j.split, j.meta} {
		if file != nil {
			errs = append(errs, file.Close())
		}
	}
	return errors.Join(errs...)
}
