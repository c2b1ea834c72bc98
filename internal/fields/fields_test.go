package fields

import (
	"slices"
	"testing"

	"splittool/format"
	"splittool/internal/secret"
)

func TestSecretsAreHiddenByTheirKeys(t *testing.T) {
	list := func(name, a, b string) format.Field {
		return format.Field{Name: name, Kind: format.List, Fields: []format.Field{stringField("", a), stringField("", b)}}
	}
	s := &format.Split{Class: "com.example.Split", Fields: []format.Field{
		stringField("password", "one"), list("keys", "user", "db.password"), list("values", "etl", "two"),
	}}
	// Hiding comes first, to show that it leaves the split as it was.
	for _, c := range []struct {
		open bool
		want []string
	}{{false, []string{secret.Mask, "etl", secret.Mask}}, {true, []string{"one", "etl", "two"}}} {
		all := All(s, secret.Screen{Open: c.open})
		if got := []string{all[0].Text, all[2].Fields[0].Text, all[2].Fields[1].Text}; !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestDescribeOpensNestedSplitsAndQuotesSpaces(t *testing.T) {
	inner := format.Field{Name: "split", Kind: format.Nested, Text: "com.example.Inner",
		Fields: []format.Field{stringField("query", "a b"), {Name: "part", Kind: format.Int, Int: 3}}}
	got := Describe(&format.Split{Class: "com.example.Outer", Fields: []format.Field{inner}}, secret.Screen{})
	if want := []string{`query="a b"`, "part=3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileSplitHasNothingBesidesItsRange(t *testing.T) {
	s := format.NewFileSplit("/a", 0, 1)
	if more, files := BesidesRanges(s, secret.Screen{}), Files(s); more != nil || files != nil {
		t.Errorf("got %q and %v", more, files)
	}
}

func TestElasticsearchSettingsBecomeFields(t *testing.T) {
	got := openSettings([]format.Field{stringField("settings", "#saved=today\r\nes.nodes=es1\\:9200\r\n")})[0].Fields
	if len(got) != 1 || got[0].Name != "es.nodes" || got[0].Text != "es1:9200" {
		t.Errorf("got %v", got)
	}
}
