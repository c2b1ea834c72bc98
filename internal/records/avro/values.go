package avro

import (
	"encoding/binary"
	"math"
	"strconv"

	"splittool/internal/records/table"
)

// maxDepth is for recursive schemas, whose values nest as deep as the data says.
const maxDepth = 5000

// A decoder turns values into JSON.
type decoder struct {
	cursor
	out        []byte
	valuesLeft int64 // a null takes no bytes, so the size of a block does not bound the work
}

func (d *decoder) mayRead(depth int) bool {
	d.valuesLeft--
	switch {
	case d.valuesLeft < 0:
		d.fail(d.at, "found too many values for a block of %d bytes", len(d.data))
	case depth > maxDepth:
		d.fail(d.at, "expected values nested at most %d deep, found more", maxDepth)
	case len(d.out) > table.MaxPiece:
		d.fail(d.at, "expected a row of at most %d MiB, found more", table.MaxPiece>>20)
	}
	return d.problem == ""
}

func (d *decoder) value(n *node, depth int) {
	if !d.mayRead(depth) {
		return
	}
	switch n.kind {
	case nullKind:
		d.out = append(d.out, "null"...)
	case booleanKind:
		if b := d.take(1); b != nil {
			d.out = strconv.AppendBool(d.out, b[0] == 1) // as in Java, any other byte is false
		}
	case intKind, longKind:
		d.integer(n)
	case floatKind:
		if b := d.take(4); b != nil {
			d.out = table.AppendFloat(d.out, float64(math.Float32frombits(binary.LittleEndian.Uint32(b))), 32)
		}
	case doubleKind:
		if b := d.take(8); b != nil {
			d.out = table.AppendFloat(d.out, math.Float64frombits(binary.LittleEndian.Uint64(b)), 64)
		}
	case stringKind:
		d.out = table.AppendString(d.out, d.take(d.number()))
	case bytesKind:
		d.bytes(n, d.take(d.number()))
	case fixedKind:
		d.bytes(n, d.take(n.size))
	case enumKind:
		if i, ok := d.index(len(n.symbols)); ok {
			d.out = append(d.out, n.symbols[i]...)
		}
	case unionKind:
		if i, ok := d.index(len(n.branches)); ok {
			d.value(n.branches[i], depth)
		}
	case recordKind:
		d.record(n, depth)
	case arrayKind:
		d.items(n, depth, '[', ']')
	case mapKind:
		d.items(n, depth, '{', '}')
	}
}

func (d *decoder) integer(n *node) {
	start := d.at
	v := d.number()
	switch {
	case n.kind == intKind && v != int64(int32(v)):
		d.fail(start, "expected an int of 32 bits, found %d", v)
	case n.fromNumber != nil:
		d.out = n.fromNumber(d.out, v)
	default:
		d.out = strconv.AppendInt(d.out, v, 10)
	}
}

func (d *decoder) bytes(n *node, data []byte) {
	if d.problem != "" {
		return
	} else if n.fromBytes == nil {
		d.out = table.AppendBytes(d.out, data)
	} else if out := n.fromBytes(d.out, data); out != nil {
		d.out = out
	} else {
		d.fail(d.at-len(data), "expected a %s, found %d bytes that are not one", n.sparkName, len(data))
	}
}

func (d *decoder) record(n *node, depth int) {
	d.out = append(d.out, '{')
	for i := 0; i < len(n.fields) && d.problem == ""; i++ {
		d.out = append(d.out, n.fields[i].key...)
		d.value(n.fields[i].node, depth+1)
		d.out = append(d.out, ',')
	}
	d.out = closed(d.out, '}')
}

func (d *decoder) items(n *node, depth int, opening, closing byte) {
	d.out = append(d.out, opening)
	for count := d.run(); count != 0; count = d.run() {
		for ; count != 0 && d.problem == ""; count-- {
			if n.kind == mapKind {
				d.out = append(table.AppendString(d.out, d.take(d.number())), ':')
			}
			d.value(n.items, depth+1)
			d.out = append(d.out, ',')
		}
	}
	d.out = closed(d.out, closing)
}

// closed ends an array or an object, in place of the comma after its last member.
func closed(out []byte, closing byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, closing)
}

// skip passes a value of a column that was not asked for.
func (d *decoder) skip(n *node, depth int) {
	if !d.mayRead(depth) {
		return
	}
	switch n.kind {
	case booleanKind:
		d.take(1)
	case intKind, longKind, enumKind:
		d.number()
	case floatKind:
		d.take(4)
	case doubleKind:
		d.take(8)
	case stringKind, bytesKind:
		d.take(d.number())
	case fixedKind:
		d.take(n.size)
	case unionKind:
		if i, ok := d.index(len(n.branches)); ok {
			d.skip(n.branches[i], depth)
		}
	case recordKind:
		for i := 0; i < len(n.fields) && d.problem == ""; i++ {
			d.skip(n.fields[i].node, depth+1)
		}
	case arrayKind, mapKind:
		for count := d.run(); count != 0; count = d.run() {
			for ; count != 0 && d.problem == ""; count-- {
				if n.kind == mapKind {
					d.take(d.number())
				}
				d.skip(n.items, depth+1)
			}
		}
	}
}
