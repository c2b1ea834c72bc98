package records

import (
	"bufio"
	"io"
)

// readFixed does what Hadoop's FixedLengthRecordReader does. A split has the records that start in it.
func (s *split) readFixed(length int64, emit func(*Record) error) error {
	skip := (length - s.start%length) % length
	rec := Record{Offset: s.start + skip}
	var in io.Reader = s.readFrom(rec.Offset)
	if s.codec != nil {
		// Hadoop reads a compressed file whole, whatever the range.
		in = bufio.NewReaderSize(s.decompress(), smallRead)
		if _, err := io.CopyN(io.Discard, in, skip); err != nil {
			return endIsFine(err)
		}
	}

	for ; s.codec != nil || rec.Offset < s.end; rec.Offset += length {
		var err error
		rec.Value, err = readUpTo(in, rec.Value[:0], int(length))
		if err == io.EOF && len(rec.Value) > 0 {
			return s.errorAt(rec.Offset,
				"the last record has %d bytes, not %d; Hadoop fails this map with \"Partial record\"",
				len(rec.Value), length)
		}
		if err != nil {
			return endIsFine(err)
		}
		if err := emit(&rec); err != nil {
			return err
		}
	}
	return nil
}

func endIsFine(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}

// readUpTo appends to b until it holds n bytes, or else returns an error. Memory grows only as bytes arrive.
func readUpTo(in io.Reader, b []byte, n int) ([]byte, error) {
	for len(b) < n {
		b = grow(b, min(n-len(b), 512))
		got, err := in.Read(b[len(b):min(n, cap(b))])
		b = b[:len(b)+got]
		if err != nil && len(b) < n {
			return b, err
		}
	}
	return b, nil
}
