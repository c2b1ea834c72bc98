package check

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"splittool/internal/store"
)

// maxInnerJar bounds a jar within job.jar, which is searched in memory.
const maxInnerJar = 256 << 20

func classFile(class string) string { return strings.ReplaceAll(class, ".", "/") + ".class" }

// A jarSearch looks for class files where a task's class path would.
type jarSearch struct {
	holders    map[string]string // the first jar that has each class file
	searched   int
	unreadable []string
}

func (s *jarSearch) staged(home store.Place) error {
	// In a YARN container job.jar is a directory, with the jar inside.
	names := []string{"job.jar"}
	if info, err := home.Join("job.jar").Stat(); err == nil && info.IsDir() {
		names[0] = "job.jar/job.jar"
	}
	entries, err := home.Join("libjars").ReadDir()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.unreadable = append(s.unreadable, "libjars")
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, "libjars/"+entry.Name())
		}
	}
	for _, name := range names {
		if err := s.file(home.Join(name), name); err != nil {
			return err
		}
	}
	return nil
}

func (s *jarSearch) file(place store.Place, name string) error {
	info, err := place.Stat()
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	if err != nil {
		return err
	}
	file := &store.LazyFile{Place: &place}
	defer file.Close()
	// A broken connection must not pass for a damaged jar.
	source := &watchedReader{ReaderAt: file}
	s.jar(source, info.Size(), name, strings.HasPrefix(name, "job.jar"))
	return source.err
}

func (s *jarSearch) jar(r io.ReaderAt, size int64, name string, unpacked bool) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		s.unreadable = append(s.unreadable, name)
		return
	}
	s.searched++
	for _, entry := range archive.File {
		file := entry.Name
		if unpacked {
			file = strings.TrimPrefix(file, "classes/")
		}
		if holder, wanted := s.holders[file]; wanted && holder == "" {
			s.holders[file] = name
		}
		if unpacked && path.Dir(entry.Name) == "lib" && path.Ext(entry.Name) == ".jar" {
			inner := readEntry(entry)
			s.jar(bytes.NewReader(inner), int64(len(inner)), entry.Name+" of "+name, false)
		}
	}
}

// readEntry returns nothing if the entry is damaged or too large.
func readEntry(entry *zip.File) []byte {
	r, err := entry.Open()
	if err != nil || entry.UncompressedSize64 > maxInnerJar {
		return nil
	}
	data, err := io.ReadAll(r) // which package zip holds to the stated size
	if err != nil {
		return nil
	}
	return data
}

type watchedReader struct {
	io.ReaderAt
	err error
}

func (r *watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, offset)
	if err != nil && err != io.EOF && offset >= 0 {
		r.err = err
	}
	return n, err
}
