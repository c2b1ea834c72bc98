package convert_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"splittool/convert"
	"splittool/format"
)

const manySplits = 4000 // enough for several runs

// manyLines returns the elements of a long list. Their paths hold what looks like the end of an element.
func manyLines() []string {
	lines := make([]string, manySplits)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{%s, "locations": ["h%d"], "fields": {"path": "/\"}},{]\\", "start": %d, "length": 5}}`,
			fileSplit, i, i)
	}
	return lines
}

// listOf puts element i on line i+2.
func listOf(lines []string, after string) string {
	return "{\"schema_version\": 1, \"splits\": [\n  " + strings.Join(lines, ",\n  ") + "\n]" + after + "}"
}

func TestRunsGiveTheBytesOfOneWriter(t *testing.T) {
	var split, meta bytes.Buffer
	w := format.NewWriter(&split, &meta, format.Header{Count: manySplits}, format.Options{})
	for i := range manySplits {
		if err := w.Write(format.NewFileSplit(`/"}},{]\`, int64(i), 5, fmt.Sprint("h", i))); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	changed := func(old, text string) string {
		lines := manyLines()
		lines[3000] = strings.Replace(lines[3000], old, text, 1)
		return listOf(lines, "")
	}
	doc := listOf(manyLines(), "")
	var compact, tabs bytes.Buffer
	if json.Compact(&compact, []byte(doc)) != nil || json.Indent(&tabs, []byte(doc), "", "\t") != nil {
		t.Fatal("the document is not valid")
	}
	for name, doc := range map[string]string{
		"a line each": doc, "compact": compact.String(), "tabs": tabs.String(),
		"a late key":    listOf(manyLines(), `, "layouts": []`),
		"a later list":  listOf(manyLines(), `, "$schema": [`+strings.Repeat("\n  {},", 50000)+"{}]"),
		"a large split": changed("{", "{"+strings.Repeat(" ", 300<<10)),
		"a huge split":  changed("{", "{"+strings.Repeat(" ", 2<<20)),
		"a stale entry": changed("{", `{"original_entry": "000000", `),
	} {
		got, result := build(t, doc)
		if got["job.split"] != split.String() || got["job.splitmetainfo"] != meta.String() || result.Splits != manySplits {
			t.Errorf("%s: other bytes, and %+v", name, result)
		}
	}
}

func TestWarningsAddUpOverRuns(t *testing.T) {
	for _, padding := range []int{0, 2 << 20} { // a huge split ends the runs
		lines := manyLines()
		for _, i := range []int{1500, 1501, 2500, 3999} {
			lines[i] = strings.Replace(lines[i], `"start": `, `"start": -`, 1)
		}
		lines[3000] = `{"input_length": 9,` + strings.Repeat(" ", padding) + lines[3000][1:]
		want := []string{
			".splits[1500].fields: no task can read from the start -1500 (4 splits in all)",
			".splits[3000].input_length: is 9, but the fields give 5; remove it to have it worked out",
		}
		if _, result := build(t, listOf(lines, "")); !slices.Equal(result.Warnings, want) {
			t.Errorf("padding %d: %q", padding, result.Warnings)
		}
	}
}

func TestFaultsAfterManyRuns(t *testing.T) {
	with := func(element string) string { return listOf(slices.Insert(manyLines(), 3000, element), "") }
	for want, doc := range map[string]string{
		`line 3002, column 3: .splits[3000]: missing key "class"`:          with(`{}`),
		"line 3002, column 12: .splits[3000].a: this key is repeated":      with(`{"a": 1, "a": 2}`),
		"line 3002, column 3: .splits[3000]: invalid character ','":        with(``),
		"line 3002, column 14: .splits[3000].class: invalid UTF-8":         with(`{"class": "` + "\xe4" + `"}`),
		"line 4002, column 4: .schema_version: this key is repeated":       listOf(manyLines(), `, "schema_version": 1`),
		"line 4002, column 4: .splits: this key is repeated":               listOf(manyLines(), `, "splits": []`),
		"line 4002, column 3: expected nothing after the end of the docum": listOf(manyLines(), `} {`),
		"line 4002, column 1: .splits: invalid character '}'":              strings.TrimSuffix(listOf(manyLines(), ""), "]}") + "}}",
	} {
		dir := t.TempDir()
		_, err := convert.FromJSON(dir, strings.NewReader(doc), nil)
		if err == nil || !strings.HasPrefix(err.Error(), want) || len(files(dir)) > 0 {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}
