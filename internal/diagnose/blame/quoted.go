package blame

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"splittool/internal/textfile"
)

var quote = textfile.Pattern(`"([^"]{1,200})"|(?:^|[^\w])b?'([^']{1,200})'`)

// Jackson quotes the record that it could not parse, and leaves the quotes within it as they are.
var jsonSource = textfile.Pattern(`\[Source: \([^)]*\)"(.+?)"(?:\[truncated \d+ \w+\])?; line: `)

// The error of a failed cast quotes its types too.
var typeName = textfile.Pattern(`^(?:STRING|INT|BIGINT|SMALLINT|TINYINT|DOUBLE|FLOAT|BOOLEAN|DATE|TIMESTAMP\w*|DECIMAL\(.*\))$`)

var emptyValue = textfile.Pattern(`(?:: |value )(?:""|b?'(?:\\n)?')(?:\s|$)|: empty String$`)

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// quotedIn returns the values that an error quotes.
func quotedIn(root string) (values []string) {
	// A helpful NullPointerException quotes code, and a KeyError quotes what the record lacks.
	if strings.Contains(root, "NullPointerException") || strings.HasPrefix(root, "KeyError") {
		return nil
	}
	if m := jsonSource().FindStringSubmatch(root); m != nil {
		return m[1:]
	}
	for _, m := range quote().FindAllStringSubmatch(root, 5) {
		value := strings.TrimSuffix(m[1]+m[2], `\n`) // Python leaves the line's end on the last field
		if strings.ContainsFunc(value, isWord) && !typeName().MatchString(value) && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// holds reports whether a record has a value, other than as a part of a longer word or number.
func holds(record []byte, value string) bool {
	for from := 0; ; from++ {
		at := bytes.Index(record[from:], []byte(value))
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRune(record[:from])
		after, _ := utf8.DecodeRune(record[from+len(value):])
		if !isWord(before) && !isWord(after) {
			return true
		}
	}
}
