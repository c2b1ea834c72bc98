package hadoop

import (
	"strings"
	"testing"
)

func TestSplitOfSeveralLines(t *testing.T) {
	for text, want := range map[string]string{
		"/a:0+10\n/b:0+20\n/c:0+30\n":                  "/a:0+10 /b:0+20 /c:0+30",
		"x Processing split: /a:0+10\r\n/b:0+20\r\n":   "/a:0+10 /b:0+20",
		"Paths:/a:0+1,/b:2+3InputFormatClass: a.B\n\n": "/a:0+1 /b:2+3",
		"/a:0+10\nand the table orders":                "",
		"OwnSplit\n/a:0+10":                            "",
	} {
		var got []string
		for _, r := range ParseRanges(text) {
			got = append(got, RangeText(r))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
