// Package secret hides passwords, keys and tokens in what is shown to a user.
//
// It knows a secret by what stands around it: a URL, or a name such as "password". A secret that
// stands alone cannot be told from other text.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Mask is shown in place of a secret.
const Mask = "***"

// A span is the place of one secret in a text.
type span struct{ start, end int }

// Hide replaces each secret in free text with [Mask]: the passwords and tokens of URLs, and the value
// after each name that [IsKey]. Text without a secret is returned as it is, and so is Hide's own result.
func Hide(text string) string {
	// A secret can mask the marks around another. Each round takes away some text that is not a mask.
	for spans := find(text); len(spans) > 0; spans = find(text) {
		text = replace(text, spans)
	}
	return text
}

// HidePath is Hide for a path or URL. It is fast enough to call for every split of a large job.
func HidePath(path string) string {
	if strings.IndexByte(path, '@') < 0 && strings.IndexByte(path, '?') < 0 && strings.IndexByte(path, ';') < 0 {
		return path
	}
	return Hide(path)
}

// Value returns a property's value for showing.
func Value(property, value string) string {
	if IsKey(property) && !isHarmless(value) {
		return Mask
	}
	return Hide(value)
}

// isHarmless reports whether a value is a switch, unset or already hidden, and so no secret whatever its name.
func isHarmless(value string) bool {
	return strings.Trim(value, "*") == "" || value == "true" || value == "false" || value == "null"
}

func find(text string) []span { return appendEncoded(findPlain(text), text) }

func findPlain(text string) []span {
	spans := appendPairs(nil, text)
	if strings.IndexByte(text, '@') >= 0 {
		spans = appendURLPasswords(spans, text)
	}
	for _, p := range patterns {
		if strings.Contains(text, p.hint) {
			for _, m := range p.compile().FindAllStringSubmatchIndex(text, -1) {
				spans = append(spans, span{m[2], m[3]})
			}
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool { return isHarmless(text[s.start:s.end]) })
}

func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			b.WriteString(text[done:s.start])
			b.WriteString(Mask)
		}
		done = max(done, s.end)
	}
	b.WriteString(text[done:])
	return b.String()
}

// Any of these ends a URL or a value that stands in free text.
const wordEnds = " \t\r\n\"<>\x00"

// upTo returns text up to the first of some characters.
func upTo(text, ends string) string {
	if i := strings.IndexAny(text, ends); i >= 0 {
		return text[:i]
	}
	return text
}
