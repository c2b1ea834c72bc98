package conf

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"

	"splittool/internal/render"
)

const (
	maxSize  = 64 << 20
	maxDepth = 1000 // of elements within each other; Hadoop's parser has the same limit
)

// A Fault says whose problem an [Error] is.
type Fault uint8

// The faults.
const (
	Malformed   Fault = iota // Hadoop refuses the file
	TooLarge                 // it is over our own limit
	Unsupported              // it may be valid, but uses a part of XML that we do not read
)

// An Error says why a file could not be read whole. It quotes no value, as job.xml holds passwords.
type Error struct {
	File, Problem string
	Fault         Fault
}

func (e *Error) Error() string { return e.File + ": " + e.Problem }

// Read reads Hadoop's XML configuration format. With an [*Error] it also returns the properties
// that it could read, or nil if there are none.
func Read(name string, r io.Reader) (*Conf, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > maxSize {
		return nil, &Error{name, "it is over splittool's limit of " + render.Size(maxSize), TooLarge}
	}
	if c := scanWritten(raw); c != nil {
		return c, nil
	}
	return decode(name, raw)
}

// A decoder takes properties from XML as Hadoop's Configuration does, wherever they stand.
// It goes on after a problem for as long as it can, and keeps the first.
type decoder struct {
	conf *Conf
	name string
	err  *Error

	property property // the one being read
	text     []byte   // since the last <name>, <value> or the like

	root  string
	depth int
}

func decode(name string, raw []byte) (*Conf, error) {
	d := &decoder{name: name, conf: &Conf{properties: map[string]property{}}}
	d.toUTF8(raw)
	d.readAll()
	// Hadoop takes any root. But with no properties this is some other file, such as an error page.
	if d.root != "configuration" && len(d.conf.properties) == 0 && (d.err == nil || d.err.Fault == Malformed) {
		return nil, &Error{name, "line 1: expected a <configuration> element", Malformed}
	}
	switch {
	case d.err == nil:
		return d.conf, nil
	case len(d.conf.properties) == 0:
		return nil, d.err
	}
	return d.conf, d.err
}

func (d *decoder) readAll() {
	text, entities := d.forGoParser()
	parser := xml.NewDecoder(bytes.NewReader(text))
	parser.Entity = entities
	parser.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // toUTF8 has seen to it
	for {
		start := parser.InputOffset()
		token, err := parser.Token()
		end := parser.InputOffset()
		if err == io.EOF {
			return
		}
		if err != nil {
			d.fail(Malformed, end, "the XML is not well-formed, or is cut short")
			return
		}
		d.checkToken(token, text[start:end], start)
		switch token := token.(type) {
		case xml.StartElement:
			d.open(token, start)
			if d.depth > maxDepth {
				d.fail(Malformed, start, "elements are nested over "+render.Number(maxDepth)+" deep, which is Hadoop's limit")
				return
			}
		case xml.CharData:
			d.text = append(d.text, token...)
		case xml.EndElement:
			d.close(token.Name.Local, end)
		}
	}
}

func (d *decoder) open(element xml.StartElement, start int64) {
	if d.root == "" {
		d.root = element.Name.Local
	}
	d.depth++
	switch element.Name.Local {
	case "property":
		d.property = property{start: start}
		for _, attr := range element.Attr {
			d.setPart(attr.Name.Local, attr.Value)
		}
	case "name", "value", "final", "source", "tag":
		d.text = d.text[:0]
	}
}

func (d *decoder) close(element string, end int64) {
	d.depth--
	switch {
	case element == "property" && d.property.name != "":
		d.property.end = end
		d.conf.add(d.property)
	case element == "name" && len(d.text) > 0:
		d.setPart(element, trim(showControls(string(d.text))))
	case element == "value" && len(d.text) > 0, element == "final":
		d.setPart(element, string(d.text))
	}
}

func (d *decoder) setPart(part, text string) {
	switch part {
	case "name":
		d.property.name = showControls(text)
	case "value":
		d.property.value = showControls(text)
	case "final":
		d.property.final = text == "true"
	}
}

// trim is Java's String.trim.
func trim(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }
