package orc

import (
	"encoding/binary"

	"splittool/internal/records/table"
)

// A stream gives the bytes of one part of a column, and decompresses a chunk at a time.
// After damage its reads give zeros, so callers need to look at err only in loops and at the end of a row.
type stream struct {
	codec    codec
	stored   []byte // the chunks not yet opened
	data     []byte // what is left of the open chunk
	at, next int64  // where in the file the open chunk and the next one start
	buffer   []byte
	joined   []byte
	where    string
	err      *error // the first damage, shared by the streams of a stripe
}

func (s *stream) fail(problem string, args ...any) {
	if *s.err != nil {
		return
	}
	at := s.at
	if s.codec.kind == codecNone {
		at = s.next - int64(len(s.data))
	}
	*s.err = table.Damaged(at, s.where, problem, args...)
}

// fill opens the next chunk.
func (s *stream) fill() bool {
	const headerSize = 3
	if *s.err != nil {
		return false
	}
	s.at = s.next
	if len(s.stored) == 0 {
		s.fail("expected more values, found the end of a stream")
		return false
	} else if s.codec.kind == codecNone {
		s.data, s.stored, s.next = s.stored, nil, s.next+int64(len(s.stored))
		return true
	} else if len(s.stored) < headerSize {
		s.fail("a stream ends inside the header of a chunk")
		return false
	}
	header, rest := int(s.stored[0])|int(s.stored[1])<<8|int(s.stored[2])<<16, s.stored[headerSize:]
	length, isPlain := header>>1, header&1 == 1
	if length > len(rest) {
		s.fail("a chunk claims %d bytes, and its stream has %d left", length, len(rest))
		return false
	}
	chunk := rest[:length]
	if !isPlain {
		var err error
		if chunk, err = s.codec.expand(s.buffer, chunk); err != nil {
			s.fail("a chunk cannot be decompressed: %v", err)
			return false
		}
		s.buffer = chunk
	}
	s.data, s.stored, s.next = chunk, rest[length:], s.next+int64(headerSize+length)
	return true
}

func (s *stream) byte() byte {
	for len(s.data) == 0 {
		if !s.fill() {
			return 0
		}
	}
	b := s.data[0]
	s.data = s.data[1:]
	return b
}

// take returns n bytes that are valid until the next read, or fewer after damage.
func (s *stream) take(n uint64) []byte {
	if n <= uint64(len(s.data)) {
		taken := s.data[:n]
		s.data = s.data[n:]
		return taken
	} else if n > table.MaxPiece {
		s.fail("a value claims %d bytes, and the limit is %d", n, table.MaxPiece)
		return nil
	}
	s.joined = s.joined[:0]
	for {
		part := min(int(n)-len(s.joined), len(s.data))
		s.joined, s.data = append(s.joined, s.data[:part]...), s.data[part:]
		if len(s.joined) == int(n) || !s.fill() {
			return s.joined
		}
	}
}

// littleEndian reads a number of 4 or 8 bytes.
func (s *stream) littleEndian(size uint64) uint64 {
	var b [8]byte
	copy(b[:], s.take(size))
	return binary.LittleEndian.Uint64(b[:])
}

func (s *stream) varint() (n uint64) {
	for shift := 0; shift < 64; shift += 7 {
		b := s.byte()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
	s.fail("an integer is longer than 64 bits")
	return 0
}

// unpack fills out with numbers of width bits, highest bit first, and ends on a whole byte.
func (s *stream) unpack(out []int64, width int) {
	size := (len(out)*width + 7) / 8
	packed := s.take(uint64(size))
	if len(packed) < size {
		return
	}
	var held uint64
	bits, next := 0, 0
	for i := range out {
		for ; bits < width; bits += 8 { // widths above 32 are whole bytes, so held never overflows
			held = held<<8 | uint64(packed[next])
			next++
		}
		bits -= width
		out[i] = int64(held >> bits & (1<<width - 1))
	}
}
