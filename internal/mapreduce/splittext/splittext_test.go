package splittext

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/hadoop"
)

// testdata/printed.json has what the real class printed for the first split of some folders of testdata/classes.
func TestRealTexts(t *testing.T) {
	var texts map[string]string
	data, err := os.ReadFile("testdata/printed.json")
	if err != nil {
		t.Fatal(err)
	} else if err := json.Unmarshal(data, &texts); err != nil {
		t.Fatal(err)
	}
	for name, text := range texts {
		data, err := os.ReadFile("../../../testdata/classes/" + name + "/expected.jsonl")
		if err != nil {
			t.Fatal(err)
		}
		var want struct {
			Class  string
			Length int64 `json:"input_length"`
			Inputs []format.Range
		}
		if err := json.NewDecoder(strings.NewReader(string(data))).Decode(&want); err != nil {
			t.Fatal(err)
		}
		got := Parse(text, nil)
		if got == nil || got.Class != want.Class || got.HasLength && got.InputLength != want.Length ||
			got.Inputs != nil && len(got.Inputs) != len(want.Inputs) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
			continue
		}
		for end := range text {
			if cut := Parse(text[:end], nil); cut != nil && cut.HasLength && cut.Length != got.Length {
				t.Errorf("%q gives the length %d, and the whole text %d", text[:end], cut.Length, got.Length)
			}
		}
	}
}

func TestTextsThatTellNothingForCertain(t *testing.T) {
	for _, text := range []string{
		"/a:0+10",
		"com.example.OwnSplit@1b6d3586",
		"Split(tablename=t, scan=, startrow=a, endrow=b, endrow=c, regionLocation=rs1, regionname=3b)",
		"name >= 'R AND D' AND name < 'S'",
		"name >= 'R' AND name < 'S",
		"TezGroupedSplit{wrappedSplits=[Own{x}, /b:0+2], wrappedInputFormatName='a.B', locations=null, rack='null', length=2}",
		"TezGroupedSplit{wrappedSplits=[/b:0+2], wrappedInputFormatName='a.B', locations=null, rack='null', length=9}",
	} {
		if s := Parse(text, nil); s != nil {
			t.Errorf("%q: got %+v, want nil", text, s)
		}
	}
}

func TestPastedLines(t *testing.T) {
	const group = "TezGroupedSplit{wrappedSplits=[/a, b:0+1, a.TextInputFormat:/c:5+2], wrappedInputFormatName='a.B', " +
		"locations=[dn1], rack='null', length=3}"
	for line, want := range map[string]string{
		group:                      "/a, b:0+1|/c:5+2",
		"INFO split: " + group:     "/a, b:0+1|/c:5+2",
		"Processing split: /a:0+1": "/a:0+1",
		"Processing split: OrcSplit [/a, start=3, length=9, isOriginal=true]": "/a:3+9",
		"org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat:/link:0+0":       "",
	} {
		var got []string
		for _, r := range Ranges(line) {
			got = append(got, hadoop.RangeText(r))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
