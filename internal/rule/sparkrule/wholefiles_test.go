package sparkrule_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/rule/sparkrule"
)

// Each want is what Spark 4.1.2 made of local files with these sizes: a digit is a file, and a word a partition.
func TestWholeReaders(t *testing.T) {
	var files []hadoop.FileStatus
	for i, mib := range []int64{1, 40, 3, 200, 0, 7, 7, 60} {
		block := hadoop.Block{Length: mib << 20, Hosts: []string{"localhost"}}
		files = append(files, hadoop.FileStatus{Path: strconv.Itoa(i), Size: block.Length, Blocks: []hadoop.Block{block}})
	}
	files[4].Blocks = nil
	for _, c := range []struct {
		reader                string
		minPartitions         int
		cores, maxBytes, want string
	}{
		{"binary-files", 2, "2", "", "0123 4567"},
		{"binary-files", 2, "8", "", "012 3 567 4"},
		{"binary-files", 50, "2", "", "01 23 5 6 7 4"},
		{"binary-files", 2, "2", "5m", "01 23 5 6 7 4"},
		{"whole-text-files", 2, "8", "", "0123 4567"},
		{"whole-text-files", 1, "8", "", "0123567 4"},
		{"whole-text-files", 40, "2", "", "01 23 56 7 4"},
	} {
		config := conf.New()
		config.Set(sparkrule.KeyParallelism, c.cores)
		config.Set(sparkrule.KeyFilesMaxBytes, c.maxBytes)
		splits, _, err := sparkrule.WholeReaders[c.reader].Partitions(slices.Values(files), config, c.minPartitions)
		var got []string
		for _, s := range splits {
			word := ""
			for _, in := range s.Inputs {
				word += in.Path
			}
			got = append(got, word)
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
