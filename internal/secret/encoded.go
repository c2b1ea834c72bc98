package secret

import (
	"strconv"
	"strings"
)

// appendEncoded finds the secrets in text that is URL-encoded, as a job's name is in its history's
// file name, and Streaming's commands are in job.xml.
func appendEncoded(spans []span, text string) []span {
	plusIsSpace := strings.Contains(text, "+-") || strings.Contains(text, "+%")
	if !plusIsSpace && strings.IndexByte(text, '%') < 0 {
		return spans
	}
	decoded := make([]byte, 0, len(text))
	offsets := make([]int, 1, len(text)+1) // in text, of each decoded byte
	for at := 0; at < len(text); {
		c, size := decodeByte(text[at:], plusIsSpace)
		at += size
		decoded, offsets = append(decoded, c), append(offsets, at)
	}
	for _, s := range findPlain(string(decoded)) {
		spans = append(spans, span{offsets[s.start], offsets[s.end]})
	}
	return spans
}

func decodeByte(text string, plusIsSpace bool) (c byte, size int) {
	if text[0] == '+' && plusIsSpace {
		return ' ', 1
	}
	if text[0] == '%' && len(text) >= len("%3D") {
		if code, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return byte(code), len("%3D")
		}
	}
	return text[0], 1
}
