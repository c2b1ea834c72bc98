package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"splittool/internal/render"
)

// A blockReader joins blocks that were compressed one by one.
type blockReader struct {
	in     io.Reader
	unpack func(*blockReader) ([]byte, error) // reads one block
	offset int64                              // in the compressed data
	taken  bytes.Buffer
	rest   []byte // of the current block
	err    error
}

func blocks(unpack func(*blockReader) ([]byte, error)) func(io.Reader) (io.Reader, error) {
	return func(r io.Reader) (io.Reader, error) { return &blockReader{in: r, unpack: unpack}, nil }
}

func (b *blockReader) Read(p []byte) (int, error) {
	for len(b.rest) == 0 {
		if b.err != nil {
			return 0, b.err
		}
		start := b.offset
		block, err := b.unpack(b)
		switch {
		case err == nil:
			b.rest = block
		case errors.Is(err, io.ErrUnexpectedEOF) && b.offset == start:
			b.err = io.EOF
		default:
			b.err = fmt.Errorf("block at offset %d: %w", start, err)
		}
	}
	n := copy(p, b.rest)
	b.rest = b.rest[n:]
	return n, nil
}

// take returns the next n bytes, which are valid until the next call. Memory grows only as they arrive.
func (b *blockReader) take(n int64) ([]byte, error) {
	if n > maxBlock {
		return nil, fmt.Errorf("a length of %d: expected at most %s", n, render.Size(maxBlock))
	}
	b.taken.Reset()
	got, err := io.CopyN(&b.taken, b.in, n)
	b.offset += got
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return b.taken.Bytes(), err
}

// checkSize refuses a claim that packed cannot meet. None of these codecs packs better than 255 to 1.
func checkSize(size int64, packed []byte) error {
	if size > min(255*int64(len(packed)), maxBlock) {
		return fmt.Errorf("%s cannot unpack to %s", render.Count(len(packed), "byte"), render.Size(size))
	}
	return nil
}
