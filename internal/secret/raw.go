package secret

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Strings returns the runs of text in bytes of unknown layout, as strings(1) would.
// Secrets are hidden unless show is set.
func Strings(raw string, show bool) []string {
	const shortest = 4
	var found []string
	eachRun(raw, func(run span, secrets []span) {
		text := raw[run.start:run.end]
		if len(text) < shortest {
			return
		}
		if !show {
			text = replace(text, secrets)
		}
		found = append(found, text)
	})
	return found
}

// Blank overwrites each byte of a secret with '*', so that all other bytes keep their offsets.
func Blank(raw string) string {
	blanked := []byte(raw)
	eachRun(raw, func(run span, secrets []span) {
		for _, s := range secrets {
			copy(blanked[run.start+s.start:], strings.Repeat("*", s.end-s.start))
		}
	})
	return string(blanked)
}

// eachRun visits each run of printable text, with the places of the secrets within it.
func eachRun(raw string, visit func(run span, secrets []span)) {
	afterKey := false
	for at := 0; at < len(raw); {
		run := span{at, at + printableSize(raw[at:])}
		if run.end == at {
			_, size := utf8.DecodeRuneInString(raw[at:])
			at += size
			continue
		}
		at = run.end
		// A string's size is often itself printable, and would pass for its first letter.
		if size := int(raw[run.start]); size < utf8.RuneSelf && size == run.end-run.start-1 {
			run.start++
		}
		text := raw[run.start:run.end]
		secrets := appendSizedValues(find(text), text)
		// A map is written as a key and then its value.
		isValue := afterKey && len(text) > 1
		if isValue && !isHarmless(text) {
			secrets = []span{{0, len(text)}}
		}
		if len(text) > 1 {
			afterKey = endsInKey(text, raw[run.end:])
		}
		visit(run, secrets)
	}
}

func printableSize(raw string) int {
	end := strings.IndexFunc(raw, func(r rune) bool { return !strconv.IsPrint(r) || r == utf8.RuneError })
	if end < 0 {
		return len(raw)
	}
	return end
}

// endsInKey reports whether a run of text ends in the name of a secret.
func endsInKey(text, after string) bool {
	// Java serialization starts the next string with 't' and a size of two bytes.
	trimmed, mayBeJava := strings.CutSuffix(text, "t")
	if mayBeJava && strings.HasPrefix(after, "\x00") && endsInKey(trimmed, "") {
		return true
	}
	key := keyBefore(text, len(text))
	return IsKey(key) && !strings.HasSuffix(text, "/"+key)
}

// appendSizedValues finds a value whose size is printable, so that it is in one run with its key.
func appendSizedValues(spans []span, text string) []span {
	for at := max(len(text)-utf8.RuneSelf, 1); at < len(text); at++ {
		if int(text[at]) == len(text)-at-1 && IsKey(keyBefore(text, at)) {
			return append(spans, span{at + 1, len(text)})
		}
	}
	return spans
}
