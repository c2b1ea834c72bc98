package fuzz

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/plan"
	"splittool/internal/spark"
	"splittool/internal/view/graph"
)

func FuzzPlanLineage(f *testing.F)     { fuzzPlan(f, "*/lineage.json") }
func FuzzPlanDebugString(f *testing.F) { fuzzPlan(f, "*/debug.txt") }
func FuzzPlanEventLog(f *testing.F) {
	fuzzPlan(f, "*/events.jsonl", "*/eventlog_v2_*/events_*", "logs/*.jsonl")
}

func FuzzPlanCodecs(f *testing.F) { fuzzPlan(f, "logs/wordcount.*") }

// planBulk matches what planning ignores in an event log, which would soak up most mutations.
var planBulk = regexp.MustCompile(`,"Accumulables":\[\{.*?\}\]|,"Task Executor Metrics".*\]\}|"Details":"[^"]*",`)

// fuzzPlan checks that any input is either planned in every format or refused as invalid.
func fuzzPlan(f *testing.F, seeds ...string) {
	for _, pattern := range seeds {
		paths, err := filepath.Glob("../testdata/plan/" + pattern)
		if err != nil || len(paths) == 0 {
			f.Fatalf("no seeds match %s: %v", pattern, err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			if strings.HasSuffix(path, ".jsonl") {
				data = planBulk.ReplaceAll(data, nil)
			}
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := spark.Plan(bytes.NewReader(data), plan.Options{Tasks: true})
		if _, invalid := errors.AsType[plan.InputError](err); !invalid && (err != nil || p == nil) {
			t.Fatalf("got %v, want a plan or an InputError", err)
		}
		if p == nil {
			return
		}
		written := func(writer func(io.Writer, *plan.Plan, graph.Style) error) []byte {
			var out bytes.Buffer
			if err := writer(&out, p, graph.Style{Tasks: true}); err != nil {
				t.Fatal(err)
			}
			if bytes.ContainsFunc(out.Bytes(), func(r rune) bool { return r != '\n' && !strconv.IsGraphic(r) }) {
				t.Fatalf("a control character in %q", &out)
			}
			return out.Bytes()
		}
		written(graph.Text)
		written(graph.DOT)
		written(graph.Mermaid)
		if doc := written(graph.JSON); !jsontext.Value(doc).IsValid() {
			t.Fatalf("not JSON: %s", doc)
		}
	})
}
