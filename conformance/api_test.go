//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAPIMismatchIsQuoted(t *testing.T) {
	java := startJVM(t, hadoop3)
	newFile := row{
		Class:  "org.apache.hadoop.mapreduce.lib.input.FileSplit",
		Fields: map[string]any{"path": "file:/a", "start": 0, "length": 1},
	}
	oldFile := row{Class: "org.apache.hadoop.mapred.FileSplit", Fields: newFile.Fields}
	oldJoin := row{Class: "org.apache.hadoop.mapred.join.CompositeInputSplit", Fields: map[string]any{"splits": []row{oldFile}}}
	for _, c := range []struct {
		name, api string
		split     row
	}{
		{"new split in an old job", "old", newFile},
		{"old split in a new job", "new", oldJoin},
		{"split of both APIs, which the new record reader refuses", "new", oldFile},
	} {
		t.Run(c.name, func(t *testing.T) {
			job, _, _ := stageWordCount(t, java, c.api, map[string]string{"a": "a"})
			// convert would refuse to write these beside the job.xml that they do not fit.
			aside := filepath.Join(t.TempDir(), "job.xml")
			if err := os.Rename(filepath.Join(job, "job.xml"), aside); err != nil {
				t.Fatal(err)
			}
			convertTo(t, job, document{[]row{c.split}}, "--overwrite")
			if err := os.Rename(aside, filepath.Join(job, "job.xml")); err != nil {
				t.Fatal(err)
			}
			findings := check(t, job)
			i := slices.IndexFunc(findings, func(f finding) bool { return f.Code == "api-mismatch" })
			if i < 0 {
				t.Fatalf("no api-mismatch in %v", findings)
			}
			threw := java.try(t, new(string), "run", job)
			if quote := findings[i].Hadoop; quote == "" || !strings.Contains(threw.Trace, quote) {
				t.Errorf("check quotes %q, but Hadoop threw %q", quote, threw.Failure)
			}
		})
	}
}
