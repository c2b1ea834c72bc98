// Package orc reads the rows of ORC files: versions 0 and 1, and the short decimals of the draft of version 2.
package orc

import (
	"errors"
	"io"
	"iter"
	"math"

	"splittool/internal/records/table"
)

const (
	magic        = "ORC"
	tailGuess    = 16 << 10 // most footers fit, which saves a second read
	defaultBlock = 256 << 10
)

type file struct {
	source        io.ReaderAt
	codec         codec
	shortDecimals bool // decimals of up to 18 digits are stored as integers
	calendar      table.Calendar
	stripes       []stripeInfo
	types         []dataType
}

type stripeInfo struct {
	table.Group
	footerLength int64
}

// Open reads the tail of a file. A file of no bytes, as Hive leaves for an empty bucket, has no stripes.
func Open(source io.ReaderAt, size int64) (table.File, error) {
	f := &file{source: source}
	if size == 0 {
		return f, nil
	}
	tailStart := max(0, size-tailGuess)
	tail, err := f.read(tailStart, size-tailStart)
	if err != nil {
		return nil, err
	}
	start, end, err := f.readPostscript(tail, size)
	if err != nil {
		return nil, err
	}
	var footer []byte
	if start >= tailStart {
		footer = tail[start-tailStart : end-tailStart]
	} else if footer, err = f.read(start, end-start); err != nil {
		return nil, err
	}
	if footer, err = f.codec.expandAll(footer, start, "footer"); err != nil {
		return nil, err
	}
	if err := f.readFooter(footer, start); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *file) read(start, length int64) ([]byte, error) {
	data := make([]byte, length)
	n, err := f.source.ReadAt(data, start)
	if n == len(data) {
		return data, nil
	} else if errors.Is(err, io.EOF) {
		return nil, table.Damaged(start+int64(n), "", "the file ends %d bytes early", len(data)-n)
	}
	return nil, err
}

// readPostscript returns where the footer starts and ends.
func (f *file) readPostscript(tail []byte, size int64) (start, end int64, err error) {
	length := int(tail[len(tail)-1])
	end = size - 1 - int64(length)
	missing := table.Damaged(size-1, "", "the file does not end in an ORC postscript: it may be cut short")
	if end < int64(len(magic)) {
		return 0, 0, missing
	}
	var (
		p                  parser
		footerLength, kind uint64
		block              uint64 = defaultBlock
		version            []uint64
		mark               []byte
	)
	for field := range p.fields(tail[len(tail)-1-length : len(tail)-1]) {
		switch field.id {
		case 1:
			footerLength = field.number
		case 2:
			kind = field.number
		case 3:
			block = field.number
		case 4:
			version = p.repeated(version, field)
		case 8000:
			mark = field.bytes
		}
	}
	// Hive 0.11 marked only the start of the file. With a later codec, these are chance bytes of a cut file.
	if mark == nil && !p.bad && kind <= codecLZO {
		if mark, err = f.read(0, int64(len(magic))); err != nil {
			return 0, 0, err
		}
	}
	switch {
	case p.bad || string(mark) != magic || footerLength == 0:
		return 0, 0, missing
	case footerLength > uint64(min(end, table.MaxPiece)):
		return 0, 0, table.Damaged(end, "postscript", "a footer of %d bytes does not fit", footerLength)
	}
	f.shortDecimals = len(version) == 2 && version[0] == 1 && version[1] == 9999
	f.codec = codec{kind, int(min(block, table.MaxPiece))}
	return end - int64(footerLength), end, f.codec.check()
}

func (f *file) readFooter(footer []byte, at int64) error {
	var (
		p         parser
		rows, end int64
		encrypted []uint64

		writer, calendar uint64
	)
	for field := range p.fields(footer) {
		switch field.id {
		case 3:
			n := p.numbers(field.bytes)
			start, index, data, tail, count := n[1], n[2], n[3], n[4], n[5]
			if max(start, index, data, tail) > uint64(at) || start+index+data+tail > uint64(at) ||
				start < uint64(end) || tail == 0 || tail > table.MaxPiece || count > uint64(math.MaxInt64-rows) {
				return table.Damaged(at, "footer", "stripe %d, of %d rows at byte %d, does not fit in the file",
					len(f.stripes), count, start)
			}
			g := table.Group{
				Index: len(f.stripes), Start: int64(start), Length: int64(index + data + tail),
				Anchor: int64(start), FirstRow: rows, Rows: int64(count),
			}
			f.stripes = append(f.stripes, stripeInfo{g, int64(tail)})
			rows, end = rows+g.Rows, g.Start+g.Length
		case 4:
			if len(f.types) == maxTypes {
				return table.Damaged(at, "footer", "the schema has more than %d types", maxTypes)
			}
			f.types = append(f.types, parseType(&p, field.bytes))
		case 9:
			writer = field.number
		case 10:
			for variant := range p.fields(field.bytes) {
				if variant.id == 3 {
					encrypted = append(encrypted, p.numbers(variant.bytes)[1])
				}
			}
		case 11:
			calendar = field.number
		}
	}
	if p.bad {
		return table.Damaged(at, "footer", "it is not a Protocol Buffers message")
	}
	// Java's writer had only the hybrid calendar before it began to name one.
	const javaWriter, hybrid = 0, 1
	if calendar == hybrid || calendar == 0 && writer == javaWriter {
		f.calendar = table.Hybrid
	}
	for _, id := range encrypted {
		if id < uint64(len(f.types)) {
			f.types[id].encrypted = true
		}
	}
	return checkTypes(f.types, at)
}

// Groups yields the stripes that start in a range.
func (f *file) Groups(start, length int64, _ bool) iter.Seq2[table.Group, error] {
	return func(yield func(table.Group, error) bool) {
		for _, s := range f.stripes {
			if s.Start >= start && s.Start-start < length && !yield(s.Group, nil) {
				return
			}
		}
	}
}
