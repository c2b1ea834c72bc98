package avro

import (
	"fmt"
	"slices"
	"strings"
)

// maxTypeName bounds the name of a type, which can double with each named type in the schema.
const maxTypeName = 16 << 10

var sparkNames = [...]string{
	nullKind: "void", booleanKind: "boolean", intKind: "int", longKind: "bigint", floatKind: "float",
	doubleKind: "double", stringKind: "string", bytesKind: "binary", fixedKind: "binary", enumKind: "string",
}

// sparkType names a type as Spark does. Spark has no name for a record inside itself, so that keeps its own.
func sparkType(n *node) string {
	var w typeWriter
	w.write(n)
	return w.String()
}

type typeWriter struct {
	strings.Builder
	inside []*node
}

func (w *typeWriter) write(n *node) {
	switch {
	case n.sparkName != "":
		w.WriteString(n.sparkName)
	case slices.Contains(w.inside, n):
		w.WriteString(n.name)
	case n.kind == recordKind:
		w.inside = append(w.inside, n)
		w.writeStruct(n.fields)
		w.inside = w.inside[:len(w.inside)-1]
	case n.kind == arrayKind:
		w.WriteString("array<")
		w.write(n.items)
		w.WriteString(">")
	case n.kind == mapKind:
		w.WriteString("map<string,")
		w.write(n.items)
		w.WriteString(">")
	case n.kind == unionKind:
		w.writeUnion(n.branches)
	default:
		w.WriteString(sparkNames[n.kind])
	}
}

func (w *typeWriter) writeStruct(fields []field) {
	w.WriteString("struct<")
	for i, f := range fields {
		if i > 0 {
			w.WriteString(",")
		}
		if w.Len() > maxTypeName {
			w.WriteString("...")
			break
		}
		w.WriteString(f.name + ":")
		w.write(f.node)
	}
	w.WriteString(">")
}

func (w *typeWriter) writeUnion(branches []*node) {
	var members []field
	for _, b := range branches {
		if b.kind != nullKind {
			members = append(members, field{name: fmt.Sprint("member", len(members)), node: b})
		}
	}
	isPair := func(a, b kind) bool {
		return len(members) == 2 &&
			min(members[0].kind, members[1].kind) == a && max(members[0].kind, members[1].kind) == b
	}
	switch {
	case len(members) == 0:
		w.WriteString("void")
	case len(members) == 1:
		w.write(members[0].node)
	case isPair(intKind, longKind):
		w.WriteString("bigint")
	case isPair(floatKind, doubleKind):
		w.WriteString("double")
	default:
		w.writeStruct(members)
	}
}
