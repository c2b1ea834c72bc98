package fuzz

import (
	"bytes"
	"encoding/csv"
	"encoding/hex"
	"errors"
	"io"
	"runtime/metrics"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/conformance/largejob"
	"splittool/convert"
	"splittool/dump"
	"splittool/format"
)

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// FuzzDecode holds that memory follows the bytes that are there, not the counts that they claim.
func FuzzDecode(f *testing.F) {
	addJobs(f)
	f.Fuzz(func(t *testing.T, split, meta []byte, which uint8) {
		// A byte of deflate can stand for a thousand, and the allocator counts in megabytes.
		allowed := uint64(4<<20 + 16<<10*(len(split)+len(meta)))
		before := allocated()
		mustBeDamage(t, format.Each(pick(split, meta, which).reader(format.Options{}), func(*format.Split) error { return nil }))
		if used := allocated() - before; used > allowed {
			t.Fatalf("%d bytes were allocated for %d of input", used, len(split)+len(meta))
		}
	})
}

// FuzzRoundTrip holds that whatever decodes goes to JSON and back to the same bytes.
func FuzzRoundTrip(f *testing.F) {
	addJobs(f)
	f.Fuzz(func(t *testing.T, split, meta []byte, which uint8) { roundTrip(t, pick(split, meta, which), nil) })
}

// FuzzCores holds that more cores change neither the splits, nor the error, nor the rest, whatever is done to a large job.
func FuzzCores(f *testing.F) {
	var split, meta strings.Builder
	if err := largejob.Write(&split, &meta, 2000); err != nil {
		f.Fatal(err)
	}
	f.Add(uint16(0), uint8(0), "")
	f.Add(uint16(40_001), uint8(1), "\x8f\x03")
	f.Fuzz(func(t *testing.T, fromEnd uint16, taken uint8, put string) {
		files := [2]string{split.String(), meta.String()}
		edited := &files[fromEnd%2]
		at := len(*edited) - int(fromEnd)
		*edited = (*edited)[:at] + put + (*edited)[min(at+int(taken), len(*edited)):]
		read := func() *format.Reader {
			return format.NewReader(strings.NewReader(files[0]), strings.NewReader(files[1]), format.Options{})
		}
		show := func(src format.Source) string {
			var out strings.Builder
			mustBeDamage(t, convert.ToJSON(&out, src))
			split, meta := src.Rest()
			_, _ = io.Copy(&out, io.MultiReader(split, meta))
			return out.String()
		}
		type oneCore struct{ format.Source }
		if show(read()) != show(oneCore{read()}) {
			t.Fatal("one core gives another result")
		}
	})
}

// FuzzDocument holds that any JSON is either refused as such or builds files that decode.
func FuzzDocument(f *testing.F) {
	for _, j := range seeds(f) {
		var doc bytes.Buffer
		_ = convert.ToJSON(&doc, j.reader(format.Options{})) // a damaged job's document is a seed too
		f.Add(doc.Bytes())
	}
	f.Add([]byte(`{"splits":[{"class":"a.B","fields":{"x":[1.5]}}],"layouts":[{"class":"a.B","layout":"x:list<double>"}]}`))
	f.Fuzz(func(t *testing.T, doc []byte) {
		built, result, err := build(t, doc)
		if _, refused := errors.AsType[*convert.Error](err); refused {
			return
		} else if err != nil {
			t.Fatalf("not an error of the document: %#v", err)
		}
		if !roundTrip(t, built, result.Classes) {
			t.Fatal("the files that were built do not decode")
		}
	})
}

// FuzzLayout holds that any layout is either refused or round-trips any body.
func FuzzLayout(f *testing.F) {
	for _, class := range format.Builtin() {
		f.Add(class.Layout, []byte("\x01a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x09"))
	}
	f.Add("topic:utf,partition:int,from:vlong,until:long", []byte("\x00\x01t\x00\x00\x00\x01\x11\x00\x00\x00\x00\x00\x00\xeb\xd7"))
	f.Add("a:float,b:bool,c:wstring?b,d:vlist<row>|n:byte,e:list<{x:oldutf8},n>", []byte("\x7f\xc0\x00\x01\x02\xff\xff\xff\xff\x00"))
	f.Fuzz(func(t *testing.T, layout string, body []byte) {
		classes := new(format.Classes)
		if classes.Define("a.B", layout) != nil {
			return
		}
		record := append(format.AppendText(nil, "a.B"), body...)
		j := job{split: append(append([]byte("SPL\x00\x00\x00\x01"), record...), record...)}
		roundTrip(t, j, classes)
		j.meta = append(format.AppendVLong([]byte("META-SPL\x01\x02\x00\x07\x00\x00"), int64(7+len(record))), 0)
		roundTrip(t, j, classes)
	})
}

// FuzzDump holds that every format survives every input, and keeps its own promise.
func FuzzDump(f *testing.F) {
	addJobs(f)
	f.Fuzz(func(t *testing.T, split, meta []byte, which uint8) {
		j := pick(split, meta, which)
		show := func(annotate bool, write func(*bytes.Buffer, format.Source) error) string {
			var out bytes.Buffer
			mustBeDamage(t, write(&out, j.reader(format.Options{Annotate: annotate})))
			if at := strings.IndexFunc(out.String(), func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); at >= 0 {
				t.Fatalf("a control character at %d of %q", at, &out)
			}
			return out.String()
		}
		for _, opts := range []dump.Options{{}, {Width: 100}, {Width: 20, Expand: true}} {
			show(false, func(w *bytes.Buffer, src format.Source) error { return dump.Table(w, src, opts) })
		}
		for line := range strings.Lines(show(false, func(w *bytes.Buffer, src format.Source) error { return dump.JSONLWith(w, src, dump.Options{}) })) {
			if !jsontext.Value(line).IsValid() {
				t.Fatalf("not JSON: %s", line)
			}
		}
		doc := show(false, func(w *bytes.Buffer, src format.Source) error { return convert.ToJSON(w, src) })
		if doc != "" && !jsontext.Value(doc).IsValid() {
			t.Fatalf("not JSON: %s", doc)
		}
		rows := show(false, func(w *bytes.Buffer, src format.Source) error { return dump.CSV(w, src, dump.Options{}) })
		if _, err := csv.NewReader(strings.NewReader(rows)).ReadAll(); err != nil {
			t.Fatalf("not CSV: %v", err)
		}
		view := show(true, func(w *bytes.Buffer, src format.Source) error { return dump.Hex(w, src, dump.Options{}) })
		if shown := bytesShown(t, view); !shown.equal(j) {
			t.Fatalf("hex does not show each byte once:\n%q\n%s", j, view)
		}
	})
}

// bytesShown puts the files together again from their hex view.
func bytesShown(t *testing.T, view string) (j job) {
	file := &j.split
	for line := range strings.Lines(view) {
		switch {
		case strings.HasPrefix(line, format.MetaFile):
			file = &j.meta
		case strings.HasPrefix(line, format.SplitFile):
			file = &j.split
		default:
			data, err := hex.DecodeString(strings.Join(strings.Fields(line[min(12, len(line)):min(59, len(line))]), ""))
			if err != nil {
				t.Fatal(err, line)
			}
			*file = append(*file, data...)
		}
	}
	return j
}
