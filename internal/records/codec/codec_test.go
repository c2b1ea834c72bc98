package codec

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestCodecOfAName(t *testing.T) {
	for path, want := range map[string]string{
		"/d/a.gz": "gzip", "a.GZ": "gzip", "a.tar.bz2": "bzip2", "a.deflate": "deflate", "a.zst": "zstd",
		"a.snappy": "Snappy", "a.lz4": "LZ4",
		"/d/.gz": "", "a.gz/part": "", "a.snappy.parquet": "", "a.zstd": "", "a.lzo": "", "": "",
	} {
		got := ""
		if c := ForPath(path); c != nil {
			got = c.Name
		}
		if got != want {
			t.Errorf("%q has the codec %q, want %q", path, got, want)
		}
	}
}

func load(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/records/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReaderGivesWhatHadoopWrote(t *testing.T) {
	want := load(t, "line-ends.txt")
	for _, c := range codecs {
		if !c.isStock() {
			continue
		}
		stored := load(t, "two-members"+c.Suffix)
		r := c.NewReader(strings.NewReader("damage that Reset must forget"))
		if _, err := io.ReadAll(r); err == nil {
			t.Errorf("%s: text was read as compressed data", c.Name)
		}
		r.Reset(iotest.OneByteReader(bytes.NewReader(stored)))
		if err := iotest.TestReader(r, want); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}

func TestRandomisedBzip2Block(t *testing.T) {
	want := strings.Repeat("the same words again and again, and so on, in a log; ", 2000) + "\nend\n"
	got, offset, err := NewBlocks(bytes.NewReader(load(t, "randomised.bz2")), 0).Next()
	if string(got) != want || offset != 4 || err != nil {
		t.Errorf("got %d bytes from offset %d, %v", len(got), offset, err)
	}
}

func TestZstdWindowPastTheLimit(t *testing.T) {
	const windowOf256MiB = "\x28\xb5\x2f\xfd\x00\x90" + "\x09\x00\x00x"
	got, err := io.ReadAll(ForPath("a.zst").NewReader(strings.NewReader(windowOf256MiB)))
	if _, ok := errors.AsType[*Error](err); !ok || len(got) > 0 || !strings.Contains(err.Error(), "the limit is 128 MiB") {
		t.Errorf("got %q, %v", got, err)
	}
}
