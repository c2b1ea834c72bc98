package conf

// This file holds the rules of XML on which Hadoop's parser, Woodstox, and Go's differ.

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"splittool/internal/textfile"
)

var (
	declaration      = textfile.Pattern(`<\?xml[\x00- ][^>]*>`)
	declaredEncoding = textfile.Pattern(`^(\s*<\?xml[^>]*encoding\s*=\s*["'])([^"']*)`)
	version11        = textfile.Pattern(`^<\?xml\s+version\s*=\s*["']1\.1`)
	validDeclaration = textfile.Pattern(`^<\?xml\s+version\s*=\s*("1\.[01]"|'1\.[01]')` +
		`(\s*encoding\s*=\s*("[^"]+"|'[^']+'))?(\s*standalone\s*=\s*("(yes|no)"|'(yes|no)'))?\s*\?>$`)
	plainDoctype    = textfile.Pattern(`^<!DOCTYPE\s+[A-Za-z_][\w.-]*\s*>$`)
	spacedAttribute = textfile.Pattern(`^<[^\s"']+(\s+[^\s"'=]+\s*=\s*("[^"]*"|'[^']*'))*\s*/?>$`)
	// Comments, CDATA and instructions are matched only to pass over them.
	reference = textfile.Pattern(`(?s)<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|&#(x[0-9a-fA-F]+|[0-9]+);`)
)

func (d *decoder) fail(fault Fault, offset int64, problem string) {
	if d.err == nil {
		line := 1 + bytes.Count(d.conf.raw[:min(int(offset), len(d.conf.raw))], []byte("\n"))
		d.err = &Error{d.name, fmt.Sprintf("line %d: %s", line, problem), fault}
	}
}

// toUTF8 decodes a file by its BOM or else by the encoding that it declares, which must agree.
func (d *decoder) toUTF8(saved []byte) {
	isUTF16 := bytes.HasPrefix(saved, []byte("\xff\xfe")) || bytes.HasPrefix(saved, []byte("\xfe\xff"))
	if bytes.HasPrefix(bytes.TrimLeft(saved, "\x00\xff\xfe"), []byte("<\x00")) && !isUTF16 {
		d.fail(Unsupported, 0, "splittool reads UTF-16 only with a BOM")
	}
	text := bytes.TrimPrefix(saved, []byte("\uFEFF"))
	if isUTF16 {
		text, _ = io.ReadAll(textfile.NewReader(bytes.NewReader(saved))) // it replaces what it cannot read
	}
	// In the declaration, Woodstox takes most control characters for a space.
	if at := declaration().FindIndex(text); at != nil && at[0] == 0 && bytes.ContainsFunc(text[:at[1]], isControl) {
		d.fail(Unsupported, 0, "splittool does not read a declaration that has a control character")
	}
	d.conf.raw = text
	declared := declaredEncoding().FindSubmatch(text)
	if declared == nil {
		return
	}
	name := strings.ToUpper(string(declared[2]))
	isASCII := strings.HasSuffix(name, "ASCII")
	switch {
	case isUTF16 && !strings.HasPrefix(name, "UTF-16"):
		d.fail(Malformed, 0, fmt.Sprintf("the file is saved as UTF-16, but declares %.40q", declared[2]))
	case isUTF16, name == "UTF-8", name == "UTF8":
	case strings.HasPrefix(name, "UTF-16"):
		d.fail(Malformed, 0, "the file declares UTF-16, but is not saved as that")
	case isASCII:
		if at := slices.IndexFunc(text, func(b byte) bool { return b >= utf8.RuneSelf }); at >= 0 {
			d.fail(Malformed, int64(at), "the file declares ASCII, but has other characters")
		}
	default:
		encoding, _ := ianaindex.IANA.Encoding(name)
		if encoding == nil || name != trim(name) {
			d.fail(Unsupported, 0, fmt.Sprintf("splittool does not know the encoding %.40q", declared[2]))
			return
		}
		d.conf.raw, _ = encoding.NewDecoder().Bytes(text) // it replaces what it cannot read
	}
}

// forGoParser returns the file, at the same size, without what Go's parser would stop at.
// The entities stand for characters that it does not allow.
func (d *decoder) forGoParser() (text []byte, entities map[string]string) {
	text = bytes.Clone(d.conf.raw)
	is11 := version11().Match(text)
	// A declaration further on may lie in a comment, so only checkToken can object to it.
	if at := declaration().FindIndex(text); at != nil && at[0] == 0 {
		if !validDeclaration().Match(text[:at[1]]) {
			d.fail(Malformed, 0, `expected a declaration such as <?xml version="1.0" encoding="UTF-8"?>`)
		}
		copy(text, bytes.Repeat([]byte(" "), at[1]))
	} else if at != nil && !bytes.Contains(text[:at[0]], []byte("<![CDATA[")) {
		copy(text[at[0]:], "<?XML") // Go would check its version and encoding
	}
	d.hideBadBytes(text, is11)
	return text, d.hideControls(text, is11)
}

// hideBadBytes puts a question mark for each byte that XML allows nowhere, not even in a comment.
func (d *decoder) hideBadBytes(text []byte, is11 bool) {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		switch {
		case r == utf8.RuneError && size == 1:
			d.fail(Malformed, int64(at), "the file is not in UTF-8, and declares no other encoding")
			text[at] = '?'
		case isControl(r), r == 0xFFFE, r == 0xFFFF, is11 && 0x7F <= r && r <= 0x9F && r != 0x85:
			d.fail(Malformed, int64(at), fmt.Sprintf("XML does not allow the character %U", r))
			copy(text[at:at+size], "???")
		}
		at += size
	}
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

// standIn is the first of the private characters that carry control characters past Go's parser.
const standIn = 0x10FF00

// hideControls turns each reference such as &#1; into an entity, and returns those.
// Hive's delimiters leave such references, which only XML 1.1 allows.
func (d *decoder) hideControls(text []byte, is11 bool) map[string]string {
	entities := map[string]string{}
	if !bytes.Contains(text, []byte("&#")) { // the search below is slow
		return entities
	}
	for _, at := range reference().FindAllSubmatchIndex(text, -1) {
		if at[2] < 0 {
			continue
		}
		number := string(text[at[2]:at[3]])
		code, _ := strconv.ParseInt(number, 10, 32)
		if digits, isHex := strings.CutPrefix(number, "x"); isHex {
			code, _ = strconv.ParseInt(digits, 16, 32)
		}
		switch {
		case code == 0 || 0xD800 <= code && code <= 0xDFFF:
			d.fail(Malformed, int64(at[0]), fmt.Sprintf("XML does not allow the character &#%d;", code))
		case isControl(rune(code)) && !is11:
			d.fail(Malformed, int64(at[0]), fmt.Sprintf("XML 1.0 does not allow the character &#%d;", code))
		}
		if isControl(rune(code)) {
			text[at[2]-1] = '_'
			entities["_"+number] = string(rune(standIn + code))
		}
	}
	return entities
}

func showControls(value string) string {
	return strings.Map(func(r rune) rune {
		if standIn <= r && r < standIn+' ' {
			return r - standIn
		}
		return r
	}, value)
}

// checkToken finds the faults that Go's parser lets pass. Source is the token as the file has it.
func (d *decoder) checkToken(token xml.Token, source []byte, start int64) {
	switch token := token.(type) {
	case xml.StartElement:
		if d.depth == 0 && d.root != "" {
			d.fail(Malformed, start, "there is a second root element")
		}
		d.checkTag(token, source, start)
	case xml.CharData:
		if d.depth == 0 && len(bytes.Trim(source, " \t\r\n")) > 0 {
			d.fail(Malformed, start, "there is text outside the <configuration> element")
		}
	case xml.ProcInst:
		if strings.EqualFold(token.Target, "xml") {
			d.fail(Malformed, start, "nothing may come before <?xml …?>, not even an empty line")
		}
		rest := source[len("<?")+len(token.Target):]
		if strings.Contains(token.Target, ":") || rest[0] > ' ' && string(rest) != "?>" {
			d.fail(Malformed, start, "expected a plain name and a space after <?")
		}
	case xml.Directive:
		switch {
		case d.root != "" || d.hasDoctype || !bytes.HasPrefix(token, []byte("DOCTYPE")):
			d.fail(Malformed, start, "<! starts neither a comment nor CDATA here")
		case !plainDoctype().Match(source):
			d.fail(Unsupported, start, "splittool does not read what a DOCTYPE defines")
		}
		d.hasDoctype = true
	}
}

func (d *decoder) checkTag(element xml.StartElement, source []byte, start int64) {
	if len(element.Attr) > 0 && !spacedAttribute().Match(source) {
		d.fail(Malformed, start, "expected a space between attributes")
	}
	names := map[xml.Name]bool{}
	for _, attr := range element.Attr {
		if names[attr.Name] {
			d.fail(Malformed, start, "an element has the same attribute twice")
		}
		names[attr.Name] = true
		if attr.Name.Space == "xmlns" || attr.Name.Local == "xmlns" {
			d.namespaces[attr.Value] = true
		}
	}
	names[element.Name] = true
	for name := range names {
		// Go leaves a prefix that is not declared in place of its namespace.
		isBuiltIn := name.Space == "" || name.Space == "xmlns" || name.Space == "http://www.w3.org/XML/1998/namespace"
		if !isBuiltIn && !d.namespaces[name.Space] || strings.Contains(name.Local, ":") {
			d.fail(Malformed, start, "a name has a prefix, such as xi:, that no xmlns attribute declares")
		}
	}
}

// attributes returns those of a start tag, in which XML reads a tab or a line break as a space.
func attributes(element xml.StartElement, source []byte, entities map[string]string) []xml.Attr {
	if !bytes.ContainsAny(source, "\t\r\n") {
		return element.Attr
	}
	oneLine := strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ").Replace(string(source))
	parser := xml.NewDecoder(strings.NewReader(oneLine))
	parser.Entity = entities
	token, _ := parser.RawToken() // it has been parsed once already
	element, _ = token.(xml.StartElement)
	return element.Attr
}
