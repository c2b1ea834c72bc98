package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"splittool/internal/records/orc"
	"splittool/internal/records/table"
)

// FuzzORC holds that any bytes give rows of JSON, damage or a refusal.
func FuzzORC(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/rows/orc/*.orc")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		stops := func(err error) bool {
			if err != nil && !errors.Is(err, errEnough) &&
				!errors.As(err, new(*table.Damage)) && !errors.As(err, new(table.Unsupported)) {
				t.Fatalf("neither damage nor a refusal: %v", err)
			}
			return err != nil
		}
		file, err := orc.Open(bytes.NewReader(data), int64(len(data)))
		if stops(err) {
			return
		}
		var columns []int
		for i := range file.Columns() {
			columns = append(columns, i)
		}
		printed := 0
		check := func(row []byte) error {
			if !json.Valid(row) {
				t.Fatalf("not JSON: %q", row)
			}
			if printed += len(row); printed > 1<<20 {
				return errEnough
			}
			return nil
		}
		for g, err := range file.Groups(0, int64(len(data)), true) {
			if stops(err) || stops(file.Rows(g, columns, check)) {
				return
			}
		}
	})
}
