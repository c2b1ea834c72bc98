package format

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"splittool/internal/javaser"
)

// An encoder writes split bodies by their layouts: the mirror of decoder. Its first error sticks.
type encoder struct {
	picker
	classes *Classes

	out        []byte
	path       []step
	err        *FieldError
	written    []Field // of the groups that are open, for later fields to refer to
	progress   int     // values written before any error
	depth      int
	compressed bool // the body has a compressed part
	packers    [2]packer
}

type packer interface {
	io.WriteCloser
	Reset(io.Writer)
}

// appendBody appends the body of class c in the first form that takes the fields. If none does,
// the complaint is that of the form that got furthest.
func (e *encoder) appendBody(dst []byte, c *Class, fields []Field) ([]byte, *FieldError) {
	var best *FieldError
	bestProgress := -1
	e.reset()
	for {
		e.out, e.err, e.progress, e.compressed = dst, nil, 0, false
		e.path = append(e.path[:0], step{name: "fields"})
		e.group(e.form(c), fields)
		if e.err == nil {
			return e.out, nil
		}
		if e.progress > bestProgress {
			best, bestProgress = e.err, e.progress
		}
		if !e.next() {
			return dst, best
		}
	}
}

// group writes the given fields, which may be in any order, and allows no others.
func (e *encoder) group(nodes []*node, given []Field) {
	from := len(e.written)
	e.items(nodes, given, from)
	written := e.written[from:]
	for i := 0; i < len(given) && e.err == nil; i++ {
		if find(written, given[i].Name) == nil {
			e.failAt(given[i].Name, "unknown field; expected only %s", fieldNames(written))
		}
	}
	e.written = e.written[:from]
}

func fieldNames(fields []Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (e *encoder) items(nodes []*node, given []Field, from int) {
	e.depth++
	if e.depth > 4*maxNesting {
		e.fail("splits are nested too deeply")
	}
	for _, n := range nodes {
		switch {
		case e.err != nil:
		case n.op == opInline:
			e.items(e.form(n.class), given, from)
		case n.op > opInline:
			start := len(e.out)
			e.items(n.items, given, from)
			e.compress(n, start)
		default:
			e.field(n, given, from)
		}
	}
	e.depth--
}

func (e *encoder) field(n *node, given []Field, from int) {
	f := find(given, n.name)
	if f == nil && n.impliedBy != nil {
		f = implied(n, find(given, n.impliedBy.name))
	}
	switch {
	case n.when.field != "" && !n.when.holds(e.written[from:]):
		if f != nil {
			e.failAt(n.name, "this field is written only if %s", n.when)
		}
	case n.op == opInvalid:
		e.failAt(n.when.field, "invalid: %s", n.when)
	case f == nil && n.impliedBy != nil:
		e.fail("missing field %q, or the splits in %q from which it follows", n.name, n.impliedBy.name)
	case f == nil:
		e.fail("missing field %q%s", n.name, nameHint(given, n.name))
	default:
		e.path = append(e.path, step{name: n.name})
		number := e.value(n, f, from, 0)
		e.written = append(e.written, Field{})
		w := &e.written[len(e.written)-1] // filled in place, as copying a Field costs more than encoding it
		w.Name, w.Kind, w.Int, w.Text, w.Fields = n.name, f.Kind, number, f.Text, f.Fields
		e.path = e.path[:len(e.path)-1]
	}
}

func nameHint(given []Field, name string) string {
	if i := slices.IndexFunc(given, func(f Field) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return fmt.Sprintf(" (%q differs in letter case)", given[i].Name)
	}
	return " among " + fieldNames(given)
}

// value writes one field, or element number index of a list, and returns its value as a number.
func (e *encoder) value(n *node, f *Field, from, index int) (v int64) {
	switch n.op {
	case opInt:
		v = e.integer(n, f)
	case opBool, opMark:
		v = f.Int
		switch {
		case n.op == opMark && (f.Kind != Bool || v == 0):
			e.mismatch(f, "true, or no such field")
		case f.Kind != Bool:
			e.mismatch(f, "true or false")
		}
		e.out = appendFixed(e.out, v, int(n.size))
	case opFloat:
		e.float(n.size, f)
	case opList:
		e.list(n, f, from)
	case opGroup:
		if f.Kind != Struct {
			e.mismatch(f, "an object")
		}
		e.group(n.items, f.Fields)
	case opBody, opIndexed, opNamed:
		e.nested(n, f, from, index)
	case opKeyParts:
		e.keyParts(f)
	case opBytes, opSerialized, opBSON:
		e.bytes(n, f)
	default:
		e.text(n, f)
	}
	if e.err == nil {
		e.progress++
	}
	return v
}

func (e *encoder) integer(n *node, f *Field) int64 {
	v, err := f.Integer()
	low, high := n.size.bounds()
	switch {
	case err != nil:
		e.fail("%v", err)
	case n.only != nil && v != *n.only:
		e.mismatch(f, strconv.FormatInt(*n.only, 10))
	case v < low || v > high:
		e.mismatch(f, fmt.Sprintf("an integer from %d to %d", low, high))
	}
	e.put(n.size, v)
	return v
}

func (sz size) bounds() (low, high int64) {
	switch sz {
	case 1:
		return 0, math.MaxUint8
	case 2:
		return math.MinInt16, math.MaxInt16
	case ushort:
		return 0, math.MaxUint16
	case 4, vint:
		return math.MinInt32, math.MaxInt32
	}
	return math.MinInt64, math.MaxInt64
}

func (e *encoder) put(sz size, v int64) {
	if sz == vint || sz == vlong {
		e.out = AppendVLong(e.out, v)
	} else {
		e.out = appendFixed(e.out, v, int(max(sz, -sz)))
	}
}

func (e *encoder) float(sz size, f *Field) {
	v, err := strconv.ParseFloat(f.String(), 8*int(sz))
	if err != nil || f.Kind != Int && f.Kind != Float && f.Kind != String {
		e.mismatch(f, "a number")
	}
	if math.IsNaN(v) {
		v = math.Float64frombits(0x7FF8 << 48) // Java's NaN
	}
	if sz == 4 {
		e.put(sz, int64(math.Float32bits(float32(v))))
	} else {
		e.put(sz, int64(math.Float64bits(v)))
	}
}

// text writes any of the sized strings.
func (e *encoder) text(n *node, f *Field) {
	raw, ok, expected := f.Text, f.Kind == String && utf8.ValidString(f.Text), "a string"
	switch {
	case n.isClass:
		ok, expected = ok && isClassName(raw), "a class name"
	case n.op == opWString && f.Kind == Null:
		e.put(n.size, -1)
		return
	}
	switch n.op {
	case opUTF, opOldUTF8:
		raw = toModifiedUTF8(raw, n.op == opOldUTF8)
	case opRow:
		expected = expectedRow
		if ok {
			raw, ok = unescapeRow(raw)
		}
	}
	if !ok {
		e.mismatch(f, expected)
	}
	e.sized(n.size, raw)
}

// bytes writes raw bytes, which may be given in hex.
func (e *encoder) bytes(n *node, f *Field) {
	raw := f.Text
	if f.Kind != Bytes {
		decoded, err := hex.DecodeString(f.Text)
		if err != nil || f.Kind != String {
			e.mismatch(f, "bytes in hex")
		}
		raw = string(decoded)
	}
	switch {
	case n.op == opSerialized && !strings.HasPrefix(raw, javaser.Magic):
		e.fail("expected %s", expectedJava)
	case n.op == opBSON && !isBSON(raw):
		e.fail("expected %s", expectedBSON)
	case n.op == opBSON:
		e.out = append(e.out, raw...) // it holds its own size
	default:
		e.sized(n.size, raw)
	}
}

func (e *encoder) sized(sz size, raw string) {
	if _, most := sz.bounds(); int64(len(raw)) > most {
		e.fail("expected at most %d bytes, found %d", most, len(raw))
	}
	e.put(sz, int64(len(raw)))
	e.out = append(e.out, raw...)
}

func (e *encoder) list(n *node, f *Field, from int) {
	if f.Kind != List {
		e.mismatch(f, "a list")
	} else if n.ref == "" {
		e.put(n.size, int64(len(f.Fields)))
	} else if count := countOf(find(e.written[from:], n.ref)); count != len(f.Fields) {
		e.fail("expected %d elements, to go with %q, found %d", count, n.ref, len(f.Fields))
	}
	e.path = append(e.path, step{})
	for i := 0; i < len(f.Fields) && e.err == nil; i++ {
		e.path[len(e.path)-1].index = i
		e.value(n.elem, &f.Fields[i], from, i)
	}
	e.path = e.path[:len(e.path)-1]
}

// compress replaces what was written since start with its compressed form.
func (e *encoder) compress(n *node, start int) {
	if e.err != nil {
		return
	}
	w := &e.packers[n.op-opGzip]
	if *w == nil && n.op == opGzip {
		*w = gzip.NewWriter(nil)
	} else if *w == nil {
		*w = zlib.NewWriter(nil)
	}
	var packed bytes.Buffer
	(*w).Reset(&packed)
	_, _ = (*w).Write(e.out[start:]) // a Buffer takes everything
	_ = (*w).Close()
	e.out, e.compressed = e.out[:start], true
	e.put(n.size, int64(packed.Len()))
	e.out = append(e.out, packed.Bytes()...)
}

func (e *encoder) mismatch(f *Field, expected string) {
	e.fail("expected %s, found %s", expected, f.describe())
}

func (e *encoder) failAt(name, format string, args ...any) {
	e.path = append(e.path, step{name: name, index: -1})
	e.fail(format, args...)
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) fail(format string, args ...any) {
	if e.err != nil {
		return
	}
	e.err = &FieldError{Problem: fmt.Sprintf(format, args...)}
	for _, s := range e.path {
		if s.name == "" && s.index >= 0 {
			s.name = strconv.Itoa(s.index)
		}
		e.err.Path = append(e.err.Path, s.name)
	}
}
