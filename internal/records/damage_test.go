package records

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"splittool/internal/conf"
)

func isBinary(f fixture) bool {
	return !strings.HasSuffix(f.File, ".txt") && f.File != "randomised.bz2"
}

func TestCutFileGivesTheRecordsBeforeTheCut(t *testing.T) {
	for _, f := range fixtures(t) {
		if !isBinary(f) {
			continue
		}
		whole, want := f.data, f.Splits[0].Records
		before, silent := 0, 0
		for size := range whole {
			f.data = whole[:size]
			got, err := f.readAll()
			for i, line := range got {
				// Only where Hadoop sees no damage does it hand over a part of a line.
				partOK := i == len(got)-1 && (err == nil || strings.HasSuffix(err.Error(), "with no error"))
				if line != want[i] && (!partOK || !strings.HasPrefix(want[i], line)) {
					t.Fatalf("%s cut at %d: record %d is %q, want %q", f.File, size, i, line, want[i])
				}
			}
			damage, ok := errors.AsType[*Error](err)
			if err != nil && (!ok || damage.Path != f.File || damage.Offset > int64(size)) {
				t.Fatalf("%s cut at %d: %v", f.File, size, err)
			}
			if err == nil && len(got) < len(want) {
				silent++
			}
			before = max(before, len(got))
		}
		// A cut between two records, blocks or members leaves a sound file.
		if silent > max(2*len(want)+1, 3) || before == 0 {
			t.Errorf("%s: %d cuts were not reported, and at most %d records came before one", f.File, silent, before)
		}
	}
}

func TestChangedBitNeverPassesAChecksum(t *testing.T) {
	for _, name := range []string{"two-members.gz", "two-members.deflate", "two-members.bz2", "blocks.bz2"} {
		f := fixtureNamed(t, name)
		for bit := range 8 * len(f.data) {
			f.data[bit/8] ^= 1 << (bit % 8)
			got, err := f.readAll()
			f.data[bit/8] ^= 1 << (bit % 8)
			if _, reported := errors.AsType[*Error](err); !reported && !slices.Equal(got, f.Splits[0].Records) {
				t.Errorf("%s with bit %d of byte %d changed: got %q, %v", name, bit%8, bit/8, got, err)
			}
		}
	}
}

// header starts an uncompressed SequenceFile of Text, and is 78 bytes long.
const (
	marker   = "0123456789abcdef"
	header   = "SEQ\x06\x19org.apache.hadoop.io.Text\x19org.apache.hadoop.io.Text\x00\x00\x00\x00\x00\x00" + marker
	syncMark = "\xff\xff\xff\xff" + marker
	pair     = "\x00\x00\x00\x04\x00\x00\x00\x02\x01k\x01v"
)

func TestMessagesOfDamage(t *testing.T) {
	gzip := string(load(t, "two-members.gz"))
	snappyLine := "\x00\x00\x00\x02\x00\x00\x00\x04\x02\x04a\n"
	for _, c := range []struct {
		file, data string
		records    int
		want       string
	}{
		{"a.gz", "plain text", 0, "byte 0: expected a gzip header"},
		{"a.gz", "", 0, "byte 0: the gzip data ends too soon"},
		{"a.gz", gzip + "more", 7, "byte 111: expected a gzip header"},
		{"a.bz2", "plain text", 0, "byte 0: expected a bzip2 header"},
		{"a.zst", "plain text", 0, "the zstd data is damaged"},
		{"a.lz4", "\x04\x22\x4d\x18\x64\x40", 0, "byte 0: this is LZ4 in another tool's framing"},
		{"a.snappy", "\xff\x06\x00\x00sNaPpY", 0, "byte 0: this is Snappy in another tool's framing"},
		{"a.snappy", snappyLine + "\x00\x00\x00\x00" + snappyLine, 1, "byte 12: more data follows an empty Snappy block"},
		{"a.snappy", snappyLine + "\x00\x00\x00\x02\x7f\x00\x00\x00", 1,
			"byte 16: a chunk of Snappy data claims 2130706432 bytes; the limit is 64 MiB"},
		{"a.seq", "plain text", 0, "byte 0: this is not a SequenceFile"},
		{"a.seq", "SEQ\x07", 0, "byte 3: expected version 6 of SequenceFile, found 7"},
		{"a.seq", header + pair + syncMark[:19] + "x" + pair, 1, "byte 90: expected the sync marker of the header"},
		{"a.seq", header + pair + "\x00\x00\x00\x01\x00\x00\x00\x02", 1, "byte 90: a record of 1 bytes claims a key of 2"},
		{"a.seq", header + pair + pair[:10], 1, "byte 98: a record needs 4 bytes, but the file has only 2 more"},
		{"a.seq", header + pair + pair[:10] + "\x02v", 1, `byte 90: expected a value of class "org.apache.hadoop.io.Text"`},
	} {
		f := fixture{File: c.file, data: []byte(c.data)}
		if c.file == "a.seq" {
			f.Format = "SequenceFile"
		}
		got, err := f.readAll()
		if _, ok := errors.AsType[*Error](err); !ok || len(got) != c.records || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q: got %d records and %v; want %d and %s", c.file, c.data, len(got), err, c.records, c.want)
		}
	}
}

// Hadoop decodes the key of the next split's first record, and in the old API also its value.
func TestDamageJustAfterASplit(t *testing.T) {
	badKey, badValue := pair[:8]+"\x00k\x01v", pair[:10]+"\x02v"
	for _, c := range []struct {
		next          string
		oldAPI, fails bool
	}{{badKey, false, true}, {badValue, false, false}, {badValue, true, true}, {pair + badKey, true, false}} {
		f := fixture{Format: "SequenceFile", OldAPI: c.oldAPI, data: []byte(header + pair + syncMark + c.next)}
		got, err := f.read(0, int64(len(header+pair)))
		if len(got) != 1 || (err != nil) != c.fails {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestWhatIsNotRead(t *testing.T) {
	lzoHeader := header[:56] + "\x01\x00\x23com.hadoop.compression.lzo.LzoCodec" + header[58:]
	for _, f := range []fixture{
		{File: "a.lzo", data: []byte("\x89LZO")},
		{File: "a.xz", data: []byte("\xfd7zXZ")},
		{File: "old.seq", Format: "SequenceFile", data: []byte("SEQ\x04")},
		{File: "lzo.seq", Format: "SequenceFile", data: []byte(lzoHeader + pair)},
		{File: "a.gz", data: load(t, "two-members.gz"),
			Settings: map[string]string{conf.KeyCodecs: "nl.basjes.hadoop.io.compress.SplittableGzipCodec"}},
	} {
		got, err := f.read(0, int64(len(f.data)-1))
		_, ok := errors.AsType[*UnsupportedError](err)
		if !ok || len(got) > 0 || !strings.Contains(err.Error(), "hadoop fs -text") {
			t.Errorf("%s: got %q, %v", f.File, got, err)
		}
	}
}

func TestBadSettingsAndRanges(t *testing.T) {
	for _, c := range []struct {
		format, key, value string
		start, length      int64
		want               string
	}{
		{"FixedLength", "other", "", 0, 1, conf.KeyRecordLength + " must be set"},
		{"FixedLength", conf.KeyRecordLength, "2000000000", 0, 1, "from 1 byte to 256 MiB"},
		{"Text", maxLineLengthKey, "1k", 0, 1, maxLineLengthKey},
		{"Text", bufferSizeKey, "0", 0, 1, "must be above 0"},
		{"Text", "other", "", -1, 1, "has a negative number"},
		{"Text", "other", "", 5, 1, "byte 2: the file ends here, but the split starts at byte 5"},
	} {
		f := fixture{File: "a", Format: c.format, Settings: map[string]string{c.key: c.value}, data: []byte("a\n")}
		got, err := f.read(c.start, c.length)
		if err == nil || len(got) > 0 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

// A brokenFile fails after its data.
type brokenFile []byte

var errBroken = errors.New("the disk failed")

func (f brokenFile) ReadAt(p []byte, offset int64) (int, error) {
	n, _ := bytes.NewReader(f).ReadAt(p, offset)
	if n < len(p) {
		return n, errBroken
	}
	return n, nil
}

func TestFailedReadIsNeitherDamageNorTheEnd(t *testing.T) {
	for _, f := range fixtures(t) {
		size := int64(len(f.data))
		for good := int64(0); good < size; good += 1 + good/16 {
			if _, err := f.readFrom(brokenFile(f.data[:good]), size, 0, size); err != errBroken {
				t.Fatalf("%s, failing at byte %d: %v", f.File, good, err)
			}
			_, err := f.readFrom(bytes.NewReader(f.data[:good]), size, 0, size)
			if err == nil || !strings.Contains(err.Error(), "its size was given as") {
				t.Fatalf("%s, shorter than its size at byte %d: %v", f.File, good, err)
			}
		}
	}
}
