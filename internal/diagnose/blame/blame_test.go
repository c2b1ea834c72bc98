package blame_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"splittool/internal/cli"
	"splittool/internal/diagnose/blame"
)

const testdata = "../../../testdata/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func search(t *testing.T, args ...string) (report blame.Report) {
	t.Helper()
	var out, errs bytes.Buffer
	status := cli.Run(t.Context(), append([]string{"blame", "--format", "json"}, args...), nil, &out, &errs)
	if err := json.Unmarshal(out.Bytes(), &report); err != nil || status != min(len(report.Suspects), 1) {
		t.Fatalf("status %d, %v: %s%s", status, err, &out, &errs)
	}
	return report
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func shown(v any) string {
	text, _ := json.Marshal(v)
	return string(text[:min(len(text), 600)])
}

func orders(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "%d,item-%d,4.50\n", i, i%7)
	}
	return text.String()
}

func TestFirstSuspectOfRealRuns(t *testing.T) {
	paths, err := filepath.Glob(testdata + "*/*/expected.json")
	must(t, err)
	count := 0
	for _, path := range paths {
		var want struct {
			Cause  string         `json:"cause"`
			File   string         `json:"bad_file"`
			Record *blame.Suspect `json:"bad_record"`
		}
		dir := filepath.Dir(path)
		if engine := filepath.Base(filepath.Dir(dir)); engine != "runs" && engine != "spark" {
			continue
		}
		text, err := os.ReadFile(path)
		must(t, err)
		if must(t, json.Unmarshal(text, &want)); want.Record == nil && (want.File == "" || want.Cause != "failed-split") {
			continue
		}
		count++
		t.Run(filepath.Base(dir), func(t *testing.T) {
			got := search(t, dir, "--map-path", "hdfs://localhost:8020/="+filepath.Dir(dir)+"/input")
			if len(got.Suspects) == 0 {
				t.Fatal(shown(got))
			}
			place := func(s *blame.Suspect) string { return shown([]any{s.Path, s.Offset, s.Row}) }
			if first := &got.Suspects[0]; want.Record != nil && place(first) != place(want.Record) ||
				want.Record == nil && (first.Path != want.File || first.Evidence != blame.Damaged) {
				t.Errorf("got %s, want %s", shown(first), shown(want))
			}
		})
	}
	if count < 8 {
		t.Errorf("only %d runs", count)
	}
}

func TestOdd(t *testing.T) {
	for name, c := range map[string]struct{ odd, nearMiss string }{
		"fields":   {"7,item\n", strings.Repeat("7,item\n", 6)},
		"number":   {"7,item,4.5O\n", "7,item,NULL\n"},
		"quote":    {"7,\"item,4.50\n", "7,\"two\nlines\",4.50\n"},
		"encoding": {"7,caf\xe9,4.50\n", "7,café,4.50\n"},
		"length":   {"7," + strings.Repeat("x", 50_000) + ",1\n", "7," + strings.Repeat("x", 500) + ",1\n"},
	} {
		before, after := orders(0, 3000), orders(3000, 4000)
		got := search(t, write(t, t.TempDir(), "a.csv", before+c.odd+after)).Suspects
		if len(got) != 1 || got[0].Evidence != blame.Odd || *got[0].Offset != int64(len(before)) {
			t.Errorf("%s: got %s", name, shown(got))
		}
		if got := search(t, write(t, t.TempDir(), "a.csv", before+c.nearMiss+after)).Suspects; len(got) > 0 {
			t.Errorf("%s, near miss: got %s", name, shown(got))
		}
	}
}

func TestGoesOnPastDamage(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(orders(0, 5000)))
	must(t, err)
	must(t, w.Close())
	dir, whole := t.TempDir(), packed.String()
	for name, size := range map[string]int{"a.gz": len(whole) / 2, "b.gz": len(whole), "c.gz": len(whole) - 3} {
		write(t, dir, name, whole[:size])
	}
	var got []string
	for _, s := range search(t, dir).Suspects {
		got = append(got, filepath.Base(s.Path), string(s.Evidence))
	}
	if strings.Join(got, " ") != "a.gz damaged c.gz damaged" {
		t.Errorf("got %q", got)
	}
}

func TestPiecesGiveEachRecordOnce(t *testing.T) {
	before := orders(0, 2000)
	path := write(t, t.TempDir(), "a.csv", before+"7,item\n"+orders(2000, 8999))
	for _, size := range []int{5000, len(before) - 1, len(before), len(before) + 1} {
		blame.SetPieceSize(t, int64(size))
		got := search(t, path)
		if !strings.HasPrefix(got.Tried[0], "9,000 records in 1 file") || len(got.Suspects) != 1 {
			t.Errorf("pieces of %d: got %s", size, shown(got))
		}
	}
}
