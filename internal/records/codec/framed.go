package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
	"github.com/pierrec/lz4/v4"
)

// MaxChunk is the most bytes in a Snappy or LZ4 chunk, compressed or not. Hadoop writes 256 KiB by default.
const MaxChunk = 64 << 20

// framedDecoder reads the framing of Hadoop's BlockCompressorStream:
//
//	block   i32 length when decompressed, then chunks until that length is reached
//	chunk   i32 length, compressed bytes
type framedDecoder struct {
	name string
	// expand decompresses a chunk into at most limit bytes, and may use dst for them.
	expand func(dst, chunk []byte, limit int) ([]byte, error)
	// toolMagic starts the files of the format's own command, which Hadoop cannot read.
	toolMagic []string

	blockReader
	plain   []byte
	missing int // bytes that the block still has to give
	ended   bool
}

func newSnappy() decoder {
	return &framedDecoder{name: "Snappy", expand: expandSnappy,
		toolMagic: []string{"\xff\x06\x00\x00sNaPpY", snappyJavaMagic}}
}

func newLZ4() decoder {
	return &framedDecoder{name: "LZ4", expand: expandLZ4, toolMagic: []string{lz4ToolMagic, lz4JavaMagic}}
}

func expandSnappy(dst, chunk []byte, limit int) ([]byte, error) {
	const bestRatio = 22 // 3 bytes can stand for 64.
	n, err := snappy.DecodedLen(chunk)
	if err != nil {
		return nil, err
	}
	if n > min(limit, bestRatio*len(chunk)) {
		return nil, errors.New("it claims more bytes than it can hold")
	}
	return snappy.Decode(dst[:cap(dst)], chunk)
}

const bestLZ4Ratio = 255

func expandLZ4(dst, chunk []byte, limit int) ([]byte, error) {
	limit = min(limit, bestLZ4Ratio*len(chunk))
	dst = slices.Grow(dst[:0], limit)
	n, err := lz4.UncompressBlock(chunk, dst[:limit])
	if err != nil {
		return nil, err
	}
	return dst[:n], nil
}

func (d *framedDecoder) reset(in *input) error {
	d.blockReader, d.missing, d.ended = blockReader{next: d.advance, in: in}, 0, false
	for _, magic := range d.toolMagic {
		head, _ := in.Peek(len(magic))
		if string(head) == magic {
			return &Error{Problem: "this is " + d.name + " in another tool's framing, which Hadoop's codec cannot read"}
		}
	}
	return nil
}

// advance reads a block's length or a chunk.
func (d *framedDecoder) advance(in *input) ([]byte, error) {
	start := in.offset()
	if d.ended || d.missing == 0 && in.atEnd() {
		return nil, io.EOF
	}
	word, err := in.take(4)
	if err != nil {
		return nil, d.cut()
	}
	length := int(int32(binary.BigEndian.Uint32(word)))
	switch {
	case length < 0:
		return nil, &Error{Offset: start, Problem: fmt.Sprintf("expected the length of %s data, found %d", d.name, length)}
	case d.missing == 0 && length == 0:
		return nil, d.emptyBlock(start)
	case d.missing == 0:
		d.missing = length
		return nil, nil
	case length > MaxChunk:
		return nil, &Error{Offset: start,
			Problem: fmt.Sprintf("a chunk of %s data claims %d bytes; the limit is %d MiB", d.name, length, MaxChunk>>20)}
	}

	chunk, err := in.take(int64(length))
	if err != nil {
		return nil, d.cut()
	}
	limit := min(d.missing, MaxChunk)
	plain, err := d.expand(d.plain, chunk, limit)
	if err != nil {
		return nil, &Error{Offset: start,
			Problem: fmt.Sprintf("a chunk of %s data is damaged, or holds more than %d bytes", d.name, limit)}
	}
	d.plain = plain
	d.missing -= len(plain)
	return plain, nil
}

func (d *framedDecoder) cut() error {
	d.ended = true
	return &Error{Offset: d.in.offset(), Ignored: true,
		Problem: "the " + d.name + " data ends inside a block; Hadoop stops here with no error"}
}

// emptyBlock reads on from an empty block. Hadoop's writer leaves one at the end of some files, so joined files have
// them inside. Hadoop's reader takes each for the end of the file, but goes on if it is asked again.
func (d *framedDecoder) emptyBlock(start int64) error {
	const empty = "\x00\x00\x00\x00"
	for {
		next, _ := d.in.Peek(len(empty))
		if len(next) == 0 {
			return io.EOF
		}
		if string(next) != empty {
			break
		}
		_, _ = d.in.Discard(len(empty)) // They are in the buffer.
		d.ended = true                  // No record reader asks a third time.
	}
	return &Error{Offset: start, Ignored: true,
		Problem: "more data follows an empty " + d.name + " block; Hadoop ends the line or the file here with no error"}
}
