package staging

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/dump"
	"splittool/format"
	"splittool/internal/jobgen"
)

// describeAll spells out every split and the error after them.
func describeAll(src format.Source) (lines []string) {
	err := format.Each(src, func(s *format.Split) error {
		lines = append(lines, fmt.Sprint(s.Index, s.Class, s.Offset, s.Locations, s.Fields, s.Inputs, s.Classes, s.Notes))
		return nil
	})
	return append(lines, fmt.Sprint(err))
}

func TestReadingAheadChangesNothing(t *testing.T) {
	var split, meta bytes.Buffer
	if err := jobgen.Write(&split, &meta, 5000); err != nil {
		t.Fatal(err)
	}
	jobs := [][2][]byte{{split.Bytes(), meta.Bytes()}, {split.Bytes()[:500_000], meta.Bytes()}}
	// Without entries, the records of any fixtures can follow one another, for many batches.
	mixed := []byte("SPL\x00\x00\x00\x01")
	for _, name := range slices.Repeat([]string{"multiple-inputs", "hive-orc", "parquet", "map-side-join", "db-rows", "combine"}, 50) {
		data, err := os.ReadFile(filepath.Join("../../testdata/corpus", name, format.SplitFile))
		if err != nil {
			t.Fatal(err)
		}
		mixed = append(mixed, data[7:]...)
	}
	for i, job := range append(jobs, [2][]byte{mixed}) {
		open := func() format.Source {
			if job[1] == nil {
				return format.NewReader(bytes.NewReader(job[0]), nil, format.Options{})
			}
			return format.NewReader(bytes.NewReader(job[0]), bytes.NewReader(job[1]), format.Options{})
		}
		decoded := readAhead(open(), Fields)
		if got, want := describeAll(decoded), describeAll(open()); len(want) < 500 || !slices.Equal(got, want) {
			t.Errorf("job %d: %d lines differ from the %d read directly", i, len(got), len(want))
		}
		decoded.relay.Stop()
		var got, want strings.Builder
		decoded = readAhead(open(), Ranges)
		_, _ = dump.JSONL(&got, decoded), dump.JSONL(&want, open())
		if got.String() != want.String() {
			t.Errorf("job %d: rows differ when only ranges are asked for", i)
		}
		decoded.relay.Stop()
		readAhead(open(), Fields).relay.Stop() // must return although nothing was taken
	}
}
