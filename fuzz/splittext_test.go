package fuzz

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"splittool/internal/mapreduce/splittext"
)

func FuzzSplitText(f *testing.F) {
	var texts map[string]string
	data, err := os.ReadFile("../internal/mapreduce/splittext/testdata/printed.json")
	if err != nil {
		f.Fatal(err)
	} else if err := json.Unmarshal(data, &texts); err != nil {
		f.Fatal(err)
	}
	for _, text := range texts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := splittext.Parse(text, nil)
		if s == nil {
			return
		}
		if _, known := s.LookupClass(s.Class); !known || s.Length < 0 {
			t.Fatalf("got the class %q and the length %d", s.Class, s.Length)
		}
		for _, in := range s.Inputs {
			if !strings.Contains(text, in.Path) || in.Start < 0 || in.Length < 0 {
				t.Fatalf("got the range %+v, which the text does not have", in)
			}
		}
	})
}
