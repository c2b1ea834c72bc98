package avro

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"splittool/internal/records/codec"
	"splittool/internal/records/table"
)

// A decompressor returns bytes that are valid until the scratch is used again.
type decompressor func(s *scratch, data []byte) ([]byte, error)

// scratch is what one block leaves for the next.
type scratch struct {
	plain   bytes.Buffer
	deflate io.Reader
	zstd    *zstd.Decoder
}

// codecNamed returns nil for blocks that are not compressed.
func codecNamed(name string) (decompressor, error) {
	switch name {
	case "", "null":
		return nil, nil
	case "deflate":
		return (*scratch).fromDeflate, nil
	case "snappy":
		return (*scratch).fromSnappy, nil
	case "zstandard":
		return (*scratch).fromZstd, nil
	case "bzip2":
		return (*scratch).fromBzip2, nil
	case "xz":
		return (*scratch).fromXZ, nil
	}
	return nil, table.Unsupported(fmt.Sprintf("the Avro codec %.40q is not supported", name))
}

func (s *scratch) run(decompress decompressor, data []byte) (plain []byte, err error) {
	defer asError(&err)
	s.plain.Reset()
	return decompress(s, data)
}

// asError, deferred, turns a library's panic into an error.
func asError(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%v", problem)
	}
}

func (s *scratch) drain(r io.Reader) ([]byte, error) {
	n, err := s.plain.ReadFrom(io.LimitReader(r, table.MaxPiece+1))
	if n > table.MaxPiece {
		err = fmt.Errorf("it holds more than %d MiB", table.MaxPiece>>20)
	}
	return s.plain.Bytes(), err
}

func (s *scratch) fromDeflate(data []byte) ([]byte, error) {
	if used, ok := s.deflate.(flate.Resetter); !ok {
		s.deflate = flate.NewReader(bytes.NewReader(data))
	} else if err := used.Reset(bytes.NewReader(data), nil); err != nil {
		return nil, err
	}
	return s.drain(s.deflate)
}

// fromSnappy reads one Snappy block, and then the CRC-32 of what it holds.
func (s *scratch) fromSnappy(data []byte) ([]byte, error) {
	const mostGrowth = 22 // the longest copy gives 64 bytes for 3
	end := len(data) - crc32.Size
	if end < 0 {
		return nil, io.ErrUnexpectedEOF
	}
	size, err := snappy.DecodedLen(data[:end])
	if err != nil {
		return nil, err
	} else if size > table.MaxPiece || size/mostGrowth > end {
		return nil, fmt.Errorf("%d bytes claim to hold %d", end, size)
	}
	s.plain.Grow(size)
	plain, err := snappy.Decode(s.plain.AvailableBuffer()[:size], data[:end])
	if want, got := binary.BigEndian.Uint32(data[end:]), crc32.ChecksumIEEE(plain); err == nil && got != want {
		err = fmt.Errorf("expected the checksum %08x, found %08x", want, got)
	}
	return plain, err
}

// With a concurrency of 1, the decoder starts no goroutine and needs no Close.
func (s *scratch) fromZstd(data []byte) (_ []byte, err error) {
	if s.zstd == nil {
		s.zstd, err = zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxWindow(codec.MaxZstdWindow), zstd.WithDecoderMaxMemory(table.MaxPiece))
	} else {
		err = s.zstd.Reset(bytes.NewReader(data))
	}
	if err != nil {
		return nil, err
	}
	return s.drain(s.zstd)
}

func (s *scratch) fromBzip2(data []byte) ([]byte, error) {
	return s.drain(bzip2.NewReader(bytes.NewReader(data)))
}

func (s *scratch) fromXZ(data []byte) ([]byte, error) {
	r, err := xz.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return s.drain(r)
}
