package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"splittool/internal/records/table"
)

const (
	codecNone = iota
	codecSnappy
	codecGzip
	codecLZO
	codecBrotli
	codecLZ4
	codecZstd
	codecLZ4Raw
)

// An inflater keeps the decoders that the pages of a group share.
type inflater struct {
	gzip *gzip.Reader
	zstd *zstd.Decoder
}

// inflate returns the size bytes that data holds, in *buffer unless they are stored as they are.
func (z *inflater) inflate(codec int32, buffer *[]byte, data []byte, size int) []byte {
	if codec == codecNone || size == 0 && len(data) == 0 {
		return data
	}
	if size < 0 || size > table.MaxPiece {
		fail("the page claims %d bytes, and the most is %d", size, table.MaxPiece)
	}
	if cap(*buffer) < size {
		*buffer = make([]byte, size+size/8)
	}
	out := (*buffer)[:size:size]
	if n, err := z.fill(codec, out, data); err != nil {
		fail("the page cannot be decompressed: %v", err)
	} else if n != size {
		fail("expected %d bytes in the page, found %d", size, n)
	}
	return out
}

func (z *inflater) fill(codec int32, out, data []byte) (n int, err error) {
	switch codec {
	case codecSnappy:
		if n, err = s2.DecodedLen(data); err == nil && n == len(out) {
			_, err = s2.Decode(out, data)
		}
		return n, err
	case codecGzip:
		if z.gzip == nil {
			z.gzip = new(gzip.Reader)
		}
		if err := z.gzip.Reset(bytes.NewReader(data)); err != nil {
			return 0, err
		}
		return readWhole(z.gzip, out)
	case codecBrotli:
		return readWhole(brotli.NewReader(bytes.NewReader(data)), out)
	case codecZstd:
		if z.zstd == nil {
			if z.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return 0, err
			}
		}
		out, err = z.zstd.DecodeAll(data, out[:0])
		return len(out), err
	case codecLZ4:
		// Writers have meant three things by this codec: Hadoop's framing, an LZ4 frame, and a bare block.
		if inflateHadoopLZ4(out, data) {
			return len(out), nil
		} else if bytes.HasPrefix(data, []byte("\x04\x22\x4d\x18")) {
			return readWhole(lz4.NewReader(bytes.NewReader(data)), out)
		}
		return lz4.UncompressBlock(data, out)
	case codecLZ4Raw:
		return lz4.UncompressBlock(data, out)
	case codecLZO:
		panic(table.Unsupported("pages that are compressed with LZO are not read"))
	}
	panic(table.Unsupported(fmt.Sprintf("compression codec %d is not known", codec)))
}

// readWhole fills out, and reads on to the end, where a checksum may be.
func readWhole(r io.Reader, out []byte) (int, error) {
	n, err := io.ReadFull(r, out)
	if err != nil {
		return n, err
	}
	if more, err := io.CopyN(io.Discard, r, 1); more > 0 {
		return n, errors.New("it holds more than it claims")
	} else if !errors.Is(err, io.EOF) {
		return n, err
	}
	return n, nil
}

// inflateHadoopLZ4 reads blocks, each of which is its size and then chunks that start with their lengths.
func inflateHadoopLZ4(out, data []byte) bool {
	for len(out) > 0 {
		if len(data) < 4 || int(binary.BigEndian.Uint32(data)) > len(out) {
			return false
		}
		block := out[:binary.BigEndian.Uint32(data)]
		out, data = out[len(block):], data[4:]
		for len(block) > 0 {
			if len(data) < 4 || int(binary.BigEndian.Uint32(data)) > len(data)-4 {
				return false
			}
			end := 4 + int(binary.BigEndian.Uint32(data))
			n, err := lz4.UncompressBlock(data[4:end], block)
			if err != nil {
				return false
			}
			block, data = block[n:], data[end:]
		}
	}
	return true
}
