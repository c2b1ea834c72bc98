// Package javaser reads Java serialization as plain data. No class is loaded and nothing is run.
//
// The grammar is in chapter 6 of the Java Object Serialization Specification.
package javaser

import "strings"

// Magic starts every stream.
const Magic = "\xac\xed\x00\x05"

const (
	maxDepth        = 200
	maxSuperclasses = 32
	maxValues       = 1 << 20
	firstHandle     = 0x7e0000
)

// The tags in front of each item.
const (
	tagNull       = 0x70
	tagReference  = 0x71
	tagClassDesc  = 0x72
	tagObject     = 0x73
	tagString     = 0x74
	tagArray      = 0x75
	tagClass      = 0x76
	tagBlock      = 0x77
	tagEndBlock   = 0x78
	tagLongBlock  = 0x7a
	tagLongString = 0x7c
	tagProxyDesc  = 0x7d
	tagEnum       = 0x7e
)

// The flags of a class description.
const (
	hasWriteMethod   = 1
	isExternalizable = 4
)

// primitiveSizes gives the bytes of each primitive type, by its code.
var primitiveSizes = map[byte]int{'B': 1, 'Z': 1, 'C': 2, 'S': 2, 'I': 4, 'F': 4, 'J': 8, 'D': 8}

// A Value is an object, array, string or number. Values may refer to each other in a cycle.
// Java's null is nil, and the methods accept it.
type Value struct {
	Class    string   // as Java names it; empty for a primitive
	Text     string   // of a string or enum, in modified UTF-8
	Bits     int64    // of a primitive, not sign-extended
	Elements []*Value // of an array of objects; or those that a class wrote itself, as a list or map does

	fields map[string]*Value
	desc   *description // if the value is itself a class description
}

// Field returns an object's field, or nil.
func (v *Value) Field(name string) *Value {
	if v == nil {
		return nil
	}
	return v.fields[name]
}

// Is reports whether the value is of just this class.
func (v *Value) Is(class string) bool { return v != nil && v.Class == class }

type description struct {
	name   string
	flags  int64
	fields []field
	super  *description
}

type field struct {
	code byte
	name string
}

// Parse reads a stream of one value. It returns nil if the stream is malformed or over a limit.
func Parse(stream string) *Value {
	rest, ok := strings.CutPrefix(stream, Magic)
	p := parser{rest: rest, failed: !ok}
	v := p.value()
	if p.failed || p.rest != "" {
		return nil
	}
	return v
}

// A parser's first failure sticks, after which every read gives zero.
type parser struct {
	rest    string
	handles []*Value
	depth   int
	values  int
	failed  bool
}

func (p *parser) take(n int64) string {
	if p.failed || n < 0 || n > int64(len(p.rest)) {
		p.failed = true
		return ""
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) number(size int) int64 {
	var n int64
	for _, b := range []byte(p.take(int64(size))) {
		n = n<<8 | int64(b)
	}
	return n
}

func (p *parser) utf() string { return p.take(p.number(2)) }

func (p *parser) newValue() *Value {
	p.values++
	if p.values > maxValues {
		p.failed = true
	}
	return new(Value)
}

// newHandle makes a value that later ones can refer to.
func (p *parser) newHandle(class string) *Value {
	v := p.newValue()
	v.Class = class
	p.handles = append(p.handles, v)
	return v
}

func (p *parser) value() *Value {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.failed = true
	}
	switch tag := p.number(1); tag {
	case tagNull:
		return nil
	case tagReference:
		index := p.number(4) - firstHandle
		if index >= 0 && index < int64(len(p.handles)) {
			return p.handles[index]
		}
	case tagString, tagLongString:
		size := 2
		if tag == tagLongString {
			size = 8
		}
		v := p.newHandle("java.lang.String")
		v.Text = p.take(p.number(size))
		return v
	case tagClassDesc, tagProxyDesc:
		return p.newDescription(tag == tagProxyDesc)
	case tagClass:
		p.class()
		return p.newHandle("java.lang.Class")
	case tagEnum:
		v := p.newHandle(p.class().name)
		if name := p.value(); name != nil {
			v.Text = name.Text
		}
		return v
	case tagArray:
		return p.array()
	case tagObject:
		return p.object()
	}
	p.failed = true
	return nil
}

// class reads the description that an object, array or enum starts with.
func (p *parser) class() *description {
	v := p.value()
	if v == nil || v.desc == nil {
		p.failed = true
		return new(description)
	}
	return v.desc
}

func (p *parser) newDescription(isProxy bool) *Value {
	v := p.newHandle("java.io.ObjectStreamClass")
	desc := new(description)
	if isProxy {
		for n := p.number(4); n > 0 && !p.failed; n-- {
			p.utf() // an interface
		}
	} else {
		desc.name = p.utf()
		p.take(8) // serialVersionUID
		desc.flags = p.number(1)
		for n := p.number(2); n > 0 && !p.failed; n-- {
			f := field{code: byte(p.number(1)), name: p.utf()}
			if primitiveSizes[f.code] == 0 {
				p.value() // the field's type
			}
			desc.fields = append(desc.fields, f)
		}
	}
	p.extra()
	if super := p.value(); super != nil {
		desc.super = super.desc
	}
	v.desc = desc // only now, so that no class is its own superclass
	return v
}

func (p *parser) array() *Value {
	v := p.newHandle(p.class().name)
	count := p.number(4)
	if len(v.Class) == len("[B") {
		p.take(count * int64(primitiveSizes[v.Class[1]]))
		return v
	}
	for ; count > 0 && !p.failed; count-- {
		v.Elements = append(v.Elements, p.value())
	}
	return v
}

func (p *parser) object() *Value {
	desc := p.class()
	v := p.newHandle(desc.name)
	if desc.flags&isExternalizable != 0 {
		p.extra()
		return v
	}
	v.fields = map[string]*Value{}
	p.readFields(v, desc, 0)
	return v
}

// readFields reads the fields of a class, after those of its superclasses.
func (p *parser) readFields(v *Value, desc *description, height int) {
	if height > maxSuperclasses {
		p.failed = true
		return
	}
	if desc.super != nil {
		p.readFields(v, desc.super, height+1)
	}
	for i := 0; i < len(desc.fields) && !p.failed; i++ {
		f := desc.fields[i]
		if size := primitiveSizes[f.code]; size > 0 {
			primitive := p.newValue()
			primitive.Bits = p.number(size)
			v.fields[f.name] = primitive
		} else {
			v.fields[f.name] = p.value()
		}
	}
	if desc.flags&hasWriteMethod != 0 {
		v.Elements = append(v.Elements, p.extra()...)
	}
}

// extra reads what a class wrote by its own code, and returns the objects in it.
func (p *parser) extra() (objects []*Value) {
	for !p.failed {
		tag := p.rest
		switch p.number(1) {
		case tagEndBlock:
			return objects
		case tagBlock:
			p.take(p.number(1))
		case tagLongBlock:
			p.take(p.number(4))
		default:
			p.rest = tag
			objects = append(objects, p.value())
		}
	}
	return nil
}
