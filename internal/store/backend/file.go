package s3

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
)

// A request asks for little at first, and for more while reads move forward.
// So a look at one record costs little, and a long read needs few round trips.
const (
	firstRange   = 256 << 10
	largestRange = 64 << 20
)

// A file ends at the size that the server stated when it was opened, and nowhere else.
type file struct {
	*io.SectionReader
	*source
}

func newFile(fsys *FS, name string, info *object) file {
	s := &source{fsys: fsys, name: name, info: info}
	return file{io.NewSectionReader(readerAt(s.fill), 0, info.size), s}
}

type readerAt func(p []byte, offset int64) (int, error)

func (f readerAt) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

// A source keeps one reply open for as long as it holds the next bytes.
type source struct {
	fsys *FS
	name string
	info *object

	mu          sync.Mutex
	body        io.ReadCloser // nil until needed, and after a failure
	offset, end int64         // of what is left in body
	asked       int64         // the length of the last range
	closed      bool
}

func (s *source) Stat() (fs.FileInfo, error) { return s.info, nil }

func (s *source) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.hangUp()
	return nil
}

// fill reads all of p, which lies within the file. If a connection breaks, it goes on from the same byte.
func (s *source) fill(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, s.fsys.failed("read", s.name, fs.ErrClosed)
	}
	done, failures := 0, 0
	for done < len(p) {
		at := offset + int64(done)
		if err := s.reach(at, int64(len(p)-done)); err != nil {
			return done, s.fsys.failed("read", s.name, err)
		}
		n, err := s.readAt(p[done:], at)
		done += n
		if n > 0 {
			failures = 0
		}
		if err == nil {
			continue
		}
		s.hangUp()
		failures++
		if failures == maxAttempts || isTimeout(err) {
			return done, s.fsys.failed("read", s.name, err)
		}
	}
	return done, nil
}

// reach makes sure that the byte at offset is a little way ahead in body.
func (s *source) reach(offset, wanted int64) error {
	ahead := offset - s.offset
	near := ahead >= 0 && ahead <= firstRange
	if s.body != nil && near && offset < s.end {
		return nil
	}
	s.hangUp()
	length := int64(firstRange)
	if near {
		length = max(length, 4*s.asked)
	}
	s.asked = min(max(length, wanted), largestRange, s.info.size-offset)
	s.offset, s.end = offset, offset+s.asked
	return s.request()
}

func (s *source) request() error {
	client, err := s.fsys.client()
	var options minio.GetObjectOptions
	if err := cmp.Or(err, options.SetRange(s.offset, s.end-1)); err != nil {
		return err
	}
	if s.info.etag != "" {
		_ = options.SetMatchETag(s.info.etag) // it refuses only ""
	}
	body, info, header, err := client.GetObject(s.fsys.ctx, s.fsys.url.Bucket, keyOf(s.name), options)
	if err != nil {
		return err
	}
	s.body = body
	// Not every server obeys those two headers.
	sent := cmp.Or(header.Get("Content-Range"), "bytes 0-")
	switch {
	case info.ETag != "" && s.info.etag != "" && info.ETag != s.info.etag:
		err = errChanged
	case !strings.HasPrefix(sent, fmt.Sprintf("bytes %d-", s.offset)):
		err = errNoRanges
	}
	if err != nil {
		s.hangUp()
	}
	return err
}

// readAt reads as much of p as the range holds.
func (s *source) readAt(p []byte, offset int64) (int, error) {
	if _, err := io.CopyN(io.Discard, s.body, offset-s.offset); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(s.body, p[:min(int64(len(p)), s.end-offset)])
	s.offset = offset + int64(n)
	return n, err
}

func (s *source) hangUp() {
	if s.body != nil {
		_ = s.body.Close() // nothing was written
		s.body = nil
	}
}
