package records

import (
	"io"

	"splittool/internal/records/codec"
)

// The file may be remote, so reads are large. Past the split's end they start small, as one record is all we need.
const (
	largeRead = 1 << 20
	smallRead = 64 << 10
)

// A fileReader reads a file from some offset to its end.
type fileReader struct {
	*split
	offset int64 // of the next read from the file
	unit   int64 // a piece is a multiple of this, unless it ends the split or the file
	buffer []byte
	unread []byte
	err    error
}

func (s *split) readFrom(offset int64) *fileReader {
	return &fileReader{split: s, offset: offset, unit: 1}
}

// next returns the next piece, which is valid until the next call. No piece crosses the split's end.
func (f *fileReader) next() ([]byte, error) {
	if f.err != nil {
		return nil, f.err
	}
	n := int64(largeRead)
	if f.offset < f.start || f.offset >= f.end {
		n = min(n, smallRead+max(0, f.offset-f.end))
	}
	n = max(n-n%f.unit, f.unit)
	if f.offset < f.end {
		n = min(n, f.end-f.offset)
	}
	n = min(n, f.size-f.offset)
	if n <= 0 {
		return nil, io.EOF
	}
	if int64(len(f.buffer)) < n {
		f.buffer = make([]byte, n)
	}
	got, err := f.file.ReadAt(f.buffer[:n], f.offset)
	f.offset += int64(got)
	if int64(got) < n {
		f.err = err
		if err == io.EOF || err == nil {
			f.err = f.errorAt(f.offset, "the file ends here, but its size was given as %d bytes", f.size)
		}
	}
	if got == 0 {
		return nil, f.err
	}
	return f.buffer[:got], nil
}

func (f *fileReader) Read(p []byte) (n int, err error) {
	if len(f.unread) == 0 {
		f.unread, err = f.next()
	}
	n = copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, err
}

// A plainReader decompresses a file from its start. It keeps the damage that Hadoop ignores for the end.
type plainReader struct {
	*split
	from *codec.Reader
}

func (s *split) decompress() io.Reader { return plainReader{s, s.codec.NewReader(s.readFrom(0))} }

func (r plainReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if err == nil {
		return n, nil
	}
	err = r.fromCodec(err)
	if err == nil && r.codec.Framed {
		return n, io.EOF // A later read may give more, as in Hadoop.
	}
	return n, err
}
