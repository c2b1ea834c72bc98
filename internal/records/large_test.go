package records

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
)

// An endlessFile is a head and then a body again and again. It counts the bytes that are read.
type endlessFile struct {
	head, body string
	read       int64
}

const terabyte = 1 << 40

func (f *endlessFile) ReadAt(p []byte, offset int64) (n int, err error) {
	f.read += int64(len(p))
	if offset < int64(len(f.head)) {
		n = copy(p, f.head[offset:])
	}
	for n < len(p) {
		n += copy(p[n:], f.body[(offset+int64(n-len(f.head)))%int64(len(f.body)):])
	}
	return n, nil
}

func TestFarRangeIsNotReadFromTheStart(t *testing.T) {
	const start, length = terabyte / 2, 1000
	for _, c := range []struct {
		fixture
		endlessFile
		want string
	}{
		{fixture{File: "a.txt"}, endlessFile{body: "a line\n"}, "a line"},
		{fixture{File: "a.bz2"}, endlessFile{body: string(load(t, "blocks.bz2"))}, "two words"},
		{fixture{Format: "FixedLength", Settings: map[string]string{conf.KeyRecordLength: "3"}}, endlessFile{body: "abc"}, "abc"},
		{fixture{Format: "SequenceFile"}, endlessFile{head: header, body: syncMark + pair + pair}, "v"},
	} {
		got, err := c.readFrom(&c.endlessFile, terabyte, start, length)
		if err != nil || !slices.Contains(withoutKeys(got), c.want) || c.endlessFile.read > 3*smallRead {
			t.Errorf("%s %s: read %d bytes for %d records, %v", c.File, c.Format, c.endlessFile.read, len(got), err)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		format   string
		file     endlessFile
		mostRead int64
		want     string
	}{
		{"Text", endlessFile{head: "k\n", body: strings.Repeat("x", 1<<16)}, MaxRecord + 2*largeRead,
			"byte 2: the line that starts here is longer than the limit of 256 MiB"},
		{"SequenceFile", endlessFile{head: header + pair + "\x7f\x00\x00\x00", body: "\x00"}, largeRead,
			"byte 98: a record has 2130706432 bytes; the limit is 256 MiB"},
	} {
		got, err := fixture{Format: c.format}.readFrom(&c.file, terabyte, 0, terabyte)
		if len(got) != 1 || err == nil || !strings.Contains(err.Error(), c.want) || c.file.read > c.mostRead {
			t.Errorf("%s: read %d bytes for %q and %v", c.format, c.file.read, got, err)
		}
	}
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	for _, c := range []struct {
		format Format
		file   endlessFile
	}{
		{Text, endlessFile{body: strings.Repeat("a line\nanother\r\n", 100)}},
		{SequenceFile, endlessFile{head: header, body: syncMark + strings.Repeat(pair, 100)}},
	} {
		allocations := testing.AllocsPerRun(1, func() {
			err := Read(&c.file, terabyte, format.Range{Length: 4 << 20}, Options{Format: c.format},
				func(*Record) error { return nil })
			if err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 50 {
			t.Errorf("format %d: %v allocations", c.format, allocations)
		}
	}
}

func BenchmarkLines(b *testing.B) {
	for _, end := range []string{"\n", "\r\n"} {
		data := bytes.Repeat([]byte("2026-12-01,1204,a line of the length that logs have,17.50"+end), 500_000)
		size := int64(len(data))
		for _, join := range []bool{false, true} {
			b.Run(fmt.Sprintf("end=%q/join=%v", end, join), func(b *testing.B) {
				b.SetBytes(size)
				for b.Loop() {
					err := Read(bytes.NewReader(data), size, format.Range{Length: size}, Options{JoinLines: join},
						func(*Record) error { return nil })
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
