package convert

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
	"splittool/internal/text"
)

const (
	maxDepth     = 128                      // of JSON values
	maxValueSize = 8 * format.MaxRecordSize // of one split's JSON
)

// An Error says where a document is wrong.
type Error struct {
	Line, Column int    // from 1; 0 if no one place is to blame
	Path         string // as jq spells it: .splits[3].fields.path
	Problem      string

	steps  []string
	offset int64 // in the document as UTF-8, or -1 if steps must be followed to find it
}

func (e *Error) Error() string {
	var parts []string
	if e.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d, column %d", e.Line, e.Column))
	}
	if e.Path != "" {
		parts = append(parts, e.Path)
	}
	return strings.Join(append(parts, e.Problem), ": ")
}

func errorAt(problem string, steps ...string) *Error {
	return &Error{Problem: problem, steps: steps, offset: -1}
}

// A parser reads a document from its start. It reuses its memory from one value to the next.
type parser struct {
	*jsontext.Decoder
	in      *rationed
	arena   []format.Field
	pending []format.Field // members of the values that are open
	names   map[string]string
}

func newParser(doc io.ReadSeeker, opts ...jsontext.Options) (*parser, error) {
	if _, err := doc.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	in := &rationed{r: text.NewReader(doc), left: maxValueSize}
	return &parser{Decoder: jsontext.NewDecoder(in, opts...), in: in, names: map[string]string{}}, nil
}

// rationed bounds what one value can make the decoder hold.
type rationed struct {
	r    io.Reader
	left int
}

var errTooLarge = fmt.Errorf("a value is over the limit of %d bytes", maxValueSize)

func (r *rationed) Read(p []byte) (int, error) {
	if r.left < 0 {
		return 0, errTooLarge
	}
	n, err := r.r.Read(p)
	r.left -= n
	return n, err
}

// open reads the bracket that starts an object or a list.
func (p *parser) open(bracket jsontext.Kind, expected string, steps ...string) error {
	token, err := p.ReadToken()
	if err == nil && token.Kind() != bracket {
		return errorAt("expected "+expected, steps...)
	}
	return err
}

// more reports whether the open object or list has another member, and closes it if not.
func (p *parser) more() (bool, error) {
	if kind := p.PeekKind(); kind != '}' && kind != ']' && kind != jsontext.KindInvalid {
		return true, nil
	}
	_, err := p.ReadToken()
	return false, err
}

// next reads a whole value, which is valid until the next call.
func (p *parser) next() (format.Field, error) {
	p.arena, p.in.left = p.arena[:0], maxValueSize
	return p.value()
}

func (p *parser) value() (format.Field, error) {
	if kind := p.PeekKind(); kind == '{' || kind == '[' {
		return p.members(kind)
	}
	raw, err := p.ReadValue()
	if err != nil {
		return format.Field{}, err
	}
	switch raw.Kind() {
	case '"':
		return format.Field{Kind: format.String, Text: p.unquote(raw)}, nil
	case 't':
		return format.Field{Kind: format.Bool, Int: 1}, nil
	case 'f':
		return format.Field{Kind: format.Bool}, nil
	case 'n':
		return format.Field{}, nil
	}
	if v, err := strconv.ParseInt(string(raw), 10, 64); err == nil && string(raw) != "-0" {
		return format.Field{Kind: format.Int, Int: v}, nil
	}
	return format.Field{Kind: format.Float, Text: string(raw)}, nil
}

func (p *parser) members(bracket jsontext.Kind) (format.Field, error) {
	f := format.Field{Kind: format.List}
	if _, err := p.ReadToken(); err != nil {
		return f, err
	}
	if p.StackDepth() > maxDepth {
		return f, &Error{Problem: fmt.Sprintf("nested more than %d deep", maxDepth), offset: p.InputOffset() - 1}
	}
	from := len(p.pending)
	more, err := p.more()
	for ; more; more, err = p.more() {
		var name string
		if bracket == '{' {
			if name, err = p.name(); err != nil {
				return f, err
			}
		}
		member, err := p.value()
		if err != nil {
			return f, err
		}
		member.Name = name
		p.pending = append(p.pending, member)
	}
	if bracket == '{' {
		f.Kind = format.Struct
	}
	start := len(p.arena)
	p.arena, p.pending = append(p.arena, p.pending[from:]...), p.pending[:from]
	f.Fields = slices.Clip(p.arena[start:])
	return f, err
}

// name reads a key. The same few recur, so each is made once.
func (p *parser) name() (string, error) {
	raw, err := p.ReadValue()
	if err != nil {
		return "", err
	}
	name, ok := p.names[string(raw)]
	if !ok {
		if name = p.unquote(raw); len(p.names) < 1024 {
			p.names[string(raw)] = name
		}
	}
	return name, nil
}

func (p *parser) unquote(raw jsontext.Value) string {
	if !slices.Contains(raw, '\\') {
		return string(raw[1 : len(raw)-1])
	}
	s, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
	return string(s)
}

func asHex(f *format.Field) (string, error) {
	raw, err := hex.DecodeString(f.Text)
	if f.Kind != format.String || err != nil {
		return "", errors.New("expected bytes as a string of hex digits")
	}
	return string(raw), nil
}

// locate completes an error with its path, line and column. Any other error is passed on.
func locate(doc io.ReadSeeker, err error) error {
	e, ok := errors.AsType[*Error](err)
	if syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
		e = &Error{Problem: syntax.Err.Error(), offset: syntax.ByteOffset, steps: slices.Collect(syntax.JSONPointer.Tokens())}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			e.Problem = "the document ends too soon"
		} else if errors.Is(err, jsontext.ErrDuplicateName) {
			e.Problem = "this key is repeated"
		} else if strings.Contains(e.Problem, "character ','") || strings.Contains(e.Problem, "character '/'") {
			e.Problem += " (JSON has no trailing commas, and no comments)"
		}
	} else if errors.Is(err, errTooLarge) {
		return &Error{Problem: errTooLarge.Error()}
	} else if !ok {
		return err
	}
	e.Path = jqPath(e.steps)
	if e.offset < 0 {
		e.offset = findValue(doc, e.steps)
	}
	if _, err := doc.Seek(0, io.SeekStart); err != nil {
		return e
	}
	before := bufio.NewReader(io.LimitReader(text.NewReader(doc), e.offset))
	e.Line, e.Column = 1, 1
	for r, _, err := before.ReadRune(); err == nil; r, _, err = before.ReadRune() {
		if e.Column++; r == '\n' {
			e.Line, e.Column = e.Line+1, 1
		}
	}
	return e
}

// findValue returns the offset of the value that steps lead to, or of the nearest one around it.
func findValue(doc io.ReadSeeker, steps []string) (offset int64) {
	p, err := newParser(doc)
	for depth := 0; err == nil; depth++ {
		kind := p.PeekKind()
		unread := p.UnreadBuffer()
		offset = p.InputOffset() + int64(len(unread)-len(strings.TrimLeft(string(unread), " \t\r\n,:")))
		if depth == len(steps) || kind != '{' && kind != '[' {
			break
		}
		_, err = p.ReadToken()
		for i := 0; err == nil; i++ {
			key := strconv.Itoa(i)
			if more, _ := p.more(); !more {
				return offset
			} else if kind == '{' {
				key, _ = p.name()
			}
			if p.in.left = maxValueSize; key == steps[depth] {
				break
			}
			err = p.SkipValue()
		}
	}
	return offset
}

func jqPath(steps []string) string {
	var b strings.Builder
	for _, step := range steps[:min(len(steps), 24)] {
		if _, err := strconv.ParseUint(step, 10, 64); err == nil {
			b.WriteString("[" + step + "]")
		} else if step != "" && strings.Trim(strings.ToLower(step), "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
			b.WriteString("." + step)
		} else {
			b.WriteString("." + strconv.Quote(step))
		}
	}
	return b.String()
}
