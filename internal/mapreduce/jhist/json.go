package jhist

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A jsonDecoder reads events in Avro's JSON encoding. It passes over a field that the schema lacks,
// and does not miss one that the event lacks.
type jsonDecoder struct {
	in       jsontext.Decoder
	data     []byte
	event    *event
	unquoted []byte
}

func (d *jsonDecoder) decode(data []byte, schema *node, e *event) (int, *Error) {
	// Java writes half of a surrogate pair as it is. Looking for repeated names would only cost time.
	d.in.Reset(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	d.data, d.event = data, e
	err := d.value(schema, nested)
	return int(d.in.InputOffset()), err
}

func (d *jsonDecoder) value(n *node, s slot) *Error {
	if s == ignored {
		return d.skip()
	}
	switch n.kind {
	case booleanKind, numberKind:
		return d.number(n, s)
	case textKind, enumKind:
		text, err := d.text()
		if err == nil {
			d.event.setText(s, text)
		}
		return err
	case unionKind:
		return d.union(n, s)
	case recordKind:
		return d.record(n)
	case arrayKind:
		return d.array(n, s)
	}
	return d.skip()
}

func (d *jsonDecoder) record(n *node) *Error {
	if err := d.expect('{'); err != nil {
		return err
	}
	for next := 0; d.in.PeekKind() != '}'; next++ {
		name, err := d.text()
		if err != nil {
			return err
		}
		f := n.field(name, next)
		if err := d.value(f.node, f.slot); err != nil {
			return err.in(f.name)
		}
	}
	d.event.endRecord(n)
	return d.expect('}')
}

// field finds a field by name, trying the likely position first. An unknown one is ignored.
func (n *node) field(name []byte, likely int) field {
	if likely < len(n.fields) && n.fields[likely].name == string(name) {
		return n.fields[likely]
	}
	if i := slices.IndexFunc(n.fields, func(f field) bool { return f.name == string(name) }); i >= 0 {
		return n.fields[i]
	}
	return field{name: string(name), slot: ignored}
}

func (d *jsonDecoder) array(n *node, s slot) *Error {
	if err := d.expect('['); err != nil {
		return err
	}
	for d.in.PeekKind() != ']' {
		if err := d.value(n.items, s); err != nil {
			return err
		}
	}
	return d.expect(']')
}

// union reads null, or an object whose one name is that of a branch.
func (d *jsonDecoder) union(n *node, s slot) *Error {
	if d.in.PeekKind() == 'n' {
		return d.skip()
	}
	if err := d.expect('{'); err != nil {
		return err
	}
	start := d.in.InputOffset()
	name, err := d.text()
	if err != nil {
		return err
	}
	short := name[bytes.LastIndexByte(name, '.')+1:]
	i := slices.IndexFunc(n.branches, func(branch *node) bool { return branch.name == string(short) })
	if i < 0 {
		return &Error{Offset: start, Expected: "a type that the schema has here", Found: excerpt(short)}
	}
	if err := d.value(n.branches[i], s); err != nil {
		return err
	}
	return d.expect('}')
}

func (d *jsonDecoder) number(n *node, s slot) *Error {
	raw, err := d.in.ReadValue()
	if err != nil {
		return d.malformed(err)
	}
	if n.kind == booleanKind {
		if raw.Kind() == 't' {
			d.event.number[s] = 1
		} else if raw.Kind() != 'f' {
			return d.unexpected("true or false", raw)
		}
		return nil
	}
	d.event.number[s], err = strconv.ParseInt(string(raw), 10, 64)
	if err != nil {
		return d.unexpected("a whole number", raw)
	}
	return nil
}

// text returns a string, which is valid until the next read.
func (d *jsonDecoder) text() ([]byte, *Error) {
	raw, err := d.in.ReadValue()
	if err != nil {
		return nil, d.malformed(err)
	}
	if raw.Kind() != '"' {
		return nil, d.unexpected("a string", raw)
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	// The only error left is bad UTF-8, which becomes U+FFFD.
	d.unquoted, _ = jsontext.AppendUnquote(d.unquoted[:0], raw)
	return d.unquoted, nil
}

func (d *jsonDecoder) expect(delimiter jsontext.Kind) *Error {
	start := d.in.InputOffset()
	token, err := d.in.ReadToken()
	if err != nil {
		return d.malformed(err)
	}
	if token.Kind() != delimiter {
		return &Error{Offset: start, Expected: strconv.Quote(delimiter.String()), Found: token.Kind().String()}
	}
	return nil
}

func (d *jsonDecoder) skip() *Error {
	if _, err := d.in.ReadValue(); err != nil {
		return d.malformed(err)
	}
	return nil
}

// unexpected refuses the value that was just read. It quotes none, as any may hold a password.
func (d *jsonDecoder) unexpected(expected string, raw jsontext.Value) *Error {
	return &Error{Offset: d.in.InputOffset() - int64(len(raw)), Expected: expected, Found: raw.Kind().String()}
}

func (d *jsonDecoder) malformed(err error) *Error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return truncated(len(d.data), "the rest of an event")
	}
	offset := d.in.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
	}
	found := d.data[min(offset, int64(len(d.data))):]
	return &Error{Offset: offset, Expected: "JSON", Found: excerpt(found[:min(len(found), 1)])}
}
