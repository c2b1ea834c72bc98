package records

import (
	"bytes"
	"errors"
	"io"
)

var errLongLine = errors.New("the line is too long")

// A lineReader cuts text into lines as Hadoop's LineReader does.
//
// Hadoop looks at one buffer of text at a time, and some of its answers depend on where a buffer ends.
// So we do the same with a window, which moves over much larger pieces.
type lineReader struct {
	next       pieces
	windowSize int
	delimiter  []byte // if empty, a line ends with LF, CR or CRLF

	window []byte // what is left of it
	piece  []byte // what comes after the window
	// How many bytes of the window come after its next LF and CR, counting that byte. 0 means there is none.
	// They spare a file that lacks one of the two a search for it in every line.
	lfLeft, crLeft int

	past bool // the window lies beyond the split's end
	// oneMore is set if the split ends inside a line end. The next split then skips the line after it.
	oneMore bool

	line   []byte // the last line that was read; a part of the window if it can be
	joined []byte // holds a line that crosses windows
}

// fill moves the window on. inLineEnd tells that the last window ended in what may be the start of a line end.
func (r *lineReader) fill(inLineEnd bool) (err error) {
	wasPast := r.past
	if len(r.piece) == 0 {
		r.piece, r.past, err = r.next()
		if err != nil {
			return err
		}
	}
	n := min(len(r.piece), r.windowSize)
	r.window, r.piece = r.piece[:n], r.piece[n:]
	r.lfLeft, r.crLeft = n+1, n+1
	if r.past && !wasPast && inLineEnd {
		r.oneMore = len(r.delimiter) > 0 || r.window[0] != '\n'
	}
	return nil
}

// read sets line to the next line, cut to keep bytes. It returns how many bytes it used up, or 0 at the end.
// It gives up at the end of a window once it has used up giveUp bytes.
func (r *lineReader) read(keep, giveUp int64) (used int64, err error) {
	r.line = r.joined[:0]
	if len(r.delimiter) > 0 {
		used, err = r.readToDelimiter(keep, giveUp)
	} else {
		used, err = r.readToLineEnd(keep, giveUp)
	}
	return used, endIsFine(err)
}

// add puts at most room bytes of text at the end of the line. last tells that no more will follow.
func (r *lineReader) add(text []byte, room int64, last bool) error {
	text = text[:max(0, min(int64(len(text)), room))]
	if last && len(r.line) == 0 {
		r.line = text
		return nil
	}
	if len(r.line)+len(text) > MaxRecord {
		return errLongLine
	}
	r.joined = append(grow(r.line, len(text)), text...)
	r.line = r.joined
	return nil
}

// grow makes room for n more bytes. It doubles, where append would copy a very long line many times.
func grow(b []byte, n int) []byte {
	if len(b)+n <= cap(b) {
		return b
	}
	return append(make([]byte, 0, max(len(b)+n, min(2*cap(b), MaxRecord))), b...)
}

// findLineEnd returns the index of the window's first LF or CR, or the window's length.
func (r *lineReader) findLineEnd() int {
	n := len(r.window)
	if r.lfLeft > n {
		r.lfLeft = bytesFrom(r.window, '\n')
	}
	if r.crLeft > n {
		r.crLeft = bytesFrom(r.window, '\r')
	}
	return n - max(r.lfLeft, r.crLeft)
}

// takeWholeLines takes the window up to the last LF that has no CR before it.
func (r *lineReader) takeWholeLines() []byte {
	r.findLineEnd()
	if r.lfLeft <= r.crLeft {
		return nil
	}
	beforeCR := r.window[:len(r.window)-r.crLeft]
	end := bytes.LastIndexByte(beforeCR, '\n') + 1
	r.window = r.window[end:]
	return beforeCR[:end]
}

func bytesFrom(text []byte, b byte) int {
	i := bytes.IndexByte(text, b)
	if i < 0 {
		return 0
	}
	return len(text) - i
}

func (r *lineReader) readToLineEnd(keep, giveUp int64) (used int64, err error) {
	heldCR := false // The last window ended in a CR, which is not counted yet.
	for {
		if len(r.window) == 0 {
			if heldCR {
				used++
			}
			if err := r.fill(heldCR); err != nil {
				return used, err
			}
		}
		if heldCR {
			if r.window[0] == '\n' {
				r.window = r.window[1:]
				used++
			}
			return used, nil
		}

		end := r.findLineEnd()
		text, rest := r.window[:end], r.window[end:]
		ending := 1
		switch {
		case len(rest) == 0:
			ending = 0
		case rest[0] == '\n':
		case len(rest) == 1:
			ending, heldCR, rest = 0, true, nil
		case rest[1] == '\n':
			ending = 2
		}
		r.window = rest[ending:]
		used += int64(end + ending)
		err = r.add(text, keep-int64(len(r.line)), ending > 0)
		if err != nil || ending > 0 || used >= giveUp {
			return used, err
		}
	}
}

func (r *lineReader) readToDelimiter(keep, giveUp int64) (used int64, err error) {
	var kept int64
	matched := 0 // The last window ended in this much of the delimiter.
	held := 0    // The same bytes, not counted yet. With a negative maximum length, Hadoop holds them for too long.
	for {
		if len(r.window) == 0 {
			err = r.fill(held > 0)
		}
		if err == io.EOF {
			return used + int64(held), r.add(r.delimiter[:held], MaxRecord, true)
		}
		if err != nil {
			return used, err
		}

		var end int
		end, matched = r.findDelimiter(matched)
		found := matched == len(r.delimiter)
		length := min(int64(end-matched), keep-kept)
		used += int64(held + end)
		if held > 0 && length >= 0 {
			// It was text after all.
			r.oneMore = false
			err = r.add(r.delimiter[:held], MaxRecord, false)
			held = 0
		}
		if err == nil && length > 0 {
			err = r.add(r.window, length, found)
			kept += length
		}
		r.window = r.window[end:]
		if found || err != nil {
			return used, err
		}
		if matched > 0 {
			held = matched
			used -= int64(held)
		}
		if used >= giveUp {
			return used, nil
		}
	}
}

// findDelimiter returns the index after the delimiter, or else the window's length, and how many bytes of the
// delimiter come before that index. Like Hadoop, it never looks again at the held bytes of the last window.
func (r *lineReader) findDelimiter(held int) (end, matched int) {
	window, delimiter := r.window, r.delimiter
	if held > 0 {
		n := min(len(delimiter)-held, len(window))
		if bytes.Equal(window[:n], delimiter[held:held+n]) {
			return n, held + n
		}
	}
	if i := bytes.Index(window, delimiter); i >= 0 {
		return i + len(delimiter), len(delimiter)
	}
	matched = min(len(delimiter)-1, len(window))
	for !bytes.HasSuffix(window, delimiter[:matched]) {
		matched--
	}
	return len(window), matched
}
