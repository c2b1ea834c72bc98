package survey

import (
	"cmp"
	"slices"

	"splittool/format"
)

// claims are the entries in the order of their offsets: they say where records start.
type claims struct {
	entries  []Entry
	complete bool // no entry is missing, so the last record runs to the end
}

func (s *Survey) claims() *claims {
	c := &claims{entries: s.Entries, complete: s.HasWholeMeta()}
	byOffset := func(a, b Entry) int { return cmp.Compare(a.Offset, b.Offset) }
	if !slices.IsSortedFunc(c.entries, byOffset) {
		c.entries = slices.Clone(c.entries)
		slices.SortFunc(c.entries, byOffset)
	}
	return c
}

// end returns where the record at offset is said to end. Offsets must be asked about in order.
func (c *claims) end(offset int64) int64 {
	if c.after(offset-1) != offset {
		return format.EndUnknown
	}
	if next := c.after(offset); next != format.EndUnknown || !c.complete {
		return next
	}
	return format.EndOfFile
}

// after returns the first claimed offset that lies after this one.
func (c *claims) after(offset int64) int64 {
	for len(c.entries) > 0 && c.entries[0].Offset <= offset {
		c.entries = c.entries[1:]
	}
	if len(c.entries) == 0 {
		return format.EndUnknown
	}
	return c.entries[0].Offset
}
