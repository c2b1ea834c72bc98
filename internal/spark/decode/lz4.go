package decode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/pierrec/lz4/v4"
)

const lz4Magic = "LZ4Block"

// lz4Block reads a block of lz4-java's LZ4BlockOutputStream: the magic, a byte with the method,
// three little-endian ints (packed size, size, checksum), and the data. An empty block ends a stream.
func lz4Block(b *blockReader) ([]byte, error) {
	const stored, compressed = 0x10, 0x20
	header, err := b.take(21)
	if err != nil {
		return nil, err
	}
	method := header[8] & 0xf0
	if string(header[:8]) != lz4Magic || method != stored && method != compressed {
		return nil, fmt.Errorf("expected %q and a method", lz4Magic)
	}
	packedSize := int64(binary.LittleEndian.Uint32(header[9:]))
	size := int64(binary.LittleEndian.Uint32(header[13:]))
	checksum := binary.LittleEndian.Uint32(header[17:])
	if packedSize == 0 && size == 0 {
		return nil, nil
	}
	block, err := b.take(packedSize)
	if err != nil {
		return nil, err
	}
	if method == compressed {
		if err := checkSize(size, block); err != nil {
			return nil, err
		}
		unpacked := make([]byte, size)
		n, err := lz4.UncompressBlock(block, unpacked)
		if err != nil {
			return nil, err
		}
		block = unpacked[:n]
	}
	// lz4-java has this seed, and keeps only 28 bits.
	if xxHash32(block, 0x9747b28c)&0x0fffffff != checksum {
		return nil, errors.New("its checksum does not match")
	}
	return block, nil
}

// xxHash32 is the hash XXH32. The lz4 library keeps its own private, and without a seed.
func xxHash32(data []byte, seed uint32) uint32 {
	const p1, p2, p3, p4, p5 = 2654435761, 2246822519, 3266489917, 668265263, 374761393
	length := uint32(len(data))
	h := seed + p5
	if len(data) >= 16 {
		lanes := [4]uint32{seed + p1 + p2, seed + p2, seed, seed - p1}
		for ; len(data) >= 16; data = data[16:] {
			for i := range lanes {
				lanes[i] = bits.RotateLeft32(lanes[i]+binary.LittleEndian.Uint32(data[4*i:])*p2, 13) * p1
			}
		}
		h = bits.RotateLeft32(lanes[0], 1) + bits.RotateLeft32(lanes[1], 7) +
			bits.RotateLeft32(lanes[2], 12) + bits.RotateLeft32(lanes[3], 18)
	}
	h += length
	for ; len(data) >= 4; data = data[4:] {
		h = bits.RotateLeft32(h+binary.LittleEndian.Uint32(data)*p3, 17) * p4
	}
	for _, b := range data {
		h = bits.RotateLeft32(h+uint32(b)*p5, 11) * p1
	}
	h = (h ^ h>>15) * p2
	h = (h ^ h>>13) * p3
	return h ^ h>>16
}
