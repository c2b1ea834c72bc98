package convert

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
	"splittool/internal/parallel"
)

const (
	runBytes    = 128 << 10
	longestRun  = 1 << 20 // several are held at once, so a larger split is left to the plain path
	mostWorkers = 4       // more would only wait for the one that reads and writes
)

// errOdd gives up a fast way of building. A plainer one then builds the rest, or finds the fault.
var errOdd = errors.New("the document has something odd")

// A partWriter is a [format.Writer] or a [format.JobWriter].
type partWriter interface {
	NewPart() *format.Part
	Append(*format.Part) error
}

// A run is some elements of "splits" that follow one another, and what one core makes of them.
type run struct {
	text     []byte // as a list of its own
	part     *format.Part
	splits   int
	warnings warnings
}

// readInRuns goes through a document, writes its splits with writeRuns, and gives its other keys to set.
func (b *builder) readInRuns(doc io.ReadSeeker, w partWriter, odd func(*format.Split) bool,
	set func(string, *format.Field) error) error {
	p, err := newParser(doc)
	if err != nil {
		return err
	}
	seen := map[string]bool{} // as the decoder forgets them
	err = p.eachKey(func(key string) error {
		if seen[key] {
			return errOdd
		}
		seen[key] = true
		if key == "splits" {
			return b.writeRuns(p, w, odd)
		}
		value, err := p.next()
		if err != nil {
			return err
		}
		return set(key, value)
	})
	if err != nil || !seen["splits"] {
		return errOdd
	}
	return p.end()
}

// writeRuns reads the value of "splits" and writes it on several cores, up to the first run that has
// a fault or a split that is odd. After it, p no longer knows its offset or the keys that it has read.
func (b *builder) writeRuns(p *parser, w partWriter, odd func(*format.Split) bool) error {
	if err := p.open('[', "a list"); err != nil {
		return err
	}
	list := cutter{in: p.in.r, rest: slices.Clone(p.UnreadBuffer())}
	var spare []*run
	cut := func(yield func(*run) bool) {
		for !list.ended {
			if len(spare) == 0 {
				spare = append(spare, &run{part: w.NewPart()})
			}
			r := spare[0]
			spare, r.text = spare[1:], list.next(r.text)
			if !yield(r) {
				return
			}
		}
	}
	workers := min(runtime.GOMAXPROCS(0), mostWorkers)
	encode := func(r *run) (*run, error) { return r, r.encode(&b.head, odd) }
	err := parallel.Stream(cut, workers, 4*workers, encode, func(_ int, r *run) error {
		b.warnings.merge(r.warnings, b.result.Splits)
		b.result.Splits, spare = b.result.Splits+r.splits, append(spare, r)
		return w.Append(r.part)
	})
	if err != nil {
		return err
	}
	return p.closeList(list.rest)
}

func (r *run) encode(h *head, odd func(*format.Split) bool) error {
	if !jsontext.Value(r.text).IsValid() {
		return errOdd
	}
	r.splits, r.warnings = 0, nil
	var s format.Split
	var t tree
	// No string outlives this call, and a copy of every run would keep the collector busy.
	t.start(unsafe.String(&r.text[1], len(r.text)-1))
	for ; t.peek() != ']'; r.splits++ {
		value, tooLarge := t.next(splitDepth)
		if tooLarge != nil || h.readSplit(&s, value) != nil {
			return errOdd
		}
		kept := s.Record
		if r.part.Write(&s) != nil || odd(&s) {
			return errOdd
		}
		r.warnings.review(h, &s, kept)
	}
	if r.splits == 0 { // there may be a comma too many
		return errOdd
	}
	return nil
}

// A cutter cuts an open list at its commas. It checks nothing: a run that is cut wrongly is not valid.
type cutter struct {
	in    io.Reader
	rest  []byte // read, but not yet in a run
	ended bool
}

// next returns further elements in brackets, in the memory of text. It returns no text if it finds no end.
func (c *cutter) next(text []byte) []byte {
	text = append(append(text[:0], '['), c.rest...)
	for size := runBytes; size <= longestRun; size *= 2 {
		text = slices.Grow(text, max(size-len(text), 0))
		n, err := io.ReadFull(c.in, text[len(text):max(size, len(text))])
		text = text[:len(text)+n]
		end := 0
		if err == nil { // near the document's end, a later list may be indented alike
			end = lastCommaByIndent(text)
		}
		if end == 0 {
			end = lastBoundary(text)
		}
		if end > 0 {
			c.ended = text[end] != ','
			c.rest = append(c.rest[:0], text[end:]...)
			if !c.ended {
				c.rest = c.rest[1:]
			}
			return append(text[:end], ']')
		} else if err != nil {
			break
		}
	}
	c.ended = true
	return nil
}

// lastCommaByIndent guesses at the last comma of an indented list, from the last line that starts as
// the first element's does. It returns 0 if there is none.
func lastCommaByIndent(list []byte) int {
	lead, _, _ := bytes.Cut(list[1:], []byte("{"))
	if !bytes.Contains(lead, []byte("\n ")) && !bytes.Contains(lead, []byte("\n\t")) {
		return 0
	}
	return bytes.LastIndex(list, slices.Concat([]byte("},"), lead, []byte("{"))) + 1
}

// lastBoundary returns the index of the bracket that closes a list, or else of its last comma, or else 0.
func lastBoundary(list []byte) (last int) {
	for i, depth := 0, 0; i < len(list); i++ {
		switch list[i] {
		case '"':
			for i++; i < len(list) && list[i] != '"'; i++ {
				if list[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return i
			}
		case ',':
			if depth == 1 {
				last = i
			}
		}
	}
	return last
}
