package blame

import (
	"slices"
	"testing"
)

// The error is that of Spark 4.1 for a line of JSON that is cut short.
func TestQuotedJSONIsOneValue(t *testing.T) {
	const record = `{"id":11694,"item":"item`
	got := quotedIn(`com.fasterxml.jackson.core.io.JsonEOFException: Unexpected end-of-input: expected close marker for Object ` +
		`(start marker at [Source: (byte[])"` + record + `"; line: 1, column: 1])`)
	if !slices.Equal(got, []string{record}) {
		t.Errorf("got %q, want %q", got, record)
	}
}
