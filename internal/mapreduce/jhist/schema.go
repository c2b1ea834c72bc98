package jhist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// These limits keep the work for each byte of an event small.
const (
	maxDepth   = 32  // of types inside types; Hadoop's nest 9 deep
	maxMembers = 256 // fields of a record, or branches of a union
	maxSymbol  = 256 // bytes in the name of an event's type
)

type kind uint8

const (
	nullKind kind = iota
	booleanKind
	numberKind // int or long
	textKind   // string or bytes
	fixedKind  // float, double or fixed
	enumKind
	recordKind
	arrayKind
	mapKind
	unionKind
)

// A node is one Avro type.
type node struct {
	kind               kind
	name               string // without the namespace
	depth              int
	size               int      // of a fixedKind
	symbols            [][]byte // of an enum
	fields             []field  // of a record
	isCounter, isGroup bool
	items              *node   // of an array or map
	branches           []*node // of a union
}

type field struct {
	name string
	slot slot
	*node
}

// A schemaParser has the named types so far.
//
// It refuses types that hold themselves or take no bytes, which no history has. So the work of
// decoding is bounded by the size of the file.
type schemaParser map[string]*node

func parseSchema(line []byte) (*node, error) {
	var schema any
	if err := json.Unmarshal(line, &schema); err != nil {
		return nil, errors.New("text that is not JSON")
	}
	root, err := schemaParser{}.parse(schema)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(root.fields, func(f field) bool { return f.slot == eventType }) {
		return nil, errors.New(`no record "Event" with a field "type"`)
	}
	return root, nil
}

// parse reads any type but null, which may only be a branch of a union.
func (p schemaParser) parse(schema any) (*node, error) {
	n, err := p.parseBranch(schema)
	if err == nil && n.kind == nullKind {
		return nil, errors.New("a null outside a union")
	}
	return n, err
}

func (p schemaParser) parseBranch(schema any) (n *node, err error) {
	switch schema := schema.(type) {
	case string:
		n, err = p.named(schema)
	case []any:
		n, err = p.union(schema)
	case map[string]any:
		n, err = p.complex(schema)
	default:
		err = errors.New("a type that is not a name, list or object")
	}
	switch {
	case err != nil:
		return nil, err
	case n.depth > maxDepth:
		return nil, fmt.Errorf("types nested more than %d deep", maxDepth)
	case len(n.fields)+len(n.branches) > maxMembers:
		return nil, fmt.Errorf("a type with more than %d members", maxMembers)
	}
	return n, nil
}

func (p schemaParser) named(name string) (*node, error) {
	switch name {
	case "null":
		return &node{kind: nullKind, name: name}, nil
	case "boolean":
		return &node{kind: booleanKind, name: name}, nil
	case "int", "long":
		return &node{kind: numberKind, name: name}, nil
	case "string", "bytes":
		return &node{kind: textKind, name: name}, nil
	case "float":
		return &node{kind: fixedKind, name: name, size: 4}, nil
	case "double":
		return &node{kind: fixedKind, name: name, size: 8}, nil
	}
	if n := p[shortName(name)]; n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("the unknown type %s", excerpt([]byte(name)))
}

func shortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func (p schemaParser) union(branches []any) (*node, error) {
	n := &node{kind: unionKind}
	for _, schema := range branches {
		branch, err := p.parseBranch(schema)
		if err != nil {
			return nil, err
		}
		n.branches = append(n.branches, branch)
		n.depth = max(n.depth, branch.depth+1)
	}
	return n, nil
}

func (p schemaParser) complex(schema map[string]any) (*node, error) {
	name, _ := schema["name"].(string)
	n := &node{name: shortName(name)}
	switch kind, _ := schema["type"].(string); kind {
	case "array":
		return p.collection(arrayKind, kind, schema["items"])
	case "map":
		return p.collection(mapKind, kind, schema["values"])
	case "record":
		fields, _ := schema["fields"].([]any)
		if err := p.record(n, fields); err != nil {
			return nil, err
		}
	case "enum":
		n.kind = enumKind
		symbols, _ := schema["symbols"].([]any)
		for _, symbol := range symbols {
			text, _ := symbol.(string)
			n.symbols = append(n.symbols, []byte(text[:min(len(text), maxSymbol)]))
		}
	case "fixed":
		size, _ := schema["size"].(float64)
		if size < 1 || size > maxEvent {
			return nil, errors.New("a fixed type with a bad size")
		}
		n.kind, n.size = fixedKind, int(size)
	default: // such as {"type": "string", "avro.java.string": "String"}
		return p.parseBranch(schema["type"])
	}
	p[n.name] = n
	return n, nil
}

func (p schemaParser) collection(k kind, name string, schema any) (*node, error) {
	items, err := p.parse(schema)
	if err != nil {
		return nil, err
	}
	return &node{kind: k, name: name, items: items, depth: items.depth + 1}, nil
}

func (p schemaParser) record(n *node, fields []any) error {
	if len(fields) == 0 {
		return errors.New("a record with no fields")
	}
	n.kind, n.isCounter, n.isGroup = recordKind, n.name == "JhCounter", n.name == "JhCounterGroup"
	for _, schema := range fields {
		object, _ := schema.(map[string]any)
		name, _ := object["name"].(string)
		value, err := p.parse(object["type"])
		if err != nil {
			return err
		}
		n.fields = append(n.fields, field{name, slotOf(n.name, name), value})
		n.depth = max(n.depth, value.depth+1)
	}
	return nil
}
