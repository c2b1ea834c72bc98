package parquet

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/records/table"
)

const (
	// slack is read past a chunk, as old versions of parquet-mr left the dictionary's header out of its size.
	slack = 100
	// maxGap is the most unwanted bytes that are read to save a request.
	maxGap = 4 << 10
)

func where(group int, c *column) string {
	return fmt.Sprintf("row group %d, column %s", group, c.leaf.path)
}

// locate finds the bytes of a column in a group.
func (f *file) locate(group int, c *column) error {
	chunk := f.footer.Groups[group].Chunks[c.leaf.first]
	switch {
	case chunk.Crypto.Valid:
		return table.Unsupported("column " + c.leaf.path + " is encrypted")
	case chunk.Path != "":
		return table.Unsupported(fmt.Sprintf("column %s is in another file, %q", c.leaf.path, chunk.Path))
	}
	c.meta = chunk.Meta.V
	c.start, c.left = c.meta.Data, c.meta.Values
	if at := c.meta.Dictionary.V; at > 0 && at < c.start {
		c.start = at
	}
	if c.start < magicLength || c.start > f.footerStart || c.meta.Size < 0 || c.meta.Size > f.footerStart-c.start {
		return table.Damaged(f.footerStart, where(group, c),
			"the footer claims %d bytes from byte %d, and the data ends at %d", c.meta.Size, c.start, f.footerStart)
	}
	c.pageStart, c.end = c.start, min(c.start+c.meta.Size+slack, f.footerStart)
	return nil
}

// fetch gives columns their bytes, with one read for those that lie together.
func (f *file) fetch(group int, columns []*column) error {
	for _, c := range columns {
		if err := f.locate(group, c); err != nil {
			return err
		}
	}
	slices.SortFunc(columns, func(a, b *column) int { return cmp.Compare(a.start, b.start) })
	for len(columns) > 0 {
		start, end, n := columns[0].start, columns[0].end, 1
		for ; n < len(columns) && columns[n].start <= end+maxGap; n++ {
			end = max(end, columns[n].end)
		}
		data, err := f.read(start, end)
		if err != nil {
			return err
		}
		for _, c := range columns[:n] {
			c.pages = data[c.start-start : c.end-start]
		}
		columns = columns[n:]
	}
	return nil
}
