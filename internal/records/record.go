// Package records reads the records of one split, as Hadoop's record readers hand them to a map.
//
// It follows Hadoop 3.4.2, also where Hadoop is wrong: a user who looks for the record that broke a map needs
// what that map really got. docs/records.md lists those cases.
package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/records/codec"
)

// MaxRecord is the most bytes in a line, a key, a value or a block of a SequenceFile, after decompression.
const MaxRecord = 256 << 20

// A Format is a way in which a file holds records.
type Format int

// The formats that Read knows.
const (
	Text Format = iota
	KeyValue
	NLine
	FixedLength
	SequenceFile
	Parquet
	ORC
	Avro
)

// Options say how a job reads its input.
type Options struct {
	Format Format
	OldAPI bool       // the classes of org.apache.hadoop.mapred
	Config *conf.Conf // may be nil

	// JoinLines lets the Value of a Record without a key hold many lines, with LF between them.
	// It is much faster, for a caller that only prints each Value on a line.
	JoinLines bool

	// RawBytes gives a BytesWritable as its bytes and not as hex, as Streaming does.
	RawBytes bool

	Columns  []string      // of a format of rows; nil for all
	OnFooter func(*Footer) // if set, it is told of the file's columns
	Numbered bool          // its rows need their numbers, even if that takes more reading
}

// A Record is one call of a mapper. It is valid until the next record is read.
type Record struct {
	Offset     int64 // docs/records.md says what it means in a compressed file
	Key, Value []byte
	IsRow      bool // its Value is JSON, and its Offset is its number in the file
	HasKey     bool // false for a format whose key is the offset
}

// An Error is input that cannot be read from Offset on.
type Error struct {
	Path    string
	Offset  int64
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: byte %d: %s", e.Path, e.Offset, e.Problem) }

// An UnsupportedError is a file that Hadoop may read, but we do not.
type UnsupportedError struct{ Path, Problem string }

func (e *UnsupportedError) Error() string { return e.Path + ": " + e.Problem }

// Read calls emit for each record of the range, in order. The suffix of r.Path picks the codec.
// Damage gives an *Error, after the records before it. An error from emit or from the file comes back as it is.
func Read(file io.ReaderAt, size int64, r format.Range, opts Options, emit func(*Record) error) error {
	if opts.Format == SequenceFile {
		return readWritables(file, size, r, opts, emit)
	}
	s, err := newSplit(file, size, r)
	if err != nil {
		return err
	}
	if opts.Format.HasRows() {
		return s.readRows(opts, emit)
	}
	set, err := readSettings(opts)
	if err != nil {
		return err
	}
	if err := s.pickCodec(set); err != nil {
		return err
	}
	if opts.Format == FixedLength {
		err = s.readFixed(set.recordLength, emit)
	} else {
		err = s.readLines(set, emit)
	}
	return cmp.Or(err, s.ignored)
}

// A split is a range of an open file.
type split struct {
	file             io.ReaderAt
	path             string
	size, start, end int64
	codec            *codec.Codec
	ignored          error // the first damage that Hadoop reads past
}

func newSplit(file io.ReaderAt, size int64, r format.Range) (*split, error) {
	s := &split{file: file, path: r.Path, size: size, start: r.Start}
	if r.Start < 0 || r.Length < 0 {
		return nil, s.errorAt(0, "the range %d+%d has a negative number", r.Start, r.Length)
	}
	if r.Start > size {
		return nil, s.errorAt(size, "the file ends here, but the split starts at byte %d", r.Start)
	}
	s.end = r.Start + min(r.Length, math.MaxInt64/2)
	return s, nil
}

func (s *split) pickCodec(set *settings) error {
	if c := codec.AddOnForPath(s.path); c != nil {
		return &UnsupportedError{s.path, "splittool cannot read " + c.Name + " compression; " +
			"`hadoop fs -text` prints the whole file, on a cluster that has this codec"}
	}
	s.codec = codec.ForPath(s.path)
	if s.codec != nil && s.codec.SplitByAddOn(set.codecs) && (s.start > 0 || s.end < s.size) {
		return &UnsupportedError{s.path, "splittool cannot tell which records SplittableGzipCodec gives to a split; " +
			"`hadoop fs -text` prints the whole file"}
	}
	return nil
}

func (s *split) errorAt(offset int64, problem string, args ...any) error {
	return &Error{Path: s.path, Offset: offset, Problem: fmt.Sprintf(problem, args...)}
}

// fromCodec adds the path to a codec's error. It returns nil for damage that Hadoop reads past, and keeps that
// for the end.
func (s *split) fromCodec(err error) error {
	damage, ok := errors.AsType[*codec.Error](err)
	if !ok {
		return err
	}
	err = s.errorAt(damage.Offset, "%s", damage.Problem)
	if !damage.Ignored {
		return err
	}
	if s.ignored == nil {
		s.ignored = err
	}
	return nil
}
