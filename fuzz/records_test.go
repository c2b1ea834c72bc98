package fuzz

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/distcp"
	"splittool/internal/records"
	"splittool/internal/records/codec"
)

// A recordFile is a file and a way to read it.
type recordFile struct {
	name string
	data []byte
	opts records.Options
}

var errEnough = errors.New("enough records")

// read returns a range as cat prints it. Any error but a refusal or damage inside the file fails the test.
func (f recordFile) read(t fataler, start, length int) (printed []byte, err error) {
	size := int64(len(f.data))
	r := format.Range{Path: f.name, Start: int64(start), Length: int64(length)}
	err = records.Read(bytes.NewReader(f.data), size, r, f.opts, func(rec *records.Record) error {
		printed = append(append(append(printed, rec.Key...), rec.Value...), '\n')
		if len(printed) > 1<<20 {
			return errEnough
		}
		return nil
	})
	if err != errEnough {
		mustBeBadInput(t, err)
	}
	return printed, err
}

func mustBeBadInput(t fataler, err error) {
	damage, damaged := errors.AsType[*records.Error](err)
	_, unsupported := errors.AsType[*records.UnsupportedError](err)
	if damaged && damage.Offset < 0 || err != nil && !damaged && !unsupported {
		t.Fatalf("got %v, want damage with an offset, or a refusal", err)
	}
}

func recordSeeds(f *testing.F, pattern string) (files [][]byte) {
	paths, err := filepath.Glob("../testdata/" + pattern)
	if err != nil || len(paths) == 0 {
		f.Fatalf("no seeds match %s: %v", pattern, err)
	}
	for _, path := range paths {
		files = append(files, readIfThere(f, path))
	}
	return files
}

// Hadoop itself loses or repeats records if the end of a delimiter can be its start, so those are left out.
var (
	delimiters = []string{"", "|", "\r\n", "</r>", "\n"}
	lineEnd    = regexp.MustCompile("\r\n|\r|\n")
)

// checkLines holds that the splits of a text, joined, give each of its lines once.
func checkLines(t fataler, text []byte, delimiter string, step, buffer int, oldAPI, join bool) {
	lines := lineEnd.Split(string(text), -1)
	if delimiter != "" {
		lines = strings.Split(string(text), delimiter)
	}
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	const bom = "\ufeff"
	var want []byte
	for _, line := range lines {
		want = append(append(want, line...), '\n')
	}
	want = bytes.TrimPrefix(want, []byte(bom))
	if string(text) == bom {
		want = nil
	}

	f := recordFile{data: text, opts: records.Options{OldAPI: oldAPI, JoinLines: join, Config: conf.New()}}
	f.opts.Config.Set("textinputformat.record.delimiter", delimiter)
	f.opts.Config.Set("io.file.buffer.size", strconv.Itoa(buffer))
	var got []byte
	for start := 0; start < len(text); start += step {
		printed, err := f.read(t, start, min(step, len(text)-start))
		if err != nil {
			t.Fatalf("the split at byte %d: %v", start, err)
		}
		got = append(got, printed...)
	}
	if !bytes.Equal(got, want) {
		t.Fatalf("splits of %d bytes of %q give\n%q, want\n%q", step, text, got, want)
	}
}

func TestSplitsGiveEachLineOnce(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "word", "\n", "\r", "\r\n", "|", "</r>", "</", "<", "\ufeff"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 0, 40).Draw(t, "words"), "")
		delimiter := rapid.SampledFrom(delimiters).Draw(t, "delimiter")
		buffer := rapid.SampledFrom([]int{1, 2, 3, 7, 4096}).Draw(t, "buffer")
		oldAPI, join := rapid.Bool().Draw(t, "old API"), rapid.Bool().Draw(t, "join")
		for step := 1; step <= len(text); step++ {
			checkLines(t, []byte(text), delimiter, step, buffer, oldAPI, join)
		}
	})
}

func FuzzRecordLines(f *testing.F) {
	for i, text := range recordSeeds(f, "records/*.txt") {
		f.Add(text, uint8(i), uint8(i), uint8(i))
	}
	f.Fuzz(func(t *testing.T, text []byte, step, buffer, choices uint8) {
		delimiter := delimiters[int(choices>>2)%len(delimiters)]
		checkLines(t, text[:min(len(text), 2000)], delimiter, 1+int(step), 1+int(buffer), choices&1 != 0, choices&2 != 0)
	})
}

// FuzzRecordCodecs reads any range of any bytes as each codec. Go's own reader is a second opinion on bzip2.
func FuzzRecordCodecs(f *testing.F) {
	suffixes := []string{".bz2", ".gz", ".deflate", ".snappy", ".lz4", ".zst"}
	for i, suffix := range suffixes {
		for _, data := range recordSeeds(f, "records/*"+suffix) {
			f.Add(data, uint8(i), uint16(0), uint16(50))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, which uint8, start, length uint16) {
		file := recordFile{name: "a" + suffixes[int(which)%len(suffixes)], data: data}
		_, _ = file.read(t, 0, len(data))
		_, _ = file.read(t, int(start), int(length))
		file.opts = records.Options{Format: records.FixedLength, Config: conf.New()}
		file.opts.Config.Set("fixedlengthinputformat.record.length", "7")
		_, _ = file.read(t, int(start), int(length))
		if file.name != "a.bz2" {
			return
		}
		const most = 1 << 20
		want, err := io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(data)), most))
		if err != nil || len(want) == most {
			return
		}
		got, err := io.ReadAll(codec.ForPath(file.name).NewReader(bytes.NewReader(data)))
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// FuzzRecordSequenceFile also reads the bytes as a listing of DistCp.
func FuzzRecordSequenceFile(f *testing.F) {
	for _, data := range slices.Concat(recordSeeds(f, "records/*.seq"), recordSeeds(f, "runs/distcp/*/fileList.seq")) {
		f.Add(data, uint16(len(data)/2), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, cut uint16, oldAPI bool) {
		records.Sniff(data)
		file := recordFile{data: data, opts: records.Options{Format: records.SequenceFile, OldAPI: oldAPI}}
		whole, _ := file.read(t, 0, len(data))
		first, _ := file.read(t, 0, int(cut))
		if !bytes.HasPrefix(whole, first) {
			t.Fatalf("the first split gives %q, but the whole file %q", first, whole)
		}
		_, _ = file.read(t, int(cut), len(data))

		size := int64(len(data))
		copies, err := distcp.Copies(bytes.NewReader(data), size, format.Range{Length: size})
		mustBeBadInput(t, err)
		for _, c := range copies {
			if c.Start < 0 || c.Length < 0 {
				t.Fatalf("got %+v", c)
			}
		}
	})
}
