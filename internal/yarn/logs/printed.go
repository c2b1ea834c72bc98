package logs

import (
	"bufio"
	"bytes"
	"io"
	"strconv"

	"splittool/internal/textfile"
)

// maxPreamble is how much may come before the first container, such as the client's own messages.
const maxPreamble = 1 << 20

// printed reads the output of "yarn logs", which puts headings around each log:
//
//	Container: ID on NODE
//	LogType:NAME
//	LogLength:N
//	LogContents:
//	...
//	End of LogType:NAME
func (w *walker) printed(in io.Reader) error {
	text := &printout{in: textfile.WithLF(bufio.NewReaderSize(textfile.NewReader(in), bufferSize))}
	var container, name string
	var length int64
	var started, ours bool
	for {
		line, err := text.next()
		key, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch string(key) {
		case "Container":
			id, _, _ := bytes.Cut(value, []byte(" "))
			container = string(id)
			ours = w.meet(container)
			started = started || isContainer(container)
		case "LogType":
			name, length = string(value), 0
		case "LogLength":
			length, _ = strconv.ParseInt(string(value), 10, 64)
		case "LogContents", "Log Contents":
			if started {
				log := &printedLog{text: text, ending: []byte("End of LogType:" + name), left: length}
				err = w.readLog(container, name, ours, log)
			}
		}
		switch {
		case !started && (err == io.EOF || text.offset > maxPreamble || bytes.IndexByte(line, 0) >= 0):
			return errNotLogs
		case err == io.EOF:
			return nil
		case err == io.ErrUnexpectedEOF:
			return &Error{Offset: text.offset, Expected: "the rest of a log", Found: "the end of the file"}
		case err != nil:
			return err
		}
	}
}

// A printout gives text line by line, and a long line in pieces.
type printout struct {
	in     *bufio.Reader
	offset int64
	unread []byte // a line that was put back
	err    error
}

// next returns a line with its end, or an error. The line is valid until the next call.
func (p *printout) next() ([]byte, error) {
	line := p.unread
	p.unread = nil
	if line == nil && p.err == nil {
		line, p.err = p.in.ReadSlice('\n')
		p.offset += int64(len(line))
		if p.err == bufio.ErrBufferFull {
			p.err = nil
		}
	}
	if len(line) == 0 {
		return nil, p.err
	}
	return line, nil
}

// A printedLog reads one log. Its length is not exact once Windows has changed the line ends or the
// encoding, and early releases have no last line. So it ends at its last line, or at the first
// heading after that many bytes.
type printedLog struct {
	text   *printout
	ending []byte
	left   int64

	ready   []byte // what Read has yet to give
	buffer  []byte
	lineEnd []byte // held back, as it may be yarn's and not the log's
	err     error
}

func (l *printedLog) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) && (len(l.ready) > 0 || l.err == nil) {
		if len(l.ready) == 0 {
			l.err = l.fill()
		}
		copied := copy(p[n:], l.ready)
		l.ready = l.ready[copied:]
		n += copied
	}
	if n > 0 {
		return n, nil
	}
	return 0, l.err
}

// fill makes the next line ready.
func (l *printedLog) fill() error {
	line, err := l.text.next()
	l.ready = append(l.buffer[:0], l.lineEnd...)
	switch {
	case err == io.EOF && l.left > 0:
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	case bytes.HasPrefix(line, l.ending):
		// yarn ends the last line itself, also where -size stops in the middle of one.
		if l.left != 0 {
			l.ready = nil
		}
		return io.EOF
	case l.left <= 0 && isHeading(line):
		l.text.unread = line
		return io.EOF
	}
	l.left -= int64(len(line))
	text := bytes.TrimRight(line, "\r\n")
	l.lineEnd = append(l.lineEnd[:0], line[len(text):]...)
	// Hadoop 2 starts no new line for the ending of a log that stops in the middle of one.
	text, ended := bytes.CutSuffix(text, l.ending)
	l.buffer = append(l.ready, text...)
	l.ready = l.buffer
	if ended {
		return io.EOF
	}
	return nil
}

func isHeading(line []byte) bool {
	return bytes.HasPrefix(line, []byte("Container: container_")) || bytes.HasPrefix(line, []byte("LogType:"))
}
