package rule_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/internal/hadoop"
	"splittool/internal/records/table"
	"splittool/internal/rule/inputtest"
)

// TestTableFormatsAnswers repeats the cases that conformance's TestTableSplits put to the real classes.
func TestTableFormatsAnswers(t *testing.T) {
	saved, err := os.ReadFile("../../testdata/table-splits.json")
	must(t, err)
	var answers inputtest.TableAnswers
	must(t, json.Unmarshal(saved, &answers))
	if len(answers.Cases) == 0 {
		t.Fatal("no cases")
	}
	root := t.TempDir()
	for name, size := range answers.Sizes {
		must(t, os.MkdirAll(filepath.Dir(root+name), 0o755))
		must(t, os.WriteFile(root+name, make([]byte, size), 0o644))
	}
	for _, c := range answers.Cases {
		c.Check(t, root, func(path string) (groups []table.Group, _ error) {
			for _, stripe := range answers.Stripes[strings.TrimPrefix(path, "file:"+root)] {
				groups = append(groups, table.Group{Start: stripe.Start, Length: stripe.Length})
			}
			return groups, nil
		})
	}
}

func TestTableFormatsRefuse(t *testing.T) {
	for _, test := range []struct{ format, setting, want string }{
		{"parquet", "parquet.task.side.metadata=false", "plans by row groups"},
		{"hive-orc", "hive.exec.orc.split.strategy=bi", "expected BI, ETL or HYBRID"},
		{"hive-orc", "mapreduce.input.fileinputformat.inputdir=file:/t", "transactional table"},
	} {
		client := newClient(t, nil, test.format, test.setting)
		err := client.CheckSettings()
		if err == nil {
			_, err = client.Splits(slices.Values([]hadoop.FileStatus{{Path: "file:/t/delta_1_1/bucket_00000", Size: 9}}))
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %s: got %v, want %q", test.format, test.setting, err, test.want)
		}
	}
}
