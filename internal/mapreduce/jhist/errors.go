package jhist

import (
	"fmt"
	"strconv"
	"strings"
)

// An Error says where a history departs from its format. A failure to read the file at all is
// passed on as the underlying reader gave it.
type Error struct {
	Offset          int64  // in a file saved as UTF-16, that in the same text as UTF-8
	Field           string // such as "event.counters.groups", or ""
	Expected, Found string

	// Truncated says that the file only ends too soon, as one does that is still being written.
	Truncated bool
}

func (e *Error) Error() string {
	where := fmt.Sprintf("offset %d", e.Offset)
	if e.Field != "" {
		where += ", field " + e.Field
	}
	return fmt.Sprintf("%s: expected %s, found %s", where, e.Expected, e.Found)
}

func truncated(offset int, expected string) *Error {
	return &Error{Offset: int64(offset), Expected: expected, Found: "the end of the file", Truncated: true}
}

// in adds the field that holds the place of the error.
func (e *Error) in(field string) *Error {
	field = strings.Trim(excerpt([]byte(field)), `"`) // the name comes from the file
	e.Field = strings.TrimSuffix(field+"."+e.Field, ".")
	return e
}

// excerpt quotes the start of some unexpected bytes.
func excerpt(data []byte) string {
	const most = 40
	if len(data) > most {
		return strconv.QuoteToASCII(string(data[:most]) + "...")
	}
	return strconv.QuoteToASCII(string(data))
}
