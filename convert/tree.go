package convert

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
)

const (
	keptMembers = 1 << 10 // the memory of a value with more is not reused
	safeDigits  = 18      // always fit an int64
)

// A tree turns JSON into fields. The JSON decoder has checked the text, so this only cuts it up,
// which is faster than asking the decoder for each token.
type tree struct {
	text       string
	pos        int
	hasEscapes bool
	members    int // at any depth
	err        *Error

	root    format.Field
	levels  [maxDepth + 1][]format.Field // the members at each depth, so that those of one value lie together
	deepest int
}

// start takes valid JSON.
func (t *tree) start(text string) {
	t.text, t.pos, t.hasEscapes = text, 0, strings.IndexByte(text, '\\') >= 0
}

// next returns the next value, which lies at some depth in its document. It reuses the memory of the
// one before. An error's offset is in the text.
func (t *tree) next(depth int) (*format.Field, *Error) {
	for i := range t.deepest + 1 {
		if t.levels[i] = t.levels[i][:0]; t.members > keptMembers {
			t.levels[i] = nil
		}
	}
	t.root, t.members, t.err = format.Field{}, 0, nil
	t.value(&t.root, depth)
	return &t.root, t.err
}

// peek moves to the next byte that starts a value or ends a list or object.
func (t *tree) peek() byte {
	for text, i := t.text, t.pos; i < len(text); i++ {
		if c := text[i]; c > ' ' && c != ',' && c != ':' {
			t.pos = i
			return c
		}
	}
	return 0
}

func (t *tree) value(f *format.Field, depth int) {
	switch t.peek() {
	case '{':
		f.Kind, f.Fields = format.Struct, t.membersUpTo('}', depth+1)
	case '[':
		f.Kind, f.Fields = format.List, t.membersUpTo(']', depth+1)
	case '"':
		f.Kind, f.Text = format.String, t.quoted()
	case 't':
		f.Kind, f.Int = format.Bool, 1
		t.pos += len("true")
	case 'f':
		f.Kind = format.Bool
		t.pos += len("false")
	case 'n':
		t.pos += len("null")
	default:
		t.number(f)
	}
}

func (t *tree) membersUpTo(end byte, depth int) []format.Field {
	if depth > maxDepth {
		t.fail("nested more than %d deep", maxDepth)
		return nil
	}
	t.pos++
	t.deepest = max(t.deepest, depth)
	level := &t.levels[depth]
	from := len(*level)
	for t.err == nil && t.peek() != end {
		t.members++
		if t.members > maxMembers {
			t.fail("a value has more than the limit of %d members", maxMembers)
		}
		*level = append(*level, format.Field{})
		member := &(*level)[len(*level)-1]
		if end == '}' {
			member.Name = t.quoted()
		}
		t.value(member, depth)
	}
	t.pos++
	return slices.Clip((*level)[from:])
}

func (t *tree) quoted() string {
	start := t.pos
	plain := t.text[start+1:]
	plain = plain[:strings.IndexByte(plain, '"')]
	if !t.hasEscapes || strings.IndexByte(plain, '\\') < 0 {
		t.pos += len(plain) + 2
		return plain
	}
	t.pos++
	for t.text[t.pos] != '"' {
		if t.text[t.pos] == '\\' {
			t.pos++
		}
		t.pos++
	}
	t.pos++
	text, _ := jsontext.AppendUnquote(nil, t.text[start:t.pos]) // the decoder has checked it
	return string(text)
}

func (t *tree) number(f *format.Field) {
	start, end, small := t.pos, t.pos, int64(0)
	for ; end < len(t.text) && t.text[end]-'0' <= 9; end++ {
		small = 10*small + int64(t.text[end]-'0')
	}
	t.pos = end
	for t.pos < len(t.text) && !endsNumber(t.text[t.pos]) {
		t.pos++
	}
	if t.pos == end && end-start <= safeDigits {
		f.Kind, f.Int = format.Int, small
		return
	}
	digits := t.text[start:t.pos]
	v, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || digits == "-0" {
		f.Kind, f.Text = format.Float, digits
		return
	}
	f.Kind, f.Int = format.Int, v
}

func endsNumber(c byte) bool { return c <= ' ' || c == ',' || c == ']' || c == '}' }

func (t *tree) fail(problem string, limit int) {
	if t.err == nil {
		t.err = &Error{Problem: fmt.Sprintf(problem, limit), offset: int64(t.pos)}
	}
}
