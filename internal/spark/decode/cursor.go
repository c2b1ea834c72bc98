package decode

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient accepts what Spark writes, such as a lone surrogate.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A Cursor picks values out of JSON that has no spacing, much faster than [JSON] does. It gives up
// on anything unusual, and leaves it to [JSON] to decode that or to say what is wrong with it.
type Cursor struct {
	rest   []byte
	gaveUp bool
}

// NewCursor returns a cursor at the start of data.
func NewCursor(data []byte) *Cursor { return &Cursor{rest: data} }

// Done reports whether all was read. If not, the values are of no use.
func (c *Cursor) Done() bool { return !c.gaveUp && len(c.rest) == 0 }

// GiveUp ends the reading.
func (c *Cursor) GiveUp() { c.rest, c.gaveUp = nil, true }

// Take passes over text if it comes next.
func (c *Cursor) Take(text string) bool {
	if len(c.rest) < len(text) || string(c.rest[:len(text)]) != text {
		return false
	}
	c.rest = c.rest[len(text):]
	return true
}

func (c *Cursor) expect(b byte) {
	if len(c.rest) == 0 || c.rest[0] != b {
		c.GiveUp()
		return
	}
	c.rest = c.rest[1:]
}

// Keys yields the keys of an object. The caller must read or skip the value of each.
func (c *Cursor) Keys() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		c.expect('{')
		for more := true; more; more = c.Take(",") {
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
	rest := c.rest
	for i, b := range rest {
		if isPlain[b] {
			continue
		}
		c.rest = rest[i:]
		c.expect('"')
		return rest[:i]
	}
	c.GiveUp()
	return nil
}

var isPlain = func() (is [256]bool) {
	for b := ' '; b <= '~'; b++ {
		is[b] = b != '"' && b != '\\'
	}
	return is
}()

// Text reads a string.
func (c *Cursor) Text() string { return string(c.plainText()) }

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
	negative := c.Take("-")
	rest, i := c.rest, 0
	for ; i < len(rest) && '0' <= rest[i] && rest[i] <= '9'; i++ {
		n = 10*n + int64(rest[i]-'0')
	}
	c.rest = rest[i:]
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
	d := jsontext.NewDecoder(bytes.NewBuffer(c.rest), Lenient)
	value, err := d.ReadValue()
	c.rest = c.rest[d.InputOffset():]
	if err != nil {
		c.GiveUp()
	}
	return value
}

// Skip passes over a value. It may not notice damage within a list or an object.
func (c *Cursor) Skip() {
	if len(c.rest) == 0 {
		c.GiveUp()
		return
	}
	switch c.rest[0] {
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
	inner, after, found := bytes.Cut(c.rest[1:], []byte{closing})
	nested := bytes.IndexByte(inner, c.rest[0]) >= 0
	if !found || nested || bytes.IndexByte(inner, '\\') >= 0 || bytes.Count(inner, []byte(`"`))%2 != 0 {
		c.value()
		return
	}
	c.rest = after
}
