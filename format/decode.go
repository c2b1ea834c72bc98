package format

import (
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A decoder reads split bodies by their layouts. It reuses its memory from one to the next.
type decoder struct {
	cursor
	picker
	classes *Classes

	root     Field // the latest body
	arena    []Field
	named    []string // the classes that the body names
	depth    int
	values   int // made for this body
	empties  int // of those, the ones that took no bytes
	inflated int // bytes inflated for this body
	allowed  int // what inflated may reach within the outermost compressed group
	effort   int // values and inflated bytes in all, failed readings included
	gzip     gzip.Reader
	zlib     io.Reader
	scratch  [512]byte
}

// read decodes the body of class c at data[pos:] into root, in the forms that are picked.
func (d *decoder) read(c *Class, data string, pos int, base int64, split int) {
	d.start(data, pos, base, split)
	d.arena, d.named, d.values, d.empties, d.inflated = d.arena[:0], d.named[:0], 0, 0, 0
	d.root = Field{}
	d.body(c, &d.root)
	d.effort += d.values + d.inflated
}

func (d *decoder) body(c *Class, f *Field) {
	f.Kind, f.Text = Nested, c.Name
	if !d.descend() {
		return
	}
	f.Fields = d.items(d.form(c), d.alloc(len(c.names)))
	d.depth--
	if d.err == nil {
		f.Int, f.unit = c.measure(f.Fields)
	}
}

func (d *decoder) descend() bool {
	if d.depth == maxNesting {
		d.fail(TooLarge, d.pos, fmt.Sprintf("splits nested at most %d deep", maxNesting), "more")
		return false
	}
	d.depth++
	return true
}

// alloc returns room for n fields. A count is only a claim, so it must be in proportion to the
// bytes at hand, which may reach beyond the record.
func (d *decoder) alloc(n int) []Field {
	if d.values+n > maxValues || d.values+n > 4*(len(d.data)+d.inflated)+4*maxFields {
		d.fail(TooLarge, d.pos, "a count that suits the record's size", strconv.Itoa(n))
		return nil
	}
	d.values += n
	if n > cap(d.arena)-len(d.arena) {
		d.arena = make([]Field, 0, max(n, min(2*cap(d.arena)+16, 1<<16)))
	}
	used := len(d.arena)
	d.arena = d.arena[:used+n]
	return d.arena[used : used : used+n]
}

// items appends the fields that nodes describe to those of their group.
func (d *decoder) items(nodes []*node, group []Field) []Field {
	group, anyImplied := d.allItems(nodes, group)
	if anyImplied && d.err == nil {
		group = dropImplied(nodes, group)
	}
	return group
}

// allItems is items, but keeps the fields that later ones imply, and reports whether there may be any.
func (d *decoder) allItems(nodes []*node, group []Field) (_ []Field, anyImplied bool) {
	level := len(d.path)
	for _, n := range nodes {
		switch {
		case d.err != nil:
			return group, false
		case n.when.field != "" && !n.when.holds(group):
		case n.op < opInline:
			d.enter(n.name)
			group = append(group, Field{}) // filled in place, as copying a Field here costs more than decoding it
			f := &group[len(group)-1]
			f.Name = n.name
			d.value(n, f, group, 0)
			d.path = d.path[:level]
			anyImplied = anyImplied || n.impliedBy != nil
		case n.op > opInline:
			group, anyImplied = d.compressed(n, group), true
		case d.descend():
			group = d.items(d.form(n.class), group)
			d.depth--
		}
	}
	return group, anyImplied
}

// dropImplied removes the counts and class names that a later field makes plain.
func dropImplied(nodes []*node, group []Field) []Field {
	for _, n := range nodes {
		if n.op > opInline {
			group = dropImplied(n.items, group)
		}
		if n.impliedBy == nil {
			continue
		}
		// An empty list of splits does not name their class.
		later := find(group, n.impliedBy.name)
		namesClass := later != nil && (later.Kind == Nested || len(later.Fields) > 0)
		if n.op == opInt || namesClass {
			group = slices.DeleteFunc(group, func(f Field) bool { return f.Name == n.name })
		}
	}
	return group
}

// value decodes one field, or element number index of a list.
func (d *decoder) value(n *node, f *Field, group []Field, index int) {
	start := d.pos
	switch n.op {
	case opInt:
		f.Kind, f.Int = Int, d.integer(n.size)
		if n.only != nil && f.Int != *n.only {
			d.fail(BadRecord, start, strconv.FormatInt(*n.only, 10), f.String())
		}
	case opText:
		f.Kind, f.Text = String, d.text(n.size)
	case opList, opGroup, opBody, opIndexed, opNamed, opMark:
		d.compound(n, f, group, index)
		return
	case opKeyParts:
		d.keyParts(f)
		return
	case opBool:
		b := d.integer(1)
		if b > 1 {
			d.note(NonCanonical, start, "0 or 1", strconv.FormatInt(b, 10))
		}
		f.Kind, f.Int = Bool, min(b, 1)
	case opFloat:
		bits := d.integer(n.size)
		v := math.Float64frombits(uint64(bits))
		if n.size == 4 {
			v = float64(math.Float32frombits(uint32(bits)))
		}
		f.Kind, f.Text = Float, strconv.FormatFloat(v, 'g', -1, 8*int(n.size))
	case opUTF, opOldUTF8:
		f.Kind, f.Text = String, d.modifiedUTF8(n.op == opOldUTF8)
	case opWString:
		if strings.HasPrefix(d.data[start:], "\xff\xff\xff\xff") {
			d.take(4)
		} else {
			f.Kind, f.Text = String, d.text(n.size)
		}
	case opBytes:
		f.Kind, f.Text = Bytes, d.take(d.count(n.size))
	case opSerialized:
		f.Kind, f.Text = Bytes, d.serialized()
	case opBSON:
		f.Kind, f.Text = Bytes, d.bson()
	case opRow:
		f.Kind, f.Text = String, escapeRow(d.take(d.count(n.size)))
	case opInvalid:
		d.fail(BadRecord, start, "flags that go together", "that "+n.when.String())
	}
	if n.isClass {
		if !isClassName(f.Text) {
			d.fail(BadRecord, start, "a class name", excerpt(d.data[start:]))
		}
		d.named = append(d.named, f.Text)
	}
	if d.annotate && opText <= n.op && n.op <= opSerialized {
		d.markSized(start, n.size, *f)
	} else if d.annotate {
		d.mark(start, *f)
	}
}

// compound decodes the values that may take no bytes, of which a few bytes could thus claim millions.
func (d *decoder) compound(n *node, f *Field, group []Field, index int) {
	start := d.pos
	switch n.op {
	case opList:
		d.list(n, f, group)
	case opGroup:
		f.Kind, f.Fields = Struct, d.items(n.items, d.alloc(n.width))
	case opMark:
		f.Kind, f.Int = Bool, 1
		d.mark(start, *f)
	default:
		if c := d.classOf(n, group, index); c != nil {
			d.body(c, f)
		}
	}
	if d.pos == start {
		d.empties++
		if d.empties > d.pos+d.inflated+4*maxFields {
			d.fail(TooLarge, start, "values in proportion to the record's size", "too many of no bytes")
		}
	}
}

func (d *decoder) list(n *node, f *Field, group []Field) {
	var count int
	start := d.pos
	if n.ref == "" {
		count = d.count(n.size)
		d.mark(start, Field{Kind: Int, Int: int64(count)})
	} else {
		count = countOf(find(group, n.ref))
	}
	if count < 0 {
		d.fail(BadRecord, start, "a count of 0 or more", strconv.Itoa(count))
	}
	if count > len(d.data)-d.pos+maxFields { // the slack is for elements of no size
		d.runOut(count)
	}
	f.Kind = List
	if d.err != nil {
		return
	}
	f.Fields = d.alloc(count)
	d.enter("")
	for i := 0; i < count && d.err == nil; i++ {
		d.path[len(d.path)-1].index = i
		f.Fields = append(f.Fields, Field{})
		d.value(n.elem, &f.Fields[i], group, i)
	}
	d.leave()
}

// countOf returns the number that an integer field is, or that a list has.
func countOf(f *Field) int {
	if f.Kind == List {
		return len(f.Fields)
	}
	return int(max(min(f.Int, math.MaxInt32), math.MinInt32))
}

// classOf finds the class of a nested split.
func (d *decoder) classOf(n *node, group []Field, index int) *Class {
	if n.class != nil {
		return n.class
	}
	start, name := d.pos, find(group, n.ref)
	if n.op == opNamed {
		name = new(Field)
		d.enter("class")
		d.value(classNameNode, name, nil, 0)
		d.leave()
	}
	if n.op == opIndexed {
		index = d.count(4)
		d.mark(start, Field{Kind: Int, Int: int64(index)})
	}
	if name.Kind == List {
		if index >= len(name.Fields) {
			d.fail(BadRecord, start, fmt.Sprintf("a class index below %d", len(name.Fields)), strconv.Itoa(index))
			return nil
		}
		name = &name.Fields[index]
	}
	c := d.classes.lookup(name.Text)
	if c == nil {
		d.fail(UnknownClass, d.pos, "a class with a known layout", name.Text)
	}
	return c
}

// compressed decodes a group that lies in a gzip or zlib stream.
func (d *decoder) compressed(n *node, group []Field) []Field {
	d.enter("compressed")
	start := d.pos
	packed := d.take(d.count(n.size))
	d.markSized(start, n.size, Field{Kind: Bytes})
	plain := d.inflate(n.op, packed, start)
	d.leave()
	if d.err != nil {
		return group
	}
	data, pos, base, wasPacked := d.data, d.pos, d.base, d.packed
	d.data, d.pos, d.base, d.packed = plain, 0, d.offset(start), true
	group, _ = d.allItems(n.items, group)
	if d.pos < len(plain) {
		d.fail(BadRecord, d.pos, "the end of the compressed fields", byteCount(len(plain)-d.pos)+" more")
	} else if d.err != nil && d.err.Code == Truncated {
		d.err.Code = BadRecord // more of the file would not help
	}
	d.data, d.pos, d.base, d.packed = data, pos, base, wasPacked
	return group
}

func (d *decoder) inflate(kind op, packed string, start int) string {
	if d.err != nil {
		return ""
	}
	// One layer of deflate gains 1032 times at most; layers within layers get no more.
	limit := maxInflated - d.inflated
	if !d.packed {
		d.allowed = d.inflated + 1032*len(packed)
	}
	limit = min(limit, d.allowed-d.inflated)

	var plain strings.Builder
	stream, err := d.decompressor(kind, strings.NewReader(packed))
	if err == nil {
		_, err = io.CopyBuffer(&plain, io.LimitReader(stream, int64(limit)+1), d.scratch[:])
	}
	d.inflated += plain.Len()
	switch {
	case plain.Len() > limit:
		d.fail(TooLarge, start, "at most "+byteCount(limit)+" once inflated", "more")
	case err != nil:
		d.fail(BadRecord, start, "a whole compressed stream", strconv.Quote(err.Error()))
	}
	return plain.String()
}

// decompressor reuses its readers, each of which holds a 32 KiB window.
func (d *decoder) decompressor(kind op, packed io.Reader) (stream io.Reader, err error) {
	switch {
	case kind == opGzip:
		return &d.gzip, d.gzip.Reset(packed)
	case d.zlib == nil:
		d.zlib, err = zlib.NewReader(packed)
		return d.zlib, err
	}
	return d.zlib, d.zlib.(zlib.Resetter).Reset(packed, nil)
}
