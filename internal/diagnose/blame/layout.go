package blame

import (
	"bytes"
	"cmp"
	"slices"

	"splittool/internal/textfile"
)

// A layout is how records are divided into fields. The zero value is free text.
type layout struct {
	isJSON    bool
	separator byte
	fields    int
}

func (l layout) compare(other layout) int {
	if l.isJSON != other.isJSON {
		if l.isJSON {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(l.separator, other.separator), l.fields-other.fields)
}

// A log's message may hold any separator.
var logLine = textfile.Pattern(`^(?:.{0,60}[ \[])?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[ \]:]` +
	`|^\S+ \S+ \S+ \[\d\d/|^\[?(?:\w{3} )?\w{3} [ \d]\d \d\d:\d\d:[\d.]+ |^\d{4}-\d\d-\d\dT[\d:.+Z-]+ \w` + // Apache and syslog
	`|^\tat |^\t\.\.\. \d|^Caused by: |^[\w.]+(?:Exception|Error)(?::|$)`)

// layoutOf finds the layout that nine in ten of some records have.
func layoutOf(sample [][]byte) layout {
	most := func(has func([]byte) bool) bool {
		return 10*len(slices.DeleteFunc(slices.Clone(sample), has)) <= len(sample)
	}
	switch {
	case len(sample) == 0 || most(func(line []byte) bool { return bytes.IndexByte(line, 0) >= 0 }): // UTF-16, or no text
		return layout{}
	case most(func(line []byte) bool {
		line = bytes.TrimSpace(line)
		return bytes.HasPrefix(line, []byte("{")) && bytes.HasSuffix(line, []byte("}"))
	}):
		return layout{isJSON: true}
	case most(logLine().Match):
		return layout{}
	}
	for _, separator := range []byte("\x01\t|;,") {
		count := func(line []byte) int {
			n, _ := eachField(line, separator, func(int, []byte) {})
			return n
		}
		counts := make([]int, len(sample))
		for i, line := range sample {
			counts[i] = count(line)
		}
		slices.Sort(counts)
		if usual := counts[len(counts)/2]; usual > 1 && most(func(line []byte) bool { return count(line) == usual }) {
			return layout{separator: separator, fields: usual}
		}
	}
	return layout{}
}

// eachField visits the fields of a line, without their quotes. It returns their number, and whether a quote is left open.
func eachField(line []byte, separator byte, visit func(index int, field []byte)) (count int, isOpen bool) {
	for ; ; count++ {
		start, end := 0, 0
		if len(line) > 0 && line[0] == '"' {
			if start, end = 1, closingQuote(line); end < 0 {
				return count + 1, true
			}
		}
		next := end
		for next < len(line) && line[next] != separator {
			next++
		}
		visit(count, line[start:cmp.Or(end, next)])
		if next == len(line) {
			return count + 1, false
		}
		line = line[next+1:]
	}
}

// closingQuote passes over a quote that is doubled, or has a backslash before it. It returns -1 if there is none.
func closingQuote(field []byte) int {
	escaped := -1
	for i := 1; i < len(field); i++ {
		switch {
		case field[i] != '"':
		case i+1 < len(field) && field[i+1] == '"' && field[i-1] != '\\':
			i++
		case field[i-1] == '\\':
			escaped = i // unless the text ends in a backslash
		default:
			return i
		}
	}
	return escaped
}

// inNumber marks the bytes of numbers, dates and times.
var inNumber = func() (marks [256]bool) {
	for _, b := range []byte("0123456789+-.,:/ TZeE") {
		marks[b] = true
	}
	return marks
}()

func isNumber(field []byte) bool {
	for _, b := range field {
		if !inNumber[b] {
			return false
		}
	}
	return true
}

// isMissing reports whether a field has one of the usual words for no value.
func isMissing(field []byte) bool {
	field = bytes.Trim(field, " #()<>")
	is := func(word string) bool { return bytes.EqualFold(field, []byte(word)) }
	return len(field) <= len("-infinity") && slices.ContainsFunc(noValue, is)
}

var noValue = []string{"null", `\N`, "na", "n/a", "nan", "none", "nil", "?", "inf", "-inf", "infinity", "-infinity", "unknown"}
