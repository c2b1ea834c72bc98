package records

import (
	"encoding/binary"

	"splittool/format"
)

// A Cursor reads the fields of a Writable. After one read has failed, the others return zero.
type Cursor struct {
	Rest   []byte
	Failed bool
}

// Done reports whether every read succeeded and nothing is left.
func (c *Cursor) Done() bool { return !c.Failed && len(c.Rest) == 0 }

// Bytes returns the next n bytes.
func (c *Cursor) Bytes(n int64) []byte {
	if c.Failed || n < 0 || n > int64(len(c.Rest)) {
		c.Failed = true
		return nil
	}
	b := c.Rest[:n]
	c.Rest = c.Rest[n:]
	return b
}

// Int returns a signed big-endian number of 1 to 8 bytes.
func (c *Cursor) Int(size int64) int64 {
	var word [8]byte
	copy(word[:], c.Bytes(size))
	return int64(binary.BigEndian.Uint64(word[:])) >> (64 - 8*size)
}

// vlong returns a number in the encoding of WritableUtils.writeVLong.
func (c *Cursor) vlong() int64 {
	v, size := parseVLong(c.Rest)
	if c.Failed || size == 0 {
		c.Failed = true
		return 0
	}
	c.Rest = c.Rest[size:]
	return v
}

// Text returns the bytes of a Text.
func (c *Cursor) Text() []byte { return c.Bytes(c.vlong()) }

const maxVLong = 9

func parseVLong(data []byte) (v int64, size int) {
	return format.ParseVLong(string(data[:min(len(data), maxVLong)]))
}
