package render

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendJSONString appends s in quotes, and escapes all that a terminal would act on.
func AppendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	if plain(s) {
		return append(append(dst, s...), '"')
	}
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case unicode.IsGraphic(r):
			dst = utf8.AppendRune(dst, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				dst = fmt.Appendf(dst, `\u%04x`, unit)
			}
		}
	}
	return append(dst, '"')
}

// plain reports whether s is printable ASCII without quotes or backslashes. Every path and host of a dump
// passes through it, so it takes eight bytes at a time.
func plain(s string) bool {
	if len(s) < 8 {
		for _, b := range []byte(s) {
			if !IsPlain(b) {
				return false
			}
		}
		return true
	}
	for at := 0; at < len(s); at += 8 {
		start := min(at, len(s)-8) // the last word may overlap the one before
		if NotPlain(binary.LittleEndian.Uint64([]byte(s[start:start+8]))) != 0 {
			return false
		}
	}
	return true
}

// IsPlain reports whether a byte is printable ASCII, and neither a quote nor a backslash.
func IsPlain(b byte) bool { return ' ' <= b && b <= '~' && b != '"' && b != '\\' }

// NotPlain tests eight bytes at once, and sets the top bit of the lowest that is not plain.
// A carry or a borrow can spoil only the bits above that one.
func NotPlain(word uint64) uint64 {
	const each = 0x0101010101010101 // times a byte, it repeats that byte
	quote, backslash := (word^each*'"')-each, (word^each*'\\')-each
	return (quote | backslash | (word - each*' ') | (word + each) | word) & (each * 0x80)
}

// AppendJSONHex appends raw bytes as a string of hex digits.
func AppendJSONHex(dst []byte, raw string) []byte {
	return append(hex.AppendEncode(append(dst, '"'), []byte(raw)), '"')
}
