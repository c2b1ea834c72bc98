package rule

import (
	"bufio"
	"io"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/store"
)

// A LineCounter cuts a file into groups of n lines, and gives the offset at which each ends.
// It stops early if end returns false.
type LineCounter func(file hadoop.FileStatus, n int64, end func(offset int64) bool) error

// cutByLines is NLineInputFormat.getSplits.
func (c *Client) cutByLines(files Files, emit func(Split)) error {
	n, err := c.Config.Int32(conf.KeyLinesPerMap, 1)
	if err != nil {
		return err
	}
	var count int64
	for file := range files {
		if file.IsDir {
			return notAFile(file)
		}
		var start int64
		err := c.Lines(file, n, func(end int64) bool {
			// A line reader skips its first line, and reads one past its end. So each range lies a byte early.
			r := format.Range{Path: file.Path, Start: max(start-1, 0)}
			r.Length = end - 1 - r.Start
			emit(Split{Inputs: []format.Range{r}})
			start = end
			count++
			return count <= MaxSplits
		})
		if err != nil {
			return err
		}
		if count > MaxSplits {
			return &TooManyError{count, "or more split"}
		}
	}
	return nil
}

// ReadLines returns a LineCounter that reads the files. Like Hadoop, it ends a line at LF, CR or CRLF
// whatever the job's delimiter is, and does not decompress.
func ReadLines(from *store.Chosen) LineCounter {
	in := bufio.NewReaderSize(nil, 64<<10)
	return func(file hadoop.FileStatus, n int64, end func(int64) bool) error {
		place, err := from.Resolve(file.Path)
		if err != nil {
			return err
		}
		f, _, err := place.OpenRegular()
		if err != nil {
			return err
		}
		defer func() { _ = f.Close() }()
		in.Reset(f)
		return groupLines(in, n, end)
	}
}

func groupLines(in *bufio.Reader, n int64, end func(int64) bool) error {
	var offset, groupStart, lines int64
	for {
		b, err := in.ReadByte()
		if err == io.EOF {
			if offset > groupStart {
				end(offset)
			}
			return nil
		} else if err != nil {
			return err
		}
		offset++
		if b == '\r' {
			if next, _ := in.Peek(1); string(next) == "\n" {
				continue
			}
		} else if b != '\n' {
			continue
		}
		lines++
		if lines == n {
			lines, groupStart = 0, offset
			if !end(offset) {
				return nil
			}
		}
	}
}
