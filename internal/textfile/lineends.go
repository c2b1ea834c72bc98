package textfile

import (
	"bufio"
	"bytes"
	"io"
)

// WithLF returns text whose lines end in LF or CRLF. It changes CR to LF only if the first line ends in
// CR alone, and most others do. In other text a CR is part of its line, as in an error that quotes a record.
func WithLF(in *bufio.Reader) *bufio.Reader {
	head, _ := in.Peek(in.Size()) // a failure comes again when the text is read
	end := bytes.IndexAny(head, "\r\n")
	first := end >= 0 && !bytes.HasPrefix(bytes.TrimLeft(head[end:], "\r"), []byte("\n"))
	if !first || bytes.Count(head, []byte("\r")) <= bytes.Count(head, []byte("\n")) {
		return in
	}
	return bufio.NewReaderSize(crReader{in}, in.Size())
}

type crReader struct{ in io.Reader }

func (r crReader) Read(p []byte) (int, error) {
	n, err := r.in.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
