package decode

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
)

const snappyMagic = "\x82SNAPPY\x00"

// snappyBlock reads a block of snappy-java's SnappyOutputStream: a big-endian int with the packed
// size, and the data. Each stream starts with the magic and two ints for its version.
func snappyBlock(b *blockReader) ([]byte, error) {
	header, err := b.take(4)
	if err != nil {
		return nil, err
	}
	if string(header) == snappyMagic[:4] {
		_, err := b.take(4 + 8)
		return nil, err
	}
	packed, err := b.take(int64(binary.BigEndian.Uint32(header)))
	if err != nil {
		return nil, err
	}
	size, err := s2.DecodedLen(packed)
	if err != nil {
		return nil, err
	}
	if err := checkSize(int64(size), packed); err != nil {
		return nil, err
	}
	return s2.Decode(nil, packed) // s2 includes Snappy's format
}
