package orc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"splittool/internal/records/table"
)

// The codecs, as the postscript numbers them.
const (
	codecNone = iota
	codecZlib
	codecSnappy
	codecLZO
	codecLZ4
	codecZstd
	codecBrotli
)

// mostGrowth bounds how many bytes one byte of Snappy, LZO or LZ4 stands for.
const mostGrowth = 256

type codec struct {
	kind  uint64
	block int // the most bytes in a chunk, after decompression
}

var (
	errLargeChunk = errors.New("it is larger than the file's block size")

	inflaters   = sync.Pool{New: func() any { return flate.NewReader(nil) }}
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(table.MaxPiece))
	})
)

func (c codec) check() error {
	if c.kind > codecBrotli {
		return table.Unsupported(fmt.Sprintf("ORC's codec number %d is not known", c.kind))
	} else if c.kind == codecBrotli {
		return table.Unsupported("ORC files compressed with Brotli are not read")
	}
	return nil
}

// expand decompresses a chunk, into buffer if it fits.
func (c codec) expand(buffer, chunk []byte) (out []byte, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	most := min(c.block, mostGrowth*len(chunk))
	switch c.kind {
	case codecZlib:
		return c.inflate(buffer, chunk)
	case codecSnappy:
		if n, err := snappy.DecodedLen(chunk); err == nil && n > most {
			return nil, errLargeChunk
		}
		return snappy.Decode(buffer[:cap(buffer)], chunk)
	case codecZstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return nil, err
		}
		if out, err = decoder.DecodeAll(chunk, buffer[:0]); len(out) > c.block {
			return nil, errLargeChunk
		}
		return out, err
	}
	out = slices.Grow(buffer[:0], most)[:most]
	decompress := lz4.UncompressBlock
	if c.kind == codecLZO {
		decompress = lzo.Decompress
	}
	n, err := decompress(chunk, out)
	return out[:max(n, 0)], err
}

func (c codec) inflate(buffer, chunk []byte) ([]byte, error) {
	inflater, _ := inflaters.Get().(interface {
		io.Reader
		flate.Resetter
	})
	defer inflaters.Put(inflater)
	if err := inflater.Reset(bytes.NewReader(chunk), nil); err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(buffer[:0])
	_, err := out.ReadFrom(io.LimitReader(inflater, int64(c.block)+1))
	if out.Len() > c.block {
		return nil, errLargeChunk
	}
	return out.Bytes(), err
}

// expandAll decompresses a footer.
func (c codec) expandAll(stored []byte, at int64, where string) (all []byte, err error) {
	s := stream{codec: c, stored: stored, next: at, where: where, err: &err}
	for len(s.stored) > 0 && s.fill() {
		if len(all)+len(s.data) > table.MaxPiece {
			s.fail("it is larger than %d bytes", table.MaxPiece)
			break
		}
		all, s.data = append(all, s.data...), nil
	}
	return all, err
}
