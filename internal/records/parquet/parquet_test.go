package parquet

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/records/table"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/rows/parquet/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

func readRange(t *testing.T, data []byte, start, length int64) (rows []any, err error) {
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var columns []int
	for i := range f.Columns() {
		columns = append(columns, i)
	}
	for g := range f.Groups(start, length, true) {
		if err := f.Rows(g, columns, func(row []byte) error { rows = append(rows, parse(t, row)); return nil }); err != nil {
			return rows, err
		}
	}
	return rows, nil
}

func TestRowsAreThoseOfArrow(t *testing.T) {
	var want []any
	for line := range bytes.Lines(fixture(t, "rows.jsonl")) {
		want = append(want, parse(t, line))
	}
	for _, name := range []string{"snappy", "gzip", "brotli", "lz4", "plain-checksums", "v2-deltas-zstd", "int96"} {
		got, err := readRange(t, fixture(t, name+".parquet"), 0, 1<<20)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAGroupGoesToTheRangeWithItsMiddle(t *testing.T) {
	data, middles := fixture(t, "plain-checksums.parquet"), parse(t, fixture(t, "middles.json")).([]any)
	for i, want := range [][2]int{{0, 15}, {15, 15}, {30, 10}} {
		middle := int64(middles[i].(float64))
		before, _ := readRange(t, data, 0, middle)
		at, _ := readRange(t, data, middle, 1)
		if got := [2]int{len(before), len(at)}; got != want {
			t.Errorf("rows before and at byte %d: %v, want %v", middle, got, want)
		}
	}
}

func TestDamageFollowsTheRowsBeforeIt(t *testing.T) {
	data := fixture(t, "plain-checksums.parquet")
	at := bytes.Index(data, []byte(`é"12`))
	data[at]++
	rows, err := readRange(t, data, 0, 1<<20)
	damage, ok := errors.AsType[*table.Damage](err)
	if !ok || len(rows) != 15 || damage.Where != "row group 1, column text" || damage.Offset > int64(at) {
		t.Errorf("%d rows, %#v", len(rows), err)
	}
}

func TestCutAndChangedFiles(t *testing.T) {
	for _, name := range []string{"int96.parquet", "v2-deltas-zstd.parquet"} {
		data := fixture(t, name)
		for at := 0; at < len(data); at += 11 {
			if _, err := readRange(t, data[:at], 0, 1<<20); !errors.As(err, new(*table.Damage)) {
				t.Fatalf("%s cut at %d: %v", name, at, err)
			}
			data[at] ^= 0x55
			if _, err := readRange(t, data, 0, 1<<20); err != nil && strings.Contains(err.Error(), "runtime error") {
				t.Errorf("%s changed at %d: %v", name, at, err)
			}
			data[at] ^= 0x55
		}
	}
}

func TestEncryptedFooter(t *testing.T) {
	if _, err := readRange(t, []byte("PARE\x00\x00\x00\x00PARE"), 0, 12); !errors.As(err, new(table.Unsupported)) {
		t.Error(err)
	}
}
