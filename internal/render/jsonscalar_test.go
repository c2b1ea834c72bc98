package render

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestEveryByteIsEscapedInEveryPlace(t *testing.T) {
	for size := 1; size <= 25; size++ {
		for at := range size {
			for b := range 256 {
				s := strings.Repeat("a", at) + string([]byte{byte(b)}) + strings.Repeat("~", size-at-1)
				quoted := AppendJSONString(nil, s)
				var back string
				if err := json.Unmarshal(quoted, &back); err != nil || back != strings.ToValidUTF8(s, "\uFFFD") ||
					!utf8.Valid(quoted) || strings.ContainsFunc(string(quoted), unicode.IsControl) {
					t.Fatalf("%q was written as %q: %v", s, quoted, err)
				}
			}
		}
	}
}
