package records

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"splittool/format"
)

// WarnOfQuotedBreaks looks at the start of a few files. It returns a warning if one is CSV with a line break
// between quotes, and else "".
func (f *Files) WarnOfQuotedBreaks(paths []string) string {
	const files, enough = 3, 256 << 10
	paths = slices.Compact(paths)
	for _, path := range paths[:min(len(paths), files)] {
		var head []byte
		err := f.Read(Part{Range: format.Range{Path: path, Length: math.MaxInt64}, Assumed: true, OnlyText: true}, func(rec *Record) error {
			if head = append(append(head, rec.Value...), '\n'); len(head) > enough {
				return io.EOF
			}
			return nil
		})
		if err != nil && err != io.EOF {
			return "" // the others are likely as hard to read
		}
		if slices.ContainsFunc([]rune(",;\t|"), func(separator rune) bool { return hasQuotedBreak(head, separator) }) {
			return path + " has line breaks within quotes. A reader of lines silently makes several rows of such a record. " +
				"Spark needs the option multiLine=true, and then cuts no file"
		}
	}
	return ""
}

// hasQuotedBreak takes text for CSV only if all its records have the same number of fields.
func hasQuotedBreak(text []byte, separator rune) (found bool) {
	in := csv.NewReader(bytes.NewReader(text))
	in.Comma, in.ReuseRecord = separator, true
	for {
		fields, err := in.Read()
		if err != nil { // the text may end within a record
			return found && (err == io.EOF || errors.Is(err, csv.ErrQuote) && in.InputOffset() == int64(len(text)))
		}
		found = found || len(fields) > 1 && slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(field, "\n") })
	}
}
