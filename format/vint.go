package format

import (
	"math/bits"
)

// AppendVLong appends v in the variable-length form of Hadoop's WritableUtils, which serves for
// VInts too. It is neither LEB128 nor zigzag:
//
//	first byte  then         value
//	90..FF, 00..7F           the byte itself, signed
//	8F..88      1..8 bytes   those bytes, big-endian
//	87..80      1..8 bytes   their bitwise complement
func AppendVLong(dst []byte, v int64) []byte {
	if -112 <= v && v <= 127 {
		return append(dst, byte(v))
	}
	marker := 0x90
	if v < 0 {
		v, marker = ^v, 0x88
	}
	size := (bits.Len64(uint64(v)) + 7) / 8
	return appendFixed(append(dst, byte(marker-size)), v, size)
}

// ParseVLong returns the VLong or VInt at the start of data and its size, which is 0 if data ends
// inside it. Like Hadoop it accepts forms that are longer than they need be.
func ParseVLong(data string) (v int64, size int) {
	if data == "" {
		return 0, 0
	}
	first := data[0]
	if int8(first) >= -112 {
		return int64(int8(first)), 1
	}
	size = 9 - int(first&7)
	if len(data) < size {
		return 0, 0
	}
	for i := 1; i < size; i++ {
		v = v<<8 | int64(data[i])
	}
	if first < 0x88 {
		v = ^v
	}
	return v, size
}

// vlongSize is the size that AppendVLong gives v.
func vlongSize(v int64) int {
	if -112 <= v && v <= 127 {
		return 1
	}
	return 1 + (bits.Len64(uint64(v^v>>63))+7)/8
}

// appendFixed appends the low size bytes of v, big-endian.
func appendFixed(dst []byte, v int64, size int) []byte {
	for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
		dst = append(dst, byte(v>>shift))
	}
	return dst
}
