package format

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// An API is a set of MapReduce's two programming interfaces.
type API uint8

// The interfaces whose InputSplit a class may be.
const (
	OldAPI API = 1 << iota // org.apache.hadoop.mapred
	NewAPI                 // org.apache.hadoop.mapreduce
)

// A Class describes how one Java class writes its splits.
type Class struct {
	Name   string
	Layout string
	API    API // zero if not known

	traits Trait
	engine Engine
	roles  roles // of the fields that commonRoles does not cover

	length  lengthRule                   // nil: that of the class it is based on, or defaultLength
	counts  string                       // what the length counts, if the length rule gives Items or cannot tell
	derive  func(fields []Field) []Field // reads what lies inside an opaque field
	shows   string                       // the names for Shows, with spaces between them
	forms   [][]*node                    // Layout, parsed: the fields of each alternative
	names   []string                     // of every field in any form
	inlined int                          // how many classes the forms stand for, with those that these stand for
	plain   bool                         // its first form has no item that mayChange
	defined bool                         // by Define, so perhaps wrongly
}

// Classes is a set of split classes: the built-in ones and any added with Define.
// The zero value and nil hold only the built-in ones.
type Classes struct {
	defined []Class
	byName  map[string]*Class
}

// builtinByName parses each layout when its class is first asked for: a job uses one or two.
var builtinByName = map[string]func() *Class{}

func init() {
	for i := range builtin {
		builtinByName[builtin[i].Name] = sync.OnceValue(func() *Class {
			c := builtin[i]
			if err := parseLayout(&c, (*Classes)(nil).lookup); err != nil {
				panic(err)
			}
			return &c
		})
	}
}

// Builtin lists the classes that need no definition.
func Builtin() []Class { return slices.Clone(builtin) }

// Lookup returns the class with the given name.
func (set *Classes) Lookup(name string) (Class, bool) {
	if c := set.lookup(name); c != nil {
		return *c, true
	}
	return Class{}, false
}

// LookupClass is [Classes.Lookup] among the classes with which the split was read.
func (s *Split) LookupClass(name string) (Class, bool) { return s.classes().Lookup(name) }

func (s *Split) classes() *Classes {
	if s.codec == nil {
		return nil
	}
	return s.codec.dec.classes
}

func (set *Classes) lookup(name string) *Class {
	if set != nil {
		if c := set.byName[name]; c != nil {
			return c
		}
	}
	if parsed := builtinByName[name]; parsed != nil {
		return parsed()
	}
	return nil
}

// Defined lists the classes added with Define, in order.
func (set *Classes) Defined() []Class {
	if set == nil {
		return nil
	}
	return slices.Clone(set.defined)
}

// Define adds a class, or replaces a built-in one. The layout lists what the class's write method
// writes, in order and separated by commas: each item is name:type, or the name of a class already
// known, which stands for all of its fields.
//
//	topic:utf, partition:int, from:vlong, until:long
//	org.apache.hadoop.mapreduce.lib.input.FileSplit, tags:list<text>
//
// The types:
//
//	bool byte short int long float double   as DataOutput writes them
//	vint vlong                              WritableUtils.writeVInt, writeVLong
//	text enum                               Text.writeString, WritableUtils.writeEnum
//	utf                                     DataOutput.writeUTF
//	wstring                                 WritableUtils.writeString; may be null
//	oldutf8                                 UTF8.writeString
//	bytes vbytes                            raw bytes after an int or VInt size
//	vtext row                               HBase's Bytes.writeByteArray, of text or of a row key
//	keyparts                                the row, family, qualifier and visibility of an Accumulo Key
//	bson                                    a BSON document
//	serialized                              Java serialization after an int size
//	list<T> vlist<T>                        an int or VInt count, then the elements
//	list<T,n>                               as many elements as the earlier field n says, or has
//	{...}                                   a group of fields
//	class utfclass wclass                   a class name as text, utf or wstring
//	body<c>                                 the body of class c, or of the class that field c names
//	indexed<c>                              an int index into the list of classes c, then a body
//	named                                   a class name as text, then the body of that class
//	mark                                    no bytes; its presence picks the alternative
//	invalid                                 no bytes; the body is invalid if its condition holds
//
// After an integer type, =N demands that value. After any type, a condition on an earlier field f
// says when the field is present:
//
//	?f      f is not zero
//	?f&N    f has all the bits of N
//	?f=V    f is the integer or class name V
//	?!...   the opposite of any of these
//
// The items gzip{...} and zlib{...} hold fields that are compressed behind an int size. Layouts of
// different releases are separated by |, and the first that fills the record is taken.
//
// Fields named path, start and length are an input range; so are paths, starts and lengths.
func (set *Classes) Define(name, layout string) error {
	if !isClassName(name) {
		return fmt.Errorf("%q is not a Java class name", name)
	}
	c := &Class{Name: name, Layout: strings.Join(strings.Fields(layout), " "), defined: true}
	if old := set.byName[name]; old != nil {
		if old.Layout == c.Layout {
			return nil
		}
		return fmt.Errorf("%s is given two different layouts", name)
	}
	if err := parseLayout(c, set.lookup); err != nil {
		return err
	}
	if set.byName == nil {
		set.byName = map[string]*Class{}
	}
	set.byName[name] = c
	set.defined = append(set.defined, *c)
	return nil
}
