package plan_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"splittool/internal/plan"
	"splittool/internal/view/graph"
)

var writers = map[string]func(io.Writer, *plan.Plan, graph.Style) error{
	"text": graph.Text, "json": graph.JSON, "dot": graph.DOT, "mermaid": graph.Mermaid,
}

func TestTextStaysText(t *testing.T) {
	p := planOf(t, `{"rdds": [{"id": 0, "name": "\"]; x\n\u001b[2J<b>&amp;\\", "hosts": [["\u001b"]]}]}`)
	for format, want := range map[string]string{
		"text":    `"]; x\n\x1b[2J<b>&amp;\`,
		"json":    `"\u001b"`,
		"dot":     `\"]; x\\n\\x1b[2J<b>&amp;amp;\\\l"];`,
		"mermaid": `#34;]#59; x#92;n#92;x1b[2J#60;b#62;#38;amp#59;#92;"]`,
	} {
		var out strings.Builder
		same(t, nil, writers[format](&out, p, graph.Style{Tasks: true}))
		contains(t, out.String(), want)
		same(t, false, strings.Contains(out.String(), "\x1b"))
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	p := planOf(t, fixture("wordcount/lineage.json"))
	r, w := io.Pipe()
	same(t, nil, r.Close())
	for format, writer := range writers {
		if err := writer(w, p, graph.Style{}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v, want the pipe's error", format, err)
		}
	}
}

func TestTaskCountsAreExplained(t *testing.T) {
	for name, want := range map[string]string{
		"wordcount/lineage.json": "HadoopRDD[0], as many as it has input splits",
		"join/debug.txt":         "CoGroupedRDD[6], as the shuffle's partitioner sets",
		"union/lineage.json":     "UnionRDD[6], added up from 5 and 1",
		"union/debug.txt":        "UnionRDD[6], added up from its parents",
		"cartesian/events.jsonl": "CartesianRDD[6], multiplied from 2 and 3",
		"coalesce/lineage.json":  "CoalescedRDD[2], regrouped from 6",
		"take/events.jsonl":      "the action asks for 2 of the 6 partitions",
	} {
		contains(t, textOf(t, planOf(t, fixture(name))), want)
	}
}

func TestNoFormatWritesWhatATerminalActsOn(t *testing.T) {
	p := planOf(t, `{"rdds": [{"id": 0, "name": "\u009b\u202e", "hosts": [["\u009b"]], "splits": [["\u202e"]]}]}`)
	for format, writer := range writers {
		var out strings.Builder
		same(t, nil, writer(&out, p, graph.Style{Tasks: true}))
		contains(t, out.String(), "u009b", "u202e")
		if strings.ContainsAny(out.String(), "\u009b\u202e") {
			t.Errorf("%s has a raw control character: %q", format, out.String())
		}
	}
}
