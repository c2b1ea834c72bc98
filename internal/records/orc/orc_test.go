package orc

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/records/table"
)

const fixtures = "../../../testdata/rows/orc"

func load(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(fixtures, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// rows returns those of a range, with all columns if none is given.
func rows(data []byte, start, length int64, columns ...int) (string, error) {
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", err
	}
	if columns == nil {
		for i := range f.Columns() {
			columns = append(columns, i)
		}
	}
	var out []byte
	emit := func(row []byte) error {
		out = append(append(out, row...), '\n')
		return nil
	}
	for g := range f.Groups(start, length, true) {
		if err := f.Rows(g, columns, emit); err != nil {
			return string(out), err
		}
	}
	return string(out), nil
}

func TestRowsAreThoseOfArrow(t *testing.T) {
	paths, _ := filepath.Glob(fixtures + "/*.orc")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		name := filepath.Base(path)
		family, _, _ := strings.Cut(name, "-")
		got, err := rows(load(t, name), 0, math.MaxInt64)
		if diff := cmp.Diff(string(load(t, family+".jsonl")), got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestChosenColumns(t *testing.T) {
	data := load(t, "zone-lzo.orc")
	want := `{"price":1.500,"code":"ab "}` + "\n" + `{"price":-7.000,"code":"xyz"}` + "\n"
	if got, err := rows(data, 0, 4, 2, 1); got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	columns := []table.Column{
		{Name: "time", Type: "timestamp"}, {Name: "code", Type: "char(3)"}, {Name: "price", Type: "decimal(9,3)"},
	}
	if err != nil || !slices.Equal(f.Columns(), columns) {
		t.Errorf("got %v, %v", f, err)
	}
}

func TestStripeGoesToTheRangeWithItsStart(t *testing.T) {
	data, want := load(t, "runs-stripes.orc"), string(load(t, "runs.jsonl"))
	if first, _ := rows(data, int64(len(magic)), 1); strings.Count(first, "\n") != 300 {
		t.Errorf("the first stripe's first byte gets %d rows, want 300, as in pyarrow", strings.Count(first, "\n"))
	}
	for cut := range int64(len(data)) {
		before, _ := rows(data, 0, cut)
		if after, _ := rows(data, cut, math.MaxInt64); before+after != want {
			t.Fatalf("a cut at %d loses or repeats rows", cut)
		}
	}
}

func TestOnlyEncryptedColumnsAreRefused(t *testing.T) {
	data := load(t, "types-uncompressed.orc")
	end := len(data) - 1 - int(data[len(data)-1])
	encryption := []byte{10<<3 | 2, 4, 3<<3 | 2, 2, 1 << 3, 1} // one variant, whose root is type 1
	data[end+1] += byte(len(encryption))                       // the low bits of the footer's length
	data = slices.Insert(data, end, encryption...)
	if _, err := rows(data, 0, 4, 0); !errors.Is(err, table.Unsupported("column flag is encrypted")) {
		t.Errorf("flag: %v", err)
	}
	if got, err := rows(data, 0, 4, 1); !strings.HasPrefix(got, `{"tiny":-128}`) || err != nil {
		t.Errorf("tiny: %s, %v", got, err)
	}
}

func TestEmptyFileHasNoRows(t *testing.T) {
	if got, err := rows(nil, 0, 10); got != "" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCutFileIsDamage(t *testing.T) {
	data := load(t, "types-zlib.orc")
	for size := 1; size < len(data); size++ {
		if _, err := rows(data[:size], 0, math.MaxInt64); !errors.As(err, new(*table.Damage)) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestDamageFollowsTheRowsBeforeIt(t *testing.T) {
	data := load(t, "types-uncompressed.orc")
	// The wide decimal of the first row has 19 bytes. The second is made endless.
	at := bytes.Index(data, []byte("\xfe\xff\xff\xff\xff\x8f"))
	copy(data[at+19:], bytes.Repeat([]byte{0xff}, 19))
	got, err := rows(data, 0, math.MaxInt64)
	first, _, _ := strings.Cut(string(load(t, "types.jsonl")), "\n")
	damage, ok := errors.AsType[*table.Damage](err)
	if got != first+"\n" || !ok || damage.Where != "stripe 0, column wide" || damage.Offset != int64(at+38) {
		t.Errorf("got %s, %#v", got, err)
	}
}

func TestAnyWrongByteIsRowsOrDamage(t *testing.T) {
	for _, name := range []string{"types-dictionary.orc", "runs-v1.orc", "zone-lzo.orc"} {
		data := load(t, name)
		for i := range data {
			data[i] ^= 0x55
			_, err := rows(data, 0, math.MaxInt64)
			if err != nil && !errors.As(err, new(*table.Damage)) && !errors.As(err, new(table.Unsupported)) {
				t.Errorf("%s, byte %d: %v", name, i, err)
			}
			data[i] ^= 0x55
		}
	}
}
