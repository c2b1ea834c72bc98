package store

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"splittool/internal/store/storetest"
)

func runSuite(t *testing.T, operand string) {
	place, err := Locate(t.Context(), operand)
	if err != nil {
		t.Fatal(err)
	}
	storetest.Run(t, place.fsys, place.path)
}

func TestDisk(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, storetest.Files); err != nil {
		t.Fatal(err)
	}
	runSuite(t, dir)
}

func TestArchives(t *testing.T) {
	var zipped, tarred bytes.Buffer
	z, w := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	if err := errors.Join(z.AddFS(storetest.Files), z.Close(), w.AddFS(storetest.Files), w.Close()); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"a.zip": zipped.Bytes(), "a.tar": tarred.Bytes()} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(file, data, 0o600); err != nil {
				t.Fatal(err)
			}
			runSuite(t, file)
		})
	}
}
