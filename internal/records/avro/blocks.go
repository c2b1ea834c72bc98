package avro

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"

	"splittool/internal/records/table"
)

// Groups gives a block to the range that holds the first byte of the marker before it. Java's
// DataFileReader.sync(start) goes past the first marker that starts at start or later, and pastSync(end) stops at
// the first block that starts at end+16 or later.
func (f *file) Groups(start, length int64, numbered bool) iter.Seq2[table.Group, error] {
	return func(yield func(table.Group, error) bool) {
		if length <= 0 || start >= f.size {
			return
		}
		end := start + min(length, f.size-start)
		g := table.Group{Anchor: f.firstMarker}
		if !numbered && start > f.firstMarker {
			at, err := f.findMarker(start, end)
			if err != nil {
				yield(table.Group{}, err)
				return
			}
			g = table.Group{Anchor: at, Index: table.Unknown, FirstRow: table.Unknown}
		}
		for g.Anchor < end && g.Anchor+markerSize < f.size {
			g.Start = g.Anchor + markerSize
			b, err := f.block(g)
			if err != nil {
				yield(table.Group{}, err)
				return
			}
			g.Rows, g.Length = b.rows, b.start+b.size+markerSize-g.Start
			if g.Anchor >= start && !yield(g, nil) {
				return
			}
			g.Anchor += g.Length
			if g.Index != table.Unknown {
				g.Index++
				g.FirstRow += g.Rows
			}
		}
	}
}

// findMarker returns where the first marker from at on starts, or end if none starts before that.
func (f *file) findMarker(at, end int64) (int64, error) {
	const step = 64 << 10
	for ; at < end; at += step {
		data, err := f.read(at, step+markerSize-1)
		if err != nil {
			return 0, err
		}
		if i := bytes.Index(data, f.marker); i >= 0 {
			return at + int64(i), nil
		}
	}
	return end, nil
}

// A block has its rows, which may be compressed, in size bytes from start.
type block struct{ rows, start, size int64 }

// block checks the counts at g.Start and the marker that they lead to. Java gives no row of a block that fails this.
func (f *file) block(g table.Group) (block, error) {
	head, err := f.read(g.Start, 2*binary.MaxVarintLen64)
	if err != nil {
		return block{}, err
	}
	b := block{start: g.Start}
	for _, count := range []*int64{&b.rows, &b.size} {
		n, size := binary.Varint(head[b.start-g.Start:])
		if size <= 0 {
			return b, table.Damaged(b.start, nameOf(g), "expected a count, found %s", badNumber(size, "file"))
		} else if n < 0 || n > table.MaxPiece {
			return b, table.Damaged(b.start, nameOf(g), "expected a count from 0 to %d, found %d", table.MaxPiece, n)
		}
		*count = n
		b.start += int64(size)
	}
	if left := f.size - b.start; b.size+markerSize > left {
		return b, table.Damaged(g.Start, nameOf(g),
			"expected %d bytes and a sync marker, found the end of the file after %d", b.size, left)
	}
	marker, err := f.read(b.start+b.size, markerSize)
	if err == nil && !bytes.Equal(marker, f.marker) {
		err = table.Damaged(b.start+b.size, nameOf(g), "expected the sync marker %x, found %x", f.marker, marker)
	}
	return b, err
}

func nameOf(g table.Group) string {
	if g.Index == table.Unknown {
		return fmt.Sprintf("block at byte %d", g.Start)
	}
	return fmt.Sprintf("block %d", g.Index)
}
