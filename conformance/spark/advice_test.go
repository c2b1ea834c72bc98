//go:build conformance

package spark

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAdviceSparkOpenCost(t *testing.T) {
	spark, tiny := startSpark(t), textFiles(t, 100, 2)
	follow(t, spark, "spark-open-cost", tiny, 1, 2)
	follow(t, spark, "spark-open-cost", tiny, 2, 20)
	follow(t, spark, "spark-open-cost", tiny, 16, 3) // fewer partitions than cores
}

func TestAdviceSparkPartitionSize(t *testing.T) {
	spark := startSpark(t)
	follow(t, spark, "spark-partition-size", textFiles(t, 2, 1000), 2, 12)
	follow(t, spark, "spark-partition-size", textFiles(t, 1, 600_000), 16, 1)
}

// textFiles makes files whose lines all differ.
func textFiles(t *testing.T, count, lines int) string {
	dir := t.TempDir()
	for i := range count {
		var text []byte
		for line := range lines {
			text = fmt.Appendln(text, i, line)
		}
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), text, 0o644))
	}
	return dir
}

// follow reads a directory before and after the advice of split --maps, which must be of an entry.
// It wants the same lines, from the promised number of tasks.
func follow(t *testing.T, spark *jvm, entry, dir string, cores, wanted int) {
	t.Helper()
	const coresKey = "spark.default.parallelism"
	args := []string{"split", dir, "--engine", "spark-sql", "-D", fmt.Sprint(coresKey, "=", cores), "--maps", fmt.Sprint(wanted)}
	text, _, err := splittool(args...)
	must(t, err)
	document, _, err := splittool(append(args, "--json")...)
	must(t, err)
	var offer struct {
		Advice string
		Words  []string
		Tasks  int `json:"expected_maps"`
	}
	must(t, json.Unmarshal(document, &offer))
	if offer.Advice != entry || !strings.Contains(strings.Join(strings.Fields(string(text)), " "), strings.Join(offer.Words, " ")) {
		t.Fatalf("want %s, in the same words:\n%s%s", entry, document, text)
	}

	read := func(words []string) (tasks int, lines []string) {
		var ofEach [][]string
		settings := map[string]string{coresKey: fmt.Sprint(cores)}
		must(t, spark.ask(t, request{Op: "read", Paths: []string{dir}, Settings: settings, Words: words}, &ofEach))
		return len(ofEach), slices.Sorted(slices.Values(slices.Concat(ofEach...)))
	}
	was, before := read(nil)
	now, after := read(offer.Words)
	if now != offer.Tasks || now != wanted || now == was {
		t.Errorf("with %q, %d tasks became %d, and %d were promised", offer.Words, was, now, offer.Tasks)
	}
	if len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("with %q, the lines changed: %d became %d", offer.Words, len(before), len(after))
	}
}
