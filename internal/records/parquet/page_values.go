package parquet

import (
	"encoding/binary"
	"fmt"

	"splittool/internal/records/table"
)

const (
	encodingPlain           = 0
	encodingPlainDictionary = 2
	encodingRLE             = 3
	encodingBitPacked       = 4
	encodingDelta           = 5
	encodingDeltaLength     = 6
	encodingDeltaBytes      = 7
	encodingDictionary      = 8
	encodingStreamSplit     = 9
)

func (c *column) plain(data cursor) func() []byte {
	width := c.leaf.element.width()
	switch c.leaf.element.Type.V {
	case typeBytes:
		return data.sized
	case typeBoolean:
		value, index := []byte{0}, 0
		return func() []byte {
			value[0] = byte(bitsAt(data, index, 1))
			index++
			return value
		}
	}
	return func() []byte { return data.take(width) }
}

func (c *column) startValues(data cursor, encoding int32) {
	kind, width := c.leaf.element.Type.V, c.leaf.element.width()
	var value []byte
	switch {
	case encoding == encodingPlain, len(data) == 0: // A page of nulls may have nothing here.
		c.value = c.plain(data)
	case encoding == encodingDictionary, encoding == encodingPlainDictionary:
		c.value = nil
		c.indexes.reset(data[1:], int(data[0]))
	case encoding == encodingRLE && kind == typeBoolean:
		c.indexes.reset(data.sized(), 1)
		c.value = func() []byte {
			value = append(value[:0], byte(c.indexes.next()))
			return value
		}
	case encoding == encodingDelta && (kind == typeInt32 || kind == typeInt64):
		numbers := newDeltas(data)
		c.value = func() []byte {
			value = binary.LittleEndian.AppendUint64(value[:0], numbers.next())
			return value[:width]
		}
	case encoding == encodingDeltaLength && kind == typeBytes:
		c.value = withLengths(data)
	case encoding == encodingDeltaBytes && kind >= typeBytes:
		prefixes := newDeltas(data)
		suffix := withLengths(prefixes.after())
		c.value = func() []byte {
			shared := int(uint32(prefixes.next()))
			if shared > len(value) {
				fail("a value claims %d bytes of the one before it, which has %d", shared, len(value))
			}
			if value = append(value[:shared], suffix()...); width > 0 && len(value) != width {
				fail("expected a value of %d bytes, found %d", width, len(value))
			}
			return value
		}
	case encoding == encodingStreamSplit && width > 0:
		index, count := 0, len(data)/width
		c.value = func() []byte {
			if index == count || len(data) != count*width {
				fail("%d bytes do not make the page's values of %d bytes each", len(data), width)
			}
			value = value[:0]
			for at := index; at < len(data); at += count {
				value = append(value, data[at])
			}
			index++
			return value
		}
	case encoding > encodingStreamSplit:
		panic(table.Unsupported(fmt.Sprintf("column %s has encoding %d, which is not known", c.leaf.path, encoding)))
	default:
		fail("encoding %d does not suit the column's type", encoding)
	}
}

// withLengths decodes DELTA_LENGTH_BYTE_ARRAY.
func withLengths(data cursor) func() []byte {
	lengths := newDeltas(data)
	data = lengths.after()
	return func() []byte { return data.take(int(uint32(lengths.next()))) }
}
