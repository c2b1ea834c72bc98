package tasklog

import (
	"bufio"
	"bytes"
	"io"

	"splittool/internal/textfile"
)

// maxLine is the most that is kept of a line. A combined split of 100,000 files fits.
const maxLine = 16 << 20

const bufferSize = 128 << 10

// A line is valid until the next one is read.
type line struct {
	text   []byte // without the line's end
	offset int64
	size   int64 // in the file
	whole  bool  // it has its end, and is within maxLine
}

// A lineReader reads lines of any length in bounded memory.
type lineReader struct {
	buffer *bufio.Reader // kept from file to file
	in     *bufio.Reader
	offset int64
	long   []byte
}

func (r *lineReader) reset(in io.Reader) {
	if r.buffer == nil {
		r.buffer = bufio.NewReaderSize(nil, bufferSize)
	}
	r.buffer.Reset(in)
	r.in = textfile.WithLF(r.buffer)
	r.offset = 0
}

// next returns an error together with what came before it, which may be nothing.
func (r *lineReader) next() (line, error) {
	text, err := r.in.ReadSlice('\n')
	size := int64(len(text))
	if err == bufio.ErrBufferFull {
		r.long = append(r.long[:0], text...)
		for err == bufio.ErrBufferFull {
			text, err = r.in.ReadSlice('\n')
			size += int64(len(text))
			r.long = append(r.long, text[:min(len(text), maxLine-len(r.long))]...)
		}
		text = r.long
	}
	l := line{bytes.TrimRight(text, "\r\n"), r.offset, size, err == nil && size <= maxLine}
	r.offset += size
	return l, err
}
