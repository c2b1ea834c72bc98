package secret

import (
	"slices"
	"strings"

	"splittool/internal/textfile"
)

// A pair is a name with the text on both sides of it, which says whether a value follows and what ends it.
type pair struct{ before, key, after string }

// appendPairs finds the value after each name of a secret.
func appendPairs(spans []span, text string) []span {
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isKeyByte(text[at]) {
			at++
		}
		if at == start || at == len(text) || text[at] == '/' || strings.HasPrefix(text[at:], "://") {
			continue
		}
		p := pair{text[:start], text[start:at], text[at:]}
		if !p.namesSecret() {
			continue
		}
		if value, ok := p.value(); ok && !isHarmless(p.after[value.start:value.end]) {
			spans = append(spans, span{at + value.start, at + value.end})
			at += value.end - 1
		}
	}
	return spans
}

// nearby is how far back a pair's surroundings are looked at. It keeps the search linear.
const nearby = 256

func (p pair) follows(chars string) bool {
	return p.before != "" && strings.IndexByte(chars, p.before[len(p.before)-1]) >= 0
}

func (p pair) startsLine() bool {
	before := strings.TrimRight(p.before[max(len(p.before)-nearby, 0):], " \t-")
	return before == "" || strings.HasSuffix(before, "\n")
}

// isTag reports whether the key is the name in an XML start tag.
func (p pair) isTag() bool {
	if before, hasPrefix := strings.CutSuffix(p.before, ":"); hasPrefix {
		p.before = strings.TrimSuffix(before, keyBefore(before, len(before)))
	}
	return p.follows("<")
}

func (p pair) namesSecret() bool {
	switch {
	case p.follows("?&;") && isQueryKey(p.key):
		return true
	case p.follows("/"):
		// A directory such as /token=abc/ is a table's partition, except in Teradata's JDBC strings.
		word := p.before[max(len(p.before)-nearby, 0):]
		return p.after[0] == '=' && IsKey(p.key) && strings.Contains(word[strings.LastIndexAny(word, wordEnds)+1:], "jdbc:")
	}
	return IsKey(p.key)
}

// Some formats give the name and the value a field each: Hadoop's XML and JSON, Spring, Kubernetes.
var valueField = textfile.Pattern(`^(?:\s*</name>\s*<value(>)|\\?["']?,?\s+\\?["']?value\\?["']?\s*[:=] *|",\s*"value":)`)

// value finds the secret in p.after.
func (p pair) value() (span, bool) {
	if near := p.after[:min(len(p.after), nearby)]; strings.Contains(near, "value") {
		if m := valueField().FindStringSubmatchIndex(near); m != nil && m[2] >= 0 {
			return p.element(p.after[m[1]:]), true
		} else if m != nil {
			return p.word(p.after[m[1]:], wordEnds), true
		}
	}
	rest, isQuoted := p.after, false
	if quote := quoteAt(rest); quote != "" && strings.HasSuffix(p.before, quote) {
		p.before = strings.TrimSuffix(p.before, quote)
		rest, isQuoted = strings.TrimPrefix(rest[len(quote):], "]"), true
	}
	sign := strings.TrimLeft(rest, " \t")
	isSpaced := len(sign) < len(rest)
	past := func(n int) string { return strings.TrimLeft(sign[n:], " \t") }
	switch {
	case sign == "":
	case strings.HasPrefix(sign, "->"), strings.HasPrefix(sign, "=>"), strings.HasPrefix(sign, ":="):
		return p.word(past(2), wordEnds), true
	case sign[0] == '=' && (isSpaced || quoteAt(past(1)) != ""):
		return p.word(past(1), p.assignmentEnds()), true
	case sign[0] == '=':
		return p.word(sign[1:], p.assignmentEnds()), true
	case sign[0] == ':' && isQuoted:
		// What lies within an object or a list has names of its own.
		if rest = strings.TrimLeft(sign[1:], " \t\r\n"); !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "[") {
			return p.word(rest, wordEnds+","), true
		}
	case sign[0] == ':':
		return p.afterColon(past(1))
	case sign[0] == '>' && (isQuoted || p.isTag()):
		value := p.element(sign[1:])
		isCDATA := strings.HasPrefix(sign, "><![")
		return value, isQuoted || isCDATA || strings.HasPrefix(p.after[value.end:], "</")
	case p.key[0] == '-' && (isSpaced || sign[0] == ','): // a flag, in a command or a list of its words
		if rest = strings.TrimLeft(sign, ", \t"); !strings.HasPrefix(strings.TrimLeft(rest, `"'`), "--") {
			return p.word(rest, wordEnds), true
		}
	case sign[0] == ',' && p.follows("(") && isQuoted && quoteAt(past(1)) != "": // a call, or Python's tuple
		return p.word(past(1), wordEnds), true
	case sign[0] == ',' && p.follows("(") && !isQuoted && !strings.HasPrefix(sign, ", "):
		// Scala's tuple. A list of columns has a space.
		return p.word(sign[1:], "\r\n"), true
	case isSpaced && !isCommonWord(p.key) && quoteAt(sign) != "": // SQL
		return p.word(sign, wordEnds), true
	case isSpaced && p.startsLine() && strings.Contains(p.key, ".") && !isClass(p.key): // spark-defaults.conf
		value := p.word(sign, wordEnds)
		return value, value.end == len(p.after) || strings.ContainsRune("\r\n", rune(p.after[value.end]))
	}
	return span{}, false
}

// assignmentEnds returns the characters that end the value of key=value.
func (p pair) assignmentEnds() string {
	switch {
	case p.follows("?&"), strings.HasSuffix(p.before, "&amp;"):
		return wordEnds + "&"
	case p.follows(";"):
		return "\r\n\";\x00"
	case p.startsLine() && strings.Contains(p.key, ".") && p.key[0] != '-': // a properties file
		return "\r\n"
	}
	return wordEnds
}

// afterColon tells a line of YAML or a header from a sentence or an exception's name.
func (p pair) afterColon(rest string) (span, bool) {
	word := upTo(rest[:min(len(rest), nearby)], wordEnds)
	first := strings.ToLower(strings.TrimRight(word, ".,;:)"))
	switch {
	case p.follows("$") || isClass(p.key) || slices.Contains(remarks, first):
		return span{}, false
	case hasEnding(p.key, "authorization") && slices.Contains(authSchemes, first):
		return p.word(strings.TrimLeft(rest[len(word):], " "), wordEnds+"'"), true
	case p.startsLine():
		return p.word(rest, "\r\n"), true
	case isCommonWord(p.key) && (len(word) < 16 || !strings.ContainsAny(word, "0123456789") || strings.Contains(word, ":")):
		return span{}, false // too plain for a token
	}
	return p.word(rest, wordEnds), true
}

var (
	remarks     = []string{"yes", "no", "none", "permission", "kind"} // as in MySQL's "using password: YES"
	authSchemes = []string{"basic", "bearer", "negotiate", "token", "apikey", "ntlm", "aws", "sharedkey"}
)

// word finds the value at the start of rest, which is the end of p.after.
func (p pair) word(rest, ends string) span {
	at := len(p.after) - len(rest)
	if quote := quoteAt(rest); quote != "" {
		at += len(quote)
		return span{at, at + quotedSize(p.after[at:], quote)}
	}
	if inner, ok := strings.CutPrefix(rest, "{"); ok {
		return span{at + 1, at + 1 + quotedSize(inner, "}")}
	}
	value := upTo(rest, ends)
	if ends == wordEnds || strings.HasSuffix(ends, ",") || p.follows("(") {
		value = strings.TrimRight(value, ",;)}]")
	}
	if p.follows("'") {
		value = strings.TrimSuffix(value, "'")
	}
	return span{at, at + len(value)}
}

// element is word for the text of an XML element.
func (p pair) element(rest string) span {
	at := len(p.after) - len(rest)
	if inner, ok := strings.CutPrefix(rest, "<![CDATA["); ok {
		at = len(p.after) - len(inner)
		return span{at, at + quotedSize(inner, "]]>")}
	}
	return span{at, at + len(upTo(rest, "<"))}
}

// quoteAt returns the quotation mark that starts a text. It is escaped if the text lies within JSON or XML.
func quoteAt(text string) string {
	for _, quote := range []string{`"`, `'`, `\"`, `\'`, "&quot;"} {
		if strings.HasPrefix(text, quote) {
			return quote
		}
	}
	return ""
}

// quotedSize returns how far it is to a closing mark that is neither escaped nor doubled, or else to the line's end.
func quotedSize(text, closing string) int {
	for i := 0; i < len(text); i++ {
		switch rest, closes := strings.CutPrefix(text[i:], closing); {
		case closes && strings.HasPrefix(rest, closing):
			i += 2*len(closing) - 1
		case closes, text[i] == '\n':
			return i
		case strings.HasPrefix(text[i:], `\\`+closing) && closing[0] == '\\':
			i += len(closing) + 1
		case text[i] == '\\':
			i++
		}
	}
	return len(text)
}
