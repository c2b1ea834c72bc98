package diff_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/diagnose/diff"
	"splittool/internal/render"
	"splittool/internal/secret"
)

const input = "org.apache.hadoop.mapreduce.lib.input."

type job = []*format.Split

func text(name, value string) format.Field {
	return format.Field{Name: name, Kind: format.String, Text: value}
}

func number(name string, n int64) format.Field {
	return format.Field{Name: name, Kind: format.Int, Int: n}
}

func list(name string, items ...format.Field) format.Field {
	return format.Field{Name: name, Kind: format.List, Fields: items}
}

func nested(name string, s *format.Split) format.Field {
	return format.Field{Name: name, Kind: format.Nested, Text: s.Class, Fields: s.Fields}
}

var file = format.NewFileSplit

func combined(parts ...*format.Split) *format.Split {
	paths, starts, lengths := list("paths"), list("starts"), list("lengths")
	var total int64
	for _, part := range parts {
		in := part.Inputs[0]
		paths.Fields = append(paths.Fields, text("", in.Path))
		starts.Fields = append(starts.Fields, number("", in.Start))
		lengths.Fields = append(lengths.Fields, number("", in.Length))
		total += in.Length
	}
	return &format.Split{
		Class: input + "CombineFileSplit", Fields: []format.Field{number("total_length", total), lengths, paths, starts},
	}
}

func tagged(mapper string, s *format.Split) *format.Split {
	return &format.Split{Class: input + "TaggedInputSplit", Locations: s.Locations, Fields: []format.Field{
		text("input_format", input+"TextInputFormat"), text("mapper", mapper), nested("split", s),
	}}
}

func join(left, right *format.Split) *format.Split {
	return &format.Split{
		Class:  "org.apache.hadoop.mapreduce.lib.join.CompositeInputSplit",
		Fields: []format.Field{list("splits", nested("", left), nested("", right))},
	}
}

func clauses(lower string) *format.Split {
	return &format.Split{
		Class:  "org.apache.hadoop.mapreduce.lib.db.DataDrivenDBInputFormat$DataDrivenDBInputSplit",
		Fields: []format.Field{text("lower_clause", lower), text("upper_clause", "1=1")},
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load passes the splits through the two files, so that they arrive as a real job's do.
func load(t *testing.T, side *diff.Side, splits job) {
	t.Helper()
	var split, meta bytes.Buffer
	w := format.NewWriter(&split, &meta, format.Header{Count: len(splits)}, format.Options{})
	for _, s := range splits {
		must(t, w.Write(s.Clone()))
	}
	must(t, w.Close())
	must(t, side.Read(format.NewReader(&split, &meta, format.Options{})))
}

func compare(t *testing.T, opts diff.Options, a, b job) *diff.Diff {
	t.Helper()
	c := diff.New(opts)
	load(t, c.A, a)
	load(t, c.B, b)
	return c.Diff()
}

func textOf(t *testing.T, d *diff.Diff, width int) string {
	t.Helper()
	var out strings.Builder
	must(t, d.WriteText(&out, width, false))
	return out.String()
}

func jsonOf(t *testing.T, d *diff.Diff) string {
	t.Helper()
	var out strings.Builder
	must(t, render.WriteJSON(&out, d))
	return out.String()
}

// changes reads the JSON, and gives each change as "grown /a" or "hosts 0>1".
func changes(t *testing.T, d *diff.Diff) string {
	t.Helper()
	var doc struct {
		Files  []struct{ Change, Path string }
		Splits []struct {
			Change string
			A, B   json.Number
		}
	}
	must(t, json.Unmarshal([]byte(jsonOf(t, d)), &doc))
	var all []string
	for _, f := range doc.Files {
		all = append(all, f.Change+" "+f.Path)
	}
	for _, s := range doc.Splits {
		all = append(all, fmt.Sprintf("%s %s>%s", s.Change, s.A, s.B))
	}
	return strings.Join(all, ", ")
}

func TestChanges(t *testing.T) {
	a, b, c := file("/a", 0, 10, "h1", "h2"), file("/b", 0, 10), file("/c", 0, 10)
	moved := file("/a", 0, 10, "h3")
	for name, test := range map[string]struct {
		a, b    job
		hosts   bool
		want    string
		matched int
	}{
		"no splits":         {},
		"order of splits":   {a: job{a, b}, b: job{b, a}, matched: 2},
		"order of parts":    {a: job{combined(a, b)}, b: job{combined(b, a)}, matched: 1},
		"order of hosts":    {a: job{a}, b: job{file("/a", 0, 10, "h2", "h1")}, hosts: true, matched: 1},
		"hosts not counted": {a: job{a}, b: job{moved}, matched: 1},
		"hosts":             {a: job{a, b}, b: job{b, moved}, hosts: true, want: "hosts 0>1", matched: 2},
		"files by path": {
			a:    job{file("/z/1", 0, 5), file("/z-", 0, 5), c},
			b:    job{file("/z/1", 0, 4), file("/z-", 0, 6), b},
			want: "added /b, removed /c, grown /z-, shrunk /z/1",
		},
		"a hole":     {a: job{a}, b: job{file("/a", 0, 4), file("/a", 5, 5)}, want: "recut /a"},
		"read twice": {a: job{a}, b: job{a, a}, want: "recut /a", matched: 1},
		"regrouped": {
			a: job{combined(a, b), combined(c)}, b: job{combined(a), combined(b, c)},
			want: "removed 0>, added >0, removed 1>, added >1",
		},
		"class":         {a: job{a}, b: job{combined(a)}, want: "class 0>0", matched: 1},
		"sides of join": {a: job{join(a, b)}, b: job{join(b, a)}, want: "fields 0>0", matched: 1},
		"wrapped join": {
			a: job{tagged("M", join(a, b))}, b: job{tagged("M", join(b, a))}, want: "fields 0>0", matched: 1,
		},
		"one of many mappers": {
			a:    job{tagged("M", a), tagged("N", a), tagged("O", a), tagged("P", a)},
			b:    job{tagged("P", a), tagged("O", a), tagged("X", a), tagged("M", a)},
			want: "fields 1>2", matched: 4,
		},
		"two mappers on other hosts": {
			a: job{tagged("M", a), tagged("N", a)}, b: job{tagged("N", moved), tagged("M", moved)}, hosts: true,
			want: "hosts 0>1, hosts 1>0", matched: 2,
		},
		"rows beside a changed file": {
			a: job{a, clauses("id > 1"), clauses("id > 2")}, b: job{clauses("id > 2"), clauses("id > 3")},
			want: "removed /a, removed 1>, added >1", matched: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := compare(t, diff.Options{Hosts: test.hosts}, test.a, test.b)
			if got := changes(t, d); got != test.want || d.Matched != test.matched || d.Same != (got == "") {
				t.Errorf("got %q, %d matched, same %t; want %q, %d", got, d.Matched, d.Same, test.want, test.matched)
			}
		})
	}
}

func TestWhatDiffersBetweenRunsIsNoChange(t *testing.T) {
	for fixture, edit := range map[string][2]any{
		"hbase-2.6.4-table":     {"region", "another"},
		"hbase-2.6.4-old-table": {"host", "another"},
		"pig-0.17.0-split":      {"split_index", 77},
	} {
		j, err := format.Open("../../../testdata/classes/" + fixture)
		must(t, err)
		var before, after job
		for s, err := range j.All() {
			must(t, err)
			before, after = append(before, s.Clone()), append(after, s.Clone())
			must(t, after[s.Index].SetField(edit[0].(string), edit[1]))
		}
		must(t, j.Close())
		if d := compare(t, diff.Options{}, before, after); !d.Same || d.Matched == 0 {
			t.Errorf("%s: %s", fixture, textOf(t, d, 0))
		}
	}
}

const sameBytes = "Both jobs read the same bytes"

func TestCombiningReadsTheSameBytes(t *testing.T) {
	before := job{file("/a", 0, 6), file("/a", 6, 4), file("/b", 0, 3), file("/empty", 0, 0)}
	after := job{combined(file("/b", 0, 3), file("/a", 0, 10))}
	got := textOf(t, compare(t, diff.Options{}, before, after), 0)
	if !strings.HasPrefix(got, sameBytes+": A in 4 tasks, B in 1 task.\n") {
		t.Errorf("got:\n%s", got)
	}
	got = textOf(t, compare(t, diff.Options{}, append(before, clauses("id > 1")), after), 0)
	if strings.Contains(got, sameBytes) {
		t.Errorf("only A reads rows, but:\n%s", got)
	}
}

// The judge here counts how often each byte is read.
func TestSameBytesAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	randomJob := func(n int) (splits job, reads map[string]int) {
		reads = map[string]int{}
		for range n {
			path, start, length := fmt.Sprint("/", random.IntN(5)/4), random.Int64N(3), random.Int64N(3)
			splits = append(splits, file(path, start, length))
			for i := range length {
				reads[fmt.Sprint(path, ":", start+i)]++
			}
		}
		return splits, reads
	}
	same := 0
	for range 1000 {
		a, readsA := randomJob(2)
		b, readsB := randomJob(3)
		want := len(readsA) > 0 && maps.Equal(readsA, readsB)
		if want {
			same++
		}
		if got := textOf(t, compare(t, diff.Options{}, a, b), 0); strings.HasPrefix(got, sameBytes) != want {
			t.Fatalf("%v and %v:\n%s", a, b, got)
		}
	}
	if same < 10 {
		t.Errorf("only %d pairs read the same", same)
	}
}

func TestPasswordsAreComparedButNotShown(t *testing.T) {
	splitsWith := func(password string) job {
		return job{
			file("s3a://key:"+password+"@bucket/a", 0, 1),
			clauses("password=" + password),
			{Class: "com.example.Split", Raw: true, Body: "password=" + password},
		}
	}
	for _, show := range []bool{false, true} {
		c := diff.New(diff.Options{Screen: secret.Screen{Open: show}})
		for side, password := range map[*diff.Side]string{c.A: "hunter1", c.B: "hunter2"} {
			load(t, side, splitsWith(password))
			side.Conf = conf.New()
			side.Conf.Set(conf.KeyInputDir, "s3a://key:"+password+"@bucket")
		}
		d := c.Diff()
		if d.Matched != 0 || len(d.Settings) != 1 {
			t.Errorf("a change of password is not seen:\n%s", textOf(t, d, 0))
		}
		want := []int{0, 0}
		if show {
			want = []int{6, 2}
		}
		for _, out := range []string{textOf(t, d, 0), jsonOf(t, d)} {
			got := []int{strings.Count(out, "hunter"), strings.Count(out, hex.EncodeToString([]byte("hunter")))}
			if !slices.Equal(got, want) {
				t.Errorf("show is %t, and there are %v passwords in:\n%s", show, got, out)
			}
		}
	}
}

func TestATerminalGetsTenOfEachKind(t *testing.T) {
	var a, b job
	for i := range 12 {
		a, b = append(a, file(fmt.Sprint("/a", i), 0, 1)), append(b, file(fmt.Sprint("/b", i), 0, 1))
	}
	d := compare(t, diff.Options{}, a, b)
	for width, want := range map[int]int{0: 12, 80: 10} {
		got := textOf(t, d, width)
		if strings.Count(got, "\nadded") != want || strings.Count(got, "\nremoved") != want ||
			strings.Contains(got, "and 4 more") != (want == 10) {
			t.Errorf("width %d:\n%s", width, got)
		}
	}
}
