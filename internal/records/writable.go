package records

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
)

// A printer appends a Writable as its toString method shows it.
type printer func(dst []byte, c *Cursor) []byte

func printerFor(class string) printer {
	// "null", "long", "UTF8" and "MD5Hash" are the short names that Hadoop's WritableName allows.
	switch strings.TrimPrefix(class, "org.apache.hadoop.io.") {
	case "Text":
		return func(dst []byte, c *Cursor) []byte { return append(dst, c.Text()...) }
	case "UTF8":
		return func(dst []byte, c *Cursor) []byte { return append(dst, c.Bytes(c.Int(2)&0xffff)...) }
	case "NullWritable", "null":
		return func(dst []byte, _ *Cursor) []byte { return append(dst, "(null)"...) }
	case "BooleanWritable":
		return func(dst []byte, c *Cursor) []byte { return strconv.AppendBool(dst, c.Int(1) != 0) }
	case "ByteWritable":
		return integerPrinter(1)
	case "ShortWritable":
		return integerPrinter(2)
	case "IntWritable":
		return integerPrinter(4)
	case "LongWritable", "long":
		return integerPrinter(8)
	case "VIntWritable", "VLongWritable":
		return func(dst []byte, c *Cursor) []byte { return strconv.AppendInt(dst, c.VLong(), 10) }
	case "FloatWritable":
		return func(dst []byte, c *Cursor) []byte {
			return appendJavaFloat(dst, float64(math.Float32frombits(uint32(c.Int(4)))), 32)
		}
	case "DoubleWritable":
		return func(dst []byte, c *Cursor) []byte {
			return appendJavaFloat(dst, math.Float64frombits(uint64(c.Int(8))), 64)
		}
	case "BytesWritable":
		return printBytesWritable
	}
	// Hex is also how an MD5Hash prints itself.
	return func(dst []byte, c *Cursor) []byte { return hex.AppendEncode(dst, c.Bytes(int64(len(c.Rest)))) }
}

func integerPrinter(size int64) printer {
	return func(dst []byte, c *Cursor) []byte { return strconv.AppendInt(dst, c.Int(size), 10) }
}

func printBytesWritable(dst []byte, c *Cursor) []byte {
	data := c.Bytes(c.Int(4))
	for i := range data {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = hex.AppendEncode(dst, data[i:i+1])
	}
	return dst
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
func (s *split) readWritables(opts Options, emit func(*Record) error) error {
	seq, err := s.openSequence()
	if err != nil {
		return err
	}
	keys, values := newColumn(s, "key", seq.KeyClass, opts), newColumn(s, "value", seq.ValueClass, opts)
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
	printer     printer
	cursor      Cursor
	text        []byte
}

func newColumn(s *split, name, class string, opts Options) *column {
	c := &column{split: s, name: name, class: class, printer: printerFor(class)}
	if opts.RawBytes && class == "org.apache.hadoop.io.BytesWritable" {
		c.printer = func(dst []byte, c *Cursor) []byte { return append(dst, c.Bytes(c.Int(4))...) }
	}
	return c
}

// print sets text.
func (c *column) print(stored []byte, offset int64) error {
	c.cursor = Cursor{Rest: stored}
	c.text = c.printer(c.text[:0], &c.cursor)
	if !c.cursor.Done() {
		return c.errorAt(offset, "expected a %s of class %q, found %d bytes that are not one",
			c.name, c.class, len(stored))
	}
	return nil
}
