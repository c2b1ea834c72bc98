package codec

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"splittool/internal/render"
)

// An Error is damage in compressed data.
type Error struct {
	Offset  int64 // in the compressed data
	Problem string
	Cause   error // what the decoder said, if Problem only rewords it

	// Ignored is set where Hadoop raises no error. Reading can go on, and gives what Hadoop gives.
	Ignored bool
}

func (e *Error) Error() string { return fmt.Sprintf("byte %d: %s", e.Offset, e.Problem) }

// A decoder undoes one codec. It can be reset and used again.
type decoder interface {
	reset(in *input) error
	io.Reader
}

// A blockReader is a decoder that joins blocks into one stream.
type blockReader struct {
	next   func(*input) ([]byte, error) // a block may be empty, and is valid until the next call
	in     *input
	unread []byte
}

func (r *blockReader) reset(in *input) error {
	r.in, r.unread = in, nil
	return nil
}

func (r *blockReader) Read(p []byte) (n int, err error) {
	for len(r.unread) == 0 && err == nil {
		r.unread, err = r.next(r.in)
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

// A Reader decompresses a whole stream. Its errors are io.EOF, an *Error, or those of the source.
type Reader struct {
	name    string
	in      input
	decoder decoder
	started bool
	err     error
}

// NewReader returns a reader of src. The codec must be readable.
func (c *Codec) NewReader(src io.Reader) *Reader {
	r := &Reader{name: c.Name, decoder: c.newDecoder()}
	r.Reset(src)
	return r
}

// Reset starts on another stream, and keeps the buffers.
func (r *Reader) Reset(src io.Reader) {
	r.in.reset(src, 0)
	r.started, r.err = false, nil
}

func (r *Reader) Read(p []byte) (n int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	if !r.started {
		r.started = true
		err = r.decoder.reset(&r.in)
	}
	if err == nil {
		n, err = r.decoder.Read(p)
	}
	if err == nil {
		return n, nil
	}
	err = r.in.explain(r.name, err)
	if damage, ok := errors.AsType[*Error](err); !ok || !damage.Ignored {
		r.err = err
	}
	return n, err
}

// An input is compressed data that knows its position.
type input struct {
	*bufio.Reader
	source source
	taken  bytes.Buffer
}

// A source counts bytes and keeps its error, so that a failed read is never reported as damage.
type source struct {
	io.Reader
	offset int64
	err    error
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	s.offset += int64(n)
	if err != nil && err != io.EOF {
		s.err = err
	}
	return n, err
}

func (in *input) reset(src io.Reader, offset int64) {
	in.source = source{Reader: src, offset: offset}
	if in.Reader == nil {
		in.Reader = bufio.NewReaderSize(nil, 64<<10)
	}
	in.Reset(&in.source)
}

func (in *input) offset() int64 { return in.source.offset - int64(in.Buffered()) }

// maxSparkBlock is the most bytes in one block, compressed or not. It is above MaxChunk.
const maxSparkBlock = 128 << 20

// take returns the next n bytes, which are valid until the next call. Memory grows only as they arrive.
func (in *input) take(n int64) ([]byte, error) {
	if n > maxSparkBlock {
		return nil, fmt.Errorf("a length of %d: expected at most %s", n, render.Size(maxSparkBlock))
	}
	in.taken.Reset()
	_, err := io.CopyN(&in.taken, in, n)
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return in.taken.Bytes(), err
}

func (in *input) atEnd() bool {
	_, err := in.Peek(1)
	return err != nil
}

// explain gives a decoder's error a position and plain words.
func (in *input) explain(name string, err error) error {
	_, explained := errors.AsType[*Error](err)
	switch {
	case in.source.err != nil && (in.Buffered() == 0 || errors.Is(err, in.source.err)):
		return in.source.err
	case explained:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &Error{Offset: in.source.offset, Problem: "the " + name + " data ends too soon", Cause: err}
	case errors.Is(err, io.EOF):
		return io.EOF
	}
	return &Error{Offset: in.offset(), Cause: err,
		Problem: fmt.Sprintf("the %s data is damaged at or before this byte (%v)", name, err)}
}
