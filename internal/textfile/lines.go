package textfile

import (
	"bufio"
	"bytes"
	"io"
)

// MaxLine is the most that is kept of a line. A combined split of 100,000 files fits.
const MaxLine = 16 << 20

const bufferSize = 128 << 10

// A Line is valid until the next one is read.
type Line struct {
	Text   []byte // without the line's end
	Offset int64
	Size   int64 // in the file
	Whole  bool  // it has its end, and is within MaxLine
}

// Lines reads lines of any length in bounded memory.
type Lines struct {
	buffer *bufio.Reader // kept from file to file
	in     *bufio.Reader
	offset int64
	long   []byte
}

// Reset starts on a file.
func (r *Lines) Reset(in io.Reader) {
	if r.buffer == nil {
		r.buffer = bufio.NewReaderSize(nil, bufferSize)
	}
	r.buffer.Reset(in)
	r.in = WithLF(r.buffer)
	r.offset = 0
}

// Next returns an error together with what came before it, which may be nothing.
func (r *Lines) Next() (Line, error) {
	text, err := r.in.ReadSlice('\n')
	size := int64(len(text))
	if err == bufio.ErrBufferFull {
		r.long = append(r.long[:0], text...)
		for err == bufio.ErrBufferFull {
			text, err = r.in.ReadSlice('\n')
			size += int64(len(text))
			r.long = append(r.long, text[:min(len(text), MaxLine-len(r.long))]...)
		}
		text = r.long
	}
	l := Line{bytes.TrimRight(text, "\r\n"), r.offset, size, err == nil && size <= MaxLine}
	r.offset += size
	return l, err
}
