package format

import "strconv"

// This file records which field owns which bytes, for [Options].Annotate.

// mark records that the bytes since start hold the current field.
func (c *cursor) mark(start int, value Field) {
	if !c.annotate || c.err != nil {
		return
	}
	span := Span{Offset: c.offset(start), Field: c.fieldPath("")}
	if !c.packed {
		span.Bytes = c.data[start:c.pos]
	}
	if value.Kind != Bytes {
		span.Value = value.String()
	}
	c.spans = append(c.spans, span)
}

// markSized is mark for a string, whose size gets a span of its own: a wrong one is a common fault.
func (c *cursor) markSized(start int, sz size, value Field) {
	c.mark(start, value)
	if c.annotate && c.err == nil && !c.packed {
		last := len(c.spans) - 1
		c.spans = appendSized(c.spans[:last], c.spans[last], sz, c.fieldPath(" size"))
	}
}

// appendSized appends a span as two: the size with which it starts, and the rest.
func appendSized(dst []Span, whole Span, sz size, sizeName string) []Span {
	c := cursor{data: whole.Bytes}
	value := strconv.FormatInt(c.integer(sz), 10)
	dst = append(dst, Span{whole.Offset, whole.Bytes[:c.pos], sizeName, value})
	if c.pos == len(whole.Bytes) {
		return dst
	}
	return append(dst, Span{whole.Offset + int64(c.pos), whole.Bytes[c.pos:], whole.Field, whole.Value})
}

// fieldPath names the current field, as in "split.paths[2]".
func (c *cursor) fieldPath(suffix string) string {
	if len(c.path) == 1 && c.path[0].name != "" && suffix == "" {
		return c.path[0].name
	}
	var scratch [128]byte
	b := scratch[:0]
	for _, s := range c.path {
		switch {
		case s.name == "":
			b = append(strconv.AppendInt(append(b, '['), int64(s.index), 10), ']')
		case len(b) > 0:
			b = append(append(b, '.'), s.name...)
		default:
			b = append(b, s.name...)
		}
	}
	return string(append(b, suffix...))
}
