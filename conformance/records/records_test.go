//go:build conformance

package records

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/internal/records"
	"splittool/internal/records/codec"
)

const (
	delimiterKey    = "textinputformat.record.delimiter"
	separatorKey    = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
	maxLengthKey    = "mapreduce.input.linerecordreader.line.maxlength"
	recordLengthKey = "fixedlengthinputformat.record.length"
	bufferKey       = "io.file.buffer.size"
	blockSizeKey    = "io.seqfile.compress.blocksize"

	bom = "\xef\xbb\xbf"
)

var (
	streamSuffixes = []string{".gz", ".deflate", ".snappy", ".lz4", ".zst"}

	// Where a buffer ends decides whether Hadoop finds the delimiters that begin with a repeat.
	plainDelimiters = []string{"|", "\n", "\r\n", "ab", "</r>", "é", " ", "\x01\n"}
	anyDelimiters   = append([]string{"||", "aab", "abab", "||\n", "\n\n", "abaabc"}, plainDelimiters...)
)

// lineJob draws a format, its settings, and a text that is full of line ends and parts of the delimiter.
func (d dice) lineJob(size int, delimiters []string) job {
	j := job{name: "part", oldAPI: d.IntN(2) == 0, settings: settings{},
		format: oneOf(d, records.Text, records.Text, records.Text, records.KeyValue, records.NLine)}
	words := []string{"a", "b", "word", "some more words", "\t", ",", "é", "\xe9", "\x00", bom}
	ends := oneOf(d, []string{"\n"}, []string{"\r\n"}, []string{"\r"}, []string{"\n", "\r", "\r\n"})
	words = append(words, slices.Repeat(ends, oneOf(d, 1, 4))...)
	if d.IntN(2) == 0 {
		delimiter := oneOf(d, delimiters...)
		j.settings[delimiterKey] = delimiter
		words = append(words, delimiter, delimiter)
		for i := range len(delimiter) {
			words = append(words, delimiter[:i])
		}
	}
	if d.IntN(3) == 0 {
		j.settings[separatorKey] = oneOf(d, ",", " ", "or", "é", "Ĭ", "\\t")
	}
	j.data = append([]byte(oneOf(d, "", "", bom)), d.text(size, words...)...)
	return j
}

// oddLimits makes buffers end inside lines, and some lines too long.
func (d dice) oddLimits(j job) {
	if d.IntN(2) == 0 {
		j.settings[bufferKey] = strconv.Itoa(oneOf(d, 1, 2, 3, 5, 16, 64))
	}
	if d.IntN(3) == 0 {
		j.settings[maxLengthKey] = strconv.Itoa(oneOf(d, -1, 0, 1, 2, 4, 7, 12, 30))
	}
}

func (d dice) compress(t *testing.T, name string, data []byte, piece int) []byte {
	t.Helper()
	set := settings{"io.compression.codec.snappy.buffersize": "1024", "io.compression.codec.lz4.buffersize": "1024"}
	if len(data) > 100_000 {
		set = nil
	}
	return ask[[]byte](t, "compress", set, request{"path": name, "data": data, "piece": piece, "seed": d.Int64()})
}

// compressParts joins up to three files, as cat or getmerge would.
func (d dice) compressParts(t *testing.T, name string, data []byte, piece int) (stored []byte) {
	t.Helper()
	for range d.IntN(3) {
		n := d.IntN(len(data) + 1)
		stored, data = append(stored, d.compress(t, name, data[:n], piece)...), data[n:]
	}
	return append(stored, d.compress(t, name, data, piece)...)
}

// sameOrWarns accepts an error of ours where Hadoop has none, if it says so.
func sameOrWarns(theirs, ours result) bool {
	warns := strings.HasSuffix(ours.Failure, "with no error")
	return (theirs.Failure == "") == (ours.Failure == "" || warns)
}

func TestCodecOfAFile(t *testing.T) {
	for name := range strings.FieldsSeq(`a a.gz a.GZ .gz d/.gz a.gzip agz a.gz.txt a.gz/part a.tar.gz a.bz2 a.Bz2 a.bz
		a.deflate a.snappy a.snappy.parquet a.lz4 a.zst a.zstd a.lzo a.lzo_deflate a.xz a.zip a.passthrough ..gz é.gz`) {
		got := ""
		if c := codec.ForPath("/" + name); c != nil {
			got = c.Suffix
		}
		if want := ask[string](t, "codec", nil, request{"path": "/" + name}); got != want {
			t.Errorf("%s has the codec of %q, but in Hadoop that of %q", name, got, want)
		}
	}
}

func TestLines(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for range 400 {
		j := d.lineJob(d.IntN(oneOf(d, 5, 60, 200)), anyDelimiters)
		d.oddLimits(j)
		j.splits = append(cutEvery(1+len(j.data)/40+d.IntN(6), len(j.data)), d.ranges(8, len(j.data))...)
		sum.compare(t, j)
	}
}

// Here the file is larger than one of our reads, and some lines are too.
func TestLinesOfLargeFiles(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for range 8 {
		j := d.lineJob(20_000, anyDelimiters)
		for range 6 {
			j.data = slices.Insert(j.data, d.IntN(20_000), bytes.Repeat([]byte("x"), d.IntN(800_000))...)
		}
		j.settings[bufferKey] = oneOf(d, "4096", "1000", "131072")
		if d.IntN(2) == 0 {
			j.settings[maxLengthKey] = oneOf(d, "20", "100000")
		}
		j.splits = cutEvery(oneOf(d, 300_000, 1_500_000)+d.IntN(1000), len(j.data))
		sum.compare(t, j)
	}
}

func TestCodecsThatCannotBeSplit(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for _, suffix := range streamSuffixes {
		for i := range 30 {
			size := d.IntN(oneOf(d, 2, 100, 20_000))
			if i == 0 {
				size = 600_000
			}
			delimiters := plainDelimiters
			if codec.ForPath("part" + suffix).Framed {
				delimiters = anyDelimiters
			}
			j := d.lineJob(size, delimiters)
			if d.IntN(3) == 0 {
				j.settings[maxLengthKey] = "12"
			}
			j.name += suffix
			j.data = d.compressParts(t, j.name, j.data, oneOf(d, 50, size+1))
			j.splits = []split{{0, int64(len(j.data))}, {1, 10}}
			sum.compareWith(t, j, sameOrWarns)
		}
	}
}

// The first split of a file that was split by mistake, or that grew, ends when Hadoop's buffer passes its end.
// zstd is left out, because there the stand-in's buffer would decide.
func TestPartOfAFileThatCannotBeSplit(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for _, suffix := range streamSuffixes[:4] {
		for range 4 {
			j := d.lineJob(90_000, plainDelimiters)
			j.name += suffix
			j.data = d.compress(t, j.name, j.data, 700)
			for _, length := range []int{0, 4095, 4096, 8192, d.IntN(len(j.data)), len(j.data) - 1} {
				j.splits = append(j.splits, split{0, int64(length)})
			}
			sum.compare(t, j)
		}
	}
}

func TestBzip2Splits(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for i := range 100 {
		j := d.lineJob(d.IntN(oneOf(d, 3, 80, 200)), anyDelimiters)
		d.oddLimits(j)
		j.name += ".bz2"
		j.data = d.compressParts(t, j.name, j.data, oneOf(d, 4, 15, 60))
		step := len(j.data)/20 + 1 + d.IntN(20)
		if i%10 == 0 && len(j.data) < 600 {
			step = 1
		}
		j.splits = append(cutEvery(step, len(j.data)), d.ranges(8, len(j.data))...)
		sum.compare(t, j)
	}
}

func TestBzip2BlocksOfFullSize(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	text := d.text(2_000_000, "a few words ", "and some others ", "0123456789abcdef", strings.Repeat(" ", 300), ".\r\n")
	repeats := bytes.Repeat([]byte("the same line of a log again and again, and so on\n"), 4000)
	for _, data := range [][]byte{append(text, d.text(1_000_000, "a", "b", "c", "defghijklmnopq", "\n")...), repeats} {
		j := job{name: "part.bz2", data: d.compress(t, "part.bz2", data, len(data))}
		j.splits = cutEvery(len(j.data)/3, len(j.data))
		sum.compare(t, j)
	}
	const randomisedBit = 4 + 6 + 4
	if d.compress(t, "part.bz2", repeats, len(repeats))[randomisedBit]&0x80 == 0 {
		t.Error("Hadoop did not randomise the block, so that was not tested")
	}
}

func TestFixedLength(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for range 120 {
		length := oneOf(d, 1, 2, 7, 16, 100)
		j := job{name: "part", format: records.FixedLength, oldAPI: d.IntN(2) == 0,
			settings: settings{recordLengthKey: strconv.Itoa(length)}}
		size := length*d.IntN(20) + oneOf(d, 0, 0, d.IntN(length))
		j.data = d.text(size, "a", "b", "\n", "\x00", "\xff")
		j.splits = append(cutEvery(1+size/20+d.IntN(9), size), d.ranges(5, size)...)
		if d.IntN(2) == 0 {
			j.name += oneOf(d, append(streamSuffixes, ".bz2")...)
			j.data = d.compress(t, j.name, j.data, 50)
			j.splits = d.ranges(2, len(j.data))
		}
		sum.compare(t, j)
	}
}

var (
	writables = strings.Fields("Text UTF8 Bytes Null Boolean Byte Short Int Long VInt VLong Float Double MD5 Map")
	codecs    = strings.Fields("default deflate gzip bzip2 snappy lz4 zstandard")
)

func (d dice) sequenceJob(t *testing.T, key, value, compression, codec string, count int) job {
	t.Helper()
	data := ask[[]byte](t, "sequence", settings{blockSizeKey: strconv.Itoa(oneOf(d, 30, 400))},
		request{"keyClass": key, "valueClass": value, "compression": compression, "codec": codec,
			"count": count, "piece": oneOf(d, 50, 2000), "seed": d.Int64()})
	// The suffix must make no difference.
	name := fmt.Sprintf("%s-%s-%s-%s%s", key, value, compression, codec, oneOf(d, ".seq", ".gz"))
	return job{name: name, data: data, format: records.SequenceFile, oldAPI: d.IntN(2) == 0}
}

func TestSequenceFiles(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for _, compression := range []string{"NONE", "RECORD", "BLOCK"} {
		for _, codec := range codecs {
			for _, count := range []int{0, 4, 40, 40, 40} {
				j := d.sequenceJob(t, oneOf(d, writables...), oneOf(d, writables...), compression, codec, count)
				step := len(j.data)/15 + d.IntN(20)
				if count == 4 && codec == "default" {
					step = 1
				}
				j.splits = append(cutEvery(step, len(j.data)), d.ranges(5, len(j.data))...)
				sum.compare(t, j)
			}
		}
	}
}

func TestWritablesInLargeFiles(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for _, class := range writables {
		count := 2000
		if class == "Text" {
			count = 40_000 // more than one of our reads
		}
		j := d.sequenceJob(t, class, class, "NONE", "default", count)
		j.splits = append(cutEvery(len(j.data)/3, len(j.data)), split{0, int64(len(j.data))})
		sum.compare(t, j)
	}
}
