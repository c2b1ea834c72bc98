//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// stageWordCount has Hadoop stage a word count over files with the given contents.
// The api, old or new, is the one that its map tasks are set to.
func stageWordCount(t *testing.T, java *jvm, api string, files map[string]string) (job, input, output string) {
	t.Helper()
	job, input, output = filepath.Join(t.TempDir(), "job"), t.TempDir(), filepath.Join(t.TempDir(), "out")
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(input, name), []byte(content), 0o644))
	}
	if splits := ask[int](t, java, "stage", job, input, output, api); splits != len(files) {
		t.Fatalf("Hadoop made %d splits of %d files", splits, len(files))
	}
	return job, input, output
}

func TestWordCountFollowsEdits(t *testing.T) {
	java := startJVM(t, hadoop3)
	job, input, output := stageWordCount(t, java, "new", map[string]string{
		"kept.txt":    "apple pear\napple\n",
		"dropped.txt": "apple plum plum plum plum\n",
		"moved.txt":   "pear fig\n",
	})
	elsewhere := filepath.Join(t.TempDir(), "a longer name.txt")
	must(t, os.Rename(filepath.Join(input, "moved.txt"), elsewhere))

	doc := decodeAll[document](t, splittool(t, "dump", "--format", "json", job))[0]
	reads := func(name string) func(row) bool {
		return func(r row) bool { return strings.HasSuffix(r.Fields["path"].(string), name) }
	}
	doc.Splits = slices.DeleteFunc(doc.Splits, reads("dropped.txt"))
	doc.Splits[slices.IndexFunc(doc.Splits, reads("moved.txt"))].Fields["path"] = "file:" + elsewhere
	convertTo(t, job, doc, "--overwrite")

	if state := ask[string](t, java, "run", job); state != "SUCCEEDED" {
		t.Fatalf("the job ended as %s", state)
	}
	if got, want := string(readFile(t, output, "part-r-00000")), "apple\t2\nfig\t1\npear\t2\n"; got != want {
		t.Errorf("counted %q, want %q", got, want)
	}
}
