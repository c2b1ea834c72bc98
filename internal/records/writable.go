package records

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"splittool/format"
)

// appendWritable appends a Writable as its toString method shows it.
func appendWritable(dst []byte, class string, c *Cursor, rawBytes bool) []byte {
	// "null", "long", "UTF8" and "MD5Hash" are the short names that Hadoop's WritableName allows.
	switch strings.TrimPrefix(class, "org.apache.hadoop.io.") {
	case "Text":
		return append(dst, c.Text()...)
	case "UTF8":
		return append(dst, c.Bytes(c.Int(2)&0xffff)...)
	case "NullWritable", "null":
		return append(dst, "(null)"...)
	case "BooleanWritable":
		return strconv.AppendBool(dst, c.Int(1) != 0)
	case "ByteWritable":
		return strconv.AppendInt(dst, c.Int(1), 10)
	case "ShortWritable":
		return strconv.AppendInt(dst, c.Int(2), 10)
	case "IntWritable":
		return strconv.AppendInt(dst, c.Int(4), 10)
	case "LongWritable", "long":
		return strconv.AppendInt(dst, c.Int(8), 10)
	case "VIntWritable", "VLongWritable":
		return strconv.AppendInt(dst, c.vlong(), 10)
	case "FloatWritable":
		return appendJavaFloat(dst, float64(math.Float32frombits(uint32(c.Int(4)))), 32)
	case "DoubleWritable":
		return appendJavaFloat(dst, math.Float64frombits(uint64(c.Int(8))), 64)
	case "BytesWritable":
		if rawBytes {
			return append(dst, c.Bytes(c.Int(4))...)
		}
		return fmt.Appendf(dst, "% x", c.Bytes(c.Int(4)))
	}
	// Hex is also how an MD5Hash prints itself.
	return hex.AppendEncode(dst, c.Bytes(int64(len(c.Rest))))
}

// appendJavaFloat follows Double.toString and Float.toString of Java 19 and later.
func appendJavaFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		start := len(dst)
		dst = strconv.AppendFloat(dst, f, 'f', -1, bits)
		if bytes.IndexByte(dst[start:], '.') < 0 {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	text := strconv.FormatFloat(f, 'E', -1, bits)
	if !strings.Contains(text, ".") {
		text = strconv.FormatFloat(f, 'E', 1, bits) // Java gives at least two digits.
	}
	digits, exponent, _ := strings.Cut(text, "E")
	power, _ := strconv.Atoi(exponent)
	return strconv.AppendInt(append(append(dst, digits...), 'E'), int64(power), 10)
}

// readWritables gives the records of a SequenceFile as text.
func readWritables(file io.ReaderAt, size int64, r format.Range, opts Options, emit func(*Record) error) error {
	seq, err := OpenSequence(file, size, r)
	if err != nil {
		return err
	}
	keys := &column{split: seq.in.split, name: "key", class: seq.KeyClass, rawBytes: opts.RawBytes}
	values := &column{split: seq.in.split, name: "value", class: seq.ValueClass, rawBytes: opts.RawBytes}
	seq.oldAPI = opts.OldAPI
	seq.checkNext = func(raw *Record) error {
		if err := keys.print(raw.Key, raw.Offset); err != nil || !opts.OldAPI {
			return err
		}
		return values.print(raw.Value, raw.Offset)
	}
	var rec Record
	return seq.Each(func(raw *Record) error {
		if err := cmp.Or(keys.print(raw.Key, raw.Offset), values.print(raw.Value, raw.Offset)); err != nil {
			return err
		}
		rec = Record{Offset: raw.Offset, Key: keys.text, Value: values.text, HasKey: true}
		return emit(&rec)
	})
}

// A column prints the keys or the values of a file.
type column struct {
	*split
	name, class string
	rawBytes    bool
	text        []byte
}

// print sets text.
func (c *column) print(stored []byte, offset int64) error {
	cursor := Cursor{Rest: stored}
	c.text = appendWritable(c.text[:0], c.class, &cursor, c.rawBytes)
	if !cursor.Done() {
		return c.errorAt(offset, "expected a %s of class %q, found %d bytes that are not one",
			c.name, c.class, len(stored))
	}
	return nil
}
