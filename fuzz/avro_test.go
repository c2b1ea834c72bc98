package fuzz

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/records/avro"
	"splittool/internal/records/table"
)

// Any file gives rows that are JSON, and then at most damage or a refusal.
func FuzzAvro(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/rows/avro/*.avro")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, uint16(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, start uint16) {
		err := readAvro(data, int64(start))
		if err != nil && !errors.As(err, new(*table.Damage)) && !errors.As(err, new(table.Unsupported)) {
			t.Fatal(err)
		}
	})
}

func readAvro(data []byte, start int64) error {
	file, err := avro.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	var columns []int
	for i := range file.Columns() {
		columns = append(columns, i)
	}
	for g, err := range file.Groups(start, int64(len(data)), false) {
		if err != nil {
			return err
		}
		err = file.Rows(g, columns, func(row []byte) error {
			if !jsontext.Value(row).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				return errors.New("not JSON: " + string(row))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
