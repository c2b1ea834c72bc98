package orc

import "google.golang.org/protobuf/encoding/protowire"

// A field is one of a Protocol Buffers message. It has either a number or bytes.
type field struct {
	id     protowire.Number
	number uint64
	bytes  []byte
}

// A parser reads messages, and remembers whether any was malformed.
type parser struct{ bad bool }

func (p *parser) fields(message []byte) func(func(field) bool) {
	return func(yield func(field) bool) {
		for len(message) > 0 && !p.bad {
			id, wire, n := protowire.ConsumeTag(message)
			if n < 0 {
				p.bad = true
				return
			}
			message = message[n:]
			f := field{id: id}
			switch wire {
			case protowire.VarintType:
				f.number, n = protowire.ConsumeVarint(message)
			case protowire.BytesType:
				f.bytes, n = protowire.ConsumeBytes(message)
			default:
				n = protowire.ConsumeFieldValue(id, wire, message)
			}
			if p.bad = n < 0; p.bad || !yield(f) {
				return
			}
			message = message[n:]
		}
	}
}

// numbers returns the first fields of a message that holds only numbers, each at the index of its id.
func (p *parser) numbers(message []byte) (byID [6]uint64) {
	for f := range p.fields(message) {
		if int(f.id) < len(byID) {
			byID[f.id] = f.number
		}
	}
	return byID
}

// repeated appends the numbers of a field that may be packed.
func (p *parser) repeated(list []uint64, f field) []uint64 {
	if f.bytes == nil {
		return append(list, f.number)
	}
	for rest := f.bytes; len(rest) > 0; {
		number, n := protowire.ConsumeVarint(rest)
		if n < 0 {
			p.bad = true
			break
		}
		list, rest = append(list, number), rest[n:]
	}
	return list
}
