package records

import (
	"bytes"
	"io"
)

// A sequenceInput reads the fields of a SequenceFile. Its first error sticks, and later reads return zero.
type sequenceInput struct {
	*fileReader
	joined []byte // holds a field that crosses pieces
	failed error
	cut    bool // the error is that the file ended
}

func (in *sequenceInput) position() int64 { return in.offset - int64(len(in.unread)) }

func (in *sequenceInput) seek(offset int64) { in.offset, in.unread = offset, nil }

func (in *sequenceInput) fail(offset int64, problem string, args ...any) {
	if in.failed == nil {
		in.failed = in.errorAt(offset, problem, args...)
	}
}

// bytes returns the next n bytes, which are valid until the next read.
func (in *sequenceInput) bytes(n int64, field string) []byte {
	at := in.position()
	switch {
	case in.failed != nil:
	case n < 0:
		in.fail(at, "%s has the length %d", field, n)
	case n > in.size-at:
		in.cut = true
		in.fail(at, "%s needs %d bytes, but the file has only %d more", field, n, in.size-at)
	case n > MaxRecord:
		in.fail(at, "%s has %d bytes; the limit is %d MiB", field, n, MaxRecord>>20)
	case n <= int64(len(in.unread)):
		b := in.unread[:n]
		in.unread = in.unread[n:]
		return b
	default:
		in.joined, in.failed = readUpTo(in.fileReader, in.joined[:0], int(n))
		return in.joined
	}
	return nil
}

func (in *sequenceInput) int(size int64, field string) int64 {
	c := Cursor{Rest: in.bytes(size, field)}
	return c.Int(size)
}

func (in *sequenceInput) vlong(field string) int64 {
	data := make([]byte, 0, maxVLong)
	for in.failed == nil {
		data = append(data, in.bytes(1, field)...)
		if v, size := parseVLong(data); size > 0 {
			return v
		}
	}
	return 0
}

// text returns bytes that come after their length.
func (in *sequenceInput) text(field string) []byte { return in.bytes(in.vlong(field), field) }

// find returns the offset of the first copy of marker from here on, or -1. It leaves the position anywhere.
func (in *sequenceInput) find(marker []byte) (int64, error) {
	var searched []byte
	for {
		piece, err := in.next()
		if err == io.EOF {
			return -1, nil
		}
		if err != nil {
			return 0, err
		}
		overlap := searched[max(0, len(searched)-len(marker)):]
		searched = append(append(searched[:0], overlap...), piece...)
		i := bytes.Index(searched, marker)
		if i >= 0 {
			return in.offset - int64(len(searched)-i), nil
		}
	}
}
