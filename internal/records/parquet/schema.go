package parquet

import "strings"

const maxDepth = 200 // of the schema

type shape int

const (
	leafShape shape = iota
	structShape
	listShape // of its one child
	mapShape  // of a key and a value
)

// A node is a value in a row. The groups that only wrap a list or a map have none.
type node struct {
	shape      shape
	name       string
	children   []*node
	first, end int    // the leaves beneath it
	def        uint32 // the level from which it is not null; a list or a map has items from the next
	rep        uint32 // the level at which a list or a map goes on; for a leaf, the highest
	element    *element
	path       string
}

type schemaReader struct {
	elements []element
	leaves   int
}

func readSchema(elements []element) (fields []*node, leaves int) {
	s := schemaReader{elements: elements}
	root := s.next()
	for range root.Children {
		fields = append(fields, s.field("", 0, 0, 0))
	}
	return fields, s.leaves
}

func (s *schemaReader) next() *element {
	if len(s.elements) == 0 {
		fail("the schema has fewer fields than it claims")
	}
	e := &s.elements[0]
	s.elements = s.elements[1:]
	return e
}

// field reads a field with all beneath it. One that is repeated becomes a list.
func (s *schemaReader) field(parent string, def, rep uint32, depth int) *node {
	if depth > maxDepth {
		fail("the schema is nested more than %d deep", maxDepth)
	}
	e := s.next()
	n := &node{name: e.Name, path: parent + e.Name, element: e, first: s.leaves, def: def, rep: rep}
	if e.Repetition == optional || e.Repetition == repeated {
		n.def++
	}
	if e.Repetition == repeated {
		n.rep++
	}
	if e.Children > 0 || !e.Type.Valid {
		n.shape = structShape
		prefix := n.path[max(0, len(n.path)-maxPath):] + "."
		for range e.Children {
			n.children = append(n.children, s.field(prefix, n.def, n.rep, depth+1))
		}
		n.unwrap()
	} else {
		if e.Type.V < 0 || e.Type.V > typeFixed || e.Type.V == typeFixed && e.Length <= 0 {
			fail("column %s has type %d and length %d", n.path, e.Type.V, e.Length)
		}
		s.leaves++
	}
	n.end = s.leaves
	if e.Repetition != repeated {
		return n
	}
	return &node{
		shape: listShape, name: e.Name, element: e, children: []*node{n},
		first: n.first, end: n.end, def: def, rep: rep + 1,
	}
}

// maxPath is the most of a parent's path that a message shows.
const maxPath = 200

// unwrap makes a list or a map of a group that is marked as one, by the format's rules for old and new writers.
func (n *node) unwrap() {
	if len(n.children) != 1 || n.children[0].element.Repetition != repeated {
		return
	}
	list := n.children[0]
	item := list.children[0]
	e := n.element
	switch {
	case e.Logical.List.Valid || e.is(convertedList):
		n.shape, n.rep, n.children = listShape, list.rep, list.children
		isWrapper := item.shape == structShape && len(item.children) == 1 &&
			item.children[0].element.Repetition != repeated && item.name != "array" && item.name != n.name+"_tuple"
		if isWrapper {
			n.children = item.children
		}
	case e.Logical.Map.Valid || e.is(convertedMap) || e.is(convertedKeyValue) && e.Repetition != repeated:
		if item.shape == structShape && (len(item.children) == 1 || len(item.children) == 2) {
			n.shape, n.rep, n.children = mapShape, list.rep, item.children
			if len(item.children) == 1 {
				n.shape = listShape // keys with no values, as Arrow reads them
			}
		}
	}
}

func (n *node) typeName() string {
	var parts []string
	for _, child := range n.children {
		if n.shape == structShape {
			parts = append(parts, child.name+":"+child.typeName())
		} else {
			parts = append(parts, child.typeName())
		}
	}
	switch n.shape {
	case structShape:
		return "struct<" + strings.Join(parts, ",") + ">"
	case listShape:
		return "array<" + parts[0] + ">"
	case mapShape:
		return "map<" + strings.Join(parts, ",") + ">"
	}
	name, _ := n.element.meaning(calendars{})
	return name
}
