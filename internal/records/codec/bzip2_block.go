package codec

import (
	"bytes"
	"errors"
	"slices"
	"sync"
)

// Sizes that the bzip2 format fixes.
const (
	maxBlock       = 900_000 // before its runs are expanded
	maxTables      = 6
	maxSymbols     = 258
	maxCodeBits    = 20
	symbolsInGroup = 50
)

// A blockDecoder undoes the steps of bzip2: Huffman codes, move-to-front, the block sort, and runs.
// It keeps its buffers from one block to the next.
type blockDecoder struct {
	used      []byte // the byte values in the block, most recent first
	selectors []byte // the table for each group of symbols
	tables    [maxTables]huffman
	sorted    []uint32 // a byte, and above it the index of the next one
	runs      []byte
	plain     []byte
}

// decode reads the block whose marker has just been read. It returns no data that fails the checksum.
func (d *blockDecoder) decode(r *bitReader) ([]byte, error) {
	checksum := uint32(r.read(32))
	randomised := r.read(1) == 1
	origin := int(r.read(24))
	if err := d.readTables(r); err != nil {
		return nil, err
	}
	if err := d.readSymbols(r); err != nil {
		return nil, err
	}
	if origin >= len(d.sorted) {
		return nil, errors.New("its first byte lies outside it")
	}
	d.unsort(origin)
	if randomised {
		derandomise(d.runs)
	}
	d.expandRuns()
	if blockChecksum(d.plain) != checksum {
		return nil, errors.New("its checksum is wrong")
	}
	return d.plain, nil
}

func (d *blockDecoder) readTables(r *bitReader) error {
	d.used = d.used[:0]
	rows := r.read(16)
	for row := range 16 {
		if rows&(0x8000>>row) == 0 {
			continue
		}
		columns := r.read(16)
		for column := range 16 {
			if columns&(0x8000>>column) != 0 {
				d.used = append(d.used, byte(row*16+column))
			}
		}
	}

	tables, selectors := int(r.read(3)), int(r.read(15))
	if len(d.used) == 0 || tables < 2 || tables > maxTables {
		return errors.New("its header is not valid")
	}
	d.selectors = d.selectors[:0]
	recent := []byte{0, 1, 2, 3, 4, 5}
	for range selectors {
		i := 0
		for i < tables && r.read(1) == 1 {
			i++
		}
		if i == tables {
			return errors.New("it selects a table that it does not have")
		}
		d.selectors = append(d.selectors, moveToFront(recent, i))
	}

	var room [maxSymbols]uint8
	lengths := room[:len(d.used)+2]
	for t := range tables {
		length := int(r.read(5))
		for i := range lengths {
			for r.read(1) == 1 {
				length += 1 - 2*int(r.read(1))
			}
			if length < 1 || length > maxCodeBits {
				return errBadCode
			}
			lengths[i] = uint8(length)
		}
		if !d.tables[t].build(lengths) {
			return errBadCode
		}
	}
	return nil
}

var (
	errBadCode = errors.New("a Huffman code is not valid")
	errTooLong = errors.New("it is longer than bzip2 allows")
)

func moveToFront(list []byte, i int) byte {
	b := list[i]
	copy(list[1:i+1], list[:i])
	list[0] = b
	return b
}

// readSymbols fills sorted. Symbols 0 and 1 are the digits of a count of repeats, and the last one ends the block.
func (d *blockDecoder) readSymbols(r *bitReader) error {
	sorted := d.sorted[:0]
	repeats, weight := 0, 1
	for _, selector := range d.selectors {
		table := &d.tables[selector]
		for range symbolsInGroup {
			symbol := table.read(r)
			if symbol < 0 || r.short {
				return errBadCode
			}
			if symbol < 2 {
				repeats += weight << symbol
				weight *= 2
			}
			if len(sorted)+repeats > maxBlock {
				return errTooLong
			}
			if symbol < 2 {
				continue
			}
			for range repeats {
				sorted = append(sorted, uint32(d.used[0]))
			}
			repeats, weight = 0, 1
			if symbol == len(d.used)+1 {
				d.sorted = sorted
				return nil
			}
			sorted = append(sorted, uint32(moveToFront(d.used, symbol-1)))
		}
	}
	return errors.New("it has no end")
}

// unsort fills runs by the inverse of the Burrows-Wheeler transform.
func (d *blockDecoder) unsort(origin int) {
	var starts [256]int
	for _, entry := range d.sorted {
		starts[byte(entry)]++
	}
	sum := 0
	for b, count := range starts {
		starts[b] = sum
		sum += count
	}
	for i := range d.sorted {
		b := byte(d.sorted[i])
		d.sorted[starts[b]] |= uint32(i) << 8
		starts[b]++
	}

	d.runs = slices.Grow(d.runs[:0], len(d.sorted))[:len(d.sorted)]
	entry := d.sorted[origin]
	for i := range d.runs {
		entry = d.sorted[entry>>8]
		d.runs[i] = byte(entry)
	}
}

// expandRuns fills plain. After four equal bytes comes the count of further ones.
func (d *blockDecoder) expandRuns() {
	plain := slices.Grow(d.plain[:0], len(d.runs))
	var last byte
	same := 0
	for _, b := range d.runs {
		if same == 4 {
			plain = append(plain, bytes.Repeat([]byte{last}, int(b))...)
			same = 0
			continue
		}
		if b != last {
			last, same = b, 0
		}
		same++
		plain = append(plain, b)
	}
	d.plain = plain
}

// blockChecksum is CRC-32 with the highest bit first, which hash/crc32 does not offer.
func blockChecksum(data []byte) uint32 {
	table := checksumTable()
	sum := ^uint32(0)
	for _, b := range data {
		sum = sum<<8 ^ table[byte(sum>>24)^b]
	}
	return ^sum
}

var checksumTable = sync.OnceValue(func() *[256]uint32 {
	table := new([256]uint32)
	for i := range table {
		sum := uint32(i) << 24
		for range 8 {
			sum = sum<<1 ^ sum>>31*0x04c11db7
		}
		table[i] = sum
	}
	return table
})

// A huffman is a canonical code. Each code is padded to maxCodeBits, so codes of one length form one range.
type huffman struct {
	ends    [maxCodeBits + 1]uint32 // by length, where that range ends
	first   [maxCodeBits + 1]uint16 // by length, its first index in symbols
	symbols [maxSymbols]uint16      // in the order of their codes
	minBits uint
}

// build reports whether the lengths make a code.
func (h *huffman) build(lengths []uint8) bool {
	h.minBits = uint(slices.Min(lengths))
	var next uint16
	for bits := 1; bits <= maxCodeBits; bits++ {
		h.first[bits], h.ends[bits] = next, h.ends[bits-1]
		for symbol, length := range lengths {
			if int(length) == bits {
				h.symbols[next] = uint16(symbol)
				h.ends[bits] += 1 << (maxCodeBits - bits)
				next++
			}
		}
	}
	return h.ends[maxCodeBits] <= 1<<maxCodeBits
}

// read returns the next symbol, or -1.
func (h *huffman) read(r *bitReader) int {
	code := uint32(r.peek(maxCodeBits))
	for bits := h.minBits; bits <= maxCodeBits; bits++ {
		if code < h.ends[bits] {
			r.skip(bits)
			return int(h.symbols[uint32(h.first[bits])+(code-h.ends[bits-1])>>(maxCodeBits-bits)])
		}
	}
	return -1
}
