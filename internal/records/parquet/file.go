// Package parquet reads the rows of a Parquet file as JSON.
//
// Beneath Open and Rows, a decoder that meets damage calls fail, which panics. Those two recover and say where it was,
// so the loops that run for each value carry no errors.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"splittool/internal/records/table"
)

const (
	magic       = "PAR1"
	magicLength = 4
	tailLength  = 8        // the footer's length and the magic
	firstRead   = 16 << 10 // enough for most footers
)

type file struct {
	source      io.ReaderAt
	footerStart int64
	footer      footer
	fields      []*node
	leaves      int
	groups      []table.Group
}

func fail(problem string, args ...any) { panic(fmt.Sprintf(problem, args...)) }

func problemOf(panicked any) string { return fmt.Sprint(panicked) }

// Open reads the footer of a file.
func Open(source io.ReaderAt, size int64) (_ table.File, err error) {
	f := &file{source: source}
	data, err := f.readFooter(size)
	if err != nil {
		return nil, err
	}
	defer func() {
		if p := recover(); p != nil {
			err = table.Damaged(f.footerStart, "", "the footer is damaged: %s", problemOf(p))
		}
	}()
	if _, err := unmarshal(data, &f.footer); err != nil {
		fail("%v", err)
	}
	f.fields, f.leaves = readSchema(f.footer.Schema)
	f.placeGroups()
	return f, nil
}

func (f *file) readFooter(size int64) ([]byte, error) {
	if size < magicLength+tailLength {
		return nil, table.Damaged(0, "", "a Parquet file has at least %d bytes, found %d", magicLength+tailLength, size)
	}
	tail, err := f.read(max(0, size-firstRead), size)
	if err != nil {
		return nil, err
	}
	end := len(tail) - tailLength
	if found := string(tail[end+4:]); found == "PARE" {
		return nil, table.Unsupported("the footer is encrypted")
	} else if found != magic {
		return nil, table.Damaged(size-magicLength, "",
			"expected %q at the end, found %q: the file is cut, or still being written", magic, found)
	}
	length := int64(binary.LittleEndian.Uint32(tail[end:]))
	if most := min(size-tailLength-magicLength, table.MaxPiece); length > most {
		return nil, table.Damaged(size-tailLength, "", "the footer claims %d bytes, and the most is %d", length, most)
	}
	f.footerStart = size - tailLength - length
	if length <= int64(end) {
		return tail[end-int(length) : end], nil
	}
	return f.read(f.footerStart, size-tailLength)
}

func (f *file) read(start, end int64) ([]byte, error) {
	data := make([]byte, end-start)
	n, err := f.source.ReadAt(data, start)
	if n == len(data) {
		return data, nil
	} else if err == nil || errors.Is(err, io.EOF) {
		return nil, table.Damaged(start+int64(n), "", "the file ends here, and should go on to byte %d", end)
	}
	return nil, err
}

// placeGroups finds each group's middle as parquet-java's filterFileMetaDataByMidpoint does.
func (f *file) placeGroups() {
	var previous table.Group
	for i, g := range f.footer.Groups {
		if len(g.Chunks) != f.leaves {
			fail("expected %d columns in row group %d, found %d", f.leaves, i, len(g.Chunks))
		}
		first := previous.FirstRow + previous.Rows
		if g.Rows < 0 || g.Rows > math.MaxInt64-first || g.Rows > 0 && f.leaves == 0 {
			fail("row group %d claims %d rows of %d columns", i, g.Rows, f.leaves)
		}
		var start int64
		switch {
		case f.leaves > 0 && f.footer.Groups[0].Chunks[0].Meta.Valid:
			meta := g.Chunks[0].Meta.V
			if start = meta.Data; meta.Dictionary.Valid {
				start = min(start, meta.Dictionary.V)
			}
		case i == 0:
			start = magicLength
		default: // Some writers give too small an offset (PARQUET-2078).
			start = max(g.Offset, previous.Start+previous.Length)
		}
		length := g.Size.V
		if !g.Size.Valid {
			for _, c := range g.Chunks {
				length += c.Meta.V.Size
			}
		}
		previous = table.Group{
			Index: i, Start: start, Length: length, Anchor: start + length/2, FirstRow: first, Rows: g.Rows,
		}
		// No range would get such a group, and its rows would be lost in silence.
		if g.Rows > 0 && (start < 0 || length < 0 || previous.Anchor < 0 || previous.Anchor > f.footerStart) {
			fail("row group %d claims %d bytes from byte %d, and the data ends at %d", i, length, start, f.footerStart)
		}
		f.groups = append(f.groups, previous)
	}
}

func (f *file) Columns() []table.Column {
	columns := make([]table.Column, len(f.fields))
	for i, field := range f.fields {
		columns[i] = table.Column{Name: field.name, Type: field.typeName()}
	}
	return columns
}

func (f *file) Groups(start, length int64, _ bool) iter.Seq2[table.Group, error] {
	return func(yield func(table.Group, error) bool) {
		for _, g := range f.groups {
			if g.Anchor >= start && g.Anchor-start < length && !yield(g, nil) {
				return
			}
		}
	}
}
