package format

import (
	"encoding/hex"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/crcfile"
)

// The vectors in this file were observed on Hadoop 3.4.2 and Java 17.

func unhex(s string) string {
	raw, err := hex.DecodeString(s)
	if err != nil {
		panic(err)
	}
	return string(raw)
}

func TestVLong(t *testing.T) {
	for wire, v := range map[string]int64{
		"00": 0, "7f": 127, "8f80": 128, "8e0100": 256, "8c08000000": 134217728, "ff": -1, "90": -112, "8770": -113,
		"87ff": -256, "860100": -257, "887fffffffffffffff": math.MaxInt64, "807fffffffffffffff": math.MinInt64,
	} {
		raw := unhex(wire)
		got, size := ParseVLong(raw + "x")
		written := string(AppendVLong(nil, v))
		if written != raw || got != v || size != len(raw) || vlongSize(v) != size {
			t.Errorf("%d is written %x and read as %d of %d bytes, want %s", v, written, got, size, wire)
		}
		if _, size := ParseVLong(raw[:len(raw)-1]); size != 0 {
			t.Errorf("%s is read without its last byte", wire)
		}
	}
	for wire, v := range map[string]int64{
		"8f01": 1, "8e0001": 1, "8700": -1, "88ffffffffffffffff": -1, "80ffffffffffffffff": 0,
	} {
		var c cursor
		c.start(unhex(wire), 0, 0, 0)
		if got := c.integer(vlong); got != v || len(c.notes) != 1 || c.notes[0].Code != NonCanonical {
			t.Errorf("%s is read as %d with notes %v, want %d and non-canonical", wire, got, c.notes, v)
		}
	}
}

func TestInvalidUTF8IsReadAsJavaDoes(t *testing.T) {
	for wire, want := range map[string]string{
		"eda080": "\ufffd", "e28228": "\ufffd(", "c080": "\ufffd\ufffd", "61e462": "a\ufffdb",
	} {
		if got := replaceInvalidUTF8(unhex(wire)); got != want {
			t.Errorf("%s gives %q, want %q", wire, got, want)
		}
	}
}

func TestModifiedUTF8(t *testing.T) {
	for _, c := range []struct {
		s, wire string
		old     bool
	}{
		{"\x00", "c080", false}, {"\x00", "00", true}, {"\U0001F600", "eda0bdedb880", false},
		{"\U0001F600é", "eda0bdedb880c3a9", true},
	} {
		back, ok := fromModifiedUTF8(unhex(c.wire), c.old)
		if got := toModifiedUTF8(c.s, c.old); got != unhex(c.wire) || !ok || back != c.s {
			t.Errorf("%q is written %x and read as %q, want %s", c.s, got, back, c.wire)
		}
	}
	_, okNew := fromModifiedUTF8("\U0001F600", false)
	if s, okOld := fromModifiedUTF8("\U0001F600", true); okNew || !okOld || s != "\U0001F600" {
		t.Error("only the old reader should take the four-byte form")
	}
}

func TestChecksums(t *testing.T) {
	data := strings.Repeat("0123456789", 120) // three chunks
	dir := t.TempDir()
	w, err := crcfile.Create(dir, "a")
	if err != nil {
		t.Fatal(err)
	}
	for piece := range slices.Chunk([]byte(data), 77) {
		_, _ = w.Write(piece)
	}
	closeErr := w.Close()
	sidecar, err := os.ReadFile(filepath.Join(dir, ".a.crc"))
	if closeErr != nil || err != nil || len(sidecar) != 8+3*4 {
		t.Fatal(closeErr, err, len(sidecar))
	}
	sums := string(sidecar)
	for name, c := range map[string]struct {
		data, sidecar string
		bad           []int64
		err           error
	}{
		"sound":        {data, sums, nil, nil},
		"extra sums":   {data, sums + "x", nil, nil},
		"edited":       {data[:600] + "x" + data[601:], sums, []int64{512}, nil},
		"too few sums": {data, sums[:14], []int64{512}, nil},
		"no header":    {data, sums[:7], nil, ErrNoChecksums},
		"zero size":    {data, "crc\x00\x00\x00\x00\x00", []int64{0}, nil},
	} {
		var bad []int64
		err := VerifyChecksums(
			strings.NewReader(c.data),
			strings.NewReader(c.sidecar),
			func(e ChecksumError) { bad = append(bad, e.Offset) },
		)
		if err != c.err || !slices.Equal(bad, c.bad) {
			t.Errorf("%s: bad chunks at %v, error %v", name, bad, err)
		}
	}
}

func TestHostsOfEverySizeAndScriptReadBack(t *testing.T) {
	for _, host := range []string{
		"", "dn01", "nœud", strings.Repeat("h", 127), strings.Repeat("h", 128), strings.Repeat("h", 300),
	} {
		for _, want := range [][]string{{host}, {"a", host}, {host, "b", host}} {
			wire := string(appendLocations(nil, want))
			var c cursor
			c.start(wire+strings.Repeat("x", 200), 0, 0, 0)
			if got := c.hosts(nil); !slices.Equal(got, want) || c.pos != len(wire) || c.err != nil {
				t.Errorf("%q is read as %q, in %d of %d bytes: %v", want, got, c.pos, len(wire), c.err)
			}
			c.start(wire[:len(wire)-1], 0, 0, 0)
			c.hosts(nil)
			if c.err == nil || c.err.Code != Truncated {
				t.Errorf("%q without its last byte gives %v", want, c.err)
			}
		}
	}
}
