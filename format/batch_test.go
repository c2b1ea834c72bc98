package format_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"splittool/conformance/largejob"
	"splittool/format"
)

func readerOf(split, meta string) *format.Reader {
	if meta == "" {
		return format.NewReader(strings.NewReader(split), nil, format.Options{})
	}
	return format.NewReader(strings.NewReader(split), strings.NewReader(meta), format.Options{})
}

// A spelling is a batch that spells out every split.
type spelling struct {
	all     *[]string
	waiting []string
}

func (b *spelling) Add(s *format.Split) {
	b.waiting = append(b.waiting, fmt.Sprint(s.Index, s.Offset, s.InputLength, s.HasLength, s.Locations, s.Entry,
		s.Class, s.Fields, s.Raw, s.Inferred, s.Record, s.Body, s.Inputs, s.Length, s.Unit, s.Classes, s.Notes))
}

func (b *spelling) Flush() error {
	*b.all, b.waiting = append(*b.all, b.waiting...), nil
	return nil
}

// describeAll spells out every split, the error after them, and what is left of each file.
func describeAll(src format.Source) (lines []string, batches int) {
	err := format.InBatches(src, func() format.Batch { batches++; return &spelling{all: &lines} })
	split, meta := src.Rest()
	splitRest, _ := io.ReadAll(split)
	metaRest, _ := io.ReadAll(meta)
	return append(lines, fmt.Sprint(err, split.Offset, meta.Offset), string(splitRest), string(metaRest)), batches
}

// oneCore hides a reader from InBatches.
type oneCore struct{ format.Source }

func onTwoCores(t *testing.T) {
	before := runtime.GOMAXPROCS(2)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

// paired returns the metainfo file for a job.split.
func paired(t *testing.T, split string) string {
	t.Helper()
	var entries []byte
	count := 0
	err := format.Each(readerOf(split, ""), func(s *format.Split) error {
		entries = format.AppendVLong(entries, int64(count%12))
		for host := range count % 12 {
			entries = format.AppendText(entries, fmt.Sprint("dn", count+host))
		}
		entries, count = format.AppendVLong(format.AppendVLong(entries, s.Offset), s.Length), count+1
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(format.AppendVLong([]byte("META-SPL\x01"), int64(count))) + string(entries)
}

// combined returns the record of a CombineFileSplit of n files.
func combined(n int) string {
	count := string([]byte{0, byte(n >> 16), byte(n >> 8), byte(n)})
	numbers := count + strings.Repeat("\x00", 8*n)
	return string(format.AppendText(nil, "org.apache.hadoop.mapreduce.lib.input.CombineFileSplit")) +
		strings.Repeat("\x00", 8) + numbers + count + strings.Repeat("\x02/a", n) + numbers
}

// singleFile returns a job of Hadoop 0.20, in which every other split has no hosts.
func singleFile(t *testing.T, splits int) string {
	t.Helper()
	var file strings.Builder
	w := format.NewWriter(&file, nil, format.Header{SingleFile: true, Count: splits}, format.Options{})
	for i := range splits {
		if err := w.Write(format.NewFileSplit("/a", int64(i), 1, []string{"dn1"}[:i%2]...)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestMoreCoresChangeNothing(t *testing.T) {
	onTwoCores(t)
	var splitFile, metaFile bytes.Buffer
	if err := largejob.Write(&splitFile, &metaFile, 5000); err != nil {
		t.Fatal(err)
	}
	split, meta := splitFile.String(), metaFile.String()
	mixed := splitHeader
	kinds := []string{"multiple-inputs", "hive-orc", "parquet", "map-side-join", "db-rows", "combine", "custom-class"}
	for i, name := range slices.Repeat(kinds, 120) {
		mixed += contentOf(t, "corpus", name, format.SplitFile)[len(splitHeader):]
		if i%300 == 7 {
			mixed += combined(20_000)
		}
	}
	for name, job := range map[string][2]string{
		"whole":           {split, meta},
		"records cut":     {split[:500_000], meta},
		"entries cut":     {split, meta[:200_000]},
		"a byte put in":   {split[:300_000] + "x" + split[300_000:], meta},
		"a record more":   {split + combined(1), meta},
		"bytes after":     {split + "\x00", meta + "\x00"},
		"mixed":           {mixed, paired(t, mixed)},
		"mixed, and lone": {mixed},
		"single file":     {singleFile(t, 3000)},
	} {
		got, batches := describeAll(readerOf(job[0], job[1]))
		want, _ := describeAll(oneCore{readerOf(job[0], job[1])})
		if len(want) < 2000 || !slices.Equal(got, want) {
			t.Errorf("%s: %d lines differ from the %d read on one core", name, len(got), len(want))
		}
		if hasEntries := job[1] != ""; batches > 1 != hasEntries {
			t.Errorf("%s: took %d batches", name, batches)
		}
	}
}

func TestMoreCoresFindTheSameDamage(t *testing.T) {
	onTwoCores(t)
	var splitFile, metaFile bytes.Buffer
	if err := largejob.Write(&splitFile, &metaFile, 3500); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		files := [2]string{splitFile.String(), metaFile.String()}
		file := &files[random.IntN(2)]
		at := len(*file)/3 + random.IntN(len(*file)*2/3-2)
		*file = (*file)[:at] + string([]byte{byte(random.IntN(256))}) + (*file)[at+random.IntN(3):]
		got, _ := describeAll(readerOf(files[0], files[1]))
		if want, _ := describeAll(oneCore{readerOf(files[0], files[1])}); !slices.Equal(got, want) {
			t.Errorf("an edit at %d ends in %s, and on one core in %s", at, got[len(got)-3], want[len(want)-3])
		}
	}
}

// A weighing is a batch that fails if it gets too many ranges, or is flushed too often.
type weighing struct {
	ranges  int
	flushes *int
}

func (b *weighing) Add(s *format.Split) { b.ranges += len(s.Inputs) }

func (b *weighing) Flush() error {
	if *b.flushes--; *b.flushes == 0 {
		return io.ErrClosedPipe
	} else if b.ranges > 25_000 {
		return fmt.Errorf("a batch has %d ranges", b.ranges)
	}
	b.ranges = 0
	return nil
}

func TestBatchesAreSmallAndStopAtAnError(t *testing.T) {
	onTwoCores(t)
	split := splitHeader + strings.Repeat(combined(1), 2000) + strings.Repeat(combined(20_000), 20)
	meta := paired(t, split)
	for flushes, want := range map[int]error{1000: nil, 2: io.ErrClosedPipe, 15: io.ErrClosedPipe} {
		if err := format.InBatches(readerOf(split, meta), func() format.Batch { return &weighing{flushes: &flushes} }); err != want {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestDecodeOnlyGivesTheSameWantedSplits(t *testing.T) {
	var splitFile, metaFile bytes.Buffer
	if err := largejob.Write(&splitFile, &metaFile, 2000); err != nil {
		t.Fatal(err)
	}
	split, meta := splitFile.String(), metaFile.String()
	middle := strings.Index(split, "part-0000100")
	for name, split := range map[string]string{
		"sound":            split,
		"a byte more":      split[:middle] + "x" + split[middle:],
		"a byte less":      split[:middle] + split[middle+1:],
		"a block of zeros": split[:middle] + strings.Repeat("\x00", 512) + split[middle+512:],
		"cut":              split[:middle],
	} {
		const task = 1500
		read := func(r *format.Reader) (result string, decoded int) {
			err := format.Each(r, func(s *format.Split) error {
				if s.Class != "" {
					decoded++
				}
				if s.Index == task {
					result = fmt.Sprint(s, s.Offset, s.Locations)
				}
				return nil
			})
			return fmt.Sprint(result, err), decoded
		}
		want, _ := read(readerOf(split, meta))
		r := readerOf(split, meta)
		r.DecodeOnly(func(index int) bool { return index == task })
		if got, decoded := read(r); got != want || decoded > 5 {
			t.Errorf("%s: decoded %d records and got %s, want %s", name, decoded, got, want)
		}
	}
}
