package jhist_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	"splittool/internal/mapreduce/jhist/jhisttest"
)

// TestParser in conformance/yarn wrote these files. Each release stands for all with its schema.
func TestEachReleaseAgreesWithItsOwnParser(t *testing.T) {
	for _, release := range []string{"0.23.1", "0.23.11", "2.2.0", "2.4.1", "2.10.2", "3.4.2"} {
		want := gunzip(t, release+"-expected.json.gz")
		for _, form := range []string{"-json", "-binary"} {
			if diff := jhisttest.Diff(want, gunzip(t, release+form+".jhist.gz")); diff != "" {
				t.Errorf("%s%s:\n%s", release, form, diff)
			}
		}
	}
}

func gunzip(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	in, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(in)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}
