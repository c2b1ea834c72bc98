package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A row is a split as Java's expected.jsonl has it. Our rows and our document each have part of it.
type row struct {
	Class       string         `json:"class"`
	Offset      any            `json:"offset,omitempty"`
	InputLength any            `json:"input_length,omitempty"`
	Locations   []string       `json:"locations,omitempty"`
	Inputs      []any          `json:"inputs,omitempty"`
	Fields      map[string]any `json:"fields"`
	Shown       map[string]any `json:"shown,omitempty"` // what rows have among their fields and the document lacks
}

type document struct {
	Splits []row `json:"splits"`
}

// quoteLongs makes strings of the integers beyond 2^53, as the document does.
var quoteLongs = cmp.FilterValues(func(x, y any) bool { return isLong(x) || isLong(y) },
	cmp.Transformer("quote", func(v any) string { return fmt.Sprint(v) }))

func isLong(v any) bool {
	number, _ := v.(json.Number)
	n, _ := number.Int64()
	return n >= 1<<53 || n <= -1<<53
}

// readsAsExpected compares all that splittool reads in a job with the job's expected.jsonl.
func readsAsExpected(t *testing.T, dir string) []row {
	t.Helper()
	want := decodeAll[row](t, readFile(t, dir, "expected.jsonl"))
	got := decodeAll[document](t, splittool(t, "dump", "--format", "json", dir))[0].Splits
	rows := decodeAll[row](t, splittool(t, "dump", "--format", "jsonl", dir))
	if len(want) == 0 || len(got) != len(want) || len(rows) != len(want) {
		t.Fatalf("Java wrote %d splits; the document has %d and the rows %d", len(want), len(got), len(rows))
	}
	for i := range want {
		got[i].Inputs = append([]any{}, rows[i].Inputs...)
		got[i].Shown = maps.Clone(want[i].Shown)
		for name := range got[i].Shown {
			got[i].Shown[name] = rows[i].Fields[name]
		}
		if want[i].Offset == nil { // the single file of Hadoop 0.20 stores none
			got[i].Offset = nil
		}
		if diff := cmp.Diff(want[i], got[i], quoteLongs); diff != "" {
			t.Fatalf("split %d (-Java +splittool):\n%s", i, diff)
		}
	}
	return want
}
