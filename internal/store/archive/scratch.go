package archive

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// A scratch is a temporary file that the system removes when it is closed, even after a kill.
type scratch struct {
	file *os.File
	size int64
}

// keep copies r to the end of the file, and returns a reader of the copy.
func (s *scratch) keep(r io.Reader) (io.ReaderAt, error) {
	if s.file == nil {
		if err := s.create(); err != nil {
			return nil, err
		}
	}
	start := s.size
	n, err := io.Copy(io.NewOffsetWriter(s.file, start), r)
	s.size += n
	return io.NewSectionReader(s.file, start, n), err
}

func (s *scratch) create() error {
	const windowsDeleteOnClose = 0x04000000
	flags := os.O_RDWR | os.O_CREATE | os.O_EXCL
	if runtime.GOOS == "windows" {
		flags |= windowsDeleteOnClose
	}
	name := filepath.Join(os.TempDir(), "splittool-archive-"+rand.Text())
	file, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return err
	}
	_ = os.Remove(name) // elsewhere, an open file lives on without its name
	s.file = file
	return nil
}

func (s *scratch) close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
