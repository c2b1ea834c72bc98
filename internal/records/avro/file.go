// Package avro reads Avro's object container files.
//
// A file is a header and then blocks. The header and each block end with the same 16 bytes, the sync marker.
package avro

import (
	"encoding/binary"
	"io"
	"sync"

	"splittool/internal/records/table"
)

const (
	magic      = "Obj\x01"
	markerSize = 16
	maxSchema  = 16 << 20
)

type file struct {
	*pages
	marker      []byte
	firstMarker int64 // the start of the one that ends the header
	decompress  decompressor
	fields      []field
	columns     []table.Column
	readers     sync.Pool // of *rowReader
}

// Open reads the header of a file.
func Open(source io.ReaderAt, size int64) (table.File, error) {
	f := &file{pages: &pages{source: source, size: size}}
	h := header{pages: f.pages}
	if start := h.take(min(size, int64(len(magic)))); h.err == nil && string(start) != magic {
		return nil, table.Damaged(0, "", "expected an Avro file, which starts with %q, found %q", magic, start)
	}
	h.metadata()
	f.firstMarker = h.at
	f.marker = append(f.marker, h.take(markerSize)...)
	if h.err != nil {
		return nil, h.err
	}
	var err error
	if f.fields, err = parseSchema(h.schema); err != nil {
		return nil, table.Damaged(h.schemaAt, "header", "expected a schema in avro.schema: %.200v", err)
	}
	if f.decompress, err = codecNamed(h.codec); err != nil {
		return nil, err
	}
	for _, c := range f.fields {
		f.columns = append(f.columns, table.Column{Name: c.name, Type: sparkType(c.node)})
	}
	return f, nil
}

func (f *file) Columns() []table.Column { return f.columns }

// A header is read from front to back. Its first error sticks.
type header struct {
	*pages
	at, schemaAt  int64
	schema, codec string
	err           error
}

func (h *header) metadata() {
	for count := h.number(); count != 0; count = h.number() {
		if count < 0 { // the size in bytes follows
			count = -count
			h.number()
		}
		for ; count > 0 && h.err == nil; count-- {
			switch key, size := string(h.take(h.number())), h.number(); {
			case key == "avro.schema":
				h.schemaAt = h.at
				h.schema = string(h.take(size))
			case key == "avro.codec":
				h.codec = string(h.take(size))
			case h.has(size):
				h.at += size
			}
		}
	}
}

func (h *header) number() int64 {
	if h.err != nil {
		return 0
	}
	var data []byte
	if data, h.err = h.read(h.at, binary.MaxVarintLen64); h.err != nil {
		return 0
	}
	n, size := binary.Varint(data)
	if size <= 0 {
		h.err = table.Damaged(h.at, "header", "expected a number, found %s", badNumber(size, "file"))
		return 0
	}
	h.at += int64(size)
	return n
}

func (h *header) has(size int64) bool {
	if h.err == nil && (size < 0 || size > h.size-h.at) {
		h.err = table.Damaged(h.at, "header",
			"expected %d bytes, found %d before the end of the file", size, h.size-h.at)
	}
	return h.err == nil
}

func (h *header) take(size int64) (data []byte) {
	if !h.has(size) {
		return nil
	}
	if size > maxSchema {
		h.err = table.Damaged(h.at, "header",
			"expected an entry of at most %d MiB, found %d bytes", maxSchema>>20, size)
		return nil
	}
	data, h.err = h.read(h.at, size)
	h.at += size
	return data
}

// badNumber says why [binary.Varint] gave this size.
func badNumber(size int, within string) string {
	if size == 0 {
		return "the end of the " + within
	}
	return "one of more than 64 bits"
}
