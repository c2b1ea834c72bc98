package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

const (
	maxNesting = 32      // of Thrift values; real footers stay under 10
	maxItems   = 1 << 20 // in one Thrift list
)

// unmarshal decodes the Thrift struct at the start of data, and returns its length.
// The library bounds no nesting, so the bytes are walked first.
func unmarshal(data []byte, into any) (length int, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = errors.New(problemOf(p))
		}
	}()
	c := cursor(data)
	c.skipThrift(thriftStruct, 0)
	length = len(data) - len(c)
	return length, thrift.Unmarshal(new(thrift.CompactProtocol), data[:length], into)
}

// The types of Thrift's compact protocol.
const (
	thriftTrue = iota + 1
	thriftFalse
	thriftByte
	thriftI16
	thriftI32
	thriftI64
	thriftDouble
	thriftBinary
	thriftList
	thriftSet
	thriftMap
	thriftStruct
	thriftUUID
)

func (c *cursor) skipThrift(kind byte, depth int) {
	if depth > maxNesting {
		fail("its values are nested more than %d deep", maxNesting)
	}
	switch kind {
	case thriftTrue, thriftFalse, thriftByte:
		c.take(1)
	case thriftI16, thriftI32, thriftI64:
		c.uvarint()
	case thriftDouble:
		c.take(8)
	case thriftUUID:
		c.take(16)
	case thriftBinary:
		c.take(int(c.uvarint()))
	case thriftList, thriftSet:
		head := c.take(1)[0]
		count := uint64(head >> 4)
		if count == 15 {
			count = c.uvarint()
		}
		if count > maxItems {
			fail("a list claims %d items, and the most is %d", count, maxItems)
		}
		for range count {
			c.skipThrift(head&15, depth+1)
		}
	case thriftMap:
		if count := c.uvarint(); count > 0 {
			kinds := c.take(1)[0]
			for range count {
				c.skipThrift(kinds>>4, depth+1)
				c.skipThrift(kinds&15, depth+1)
			}
		}
	case thriftStruct:
		for head := c.take(1)[0]; head != 0; head = c.take(1)[0] {
			if head>>4 == 0 {
				c.uvarint() // the field's number
			}
			if head&15 != thriftTrue && head&15 != thriftFalse {
				c.skipThrift(head&15, depth+1)
			}
		}
	default:
		fail("expected a Thrift type, found %d", kind)
	}
}

// A cursor is the bytes that are left. It fails where they run out.
type cursor []byte

func (c *cursor) take(n int) []byte {
	b := *c
	if uint(n) > uint(len(b)) {
		fail("expected %d more bytes, found %d", uint(n), len(b))
	}
	*c = b[n:]
	return b[:n:n]
}

// sized takes a length of four bytes, and that many bytes.
func (c *cursor) sized() []byte { return c.take(int(binary.LittleEndian.Uint32(c.take(4)))) }

func (c *cursor) uvarint() uint64 {
	value, n := binary.Uvarint(*c)
	if n <= 0 {
		fail("a number is cut or too long")
	}
	*c = (*c)[n:]
	return value
}

func (c *cursor) zigzag() uint64 {
	value := c.uvarint()
	return value>>1 ^ -(value & 1)
}
