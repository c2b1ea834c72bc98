package jhist

import (
	"bufio"
	"bytes"
	"io"

	"splittool/internal/textfile"
)

const (
	binaryHeader = "Avro-Binary"
	jsonHeader   = "Avro-Json"

	maxSchema    = 1 << 20 // Hadoop's take 9 KiB
	maxEvent     = 64 << 20
	maxEventText = "64 MiB"
	windowSize   = 128 << 10
)

// Is reports whether a file that starts with head is a history. 32 bytes are enough.
func Is(head []byte) bool {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(head[:min(len(head), 32)])))
	return bytes.HasPrefix(text, []byte(binaryHeader)) || bytes.HasPrefix(text, []byte(jsonHeader))
}

// Read reads a history. The Job is never nil: with an error, it has all events before the damage.
// A file that ends between two events gives no error, even if the job has no end.
func Read(r io.Reader) (*History, error) {
	b := newBuilder()
	err := scan(r, b.add)
	b.job.sort()
	return b.job, err
}

// Outcome returns the State that [Read] would. It reads the whole file, but keeps nothing.
func Outcome(r io.Reader) (state string, err error) {
	err = scan(r, func(e *event) *Error {
		if end := e.jobEnd(); end != "" {
			state = end
		}
		return nil
	})
	return state, err
}

// scan calls use for each event.
func scan(r io.Reader, use func(*event) *Error) error {
	w := &window{r: textfile.NewReader(bufio.NewReaderSize(r, windowSize))}
	isJSON, schema, err := readHeader(w)
	if err != nil {
		return err
	}
	// decode reads the event at the start of its data, and returns its size. An error's offset is from that start.
	decode := new(binaryDecoder).decode
	if isJSON {
		decode = new(jsonDecoder).decode
	}
	e := &event{}
	for {
		if isJSON {
			w.skip(len(w.data) - len(bytes.TrimLeft(w.data, " \t\r\n")))
		}
		e.reset()
		size, bad := decode(w.data, schema, e)
		if bad == nil {
			bad = use(e)
		}
		switch {
		case bad == nil:
			w.skip(size)
		case !bad.Truncated:
			return w.place(bad)
		case len(w.data) >= maxEvent:
			return w.place(&Error{Expected: "an event of at most " + maxEventText, Found: "a longer one"})
		case w.grow(): // the window ended, not the file: decode the event again
		case w.err != io.EOF:
			return w.err
		case len(w.data) == 0:
			return nil
		default:
			return w.place(bad)
		}
	}
}

func readHeader(w *window) (isJSON bool, schema *node, err error) {
	const expected = `the line "` + binaryHeader + `" or "` + jsonHeader + `"`
	w.grow()
	cut := bytes.HasPrefix([]byte(binaryHeader), w.data) || bytes.HasPrefix([]byte(jsonHeader), w.data)
	if !cut && !Is(w.data) {
		found := excerpt(w.data[:min(len(w.data), len(binaryHeader))])
		if bytes.HasPrefix(w.data, []byte("Meta VERSION=")) {
			found = "a history of Hadoop 1, which splittool does not read"
		}
		return false, nil, &Error{Expected: expected, Found: found}
	}
	line, err := w.line(expected)
	if err != nil {
		return false, nil, err
	}
	isJSON = string(line) == jsonHeader
	if !isJSON && string(line) != binaryHeader {
		return false, nil, &Error{Expected: expected, Found: excerpt(line)}
	}

	start := w.offset
	line, err = w.line("the schema of a job history")
	if err != nil {
		return false, nil, err
	}
	schema, err = parseSchema(line)
	if err != nil {
		return false, nil, &Error{Offset: start, Expected: "the schema of a job history", Found: err.Error()}
	}
	return isJSON, schema, nil
}

// A window is the part of the file that has been read and not yet decoded.
type window struct {
	r      io.Reader
	buffer []byte
	data   []byte // within buffer
	offset int64  // of data in the file
	err    error  // that ended reading
}

func (w *window) skip(n int) {
	w.data = w.data[n:]
	w.offset += int64(n)
}

// grow reads more, and reports whether there was any. It doubles a window that is full, so that a
// long event is decoded only a few times.
func (w *window) grow() bool {
	if size := min(max(2*len(w.data), windowSize), maxEvent); size > len(w.buffer) {
		w.buffer = make([]byte, size)
	}
	kept := copy(w.buffer, w.data)
	end := kept
	for end < len(w.buffer) && w.err == nil {
		var n int
		n, w.err = w.r.Read(w.buffer[end:])
		end += n
	}
	w.data = w.buffer[:end]
	return end > kept
}

// line takes one line of the header.
func (w *window) line(expected string) ([]byte, error) {
	for {
		line, _, found := bytes.Cut(w.data, []byte("\n"))
		switch {
		case found:
			w.skip(len(line) + 1)
			return bytes.TrimSpace(line), nil
		case len(line) >= maxSchema:
			return nil, w.place(&Error{Expected: expected, Found: "a line of more than 1 MiB"})
		case w.grow():
		case w.err != io.EOF:
			return nil, w.err
		default:
			return nil, w.place(truncated(len(w.data), expected))
		}
	}
}

// place turns an offset in the window into one in the file.
func (w *window) place(e *Error) *Error {
	e.Offset += w.offset
	return e
}
