// Package table is what Parquet, ORC and Avro have in common: rows in groups, each of which goes whole to one split.
package table

import (
	"fmt"
	"io"
	"iter"
)

// An Opener reads the footer or the header of a file.
type Opener func(file io.ReaderAt, size int64) (File, error)

// A File is an open file of rows. Its methods may be called at the same time.
// An error is a [*Damage], an [Unsupported], or one from reading the file or from emit, as it was.
type File interface {
	// Columns returns those at the top of the schema.
	Columns() []Column

	// Groups yields those that the format's real reader gives to a range, in order.
	// Without numbered, their Index and FirstRow may be Unknown, which spares Avro the blocks before the range.
	Groups(start, length int64, numbered bool) iter.Seq2[Group, error]

	// Rows calls emit with each row of a group, as one JSON object that is valid until the next call.
	// It reads only the columns at the given indexes, and gives them in that order.
	// With an error, it has given the rows before the damage.
	Rows(g Group, columns []int, emit func(row []byte) error) error
}

// A Column has its type in the words of Spark's simpleString: "int", "decimal(9,2)", "array<struct<a:string>>".
type Column struct{ Name, Type string }

// A Group is a row group, a stripe or a block.
type Group struct {
	Index          int
	Start, Length  int64 // in bytes
	Anchor         int64 // the group goes to the range that holds this byte
	FirstRow, Rows int64
}

// Unknown stands for a number that was not worked out.
const Unknown = -1

// Damage is a place from which a file cannot be read.
type Damage struct {
	Offset  int64
	Where   string // such as "row group 2, column price"; "" for the file as a whole
	Problem string // what was expected, and what was found
}

func (d *Damage) Error() string {
	if d.Where == "" {
		return d.Problem
	}
	return d.Where + ": " + d.Problem
}

// Damaged makes a [Damage].
func Damaged(offset int64, where, problem string, args ...any) error {
	return &Damage{offset, where, fmt.Sprintf(problem, args...)}
}

// Unsupported says what a sound file has that is not read here, such as encrypted columns.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// MaxPiece is the most bytes in a footer, a page, a chunk of a stream, a block or a row, after decompression.
const MaxPiece = 256 << 20
