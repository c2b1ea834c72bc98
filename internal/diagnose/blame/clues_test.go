package blame

import (
	"cmp"
	"slices"
	"testing"

	"splittool/internal/records"
	"splittool/internal/records/table"
	"splittool/internal/run"
)

func TestQuotedIn(t *testing.T) {
	for root, want := range map[string][]string{
		`java.lang.NumberFormatException: For input string: "12O4"`:     {"12O4"},
		`ValueError: invalid literal for int() with base 10: '12O4\n'`:  {"12O4"},
		`The value 'x1' of the type "STRING" cannot be cast to "INT"`:   {"x1"},
		`java.lang.NumberFormatException: For input string: ""`:         nil,
		`java.lang.NullPointerException: Cannot invoke "String.trim()"`: nil,
		`KeyError: 'price'`: nil,
	} {
		if got := quotedIn(root); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", root, got, want)
		}
	}
}

func TestHolds(t *testing.T) {
	for record, want := range map[string]bool{"a,x1,b": true, "x1": true, "x12,x1": true, "«x1»": true, "x12": false, "éx1": false} {
		if holds([]byte(record), "x1") != want {
			t.Errorf("%q: want %v", record, want)
		}
	}
}

func TestCommonValueIsNoEvidence(t *testing.T) {
	for holders, want := range map[int]int{1: 1, 5: 5, 6: 0, 3000: 0} {
		f := newFindings(&target{quotes: []string{"x1"}})
		found := &scanned{shapes: &shapes{records: 10_000}, holders: make([]tally, 1)}
		for i := range holders {
			found.holders[0].add(sighting{at: int64(i)})
		}
		if f.add(found); len(f.suspects()) != want {
			t.Errorf("%d holders: got %v", holders, f.suspects())
		}
	}
}

func TestNewColumnIsNoFault(t *testing.T) {
	usual := []table.Column{{Name: "id", Type: "bigint"}, {Name: "at", Type: "struct<x:int>"}}
	f := newFindings(&target{stage: &run.Stage{}})
	f.footers = []fileColumns{
		{"a", usual}, {"b", usual}, {"fewer", usual[:1]},
		{"grown", []table.Column{usual[0], {Name: "at", Type: "struct<x:int,y:int>"}, {Name: "note", Type: "string"}}},
		{"other", []table.Column{{Name: "ID", Type: "string"}}},
	}
	if got := f.otherSchemas(); len(got) != 1 || got[0].Path != "other" {
		t.Errorf("got %+v", got)
	}
}

func TestWhereAttemptsStopped(t *testing.T) {
	part := records.Part{List: func(emit func(*records.Record) error) error {
		return cmp.Or(emit(&records.Record{Value: []byte("a")}), emit(&records.Record{Value: []byte("b"), Offset: 2}))
	}}
	for name, c := range map[string]struct {
		counts  []int64
		isExact bool
		want    Text
	}{
		"the same record": {[]int64{2, 2}, true, "b"},
		"other records":   {[]int64{1, 2}, true, ""},
		"one attempt":     {[]int64{2}, true, ""},
		"reads ahead":     {[]int64{2, 2}, false, ""},
	} {
		one := &target{stage: &run.Stage{}, task: &run.Task{}}
		one.stage.CountsEachRecord = c.isExact
		for _, count := range c.counts {
			one.task.Attempts = append(one.task.Attempts, &run.Attempt{State: run.Failed, Error: "boom", Records: count})
		}
		one.readFailures()
		found, err := newFindings(one).scan(part)
		var got Text
		for _, s := range found.sure {
			got += *s.Record
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
