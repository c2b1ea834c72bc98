//go:build conformance

package conformance

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/internal/records"
	"splittool/internal/rule/inputtest"
	"splittool/internal/store"
)

const hiveORC = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat"

// TestTableSplits holds the rules for Parquet, ORC and Avro to getSplits of each real class.
// Only Hive's ORC format opens a file, so files of ORC under any name serve them all.
func TestTableSplits(t *testing.T) {
	java := startJVM(t, hadoop3, "parquet-1.16.0", "avro-1.12.1", "hive-2.3.10", "orc-1.9.6")
	root := writeTree(t, map[string]string{"flat/empty.avro": "", "flat/_SUCCESS": "", "deep/empty": "", "deep/p=1/empty": ""})
	answers := inputtest.TableAnswers{Stripes: map[string][]inputtest.Stripe{},
		Sizes: map[string]int64{"/flat/empty.avro": 0, "/flat/_SUCCESS": 0, "/deep/empty": 0, "/deep/p=1/empty": 0}}
	for i, name := range []string{"/flat/none.orc", "/flat/a.gz", "/flat/b.avro", "/flat/c.lzo", "/deep/000000_0",
		"/deep/p=1/d.avro", "/deep/_hidden/e.avro"} {
		answers.Stripes[name] = ask[[]inputtest.Stripe](t, java,
			"call", "TableSplits", "write", root+name, strconv.Itoa(i), strconv.Itoa(2*i))
		answers.Sizes[name] = int64(len(readFile(t, root+name)))
	}
	reader := &records.Files{From: store.NewChosen(t.Context())}
	reader.From.Allow(root)
	dice := rand.New(rand.NewPCG(25, 0))
	for class, count := range tableClasses {
		for range count {
			c := tableCase(dice, class)
			request := append([]string{"call", "TableSplits", "split", class, root + c.Input}, c.Settings...)
			threw := java.try(t, &c.Splits, request...)
			// A directory among the files is the only fault in these cases.
			if c.Fails = threw.Failure != ""; c.Fails && (c.Input != "/deep" || class == hiveORC) {
				t.Fatalf("%q: %s", request, threw.Trace)
			}
			for i := range c.Splits {
				c.Splits[i] = strings.TrimPrefix(c.Splits[i], root)
			}
			slices.Sort(c.Splits)
			c.Check(t, root, reader.Groups)
			answers.Cases = append(answers.Cases, c)
		}
	}
	saved, err := json.Marshal(answers)
	must(t, err)
	saved = []byte(strings.ReplaceAll(string(saved), `{"class"`, "\n"+`{"class"`) + "\n")
	path := filepath.Join("..", "testdata", "table-splits.json")
	if *update {
		must(t, os.WriteFile(path, saved, 0o644))
	}
}

// tableClasses gives each class with its number of cases.
func tableClasses(yield func(string, int) bool) {
	for _, class := range []string{"parquet.hadoop.ParquetInputFormat", "parquet.hadoop.example.ExampleInputFormat",
		"parquet.avro.AvroParquetInputFormat", "parquet.hadoop.mapred.DeprecatedParquetInputFormat",
		"hadoop.hive.ql.io.parquet.MapredParquetInputFormat", "orc.mapreduce.OrcInputFormat", "orc.mapred.OrcInputFormat",
		"avro.mapreduce.AvroKeyInputFormat", "avro.mapred.AvroInputFormat"} {
		if !yield("org.apache."+class, 12) {
			return
		}
	}
	yield(hiveORC, 80)
}

func tableCase(dice *rand.Rand, class string) inputtest.TableCase {
	pick := func(from ...string) string { return from[dice.IntN(len(from))] }
	c := inputtest.TableCase{Class: class, Input: pick("/flat", "/flat", "/deep", "/deep", "/flat/b.avro")}
	size := func() string { return strconv.Itoa(5000 + dice.IntN(20000)) }
	for _, setting := range [][2]string{
		{minSizeKey, size()}, {maxSizeKey, size()}, {"fs.local.block.size", size()},
		{"mapreduce.job.maps", strconv.Itoa(dice.IntN(6))},
		{"mapreduce.input.fileinputformat.input.dir.recursive", "true"},
		{"parquet.split.files", pick("true", "false")},
		{"avro.mapred.ignore.inputs.without.extension", pick("true", "false")},
		{"hive.exec.orc.split.strategy", pick("BI", "ETL", "ETL", "HYBRID")},
	} {
		if dice.IntN(5) < 3 {
			c.Settings = append(c.Settings, setting[0]+"="+setting[1])
		}
	}
	return c
}
