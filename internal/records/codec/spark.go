package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/pierrec/xxHash/xxHash32"

	"splittool/internal/render"
)

// Spark compresses with three Java libraries, and each has a framing of its own.
const (
	lz4JavaMagic    = "LZ4Block"
	snappyJavaMagic = "\x82SNAPPY\x00"
)

// blocksOf returns the decoder of blocks that were compressed one by one. block reads one.
func blocksOf(block func(*input) ([]byte, error)) func() decoder {
	next := func(in *input) ([]byte, error) {
		if in.atEnd() {
			return nil, io.EOF
		}
		start := in.offset()
		data, err := block(in)
		if err != nil {
			return nil, fmt.Errorf("block at offset %d: %w", start, err)
		}
		return data, nil
	}
	return func() decoder { return &blockReader{next: next} }
}

// lz4JavaBlock reads a block of lz4-java's LZ4BlockOutputStream: the magic, a byte with the method,
// three little-endian ints (packed size, size, checksum), and the data. An empty block ends a stream.
func lz4JavaBlock(in *input) ([]byte, error) {
	const stored, compressed = 0x10, 0x20
	header, err := in.take(21)
	if err != nil {
		return nil, err
	}
	method := header[8] & 0xf0
	if string(header[:8]) != lz4JavaMagic || method != stored && method != compressed {
		return nil, fmt.Errorf("expected %q and a method", lz4JavaMagic)
	}
	packedSize := int64(binary.LittleEndian.Uint32(header[9:]))
	size := int64(binary.LittleEndian.Uint32(header[13:]))
	checksum := binary.LittleEndian.Uint32(header[17:])
	if packedSize == 0 && size == 0 {
		return nil, nil
	}
	block, err := in.take(packedSize)
	if err != nil {
		return nil, err
	}
	if method == compressed {
		if size > min(bestLZ4Ratio*packedSize, maxSparkBlock) {
			return nil, fmt.Errorf("%s cannot unpack to %s", render.Count(packedSize, "byte"), render.Size(size))
		}
		if block, err = expandLZ4(nil, block, int(size)); err != nil {
			return nil, err
		}
	}
	// lz4-java has this seed, and keeps only 28 bits.
	if xxHash32.Checksum(block, 0x9747b28c)&0x0fffffff != checksum {
		return nil, errors.New("its checksum does not match")
	}
	return block, nil
}

// snappyJavaBlock reads a block of snappy-java's SnappyOutputStream: a big-endian int with the packed
// size, and the data. Each stream starts with the magic and two ints for its version.
func snappyJavaBlock(in *input) ([]byte, error) {
	header, err := in.take(4)
	if err != nil {
		return nil, err
	}
	if string(header) == snappyJavaMagic[:4] {
		_, err := in.take(4 + 8)
		return nil, err
	}
	packed, err := in.take(int64(binary.BigEndian.Uint32(header)))
	if err != nil {
		return nil, err
	}
	return expandSnappy(nil, packed, maxSparkBlock)
}

// lzfBlock reads a chunk of compress-lzf's LZFOutputStream: "ZV", 0 for stored or 1 for compressed,
// the packed size, the size if compressed, and the data. Sizes have two bytes, big-endian.
func lzfBlock(in *input) ([]byte, error) {
	header, err := in.take(5)
	if err != nil {
		return nil, err
	}
	if string(header[:2]) != "ZV" || header[2] > 1 {
		return nil, errors.New(`expected "ZV" and a type`)
	}
	packedSize := int64(binary.BigEndian.Uint16(header[3:]))
	if header[2] == 0 {
		return in.take(packedSize)
	}
	packed, err := in.take(2 + packedSize)
	if err != nil {
		return nil, err
	}
	return unpackLZF(packed[2:], int(binary.BigEndian.Uint16(packed)))
}
