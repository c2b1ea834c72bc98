package format

import (
	"io"
	"strings"
)

const (
	chunkSize    = 128 << 10
	windowGrowth = 64
)

// A window is the part of a stream that has been read and not yet used. It is a string, so that
// values can be cut from it without a copy, and it grows only as bytes arrive.
type window struct {
	r      io.Reader
	data   string
	offset int64 // of data in the stream
	err    error // why no more will come
	buf    []byte
}

// fill reads until data holds n bytes or the stream ends, and reports whether it holds them.
func (w *window) fill(n int) bool {
	return len(w.data) >= n || w.refill(n)
}

func (w *window) refill(n int) bool {
	if w.err != nil {
		return false
	}
	// Growing by half each time keeps the copying linear, however small the steps asked for.
	want := max(n, len(w.data)+len(w.data)/2)
	var data strings.Builder
	for kept := w.data; data.Len() < want && w.err == nil; kept = "" {
		chunk := w.readChunk(w.offset + int64(len(w.data)+data.Len()))
		data.Grow(len(kept) + len(chunk))
		data.WriteString(kept)
		data.Write(chunk)
	}
	w.data = data.String()
	return len(w.data) >= n
}

// readChunk reads some bytes. Its buffer grows with those read so far, as most files are small.
func (w *window) readChunk(soFar int64) []byte {
	if size := int(min(2*soFar+4096, chunkSize)); len(w.buf) < size {
		w.buf = make([]byte, size)
	}
	const mostTries = 100
	for range mostTries {
		var n int
		n, w.err = w.r.Read(w.buf)
		if n > 0 || w.err != nil {
			return w.buf[:n]
		}
	}
	w.err = io.ErrNoProgress
	return nil
}

func (w *window) advance(n int) {
	w.data, w.offset = w.data[n:], w.offset+int64(n)
}

// unread puts back bytes that were advanced over.
func (w *window) unread(used string) {
	w.data, w.offset = used+w.data, w.offset-int64(len(used))
}

// fork returns a window on the bytes at hand. Its err shows whether any more were asked for.
func (w *window) fork() window {
	return window{r: failedReader{errOdd}, data: w.data, offset: w.offset}
}

// endsAt reports whether the stream ends after n bytes of data.
func (w *window) endsAt(n int) bool { return !w.fill(n+1) && len(w.data) == n }

// readErrorOr returns the failure of the underlying reader, if there was one, in place of err: bytes that
// never arrived are not damage.
func (w *window) readErrorOr(err error) error {
	if w.err != nil && w.err != io.EOF {
		return w.err
	}
	return err
}

// parse runs read over the window, and again over a larger one whenever c runs out of bytes.
func (w *window) parse(c *cursor, read func()) {
	for {
		read()
		if c.err == nil || c.err.Code != Truncated {
			return
		}
		if c.need > MaxRecordSize {
			c.err.Code, c.err.Found = BadRecord, "a size over the limit of "+byteCount(MaxRecordSize)
			return
		}
		// Each reading starts again and wastes its memory, so a large record gets there in a few steps.
		had := len(w.data)
		w.fill(max(c.need, min(windowGrowth*had, MaxRecordSize)))
		if len(w.data) == had {
			return
		}
	}
}

// A Remainder is the part of a file that a reader has not used.
type Remainder struct {
	Offset int64
	io.Reader
}

func (w *window) remainder(unread string) Remainder {
	var rest io.Reader = failedReader{w.err}
	if w.err == nil {
		rest = w.r
	}
	return Remainder{w.offset - int64(len(unread)), io.MultiReader(strings.NewReader(unread+w.data), rest)}
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }
