package avro

import (
	"fmt"

	"splittool/internal/records/table"
)

// A block may have this many values, and more for each of its bytes.
const freeValues, valuesPerByte = 1 << 24, 64

// A rowReader has the buffers for one call of Rows.
type rowReader struct {
	decoder
	scratch
	row []byte
}

// A span is where the JSON of a column is in the decoder's output.
type span struct {
	wanted     bool
	start, end int
}

func (f *file) Rows(g table.Group, columns []int, emit func(row []byte) error) error {
	r, ok := f.readers.Get().(*rowReader)
	if !ok {
		r = new(rowReader)
	}
	defer f.readers.Put(r)
	b, err := f.load(r, g)
	if err != nil {
		return err
	}
	spans := make([]span, len(f.fields))
	for _, c := range columns {
		spans[c].wanted = true
	}
	for range b.rows {
		r.out = r.out[:0]
		for i := range f.fields {
			column, s := &f.fields[i], &spans[i]
			if s.wanted {
				s.start = len(r.out)
				r.out = append(r.out, column.key...)
				r.value(column.node, 0)
				s.end = len(r.out)
			} else {
				r.skip(column.node, 0)
			}
			if r.problem != "" {
				return f.damage(r, b, nameOf(g)+", column "+column.name)
			}
		}
		r.row = append(r.row[:0], '{')
		for _, c := range columns {
			r.row = append(append(r.row, r.out[spans[c].start:spans[c].end]...), ',')
		}
		r.row = closed(r.row, '}')
		if err := emit(r.row); err != nil {
			return err
		}
	}
	if left := len(r.data) - r.at; left > 0 {
		r.fail(r.at, "expected the end of the block after %d rows, found %d more bytes", b.rows, left)
		return f.damage(r, b, nameOf(g))
	}
	return nil
}

// load points r at the first row of a block.
func (f *file) load(r *rowReader, g table.Group) (block, error) {
	b, err := f.block(g)
	if err != nil {
		return b, err
	}
	data, err := f.read(b.start, b.size)
	if err != nil {
		return b, err
	}
	if f.decompress != nil {
		if data, err = r.run(f.decompress, data); err != nil {
			return b, table.Damaged(b.start, nameOf(g), "the block cannot be decompressed: %v", err)
		}
	}
	r.cursor = cursor{data: data}
	r.valuesLeft = freeValues + valuesPerByte*int64(len(data))
	return b, nil
}

func (f *file) damage(r *rowReader, b block, where string) error {
	if f.decompress == nil {
		return &table.Damage{Offset: b.start + int64(r.problemAt), Where: where, Problem: r.problem}
	}
	return &table.Damage{Offset: b.start, Where: where,
		Problem: fmt.Sprintf("%s, at byte %d of the decompressed block", r.problem, r.problemAt)}
}
