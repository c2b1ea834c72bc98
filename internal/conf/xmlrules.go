package conf

// Hadoop's parser and Go's differ. This file has the differences that a real job.xml meets: how it was saved,
// text around it, and Hive's control characters. Rarer XML is Unsupported, so that it gets no wrong all-clear.

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"splittool/internal/textfile"
)

var (
	declaredEncoding = textfile.Pattern(`^(\s*<\?xml[^>]*encoding\s*=\s*["'])([^"']*)`)
	version11        = textfile.Pattern(`^<\?xml\s+version\s*=\s*["']1\.1`)
	usualDeclaration = textfile.Pattern(`^\s*(<\?xml +version *= *("1\.[01]"|'1\.[01]')` +
		`( +encoding *= *("[\w-]+"|'[\w-]+'))?( +standalone="(yes|no)")? *\?>)`)
	usualTag = textfile.Pattern(`^<([\w.-]+|configuration\s+xmlns:xi="[\w:/.]+"|` +
		`property +name="[^"\s]*" +value="[^"\t\r\n]*"( +final="\w*")?)\s*/?>$`)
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
	d.conf.raw = bytes.TrimPrefix(saved, []byte("\uFEFF"))
	if isUTF16 {
		d.conf.raw, _ = io.ReadAll(textfile.NewReader(bytes.NewReader(saved))) // it replaces what it cannot read
	}
	declared := declaredEncoding().FindSubmatch(d.conf.raw)
	if declared == nil {
		return
	}
	name := strings.ToUpper(string(declared[2]))
	switch {
	case isUTF16 && !strings.HasPrefix(name, "UTF-16"):
		d.fail(Malformed, 0, fmt.Sprintf("the file is saved as UTF-16, but declares %.40q", declared[2]))
	case isUTF16, name == "UTF-8", name == "UTF8":
	case strings.HasPrefix(name, "UTF-16"):
		d.fail(Malformed, 0, "the file declares UTF-16, but is not saved as that")
	default:
		encoding, _ := ianaindex.IANA.Encoding(name)
		if encoding == nil || strings.HasSuffix(name, "ASCII") { // Go's ASCII takes bytes that Hadoop's refuses
			d.fail(Unsupported, 0, fmt.Sprintf("splittool does not check the encoding %.40q", declared[2]))
			return
		}
		d.conf.raw, _ = encoding.NewDecoder().Bytes(d.conf.raw) // it replaces what it cannot read
	}
}

// forGoParser returns the file, at the same size, without what Go's parser would stop at.
// The entities stand for characters that it does not allow.
func (d *decoder) forGoParser() (text []byte, entities map[string]string) {
	text = bytes.Clone(d.conf.raw)
	is11 := version11().Match(text)
	// Go would refuse version 1.1, and any encoding but UTF-8.
	if at := usualDeclaration().FindSubmatchIndex(text); at != nil {
		if at[2] > 0 {
			d.fail(Malformed, int64(at[2]), "nothing may come before <?xml …?>, not even an empty line")
		}
		copy(text, bytes.Repeat([]byte(" "), at[1]))
	} else if bytes.HasPrefix(text, []byte("<?xml")) && !bytes.HasPrefix(text, []byte("<?xml-")) {
		d.fail(Unsupported, 0, `splittool reads only a declaration such as <?xml version="1.0" encoding="UTF-8"?>`)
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
		if token.Name.Local == "include" || token.Name.Local == "fallback" {
			d.fail(Unsupported, start, "splittool does not follow an XInclude")
		}
		if !usualTag().Match(source) {
			d.fail(Unsupported, start, "splittool does not check such attributes or prefixes")
		}
	case xml.CharData:
		if d.depth == 0 && len(bytes.Trim(source, " \t\r\n")) > 0 {
			d.fail(Malformed, start, "there is text outside the <configuration> element")
		}
	case xml.ProcInst:
		if strings.EqualFold(token.Target, "xml") && start > 0 {
			d.fail(Malformed, start, "nothing may come before <?xml …?>, not even an empty line")
		} else if !bytes.HasPrefix(source, []byte("<?xml-stylesheet ")) {
			d.fail(Unsupported, start, "splittool does not check what follows <?")
		}
	case xml.Directive:
		d.fail(Unsupported, start, "splittool does not read what a DOCTYPE defines")
	}
}
