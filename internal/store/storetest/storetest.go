// Package storetest is the one suite of tests that every file system must pass.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"sync"
	"testing"
	"testing/fstest"
	"testing/iotest"
)

// Content is 16,000 bytes that never repeat, so that a read from the wrong offset shows.
var Content = func() (b []byte) {
	for i := range 2000 {
		b = fmt.Appendf(b, "%7d\n", i)
	}
	return b
}()

// Files is what a file system under test must hold. One name would break a URL that is not escaped.
var Files = fstest.MapFS{"a": {Data: Content}, "empty": {}, "dt=1/b %20#": {Data: Content}}

// Run tests a file system that holds [Files] in dir.
func Run(t *testing.T, fsys fs.FS, dir string) {
	s := suite{fsys, dir}
	t.Run("describes", s.describes)
	t.Run("lists in order of name", s.lists)
	t.Run("reads, seeks and ends", s.reads)
	t.Run("reads in parallel", s.readsInParallel)
	t.Run("misses what is not there", s.misses)
	t.Run("tells files from directories", s.tellsKinds)
}

type suite struct {
	fsys fs.FS
	dir  string
}

func (s suite) path(name string) string { return path.Join(s.dir, name) }

func (s suite) open(t *testing.T, name string) fs.File {
	t.Helper()
	f, err := s.fsys.Open(s.path(name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := f.Close(); err != nil {
			t.Error(err)
		}
	})
	return f
}

func summary(info fs.FileInfo, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case info.IsDir():
		return info.Name() + "/"
	}
	return fmt.Sprintf("%s:%d", info.Name(), info.Size())
}

func (s suite) describes(t *testing.T) {
	for _, name := range []string{"a", "empty", "dt=1", "dt=1/b %20#"} {
		want := summary(Files.Stat(name))
		if got := summary(fs.Stat(s.fsys, s.path(name))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if Files[name] == nil {
			continue
		}
		if got := summary(s.open(t, name).Stat()); got != want {
			t.Errorf("once open: got %s, want %s", got, want)
		}
	}
}

func (s suite) lists(t *testing.T) {
	entries, err := fs.ReadDir(s.fsys, s.dir)
	var got []string
	for _, entry := range entries {
		got = append(got, summary(entry.Info()))
	}
	if want := "[a:16000 dt=1/ empty:0]"; fmt.Sprint(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func (s suite) reads(t *testing.T) {
	for name, file := range Files {
		if err := iotest.TestReader(s.open(t, name), file.Data); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// readsInParallel starts at the end and goes back, as the reader of a columnar file does.
func (s suite) readsInParallel(t *testing.T) {
	f := s.open(t, "a").(io.ReaderAt)
	var readers sync.WaitGroup
	for reader := range 8 {
		readers.Go(func() {
			piece := make([]byte, 100)
			for offset := len(Content) - 100 - 300*reader; offset >= 0; offset -= 4001 {
				n, err := f.ReadAt(piece, int64(offset))
				if n < len(piece) || !bytes.HasPrefix(Content[offset:], piece) {
					t.Errorf("at %d: %q, %v", offset, piece[:n], err)
				}
			}
		})
	}
	readers.Wait()
}

func (s suite) misses(t *testing.T) {
	for _, name := range []string{"dt", "gone/a"} {
		_, statErr := fs.Stat(s.fsys, s.path(name))
		_, listErr := fs.ReadDir(s.fsys, s.path(name))
		_, openErr := s.fsys.Open(s.path(name))
		for _, err := range []error{statErr, listErr, openErr} {
			if _, hasPath := errors.AsType[*fs.PathError](err); !hasPath || !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: got %v, want ErrNotExist with the path", name, err)
			}
		}
	}
}

func (s suite) tellsKinds(t *testing.T) {
	if _, err := fs.ReadFile(s.fsys, s.path("dt=1")); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("reading a directory gave %v", err)
	}
	if entries, err := fs.ReadDir(s.fsys, s.path("a")); err == nil {
		t.Errorf("listing a file gave %v", entries)
	}
}
