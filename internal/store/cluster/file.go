package cluster

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"sync"
	"time"

	"splittool/internal/hadoop"
)

// A status is what a name node knows of a file.
type status struct {
	name, owner  string
	size         int64
	listed       int64 // the name node's size, which [FS.Open] may find to be too small
	mode         fs.FileMode
	modified     time.Time
	erasureCoded bool
	encryption   *encryption // nil outside an encryption zone, and over WebHDFS
	blockSize    int64
	blocks       []hadoop.Block // only if they were asked for
}

func (s *status) Name() string       { return s.name }
func (s *status) Owner() string      { return s.owner }
func (s *status) Size() int64        { return s.size }
func (s *status) Mode() fs.FileMode  { return s.mode }
func (s *status) ModTime() time.Time { return s.modified }
func (s *status) IsDir() bool        { return s.mode.IsDir() }
func (s *status) Sys() any           { return nil }

// A file ends at the length that it had when it was opened, and nowhere else.
type file struct {
	*io.SectionReader
	*source
}

func newFile(fsys *FS, name string, s *status) file {
	src := &source{fsys: fsys, name: name, status: s}
	size := s.size
	if s.IsDir() {
		size = 1 // so that reading fails, as it does on a disk
	}
	return file{io.NewSectionReader(readerAt(src.fill), 0, size), src}
}

type readerAt func(p []byte, offset int64) (int, error)

func (f readerAt) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

const (
	// maxFailures is how many attempts in a row may bring nothing: one for each replica, at the
	// default replication.
	maxFailures = 3
	// maxSkip is the widest gap that is cheaper to read through than to connect again for.
	maxSkip = 1 << 20
	// bufferSize is the size of a data node's packets.
	bufferSize = 64 << 10
)

// A source keeps one stream open for as long as reads move forward.
type source struct {
	fsys   *FS
	name   string
	status *status

	mu       sync.Mutex
	stream   io.ReadCloser // nil until needed, and after a failure
	buffered *bufio.Reader
	offset   int64 // of buffered's next byte
	closed   bool
}

func (s *source) Stat() (fs.FileInfo, error) { return s.status, nil }

func (s *source) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.hangUp()
	return nil
}

// fill reads all of p, which lies within the file. When a data node fails it asks the name node
// again and goes on from the same byte.
func (s *source) fill(p []byte, offset int64) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return 0, s.fsys.pathError("read", s.name, fs.ErrClosed)
	case s.status.IsDir():
		return 0, s.fsys.pathError("read", s.name, errors.New("is a directory"))
	}
	for failures := 0; n < len(p); {
		m, err := s.readOnce(p[n:], offset+int64(n))
		n += m
		if m > 0 {
			failures = 0
		}
		if err == nil {
			continue
		}
		s.hangUp()
		failures++
		if failures == maxFailures || !errors.Is(err, errDataNode) {
			return n, s.fsys.pathError("read", s.name, err)
		}
	}
	return n, nil
}

func (s *source) readOnce(p []byte, offset int64) (n int, err error) {
	defer catchPanic(&err)
	if s.stream == nil || offset < s.offset || offset > s.offset+maxSkip {
		s.hangUp()
		s.stream, err = ask(s.fsys, func(n nameNode) (io.ReadCloser, error) {
			return n.read(s.name, s.status, offset)
		})
		if err != nil {
			return 0, err
		}
		s.buffered, s.offset = bufio.NewReaderSize(s.stream, bufferSize), offset
	}
	_, err = s.buffered.Discard(int(offset - s.offset))
	if err == nil {
		n, err = s.buffered.Read(p)
	}
	s.offset = offset + int64(n)
	if err != nil && n < len(p) {
		return n, s.fsys.explainDataNode(err)
	}
	return n, nil
}

func (s *source) hangUp() {
	if s.stream != nil {
		_ = s.stream.Close() // nothing was written
		s.stream = nil
	}
}
