package orc

import "slices"

// This file decodes the run-length encodings, a run at a time.

const shortestRun = 3

type byteRuns struct {
	*stream
	left    int
	repeats bool
	value   byte
}

func (r *byteRuns) read() byte {
	if r.left == 0 {
		header := int(int8(r.byte()))
		if r.left, r.repeats = -header, header >= 0; r.repeats {
			r.left, r.value = header+shortestRun, r.byte()
		}
	}
	if r.left--; r.repeats {
		return r.value
	}
	return r.byte()
}

type bitRuns struct {
	bytes      byteRuns
	held, mask byte
}

func (r *bitRuns) read() bool {
	if r.mask >>= 1; r.mask == 0 {
		r.held, r.mask = r.bytes.read(), 0x80
	}
	return r.held&r.mask != 0
}

type intRuns struct {
	*stream
	signed, isV2 bool
	run          []int64
	used         int
}

func (r *intRuns) read() int64 {
	if r.used == len(r.run) {
		r.readRun()
	}
	r.used++
	return r.run[r.used-1]
}

func (r *intRuns) resize(n int) { r.run, r.used = slices.Grow(r.run[:0], n)[:n], 0 }

func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

func (r *intRuns) value(n uint64) int64 {
	if r.signed {
		return unzigzag(n)
	}
	return int64(n)
}

func (r *intRuns) steps(first, step int64) {
	for i := range r.run {
		r.run[i] = first + int64(i)*step
	}
}

func (r *intRuns) bigEndian(size int) (n uint64) {
	for range size {
		n = n<<8 | uint64(r.byte())
	}
	return n
}

// widths gives the bits that each code of version 2 stands for.
var widths = [32]int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64,
}

func (r *intRuns) readRun() {
	const shortRepeat, direct, patchedBase = 0, 1, 2
	header := int(r.byte())
	if !r.isV2 {
		r.readV1(int(int8(header)))
		return
	} else if header>>6 == shortRepeat {
		r.resize(header&7 + shortestRun)
		r.steps(r.value(r.bigEndian(header>>3+1)), 0)
		return
	}
	r.resize(header&1<<8 + int(r.byte()) + 1)
	switch code := header >> 1 & 31; header >> 6 {
	case direct:
		r.unpack(r.run, widths[code])
		for i, n := range r.run {
			r.run[i] = r.value(uint64(n))
		}
	case patchedBase:
		r.readPatched(widths[code])
	default:
		r.readDeltas(code)
	}
}

func (r *intRuns) readV1(header int) {
	if header >= 0 {
		r.resize(header + shortestRun)
		step := int64(int8(r.byte()))
		r.steps(r.value(r.varint()), step)
		return
	}
	r.resize(-header)
	for i := range r.run {
		r.run[i] = r.value(r.varint())
	}
}

func (r *intRuns) readDeltas(code int) {
	first, step := r.value(r.varint()), unzigzag(r.varint())
	if code == 0 {
		r.steps(first, step)
		return
	} else if len(r.run) < 2 {
		r.fail("a run of deltas has only one value")
		return
	}
	r.run[0], r.run[1] = first, first+step
	r.unpack(r.run[2:], widths[code])
	sign := step>>63 | 1
	for i := 2; i < len(r.run); i++ {
		r.run[i] = r.run[i-1] + sign*r.run[i]
	}
}

// readPatched reads a run in which the high bits of a few large values are kept apart.
func (r *intRuns) readPatched(width int) {
	third, fourth := int(r.byte()), int(r.byte())
	baseSize, patchWidth, gapWidth := third>>5+1, widths[third&31], fourth>>5+1
	stored, sign := r.bigEndian(baseSize), uint64(1)<<(8*baseSize-1)
	base := int64(stored &^ sign)
	if stored&sign != 0 {
		base = -base
	}
	r.unpack(r.run, width)
	code, _ := slices.BinarySearch(widths[:], patchWidth+gapWidth)
	if code == len(widths) {
		r.fail("a patch has %d bits, more than 64", patchWidth+gapWidth)
		return
	}
	var room [31]int64
	patches, at := room[:fourth&31], uint64(0)
	r.unpack(patches, widths[code])
	for _, patch := range patches {
		if at += uint64(patch) >> patchWidth; at >= uint64(len(r.run)) {
			r.fail("a patch is for value %d of a run of %d", at, len(r.run))
			return
		}
		r.run[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range r.run {
		r.run[i] += base
	}
}
