package jhist

import (
	"encoding/binary"
	"fmt"
	"strconv"
)

// A binaryDecoder reads events in Avro's binary encoding.
type binaryDecoder struct {
	data  []byte
	at    int
	event *event
}

func (d *binaryDecoder) decode(data []byte, schema *node, e *event) (int, *Error) {
	d.data, d.at, d.event = data, 0, e
	err := d.value(schema, nested)
	return d.at, err
}

func (d *binaryDecoder) value(n *node, s slot) (err *Error) {
	switch n.kind {
	case booleanKind:
		b, err := d.take(1)
		if err != nil {
			return err
		}
		d.event.number[s] = int64(b[0])
	case numberKind:
		d.event.number[s], err = d.number()
	case textKind:
		err = d.text(s)
	case fixedKind:
		_, err = d.take(int64(n.size))
	case enumKind:
		i, err := d.index(len(n.symbols))
		if err == nil && s == eventType {
			d.event.setText(s, n.symbols[i])
		}
		return err
	case unionKind:
		i, err := d.index(len(n.branches))
		if err != nil {
			return err
		}
		return d.value(n.branches[i], s)
	case recordKind:
		err = d.record(n, s)
	case arrayKind, mapKind:
		err = d.items(n, s)
	}
	return err
}

func (d *binaryDecoder) record(n *node, outer slot) *Error {
	for i := range n.fields {
		f := &n.fields[i]
		s := f.slot
		if outer == ignored {
			s = ignored
		}
		if err := d.value(f.node, s); err != nil {
			return err.in(f.name)
		}
	}
	if outer != ignored {
		d.event.endRecord(n)
	}
	return nil
}

// items reads runs of items until one is empty.
func (d *binaryDecoder) items(n *node, s slot) *Error {
	for {
		count, err := d.number()
		if err != nil || count == 0 {
			return err
		}
		if count < 0 { // the run's size in bytes follows
			count = -count
			if _, err := d.number(); err != nil {
				return err
			}
		}
		for range count {
			if n.kind == mapKind {
				if err := d.text(ignored); err != nil {
					return err
				}
			}
			if err := d.value(n.items, s); err != nil {
				return err
			}
		}
	}
}

func (d *binaryDecoder) number() (int64, *Error) {
	// Most numbers are lengths that take one byte.
	if d.at < len(d.data) && d.data[d.at] < 0x80 {
		b := int64(d.data[d.at])
		d.at++
		return b>>1 ^ -(b & 1), nil
	}
	n, size := binary.Varint(d.data[d.at:])
	if size == 0 {
		return 0, truncated(d.at, "a number")
	}
	if size < 0 {
		return 0, &Error{Offset: int64(d.at), Expected: "a number", Found: "one of more than 64 bits"}
	}
	d.at += size
	return n, nil
}

// index reads which of count choices follows.
func (d *binaryDecoder) index(count int) (int, *Error) {
	start := int64(d.at)
	i, err := d.number()
	if err == nil && (i < 0 || i >= int64(count)) {
		err = &Error{Offset: start, Expected: fmt.Sprintf("an index below %d", count), Found: strconv.FormatInt(i, 10)}
	}
	return int(i), err
}

func (d *binaryDecoder) text(s slot) *Error {
	start := int64(d.at)
	length, err := d.number()
	if err != nil {
		return err
	}
	if length < 0 || length > maxEvent {
		return &Error{Offset: start, Expected: "a length of at most " + maxEventText,
			Found: strconv.FormatInt(length, 10)}
	}
	text, err := d.take(length)
	if err == nil && s != ignored {
		d.event.setText(s, text)
	}
	return err
}

func (d *binaryDecoder) take(length int64) ([]byte, *Error) {
	if length > int64(len(d.data)-d.at) {
		return nil, truncated(d.at, fmt.Sprintf("a value of length %d", length))
	}
	start := d.at
	d.at += int(length)
	return d.data[start:d.at], nil
}
