package decode

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/render"
)

// Lenient accepts what Spark writes, such as a lone surrogate.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A Cursor picks values out of JSON that has no spacing, much faster than [JSON] does. It gives up
// on anything unusual, and leaves it to [JSON] to decode that or to say what is wrong with it.
type Cursor struct {
	data   []byte
	at     int // not a slice of the rest: to store a pointer is slow while memory is being collected
	gaveUp bool
}

// NewCursor returns a cursor at the start of data.
func NewCursor(data []byte) *Cursor { return &Cursor{data: data} }

// Done reports whether all was read. If not, the values are of no use.
func (c *Cursor) Done() bool { return !c.gaveUp && c.at == len(c.data) }

// GiveUp ends the reading.
func (c *Cursor) GiveUp() { c.at, c.gaveUp = len(c.data), true }

// Take passes over text if it comes next.
func (c *Cursor) Take(text string) bool {
	rest := c.data[c.at:]
	if len(rest) < len(text) || string(rest[:len(text)]) != text {
		return false
	}
	c.at += len(text)
	return true
}

func (c *Cursor) takeByte(b byte) bool {
	if c.at < len(c.data) && c.data[c.at] == b {
		c.at++
		return true
	}
	return false
}

func (c *Cursor) expect(b byte) {
	if !c.takeByte(b) {
		c.GiveUp()
	}
}

// Keys yields the keys of an object. The caller must read or skip the value of each.
func (c *Cursor) Keys() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		c.expect('{')
		for more := true; more; more = c.takeByte(',') {
			key := c.plainText()
			c.expect(':')
			if !yield(key) {
				return
			}
		}
		c.expect('}')
	}
}

// plainText reads a string that is printable ASCII and has no escapes.
func (c *Cursor) plainText() []byte {
	c.expect('"')
	rest := c.data[c.at:]
	n := plainLength(rest)
	c.at += n
	c.expect('"')
	return rest[:n]
}

// plainLength counts the bytes before the first that is a quote, a backslash or not printable ASCII.
func plainLength(text []byte) (n int) {
	for ; n+8 <= len(text); n += 8 {
		if found := render.NotPlain(binary.LittleEndian.Uint64(text[n:])); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && render.IsPlain(text[n]) {
		n++
	}
	return n
}

// Text reads a string. It needs no memory for one of those that are likely.
func (c *Cursor) Text(likely ...string) string {
	text := c.plainText()
	for _, s := range likely {
		if string(text) == s {
			return s
		}
	}
	return string(text)
}

// Bool reads true or false.
func (c *Cursor) Bool() bool {
	is := c.Take("true")
	if !is && !c.Take("false") {
		c.GiveUp()
	}
	return is
}

// Int64 reads a whole number.
func (c *Cursor) Int64() (n int64) {
	const maxDigits = 18 // more might overflow
	negative := c.takeByte('-')
	rest, i := c.data[c.at:], 0
	for ; i < len(rest) && '0' <= rest[i] && rest[i] <= '9'; i++ {
		n = 10*n + int64(rest[i]-'0')
	}
	c.at += i
	if i == 0 || i > maxDigits || i > 1 && rest[0] == '0' {
		c.GiveUp()
	}
	if negative {
		return -n
	}
	return n
}

// Int reads a whole number.
func (c *Cursor) Int() int { return int(c.Int64()) }

// Decode reads any value into v, at the usual speed.
func (c *Cursor) Decode(v any) {
	if value := c.value(); json.Unmarshal(value, v, Lenient) != nil {
		c.GiveUp()
	}
}

func (c *Cursor) value() []byte {
	d := jsontext.NewDecoder(bytes.NewBuffer(c.data[c.at:]), Lenient)
	value, err := d.ReadValue()
	c.at += int(d.InputOffset())
	if err != nil {
		c.GiveUp()
	}
	return value
}

// Skip passes over a value. It may not notice damage within a list or an object.
func (c *Cursor) Skip() {
	if c.at == len(c.data) {
		c.GiveUp()
		return
	}
	switch c.data[c.at] {
	case '[':
		c.skipTo(']')
	case '{':
		c.skipTo('}')
	case '"':
		c.plainText()
	case 't', 'f':
		c.Bool()
	default:
		c.Int64()
	}
}

// skipTo jumps past the first closing bracket, unless that may be in a string or close another.
func (c *Cursor) skipTo(closing byte) {
	inner, _, found := bytes.Cut(c.data[c.at+1:], []byte{closing})
	nested := bytes.IndexByte(inner, c.data[c.at]) >= 0
	if !found || nested || bytes.IndexByte(inner, '\\') >= 0 || bytes.Count(inner, []byte(`"`))%2 != 0 {
		c.value()
		return
	}
	c.at += len(inner) + 2
}
