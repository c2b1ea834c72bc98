package format

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
)

// A cursor reads Hadoop's primitives from bytes in memory. Its first error sticks, after which
// every read gives zero.
type cursor struct {
	data string
	pos  int
	err  *Error
	need int // after a Truncated error, how long data would have had to be

	// For errors, notes and spans.
	file     string
	base     int64 // the offset of data in the file
	split    int
	path     []step
	packed   bool // data was inflated from the bytes at base, so positions in it are no offsets
	annotate bool
	notes    []Error
	spans    []Span
}

// A step leads to a field by name, or to a list's element.
type step struct {
	name  string
	index int
}

func (c *cursor) start(data string, pos int, base int64, split int) {
	c.data, c.pos, c.base, c.split = data, pos, base, split
	c.err, c.path, c.notes, c.spans = nil, c.path[:0], c.notes[:0], c.spans[:0]
}

func (c *cursor) enter(name string) { c.path = append(c.path, step{name: name}) }
func (c *cursor) leave()            { c.path = c.path[:len(c.path)-1] }

// field moves on to the next field at the top level.
func (c *cursor) field(name string) { c.path = append(c.path[:0], step{name: name}) }

// take returns the next n bytes.
func (c *cursor) take(n int) string {
	if c.err != nil || n > len(c.data)-c.pos {
		c.runOut(n)
		return ""
	}
	c.pos += n
	return c.data[c.pos-n : c.pos]
}

func (c *cursor) runOut(n int) {
	if c.err == nil {
		c.need = c.pos + min(n, MaxRecordSize+1)
		c.fail(Truncated, c.pos, byteCount(n), "only "+strconv.Itoa(len(c.data)-c.pos)+" left")
	}
}

// integer reads a number of the given size. Only a single byte and ushort are unsigned.
func (c *cursor) integer(sz size) int64 {
	switch sz {
	case vint, vlong:
		if c.pos < len(c.data) && c.data[c.pos] < 0x80 && c.err == nil {
			c.pos++
			return int64(c.data[c.pos-1])
		}
		return c.variable(sz)
	case ushort:
		return c.integer(2) & math.MaxUint16
	case 8:
		if len(c.data)-c.pos < 8 || c.err != nil {
			c.runOut(8)
			return 0
		}
		c.pos += 8
		return int64(bigEndian(c.data[c.pos-8:]))
	}
	var v int64
	for i, b := range []byte(c.take(int(sz))) {
		v = v<<8 | int64(b)
		if i == 0 && sz > 1 {
			v = int64(int8(b)) // the sign
		}
	}
	return v
}

func (c *cursor) variable(sz size) int64 {
	start := c.pos
	// Offsets and lengths are positive, have two to seven bytes, and have no zero in front.
	if rest := c.data[start:]; sz == vlong && len(rest) > 8 && c.err == nil {
		size := 0x90 - int(rest[0])
		if 2 <= size && size <= 7 && rest[1] != 0 {
			c.pos += 1 + size
			return int64(bigEndian(rest[1:]) >> (64 - 8*size))
		}
	}
	v, n := ParseVLong(c.data[start:])
	if n == 0 {
		n = 1
		if start < len(c.data) {
			n = 9 - int(c.data[start]&7)
		}
	}
	switch raw := c.take(n); {
	case c.err != nil:
		return 0
	case sz == vint && v != int64(int32(v)):
		c.fail(BadRecord, start, "a VInt that fits in 32 bits", strconv.FormatInt(v, 10))
		return 0
	case n != vlongSize(v) || n == 9 && raw[1] >= 0x80:
		c.note(NonCanonical, start, fmt.Sprintf("%d written as % x", v, AppendVLong(nil, v)), fmt.Sprintf("% x", raw))
	}
	return v
}

// count reads a size or count, which cannot be negative.
func (c *cursor) count(sz size) int {
	start := c.pos
	n := c.integer(sz)
	if n < 0 {
		c.fail(BadRecord, start, "a size or count of 0 or more", strconv.FormatInt(n, 10))
		return 0
	}
	return int(n)
}

// text reads standard UTF-8 behind a size.
func (c *cursor) text(sz size) string {
	start := c.pos
	// Most strings are short and ASCII, and most of a file is strings.
	if rest := c.data[start:]; sz == vint && rest != "" && int(rest[0]) < min(len(rest), 0x80) && c.err == nil {
		if s := rest[1 : 1+rest[0]]; isASCII(s) {
			c.pos += 1 + len(s)
			return s
		}
	}
	s := c.take(c.count(sz))
	if utf8.ValidString(s) {
		return s
	}
	at := 0
	for r, n := utf8.DecodeRuneInString(s); r != utf8.RuneError || n != 1; r, n = utf8.DecodeRuneInString(s[at:]) {
		at += n
	}
	c.note(InvalidUTF8, max(start, c.pos-len(s)+at), "UTF-8", fmt.Sprintf("the byte %#02x", s[at]))
	return replaceInvalidUTF8(s)
}

// modifiedUTF8 reads what writeUTF or, if old, Hadoop's UTF8 class wrote.
func (c *cursor) modifiedUTF8(old bool) string {
	start := c.pos
	raw := c.take(c.count(ushort))
	if plainASCII(raw) {
		return raw
	}
	s, ok := fromModifiedUTF8(raw, old)
	if again := toModifiedUTF8(s, old); !ok || len(again) > math.MaxUint16 {
		c.fail(BadRecord, start, "Java's modified UTF-8", excerpt(raw))
	} else if again != raw {
		c.note(NonCanonical, start, "the string as Java writes it", excerpt(raw))
	}
	return s
}

// hosts reads the list of an entry's locations.
func (c *cursor) hosts(dst []string) []string {
	c.field("locations")
	start := c.pos
	n := c.count(vint)
	if c.annotate {
		c.mark(start, Field{Kind: Int, Int: int64(n)})
	}
	if n > maxValues {
		c.fail(BadRecord, start, fmt.Sprintf("at most %d hosts", maxValues), strconv.Itoa(n))
	}
	if !c.annotate && c.err == nil {
		if all, size := appendPlainTexts(dst, c.data[c.pos:], n); size >= 0 {
			c.pos += size
			return all
		}
	}
	c.enter("")
	for i := 0; i < n && c.err == nil; i++ {
		c.path[1].index, start = i, c.pos
		dst = append(dst, c.text(vint))
		if c.annotate {
			c.markSized(start, vint, Field{Kind: String, Text: dst[len(dst)-1]})
		}
	}
	return dst
}

// appendPlainTexts is a short cut through n strings that are short and ASCII, and so have ASCII for
// sizes too. It returns the bytes that they take, or -1 if they are otherwise.
func appendPlainTexts(dst []string, data string, n int) (_ []string, size int) {
	for range n {
		if size >= len(data) || int(data[size]) >= len(data)-size {
			return nil, -1
		}
		start := size + 1
		size = start + int(data[size])
		dst = append(dst, data[start:size])
	}
	if !isASCII(data[:size]) {
		return nil, -1
	}
	return dst, size
}

// number reads a top-level integer field.
func (c *cursor) number(name string, sz size) int64 {
	c.field(name)
	start := c.pos
	v := c.integer(sz)
	if c.annotate {
		c.mark(start, Field{Kind: Int, Int: v})
	}
	return v
}

func (c *cursor) fail(code Code, pos int, expected, found string) {
	if c.err == nil {
		c.err = new(c.describe(code, pos, expected, found))
	}
}

// note records an oddity. One of a kind is enough for a record.
func (c *cursor) note(code Code, pos int, expected, found string) {
	for i := range c.notes {
		if c.notes[i].Code == code {
			return
		}
	}
	c.notes = append(c.notes, c.describe(code, pos, expected, found))
}

func (c *cursor) describe(code Code, pos int, expected, found string) Error {
	return Error{code, c.file, c.offset(pos), c.split, c.fieldPath(""), expected, found}
}

func (c *cursor) offset(pos int) int64 {
	if c.packed {
		return c.base
	}
	return c.base + int64(pos)
}
