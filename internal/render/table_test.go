package render

import (
	"strings"
	"testing"
)

func TestShortAndFullBatchesLookTheSame(t *testing.T) {
	for _, count := range []int{1, batchSize, 2*batchSize + 1} {
		var out strings.Builder
		table := NewTable(&out, 3, 1)
		table.Titles = func() ([]string, error) { return []string{"A", "SIZE", "C"}, nil }
		for range count {
			if err := table.Row("日本", "7"); err != nil {
				t.Fatal(err)
			}
		}
		wide := strings.Repeat("x", widest+1)
		if err := table.Row(wide, "8", "z"); err != nil {
			t.Fatal(err)
		}
		want := "A     SIZE  C\n" + strings.Repeat("日本     7\n", count) + wide + "  8  z\n"
		if err := table.Flush(); err != nil || out.String() != want {
			t.Errorf("%d rows: got %.80q and %v", count, out.String(), err)
		}
	}
}
