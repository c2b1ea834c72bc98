package orc

import (
	"fmt"
	"strings"

	"splittool/internal/records/table"
)

// The kinds of types, as the footer numbers them.
const (
	kindBoolean = iota
	kindByte
	kindShort
	kindInt
	kindLong
	kindFloat
	kindDouble
	kindString
	kindBinary
	kindTimestamp
	kindList
	kindMap
	kindStruct
	kindUnion
	kindDecimal
	kindDate
	kindVarchar
	kindChar
	kindInstant
	kindGeometry
	kindGeography
)

// Spark calls both kinds of time a timestamp. Shapes are stored as bytes.
var kindNames = [...]string{
	"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "string", "binary", "timestamp",
	"array", "map", "struct", "uniontype", "decimal", "date", "varchar", "char", "timestamp", "binary", "binary",
}

const (
	maxTypes  = 1 << 20
	maxDepth  = 200
	maxDigits = 38
)

// A dataType is a node of the schema. Its index among the types is the number of its column.
type dataType struct {
	kind, length, precision, scale uint64
	children                       []uint64
	names                          []string
	encrypted                      bool
	localMicros                    bool // a bigint in which Spark keeps a timestamp_ntz
}

func parseType(p *parser, message []byte) (t dataType) {
	for f := range p.fields(message) {
		switch f.id {
		case 1:
			t.kind = f.number
		case 2:
			t.children = p.repeated(t.children, f)
		case 3:
			t.names = append(t.names, string(f.bytes))
		case 4:
			t.length = f.number
		case 5:
			t.precision = f.number
		case 6:
			t.scale = f.number
		case 7:
			var attribute [3]string // the key is field 1, and the value field 2
			for part := range p.fields(f.bytes) {
				if part.id == 1 || part.id == 2 {
					attribute[part.id] = string(part.bytes)
				}
			}
			t.localMicros = t.localMicros || attribute[1] == "spark.sql.catalyst.type" && attribute[2] == "timestamp_ntz"
		}
	}
	return t
}

// checkTypes makes sure that the types form a tree, so that every walk of it ends.
func checkTypes(types []dataType, at int64) error {
	if len(types) == 0 {
		return table.Damaged(at, "footer", "it has no schema")
	}
	depths := make([]int, len(types))
	for id, t := range types {
		if t.kind >= uint64(len(kindNames)) {
			return table.Unsupported(fmt.Sprintf("ORC's type number %d is not known", t.kind))
		} else if !t.isSound() {
			return table.Damaged(at, "footer", "type %d is not a valid %s", id, kindNames[t.kind])
		}
		for _, child := range t.children {
			if child <= uint64(id) || child >= uint64(len(types)) || depths[child] != 0 {
				return table.Damaged(at, "footer", "type %d cannot hold type %d", id, child)
			}
			if depths[child] = depths[id] + 1; depths[child] > maxDepth {
				return table.Damaged(at, "footer", "types nest more than %d deep", maxDepth)
			}
		}
	}
	return nil
}

func (t dataType) isSound() bool {
	switch t.kind {
	case kindList:
		return len(t.children) == 1
	case kindMap:
		return len(t.children) == 2
	case kindStruct:
		return len(t.children) == len(t.names)
	case kindUnion:
		return len(t.children) > 0
	}
	return len(t.children) == 0 && (t.kind != kindDecimal || t.scale <= maxDigits)
}

// top returns the columns at the top. A file whose rows are not structs has one, named value.
func (f *file) top() (ids []uint64, names []string) {
	if len(f.types) == 0 {
		return nil, nil
	} else if root := f.types[0]; root.kind == kindStruct {
		return root.children, root.names
	}
	return []uint64{0}, []string{"value"}
}

// Columns returns those at the top of the schema.
func (f *file) Columns() []table.Column {
	ids, names := f.top()
	columns := make([]table.Column, len(ids))
	for i, id := range ids {
		columns[i] = table.Column{Name: names[i], Type: f.typeName(id)}
	}
	return columns
}

func (f *file) typeName(id uint64) string {
	t := f.types[id]
	name := kindNames[t.kind]
	switch t.kind {
	case kindLong:
		if t.localMicros {
			return "timestamp_ntz"
		}
	case kindDecimal:
		if t.precision == 0 { // Hive 0.11 stated none, and Java's reader assumes these.
			return "decimal(38,10)"
		}
		return fmt.Sprintf("%s(%d,%d)", name, t.precision, t.scale)
	case kindChar, kindVarchar:
		return fmt.Sprintf("%s(%d)", name, t.length)
	case kindList, kindMap, kindStruct, kindUnion:
		parts := make([]string, len(t.children))
		for i, child := range t.children {
			if parts[i] = f.typeName(child); t.kind == kindStruct {
				parts[i] = t.names[i] + ":" + parts[i]
			}
		}
		return name + "<" + strings.Join(parts, ",") + ">"
	}
	return name
}
