package parquet

import "encoding/binary"

// These decoders work a batch or a value at a time, so no count in a page decides how much is allocated.

const batch = 256

// bitsAt returns the number at an index, among numbers that are packed from the lowest bit up.
func bitsAt(data []byte, index, width int) uint64 {
	at, shift := index*width>>3, index*width&7
	if width <= 56 && at+8 <= len(data) {
		return binary.LittleEndian.Uint64(data[at:]) >> shift & (1<<width - 1)
	}
	if (index+1)*width > 8*len(data) {
		fail("the page ends among its packed numbers")
	}
	var padded [9]byte
	copy(padded[:], data[at:])
	return (binary.LittleEndian.Uint64(padded[:])>>shift | uint64(padded[8])<<(64-shift)) & (1<<width - 1)
}

// runs decodes the mix of runs and packed bits that holds levels, booleans and indexes into a dictionary.
type runs struct {
	data, packed cursor
	width        int
	index, count int // in the run
	value        uint32
	isPacked     bool
	isHighFirst  bool // the old BIT_PACKED encoding
	at, end      int  // in ready
	ready        [batch]uint32
}

func (r *runs) reset(data []byte, width int) {
	if width > 32 {
		fail("expected at most 32 bits for a number, found %d", width)
	}
	*r = runs{data: data, width: width}
}

func (r *runs) next() uint32 {
	if r.at == r.end {
		r.fill()
	}
	r.at++
	return r.ready[r.at-1]
}

func (r *runs) fill() {
	for r.index == r.count {
		r.startRun()
	}
	r.at, r.end = 0, min(batch, r.count-r.index)
	ready := r.ready[:r.end]
	switch {
	case r.isHighFirst:
		clear(ready)
		for i := range len(ready) * r.width {
			bit := r.index*r.width + i
			ready[i/r.width] = ready[i/r.width]<<1 | uint32(r.packed[bit>>3]>>(7-bit&7)&1)
		}
	case r.isPacked:
		for i := range ready {
			ready[i] = uint32(bitsAt(r.packed, r.index+i, r.width))
		}
	default:
		for i := range ready {
			ready[i] = r.value
		}
	}
	r.index += r.end
}

func (r *runs) startRun() {
	if len(r.data) == 0 {
		fail("the page has fewer levels or values than it claims")
	}
	head := r.data.uvarint()
	r.index, r.count, r.isPacked = 0, int(min(head>>1, 1<<31)), head&1 == 1
	if !r.isPacked {
		var value [4]byte
		copy(value[:], r.data.take((r.width+7)/8))
		r.value = binary.LittleEndian.Uint32(value[:])
		return
	}
	// Some writers leave out the padding of the last run.
	r.packed = r.data.take(min(r.count*r.width, len(r.data)))
	if r.count *= 8; r.width > 0 {
		r.count = 8 * len(r.packed) / r.width
	}
}

// deltas decodes DELTA_BINARY_PACKED.
type deltas struct {
	data, widths, packed cursor
	miniblocks, size     int // how many in a block, and the values in each
	index, width         int // in the miniblock
	left                 uint64
	value, least         uint64
	hasStarted           bool
}

func newDeltas(data cursor) *deltas {
	block, miniblocks := data.uvarint(), data.uvarint()
	if block == 0 || block > 1<<30 || miniblocks == 0 || miniblocks > block || block%(8*miniblocks) != 0 {
		fail("deltas claim blocks of %d values in %d parts", block, miniblocks)
	}
	d := &deltas{miniblocks: int(miniblocks), size: int(block / miniblocks), left: data.uvarint(), value: data.zigzag()}
	d.data, d.index = data, d.size
	return d
}

func (d *deltas) next() uint64 {
	if d.left == 0 {
		fail("the page has fewer deltas than values")
	}
	d.left--
	if !d.hasStarted {
		d.hasStarted = true
		return d.value
	}
	if d.index == d.size {
		d.startMiniblock()
	}
	d.value += d.least + bitsAt(d.packed, d.index, d.width)
	d.index++
	return d.value
}

func (d *deltas) startMiniblock() {
	if len(d.widths) == 0 {
		d.least, d.widths = d.data.zigzag(), d.data.take(d.miniblocks)
	}
	if d.index, d.width = 0, int(d.widths.take(1)[0]); d.width > 64 {
		fail("expected at most 64 bits for a delta, found %d", d.width)
	}
	d.packed = d.data.take(min(d.size/8*d.width, len(d.data)))
}

// after returns the bytes that follow the deltas, of which none may have been read.
func (d *deltas) after() cursor {
	ahead := *d
	for ahead.left > 1 {
		ahead.startMiniblock()
		ahead.left -= min(ahead.left, uint64(ahead.size))
	}
	return ahead.data
}
