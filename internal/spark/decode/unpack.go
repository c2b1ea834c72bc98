// Package decode undoes the compression and the JSON of Spark's files, with errors that a user can
// act on.
package decode

import (
	"bufio"
	"errors"
	"io"
	"unicode/utf8"

	"splittool/internal/plan"
	"splittool/internal/records/codec"
	"splittool/internal/textfile"
)

// PeekSize is how far a caller can look ahead in what [Unpack] returns.
const PeekSize = 64 << 10

// Unpack returns r as UTF-8 text, unpacked if it is compressed.
func Unpack(r io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReader(r)
	head, err := raw.Peek(codec.MagicSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r = raw
	if c := codec.ForMagic(head); c != nil {
		if !c.Readable() {
			return nil, plan.Invalid("compressed with %s; unpack it first", c.Name)
		}
		r = unpacker{c.Name, c.NewReader(raw)}
	}
	text := bufio.NewReaderSize(&stickyReader{from: r}, PeekSize)
	// The decoder copies all text twice, 4 KiB at a time, so only what may start with a BOM goes through it.
	if first, _ := text.Peek(1); len(first) > 0 && first[0] >= utf8.RuneSelf {
		text = bufio.NewReaderSize(textfile.NewReader(text), PeekSize)
	}
	return textfile.WithLF(text), nil
}

// A stickyReader repeats its first error, so that looking ahead does not lose it.
type stickyReader struct {
	from io.Reader
	err  error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.from.Read(p)
	}
	return n, s.err
}

// A CutError says that compressed data stops in the middle of a block. The log of a running
// application usually does.
type CutError struct{ plan.InputError }

func (e CutError) Unwrap() error { return e.InputError }

// An unpacker reports damage as an error in the input.
type unpacker struct {
	name string
	from *codec.Reader
}

func (u unpacker) Read(p []byte) (int, error) {
	n, err := u.from.Read(p)
	damage, ok := errors.AsType[*codec.Error](err)
	switch {
	case !ok:
		return n, err
	case errors.Is(damage.Cause, io.ErrUnexpectedEOF):
		return n, CutError{plan.InputError("the " + u.name + " data is cut off")}
	case damage.Cause != nil:
		err = damage.Cause
	}
	return n, plan.Invalid("the %s data is damaged: %v", u.name, err)
}
