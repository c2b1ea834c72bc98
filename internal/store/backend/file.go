package backend

import (
	"bufio"
	"io"
	"io/fs"
	"slices"
	"sync"
)

// A request asks for little at first, and for more while reads move forward.
// So a look at one record costs little, and a long read needs few round trips.
const (
	firstRange   = 256 << 10
	largestRange = 64 << 20
)

const (
	// MaxAttempts is how many attempts in a row may bring nothing: one for each replica, at HDFS's default.
	MaxAttempts = 3
	// maxSkip is the widest gap that is cheaper to read through than to connect again for.
	maxSkip = 1 << 20
	// maxIdle is how many places in a file, such as columns, can be read by turns with no new request.
	maxIdle = 4
	// bufferSize is the size of a data node's packets.
	bufferSize = 64 << 10
)

// A Source is one file on a server. It must be safe for parallel use.
type Source interface {
	// Fetch returns the bytes from offset to end, which lie within the file. If the server can only
	// send more than that, it says how far body goes.
	Fetch(offset, end int64) (body io.ReadCloser, bodyEnd int64, err error)
	// MayPass reports whether another attempt may avoid an error of Fetch, or else of reading a body.
	MayPass(err error, inBody bool) bool
	// Explain returns an error for the user. It must not match io.EOF or io.ErrUnexpectedEOF.
	Explain(err error) error
}

// A File is read over a network. It ends at the size that it had when it was opened, and nowhere else.
// Calls to ReadAt may run in parallel, and do not wait for each other.
type File struct {
	*io.SectionReader
	info   fs.FileInfo
	source Source

	mu     sync.Mutex
	idle   []*stream // the one used last comes first
	closed bool
}

// NewFile contacts nothing.
func NewFile(info fs.FileInfo, source Source) *File {
	f := &File{info: info, source: source}
	size := info.Size()
	if info.IsDir() {
		size = 1 // so that reading fails, as it does on a disk
	}
	f.SectionReader = io.NewSectionReader(readerAt(f.fill), 0, size)
	return f
}

type readerAt func(p []byte, offset int64) (int, error)

func (f readerAt) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

// Stat describes the file as it was when it was opened.
func (f *File) Stat() (fs.FileInfo, error) { return f.info, nil }

// Close hangs up. A read that is in progress does so when it ends.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.idle {
		s.hangUp()
	}
	f.idle, f.closed = nil, true
	return nil
}

// fill reads all of p, which lies within the file. If a connection breaks, it goes on from the same byte.
func (f *File) fill(p []byte, offset int64) (done int, err error) {
	s, err := f.take(offset)
	if err != nil {
		return 0, f.source.Explain(err)
	}
	defer f.keep(s)
	for failures := 0; done < len(p); {
		at, n := offset+int64(done), 0
		err := f.reach(s, at, int64(len(p)-done))
		inBody := err == nil
		if inBody {
			n, err = s.readAt(p[done:], at)
		}
		done += n
		if n > 0 {
			failures = 0
		}
		if err == nil {
			continue
		}
		s.hangUp()
		failures++
		if failures == MaxAttempts || !f.source.MayPass(err, inBody) {
			return done, f.source.Explain(err)
		}
	}
	return done, nil
}

// take returns the stream that has stopped closest before offset, or a new one.
func (f *File) take(offset int64) (*stream, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.closed:
		return nil, fs.ErrClosed
	case f.info.IsDir():
		return nil, ErrIsDirectory
	}
	best, bestGap := -1, int64(maxSkip+1)
	for i, s := range f.idle {
		if gap := offset - s.offset; gap >= 0 && gap < bestGap {
			best, bestGap = i, gap
		}
	}
	if best < 0 {
		return &stream{buffered: bufio.NewReaderSize(nil, bufferSize)}, nil
	}
	s := f.idle[best]
	f.idle = slices.Delete(f.idle, best, best+1)
	return s, nil
}

// keep saves a stream for the next read.
func (f *File) keep(s *stream) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		s.hangUp()
		return
	}
	f.idle = slices.Insert(f.idle, 0, s)
	if len(f.idle) > maxIdle {
		f.idle[maxIdle].hangUp()
		f.idle = f.idle[:maxIdle]
	}
}

// reach makes sure that the body of s holds the byte at offset.
func (f *File) reach(s *stream, offset, wanted int64) error {
	if s.body != nil && offset < s.end {
		return nil
	}
	s.hangUp()
	length := int64(firstRange)
	if offset-s.offset <= firstRange {
		length = max(length, 4*s.asked)
	}
	s.asked = min(max(length, wanted), largestRange, f.Size()-offset)
	body, end, err := f.source.Fetch(offset, offset+s.asked)
	if err != nil {
		return err
	}
	s.body, s.offset, s.end = body, offset, end
	s.buffered.Reset(body)
	return nil
}

// A stream is one place at which a file is being read. It only moves forward.
type stream struct {
	body        io.ReadCloser // nil until needed, and after a failure
	buffered    *bufio.Reader
	offset, end int64 // of what is left in body
	asked       int64 // the length of the last range
}

// readAt reads as much of p as the body holds.
func (s *stream) readAt(p []byte, offset int64) (int, error) {
	if _, err := s.buffered.Discard(int(offset - s.offset)); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(s.buffered, p[:min(int64(len(p)), s.end-offset)])
	s.offset = offset + int64(n)
	return n, err
}

func (s *stream) hangUp() {
	if s.body != nil {
		_ = s.body.Close() // nothing was written
		s.body = nil
	}
}
