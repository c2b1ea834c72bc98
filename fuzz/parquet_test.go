package fuzz

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"testing"

	"splittool/internal/records/parquet"
)

// FuzzParquet holds that any file gives rows of JSON or an error.
func FuzzParquet(f *testing.F) {
	for _, name := range []string{"int96", "v2-deltas-zstd"} {
		data, err := os.ReadFile("../testdata/rows/parquet/" + name + ".parquet")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parquet.Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		var columns []int
		for i := range file.Columns() {
			columns = append(columns, i)
		}
		rows := 0
		for g := range file.Groups(0, int64(len(data)), true) {
			_ = file.Rows(g, columns, func(row []byte) error { // Damage is a fair answer.
				if !json.Valid(row) {
					t.Fatalf("a row is not JSON: %s", row)
				}
				if rows++; rows > 10_000 {
					return io.EOF
				}
				return nil
			})
		}
	})
}
