package avro

import (
	"encoding/binary"
	"fmt"
)

// A cursor reads Avro's binary encoding. Its first problem sticks, and what it gives after that means nothing.
type cursor struct {
	data      []byte
	at        int
	problem   string
	problemAt int
}

func (c *cursor) fail(at int, problem string, args ...any) {
	if c.problem == "" {
		c.problem, c.problemAt = fmt.Sprintf(problem, args...), at
	}
}

func (c *cursor) number() int64 {
	n, size := binary.Varint(c.data[c.at:])
	if size <= 0 {
		c.fail(c.at, "expected a number, found %s", badNumber(size, "block"))
		return 0
	}
	c.at += size
	return n
}

func (c *cursor) take(size int64) []byte {
	if left := len(c.data) - c.at; size < 0 || size > int64(left) {
		c.fail(c.at, "expected a value of %d bytes, found %d before the end of the block", size, left)
		return nil
	}
	start := c.at
	c.at += int(size)
	return c.data[start:c.at]
}

// index reads which of count choices follows.
func (c *cursor) index(count int) (int, bool) {
	start := c.at
	i := c.number()
	if i < 0 || i >= int64(count) {
		c.fail(start, "expected an index below %d, found %d", count, i)
	}
	return int(i), c.problem == ""
}

// run reads how many items of an array or a map follow. 0 is the end.
func (c *cursor) run() int64 {
	count := c.number()
	if count < 0 { // the size in bytes follows
		count = -count
		c.number()
	}
	if c.problem != "" {
		return 0
	}
	return count
}
