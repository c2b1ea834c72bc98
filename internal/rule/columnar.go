package rule

import (
	"fmt"
	"slices"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
)

const (
	keyParquetSplits   = "parquet.split.files"
	keyParquetTaskSide = "parquet.task.side.metadata"
	keyAvroOnlyNamed   = "avro.mapred.ignore.inputs.without.extension"
)

// The input formats of Parquet, ORC and Avro. A short name means the first of its API, or else the first.
var tableFormats = []struct {
	short string
	Format
}{
	{"parquet", Format{"org.apache.parquet.hadoop.ParquetInputFormat", false, BySize, records.Parquet}},
	{"parquet", Format{"org.apache.parquet.hadoop.example.ExampleInputFormat", false, BySize, records.Parquet}},
	{"parquet", Format{"org.apache.parquet.avro.AvroParquetInputFormat", false, BySize, records.Parquet}},
	{"parquet", Format{"org.apache.parquet.hadoop.mapred.DeprecatedParquetInputFormat", true, BySize, records.Parquet}},
	{"parquet", Format{"org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat", true, BySize, records.Parquet}},
	{"orc", Format{"org.apache.orc.mapreduce.OrcInputFormat", false, BySize, records.ORC}},
	{"orc", Format{"org.apache.orc.mapred.OrcInputFormat", true, BySize, records.ORC}},
	{"hive-orc", Format{"org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", true, ByStripes, records.ORC}},
	{"avro", Format{"org.apache.avro.mapreduce.AvroKeyInputFormat", false, BySize, records.Avro}},
	{"avro", Format{"org.apache.avro.mapred.AvroInputFormat", true, BySize, records.Avro}},
}

// isParquetsOwn reports whether the format is ParquetInputFormat or extends it.
func (f Format) isParquetsOwn() bool { return f.Records == records.Parquet && !f.OldAPI }

// alwaysRecurses reports whether the format reads subdirectories, whatever the settings say.
func (f Format) alwaysRecurses() bool { return f.isParquetsOwn() || f.Rule == ByStripes }

// isOn reads a setting that is true by default. Hadoop takes any word but "false" for the default.
func isOn(config *conf.Conf, key string) bool {
	return !strings.EqualFold(strings.TrimSpace(config.Get(key)), "false")
}

func (c *Client) checkParquet() error {
	if strings.HasPrefix(c.Class, "org.apache.parquet.") && !isOn(c.Config, keyParquetTaskSide) {
		return fmt.Errorf("%s is false, so the client plans by row groups, and that rule is not known; "+
			"leave the setting out for Parquet's default", keyParquetTaskSide)
	}
	return nil
}

// keptBy takes from a listing what the format's own listStatus leaves out.
func (l *Lister) keptBy(f Format, files []hadoop.FileStatus) []hadoop.FileStatus {
	switch {
	case f.Records == records.ORC && f.Rule == BySize:
		return slices.DeleteFunc(files, func(file hadoop.FileStatus) bool { return file.Size == 0 })
	case f.Records == records.Avro && f.OldAPI && isOn(l.Config, keyAvroOnlyNamed):
		return slices.DeleteFunc(files, func(file hadoop.FileStatus) bool { return !strings.HasSuffix(file.Path, ".avro") })
	}
	return files
}

// explainTables says what a format of Parquet, ORC or Avro adds to the rule BySize.
func (c *Client) explainTables() []string {
	switch {
	case c.isParquetsOwn() && !isOn(c.Config, keyParquetSplits):
		return []string{"no file is cut, as " + keyParquetSplits + " is false"}
	case c.Records == records.Parquet:
		return []string{"a row group goes to the split that holds its middle"}
	case c.Records == records.ORC:
		return []string{"empty files are left out", "a stripe goes to the split that holds its start"}
	case c.Records != records.Avro:
		return nil
	}
	parts := []string{"a block goes to the split in which the sync marker before it starts"}
	if c.OldAPI && isOn(c.Config, keyAvroOnlyNamed) {
		parts = append(parts, "only names that end in .avro are read, unless "+keyAvroOnlyNamed+" is false")
	}
	return parts
}
