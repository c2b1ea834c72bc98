package orc

import (
	"math"
	"strconv"
	"time"

	"splittool/internal/records/table"
)

// A reader appends the next value of a column as JSON.
type reader func(out []byte) []byte

func appendNull(out []byte) []byte { return append(out, "null"...) }

func either(present *bitRuns, value, absent reader) reader {
	return func(out []byte) []byte {
		if present.read() {
			return value(out)
		}
		return absent(out)
	}
}

func (s *stripe) column(id uint64) reader {
	if present := s.present(id); present != nil {
		return either(present, s.values(id), appendNull)
	}
	return s.values(id)
}

// values returns the reader of the values that are not null.
func (s *stripe) values(id uint64) reader {
	data := s.stream(id, streamData)
	switch t := s.types[id]; t.kind {
	case kindBoolean:
		bits := bitRuns{bytes: byteRuns{stream: data}}
		return func(out []byte) []byte { return strconv.AppendBool(out, bits.read()) }
	case kindByte:
		bytes := byteRuns{stream: data}
		return func(out []byte) []byte { return strconv.AppendInt(out, int64(int8(bytes.read())), 10) }
	case kindShort, kindInt, kindLong:
		numbers := s.signed(id, streamData)
		if t.localMicros {
			return func(out []byte) []byte { return table.AppendTimestamp(out, time.UnixMicro(numbers.read()), false) }
		}
		return func(out []byte) []byte { return strconv.AppendInt(out, numbers.read(), 10) }
	case kindFloat:
		return func(out []byte) []byte {
			return table.AppendFloat(out, float64(math.Float32frombits(uint32(data.littleEndian(4)))), 32)
		}
	case kindDouble:
		return func(out []byte) []byte {
			return table.AppendFloat(out, math.Float64frombits(data.littleEndian(8)), 64)
		}
	case kindString, kindVarchar, kindChar:
		return s.strings(id, table.AppendString)
	case kindDate:
		days := s.signed(id, streamData)
		return func(out []byte) []byte { return table.AppendDate(out, s.calendar.Day(days.read())) }
	case kindTimestamp, kindInstant:
		return s.timestamps(id, t.kind == kindInstant)
	case kindDecimal:
		return s.decimals(id)
	case kindStruct:
		return object(t.names, func(i int) reader { return s.column(t.children[i]) })
	case kindList:
		return s.repeated(id, '[', ']', s.column(t.children[0]))
	case kindMap:
		key, value := s.column(t.children[0]), s.column(t.children[1])
		return s.repeated(id, '{', '}', func(out []byte) []byte { return value(table.AsKey(key(out), len(out))) })
	case kindUnion:
		return s.union(id)
	}
	return s.strings(id, table.AppendBytes)
}

func object(names []string, field func(int) reader) reader {
	keys, fields := make([][]byte, len(names)), make([]reader, len(names))
	for i, name := range names {
		if i > 0 {
			keys[i] = []byte{','}
		}
		keys[i], fields[i] = append(table.AppendString(keys[i], []byte(name)), ':'), field(i)
	}
	return func(out []byte) []byte {
		out = append(out, '{')
		for i, read := range fields {
			out = read(append(out, keys[i]...))
		}
		return append(out, '}')
	}
}

func (s *stripe) repeated(id uint64, opening, closing byte, item reader) reader {
	lengths := s.unsigned(id, streamLength)
	return func(out []byte) []byte {
		out = append(out, opening)
		n := uint64(lengths.read())
		for i := uint64(0); i < n && s.err == nil; i++ {
			if i > 0 {
				out = append(out, ',')
			}
			if out = item(out); len(out) > table.MaxPiece || n > table.MaxPiece {
				lengths.fail("%d items make a row of more than %d bytes", n, table.MaxPiece)
			}
		}
		return append(out, closing)
	}
}

func (s *stripe) union(id uint64) reader {
	tags := byteRuns{stream: s.stream(id, streamData)}
	var choices []reader
	for _, child := range s.types[id].children {
		choices = append(choices, s.column(child))
	}
	return func(out []byte) []byte {
		tag := int(tags.read())
		if tag >= len(choices) {
			tags.fail("a value is of type %d in a union of %d", tag, len(choices))
			return appendNull(out)
		}
		return choices[tag](out)
	}
}

func (s *stripe) strings(id uint64, spell func(out, value []byte) []byte) reader {
	lengths := s.unsigned(id, streamLength)
	if !s.encodings[id].isDictionary {
		data := s.stream(id, streamData)
		return func(out []byte) []byte { return spell(out, data.take(uint64(lengths.read()))) }
	}
	// Each entry is spelled once, and then copied.
	entries, size := s.stream(id, streamDictionary), s.encodings[id].entries
	spelled, ends := []byte(nil), []uint32{0}
	for i := uint64(0); i < size && s.err == nil; i++ {
		spelled = spell(spelled, entries.take(uint64(lengths.read())))
		if ends = append(ends, uint32(len(spelled))); len(spelled)+4*len(ends) > table.MaxPiece {
			entries.fail("a dictionary is larger than %d bytes", table.MaxPiece)
		}
	}
	indexes := s.unsigned(id, streamData)
	return func(out []byte) []byte {
		i := uint64(indexes.read())
		if i >= size {
			indexes.fail("a value is entry %d in a dictionary of %d", i, size)
			return appendNull(out)
		}
		return append(out, spelled[ends[i]:ends[i+1]]...)
	}
}
