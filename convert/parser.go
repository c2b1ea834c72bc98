package convert

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
	"splittool/internal/textfile"
)

const (
	maxDepth     = 128                      // of JSON values
	splitDepth   = 2                        // within the document and its list
	maxValueSize = 8 * format.MaxRecordSize // of one split's JSON
	maxMembers   = 5 << 20                  // in one split's JSON, at any depth: a little more than a record may have
)

// A parser reads a document from its start.
type parser struct {
	*jsontext.Decoder
	in   *limitedReader
	tree tree
}

func newParser(doc io.ReadSeeker, opts ...jsontext.Options) (*parser, error) {
	if _, err := doc.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	in := &limitedReader{r: textfile.NewReader(bufio.NewReaderSize(doc, 128<<10)), left: maxValueSize}
	return &parser{Decoder: jsontext.NewDecoder(in, opts...), in: in}, nil
}

// A limitedReader bounds what one value can make the decoder hold.
type limitedReader struct {
	r    io.Reader
	left int
}

var errTooLarge = fmt.Errorf("a value is over the limit of %d bytes", maxValueSize)

func (r *limitedReader) Read(p []byte) (int, error) {
	if r.left < 0 {
		return 0, errTooLarge
	}
	n, err := r.r.Read(p)
	r.left -= n
	return n, err
}

// open reads the bracket that starts an object or a list.
func (p *parser) open(bracket jsontext.Kind, expected string, steps ...string) error {
	token, err := p.ReadToken()
	if err == nil && token.Kind() != bracket {
		return errorAt("expected "+expected, steps...)
	}
	return err
}

// eachKey opens the document, and calls read with each of its keys. read must read the key's value.
func (p *parser) eachKey(read func(key string) error) error {
	err := p.open('{', `an object with a list of "splits"`)
	if err == io.EOF {
		return &Error{Problem: "the document is empty"}
	}
	if err != nil {
		return err
	}
	for {
		if more, err := p.more(); !more {
			return err
		}
		key, err := p.name()
		if err != nil {
			return err
		}
		if err := read(key); err != nil {
			return err
		}
	}
}

// end makes sure that nothing follows the document.
func (p *parser) end() error {
	offset := p.InputOffset()
	if _, err := p.ReadToken(); err != io.EOF {
		return &Error{Problem: "expected nothing after the end of the document", offset: offset}
	}
	return nil
}

// more reports whether the open object or list has another member, and closes it if not.
func (p *parser) more() (bool, error) {
	if kind := p.PeekKind(); kind != '}' && kind != ']' && kind != jsontext.KindInvalid {
		return true, nil
	}
	_, err := p.ReadToken()
	return false, err
}

// next reads a whole value, which is valid until the next call.
func (p *parser) next() (*format.Field, error) {
	p.in.left = maxValueSize
	raw, err := p.ReadValue()
	if err != nil {
		return nil, err
	}
	p.tree.start(string(raw))
	value, tooLarge := p.tree.next(p.StackDepth())
	if tooLarge != nil {
		tooLarge.offset += p.InputOffset() - int64(len(raw))
		return nil, tooLarge
	}
	return value, nil
}

func (p *parser) skip() error {
	p.in.left = maxValueSize
	_, err := p.ReadValue()
	return err
}

// closeList goes on after the elements of "splits" were taken from under the decoder. rest is what was
// read beyond them.
func (p *parser) closeList(rest []byte) (err error) {
	p.in.left = maxValueSize
	p.Reset(io.MultiReader(strings.NewReader(`{"splits":[`), bytes.NewReader(rest), p.in))
	for i := 0; i < 4 && err == nil; i++ { // those three tokens, and the closing bracket
		_, err = p.ReadToken()
	}
	return err
}

// name reads a key.
func (p *parser) name() (string, error) {
	token, err := p.ReadToken()
	return token.String(), err
}

func asHex(f *format.Field) (string, error) {
	raw, err := hex.DecodeString(f.Text)
	if f.Kind != format.String || err != nil {
		return "", errors.New("expected bytes as a string of hex digits")
	}
	return string(raw), nil
}
