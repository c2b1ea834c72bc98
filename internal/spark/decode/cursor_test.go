package decode

import (
	"bytes"
	"testing"
)

func TestPlainTextEndsAtTheFirstOddByte(t *testing.T) {
	const size = 19 // two words, and some bytes more
	for b := range 256 {
		for at := range size {
			for _, filler := range []string{" ", "#", "]", "~"} { // each is next to an odd byte
				text := bytes.Repeat([]byte(filler), size)
				text[at] = byte(b)
				want := size
				if b < ' ' || b > '~' || b == '"' || b == '\\' {
					want = at
				}
				if got := plainLength(text); got != want {
					t.Fatalf("%q gives %d, want %d", text, got, want)
				}
			}
		}
	}
}
