// Package distcp tells which files a map of DistCp copies. Its splits are ranges of a listing, not of the data.
package distcp

import (
	"fmt"
	"io"
	"math"

	"splittool/format"
	"splittool/internal/records"
)

// wholeFile is the chunk length of a file that is not cut into chunks.
const wholeFile = math.MaxInt64

// A layout says which fields follow the group in a file's status.
type layout struct{ symlink, attributes, chunk bool }

var layoutsByClass = map[string][]layout{
	"org.apache.hadoop.tools.CopyListingFileStatus": {
		{attributes: true, chunk: true},   // Hadoop 2.10 and 3
		{symlink: true, attributes: true}, // 2.5 to 2.8
	},
	"org.apache.hadoop.fs.FileStatus": {{symlink: true}}, // up to 2.4
}

// A Copy is a file, a chunk of a file or a directory that a map copies.
type Copy struct {
	Source        string // a URL
	Target        string // the path under the job's target, such as /skew/day-1.csv; empty for the target itself
	IsDir         bool
	Start, Length int64 // the bytes to copy; both are 0 for a directory
	Offset        int64 // of its record in the listing
}

// Copies returns what the map with this range of the listing copies, in order.
// If the listing is damaged, it returns the copies before the damage and a *records.Error.
func Copies(listing io.ReaderAt, size int64, r format.Range) ([]Copy, error) {
	seq, err := records.OpenSequence(listing, size, r)
	if err != nil {
		return nil, err
	}
	layouts := layoutsByClass[seq.ValueClass]
	if layouts == nil {
		return nil, &records.UnsupportedError{Path: r.Path,
			Problem: fmt.Sprintf("this is not a listing of DistCp: its values are of class %q", seq.ValueClass)}
	}
	var copies []Copy
	err = seq.Each(func(rec *records.Record) error {
		key := records.Cursor{Rest: rec.Key}
		c, ok := readStatus(rec.Value, layouts)
		c.Target, c.Offset = string(key.Text()), rec.Offset
		if !ok || !key.Done() {
			return &records.Error{Path: r.Path, Offset: rec.Offset,
				Problem: "expected a target path and the status of a file to copy"}
		}
		copies = append(copies, c)
		return nil
	})
	return copies, err
}

// readStatus takes the first layout that uses up the value, as a listing does not say which release wrote it.
func readStatus(value []byte, layouts []layout) (c Copy, ok bool) {
	common := records.Cursor{Rest: value}
	c = Copy{Source: string(common.Text()), Length: common.Int(8), IsDir: common.Int(1) != 0}
	common.Bytes(2 + 8 + 8 + 8 + 2) // replication, block size, two times, permissions
	common.Text()                   // owner
	common.Text()                   // group

	for _, l := range layouts {
		in := common
		if l.symlink && in.Int(1) != 0 {
			in.Text()
		}
		if l.attributes {
			skipAttributes(&in)
		}
		start, length := int64(0), int64(wholeFile)
		if l.chunk {
			start, length = in.Int(8), in.Int(8)
		}
		if !in.Done() || start < 0 || start > c.Length || length < 0 {
			continue
		}
		if c.IsDir {
			c.Length = 0
		} else {
			c.Start, c.Length = start, min(length, c.Length-start)
		}
		return c, true
	}
	return c, false
}

// skipAttributes skips the ACL and the extended attributes. A count or length of -1 means that there is none.
func skipAttributes(in *records.Cursor) {
	count := func(size int64) int64 {
		n := in.Int(size)
		in.Failed = in.Failed || n < -1
		return max(n, 0)
	}
	for range count(1) {
		in.Bytes(2)        // scope, type
		in.Bytes(count(4)) // name
		in.Bytes(1)        // permission
	}
	for n := count(4); n > 0 && !in.Failed; n-- {
		in.Bytes(count(4)) // name
		in.Bytes(count(4)) // value
	}
}
