package avro

import (
	"fmt"
	"strings"

	library "github.com/twmb/avro"

	"splittool/internal/records/table"
)

// A kind is how a value is stored.
type kind uint8

const (
	nullKind kind = iota
	booleanKind
	intKind
	longKind
	floatKind
	doubleKind
	stringKind
	bytesKind
	fixedKind
	enumKind
	recordKind
	arrayKind
	mapKind
	unionKind
)

var kinds = map[string]kind{
	"null": nullKind, "boolean": booleanKind, "int": intKind, "long": longKind, "float": floatKind,
	"double": doubleKind, "string": stringKind, "bytes": bytesKind, "fixed": fixedKind, "enum": enumKind,
	"record": recordKind, "error": recordKind, "array": arrayKind, "map": mapKind, "union": unionKind,
}

// A node is one type. Those of a recursive schema form a cycle.
type node struct {
	kind     kind
	name     string
	size     int64    // of a fixed
	symbols  [][]byte // of an enum, as JSON
	fields   []field
	items    *node // of an array or a map
	branches []*node
	logical
}

type field struct {
	name string
	key  []byte // as JSON, with the colon
	*node
}

func newField(name string, n *node) field {
	return field{name, append(table.AppendString(nil, []byte(name)), ':'), n}
}

// parseSchema returns the columns. Like Java's reader of files, it checks neither names nor defaults.
func parseSchema(text string) (_ []field, err error) {
	defer asError(&err)
	schema, err := library.Parse(text, library.WithLaxNames(nil))
	if err != nil {
		if schema, err = library.Parse(forgiven(text), library.WithLaxNames(nil)); err != nil {
			return nil, err
		}
	}
	c := compiler{named: map[string]*node{}}
	root := c.compile(schema.Root(), "")
	if c.resolve(); c.err != nil {
		return nil, c.err
	}
	if root.kind != recordKind {
		return []field{newField("value", root)}, nil
	}
	return root.fields, nil
}

// A compiler turns the library's tree, which refers to types by name, into nodes.
type compiler struct {
	named   map[string]*node
	forward []reference // names that came before their types
	err     error
}

type reference struct {
	name, namespace string
	node            *node
}

func (c *compiler) compile(s *library.SchemaNode, namespace string) *node {
	k, ok := kinds[s.Type]
	if !ok {
		n := c.find(s.Type, namespace)
		if n == nil {
			n = new(node)
			c.forward = append(c.forward, reference{s.Type, namespace, n})
		}
		return n
	}
	n := &node{kind: k, size: int64(s.Size), logical: logicalOf(s, k)}
	if k == recordKind || k == enumKind || k == fixedKind {
		namespace, n.name = s.Namespace, s.Name
		if dot := strings.LastIndexByte(s.Name, '.'); dot >= 0 {
			namespace, n.name = s.Name[:dot], s.Name[dot+1:]
		}
		c.named[namespace+"."+n.name] = n
	}
	switch k {
	case enumKind:
		for _, symbol := range s.Symbols {
			n.symbols = append(n.symbols, table.AppendString(nil, []byte(symbol)))
		}
	case recordKind:
		for i := range s.Fields {
			n.fields = append(n.fields, newField(s.Fields[i].Name, c.compile(&s.Fields[i].Type, namespace)))
		}
	case arrayKind:
		n.items = c.compile(s.Items, namespace)
	case mapKind:
		n.items = c.compile(s.Values, namespace)
	case unionKind:
		for i := range s.Branches {
			n.branches = append(n.branches, c.compile(&s.Branches[i], namespace))
		}
	}
	return n
}

func (c *compiler) find(name, namespace string) *node {
	if strings.Contains(name, ".") {
		return c.named[name]
	} else if n := c.named[namespace+"."+name]; n != nil {
		return n
	}
	return c.named["."+name]
}

func (c *compiler) resolve() {
	for _, r := range c.forward {
		if n := c.find(r.name, r.namespace); n != nil {
			*r.node = *n
		} else {
			c.err = fmt.Errorf("unknown type %q", r.name)
		}
	}
}
