package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
)

const fixtureDir = "../../testdata/records"

// A fixture is a file, a way to read it, and what Hadoop 3.4.2 read. The first split is the whole file.
type fixture struct {
	File, Format string
	OldAPI       bool `json:"old_api"`
	Settings     map[string]string
	Splits       []struct {
		Start, Length int64
		Records       []string
		Failure       string
	}
	data []byte
}

var formats = map[string]Format{"Text": Text, "KeyValueText": KeyValue, "NLine": NLine,
	"FixedLength": FixedLength, "SequenceFile": SequenceFile}

func load(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(fixtureDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixtures(t *testing.T) (all []fixture) {
	t.Helper()
	if err := json.Unmarshal(load(t, "expected.json"), &all); err != nil || len(all) == 0 {
		t.Fatalf("%d fixtures: %v", len(all), err)
	}
	for i := range all {
		all[i].data = load(t, all[i].File)
	}
	return all
}

func fixtureNamed(t *testing.T, name string) fixture {
	t.Helper()
	all := fixtures(t)
	return all[slices.IndexFunc(all, func(f fixture) bool { return f.File == name })]
}

func (f fixture) options() Options {
	opts := Options{Format: formats[f.Format], OldAPI: f.OldAPI, Config: conf.New()}
	for key, value := range f.Settings {
		opts.Config.Set(key, value)
	}
	return opts
}

// read gives a range in the form of expected.json: the offset or the key, a tab, and the value.
func (f fixture) read(start, length int64) ([]string, error) {
	return f.readFrom(bytes.NewReader(f.data), int64(len(f.data)), start, length)
}

func (f fixture) readAll() ([]string, error) { return f.read(0, int64(len(f.data))) }

func (f fixture) readFrom(file io.ReaderAt, size, start, length int64) (lines []string, err error) {
	r := format.Range{Path: f.File, Start: start, Length: length}
	err = Read(file, size, r, f.options(), func(rec *Record) error {
		key := rec.Key
		if !rec.HasKey {
			key = fmt.Append(nil, rec.Offset)
		}
		lines = append(lines, escape(key)+"\t"+escape(rec.Value))
		return nil
	})
	return lines, err
}

func escape(data []byte) string {
	quoted := fmt.Sprintf("%+q", data)
	return quoted[1 : len(quoted)-1]
}

func TestRecordsAreHadoops(t *testing.T) {
	for _, f := range fixtures(t) {
		for _, want := range f.Splits {
			got, err := f.read(want.Start, want.Length)
			_, failed := errors.AsType[*Error](err)
			if !slices.Equal(got, want.Records) || failed != (want.Failure != "") || failed != (err != nil) {
				t.Errorf("%s as %s %v:\ngot  %q, %v\nwant %+v", f.File, f.Format, f.Settings, got, err, want)
			}
		}
	}
}

func withoutKeys(lines []string) (values []string) {
	for _, line := range lines {
		_, value, _ := strings.Cut(line, "\t")
		values = append(values, value)
	}
	return values
}

func TestSplitsOfAnySizeGiveEachRecordOnce(t *testing.T) {
	for _, f := range fixtures(t) {
		canSplit := f.Splits[len(f.Splits)-1].Failure == ""
		// With a maximum length, Hadoop itself takes parts of a long line for records.
		if !canSplit || f.Settings[maxLineLengthKey] != "" {
			continue
		}
		size := int64(len(f.data))
		for step := int64(1); step < size; step += 1 + step/8 {
			var got []string
			for start := int64(0); start < size; start += step {
				lines, err := f.read(start, min(step, size-start))
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, lines...)
			}
			want := f.Splits[0].Records
			if strings.HasSuffix(f.File, ".bz2") {
				got, want = withoutKeys(got), withoutKeys(want) // The offsets depend on the split.
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s in splits of %d bytes:\ngot  %q\nwant %q", f.File, step, got, want)
			}
		}
	}
}

func TestJoinedLinesPrintTheSame(t *testing.T) {
	for _, f := range fixtures(t) {
		for _, s := range f.Splits {
			var printed [2][]byte
			for i := range printed {
				opts := f.options()
				opts.JoinLines = i == 1
				r := format.Range{Path: f.File, Start: s.Start, Length: s.Length}
				err := Read(bytes.NewReader(f.data), int64(len(f.data)), r, opts, func(rec *Record) error {
					printed[i] = fmt.Appendf(printed[i], "%s%s\n", rec.Key, rec.Value)
					return nil
				})
				printed[i] = fmt.Append(printed[i], err)
			}
			if !bytes.Equal(printed[0], printed[1]) {
				t.Errorf("%s:%d+%d prints %q, but joined %q", f.File, s.Start, s.Length, printed[0], printed[1])
			}
		}
	}
}

func TestErrorOfTheCallerStopsTheRead(t *testing.T) {
	stop := errors.New("stop")
	for _, f := range fixtures(t) {
		for limit := 1; limit <= len(f.Splits[0].Records); limit++ {
			calls := 0
			size := int64(len(f.data))
			r := format.Range{Path: f.File, Length: size}
			err := Read(bytes.NewReader(f.data), size, r, f.options(), func(*Record) error {
				calls++
				if calls == limit {
					return stop
				}
				return nil
			})
			if err != stop || calls != limit {
				t.Errorf("%s: stopped at record %d, got %d calls and %v", f.File, limit, calls, err)
			}
		}
	}
}

// The input and the answer are from a seed of TestLines in conformance/records.
func TestDelimiterAcrossBuffersWithANegativeMaximum(t *testing.T) {
	f := fixture{File: "part", Format: "Text", Settings: map[string]string{
		bufferSizeKey: "1", maxLineLengthKey: "-1", delimiterKey: "\n\n",
	}}
	f.data = []byte("\n\ta\t\n\n\n\x00\ufeff\n\n\n\n\nword,some more wordsé\n\n\nsome more words\n\n\ufeff\n" +
		"asome more wordsab\ufeff,\nword\xe9\n\n\n\n\n\ufeffa\n\n\n\xe9\n\n\nb\ufeffsome more words\t\ufeff\n\né\nb\n\n\n" +
		"b,\nsome more words\n\t\nsome more words\tsome more words\n\n")
	got, err := f.read(90, 10)
	if err != nil || len(got) != 1 || !strings.HasSuffix(got[0], "\t") {
		t.Errorf("got %q and %v, want one empty record", got, err)
	}
}
