package codec

import "io"

// These 48 bits can start at any bit of a byte.
const (
	markerBits  = 48
	blockMarker = 0x314159265359
	endMarker   = 0x177245385090
)

// Blocks reads bzip2 data a block at a time, from any position, as Hadoop does for a split.
//
// The standard library's reader cannot serve: it does not tell where a block starts, and it refuses the
// randomised blocks that Hadoop's writer makes of repetitive data.
type Blocks struct {
	bits  bitReader
	block blockDecoder
	state blocksState
}

type blocksState int

const (
	atHeader  blocksState = iota // at the start of the file, or after the end of a stream
	atMarker                     // a marker must come next
	searching                    // anything may come before the next block
)

// NewBlocks returns a reader of the blocks that start in src, which is a file from the given offset on.
func NewBlocks(src io.Reader, offset int64) *Blocks {
	in := new(input)
	in.reset(src, offset)
	b := new(Blocks)
	b.reset(in)
	return b
}

func (b *Blocks) reset(in *input) {
	b.bits = bitReader{in: in}
	b.state = atHeader
	if in.offset() > 0 {
		b.state = searching
		// The first block starts at byte 4, and belongs to the split that starts at 0.
		_, _ = in.Discard(int(max(0, 5-in.offset()))) // An error comes again with the next read.
	}
}

// Next returns the next block's data, which is valid until the next call, and the offset of the byte in which
// its marker starts. Its errors are those of a Reader.
func (b *Blocks) Next() (data []byte, offset int64, err error) {
	err = b.findBlock()
	if err != nil {
		return nil, 0, b.bits.in.explain("bzip2", err)
	}
	offset = (b.bits.position() - markerBits) / 8
	data, err = b.block.decode(&b.bits)
	switch {
	case b.bits.short:
		return nil, 0, b.bits.in.explain("bzip2", io.ErrUnexpectedEOF)
	case err != nil:
		return nil, 0, &Error{Offset: offset, Problem: "the bzip2 block that starts here is damaged: " + err.Error()}
	}
	b.state = atMarker
	return data, offset, nil
}

// findBlock reads to the end of the next block marker.
func (b *Blocks) findBlock() error {
	for b.state != searching {
		state := b.state
		b.state = searching // After damage, Hadoop goes on with the next marker that it finds.
		if state == atHeader {
			if err := b.readHeader(); err != nil {
				return err
			}
		}
		offset, marker := b.bits.position()/8, b.bits.peek(markerBits)
		if b.bits.count < markerBits {
			return b.cut()
		}
		if marker != blockMarker && marker != endMarker {
			return &Error{Offset: offset, Ignored: true,
				Problem: "expected a bzip2 block marker; Hadoop skips to the next block with no error"}
		}
		b.bits.skip(markerBits)
		if marker == blockMarker {
			return nil
		}
		// A checksum ends the stream, and another stream may start at the next byte.
		b.bits.read(32)
		b.bits.skip(b.bits.count % 8)
		if b.bits.short {
			return b.cut()
		}
		b.state = atHeader
	}

	window := b.bits.read(markerBits)
	for window != blockMarker && !b.bits.short {
		window = (window<<1 | b.bits.read(1)) & (1<<markerBits - 1)
	}
	if b.bits.short {
		return io.EOF
	}
	return nil
}

func (b *Blocks) readHeader() error {
	const magic = 'B'<<16 | 'Z'<<8 | 'h'
	head := b.bits.peek(24)
	if b.bits.count == 0 {
		return io.EOF
	}
	if head != magic {
		return &Error{Offset: b.bits.position() / 8, Ignored: true,
			Problem: "expected a bzip2 header, which starts with BZh; Hadoop skips to the next block with no error"}
	}
	b.bits.read(32)
	return nil
}

func (b *Blocks) cut() error {
	return &Error{Offset: b.bits.in.offset(), Ignored: true,
		Problem: "the bzip2 data ends too soon; Hadoop stops here with no error"}
}

func newBzip2() decoder {
	blocks := new(Blocks)
	return &blockReader{next: func(in *input) ([]byte, error) {
		if in.offset() == 0 { // a new stream
			blocks.reset(in)
		}
		data, _, err := blocks.Next()
		return data, err
	}}
}

// A bitReader gives the highest bit of each byte first. Past the end it gives zeros, and sets short.
type bitReader struct {
	in    *input
	bits  uint64 // the next bit is the highest
	count uint
	short bool
}

func (r *bitReader) position() int64 { return r.in.offset()*8 - int64(r.count) }

// peek returns the next n bits, for an n of at most 56.
func (r *bitReader) peek(n uint) uint64 {
	if r.count < n {
		r.fill()
	}
	return r.bits >> (64 - n)
}

func (r *bitReader) fill() {
	for r.count <= 56 {
		b, err := r.in.ReadByte()
		if err != nil {
			return
		}
		r.bits |= uint64(b) << (56 - r.count)
		r.count += 8
	}
}

// skip drops bits that peek has returned.
func (r *bitReader) skip(n uint) {
	if n > r.count {
		r.short, n = true, r.count
	}
	r.bits <<= n
	r.count -= n
}

func (r *bitReader) read(n uint) uint64 {
	v := r.peek(n)
	r.skip(n)
	return v
}
