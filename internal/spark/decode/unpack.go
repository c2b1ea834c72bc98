// Package decode undoes the compression and the JSON of Spark's files, with errors that a user can
// act on.
package decode

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"splittool/internal/plan"
	"splittool/internal/textfile"
)

// PeekSize is how far a caller can look ahead in what [Unpack] returns.
const PeekSize = 64 << 10

// The most bytes that one block may unpack to, or that a zstd frame may refer back to.
const maxBlock = 128 << 20

// A codec is known by its first bytes. Without open, it is known but not read.
type codec struct {
	name, magic string
	open        func(io.Reader) (io.Reader, error)
}

// Spark's lz4 and snappy are those of two Java libraries. The lz4 tool has a format of its own.
var codecs = []codec{
	{"zstd", "\x28\xb5\x2f\xfd", openZstd},
	{"lz4", lz4Magic, blocks(lz4Block)},
	{"snappy", snappyMagic, blocks(snappyBlock)},
	{"lzf", "ZV\x00", blocks(lzfBlock)},
	{"lzf", "ZV\x01", blocks(lzfBlock)},
	{"gzip", "\x1f\x8b", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"lz4", "\x04\x22\x4d\x18", func(r io.Reader) (io.Reader, error) { return lz4.NewReader(r), nil }},
	{"bzip2", "BZh", nil},
	{"xz", "\xfd7zXZ", nil},
	{"zip", "PK\x03\x04", nil},
}

func openZstd(r io.Reader) (io.Reader, error) {
	// With a concurrency of 1 it starts no goroutine, so it need not be closed.
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxBlock))
}

// Unpack returns r as UTF-8 text, unpacked if it is compressed.
func Unpack(r io.Reader) (*bufio.Reader, error) {
	source := &watchedReader{Reader: r}
	raw := bufio.NewReader(source)
	magic, err := raw.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r = raw
	for _, c := range codecs {
		if !bytes.HasPrefix(magic, []byte(c.magic)) {
			continue
		}
		if c.open == nil {
			return nil, plan.Invalid("compressed with %s; unpack it first", c.name)
		}
		u := &unpacker{codec: c.name, source: source}
		u.Reader, err = c.open(raw)
		if err != nil {
			return nil, u.explain(err)
		}
		r = u
		break
	}
	return bufio.NewReaderSize(textfile.NewReader(r), PeekSize), nil
}

// A CutError says that compressed data stops in the middle of a block. The log of a running
// application usually does.
type CutError struct{ plan.InputError }

func (e CutError) Unwrap() error { return e.InputError }

// An unpacker tells damaged data from a failure to read it.
type unpacker struct {
	io.Reader
	codec  string
	source *watchedReader
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	return n, u.explain(err)
}

func (u *unpacker) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case u.source.failure != nil:
		return u.source.failure
	case errors.Is(err, io.ErrUnexpectedEOF):
		return CutError{plan.InputError("the " + u.codec + " data is cut off")}
	case errors.Is(err, io.EOF):
		return io.EOF
	}
	return plan.Invalid("the %s data is damaged: %v", u.codec, err)
}

// A watchedReader remembers a failure, which a codec may report as something else.
type watchedReader struct {
	io.Reader
	failure error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = err
	}
	return n, err
}
