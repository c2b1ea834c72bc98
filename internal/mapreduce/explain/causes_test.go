package explain_test

import (
	"fmt"
	"slices"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/rule"
)

const mib, gib = 1 << 20, 1 << 30

// A situation is a job, the causes that it must get, and words as [expect] takes them.
type situation struct {
	settings jobtest.Settings
	splits   []jobtest.Split
	want     string
	words    []string
}

func expectAll(t *testing.T, situations map[string]situation) {
	t.Helper()
	for name, s := range situations {
		expect(t, name, statsOf(t, jobtest.Build(t, s.settings, s.splits...)), s.want, s.words...)
	}
}

func says(words ...string) []string { return words }

// A maker returns the split that reads one range.
type maker = func(path string, start, length int64) jobtest.Split

func within(wrap func(jobtest.Split) jobtest.Split, inner maker) maker {
	return func(path string, start, length int64) jobtest.Split { return wrap(inner(path, start, length)) }
}

func combined(path string, start, length int64) jobtest.Split {
	return jobtest.Combined(format.Range{Path: path, Start: start, Length: length})
}

var (
	hive     = within(jobtest.Hive, jobtest.OldFile)
	hcatalog = within(jobtest.HCatalog, jobtest.OldFile)
	tez      = within(func(s jobtest.Split) jobtest.Split { return jobtest.Tez(s) }, jobtest.File)
	pig      = within(func(s jobtest.Split) jobtest.Split { return jobtest.Pig(s) }, jobtest.File)
)

// hiveTable reads a table that has an input format of its own.
func hiveTable(inputFormat string) maker {
	return within(func(s jobtest.Split) jobtest.Split {
		s.Fields["input_format"] = inputFormat
		return s
	}, hive)
}

// files returns a split for each of some whole files.
func files(split maker, count int, size int64, pattern string) (splits []jobtest.Split) {
	for i := range count {
		splits = append(splits, split(fmt.Sprintf(pattern, i), 0, size))
	}
	return splits
}

func small(split maker) []jobtest.Split { return files(split, 64, 8*mib, "hdfs://nn1/in/%02d") }

const (
	combineText = jobtest.NewPackage + "CombineTextInputFormat"
	hiveFormat  = jobtest.HiveIO + "HiveInputFormat"
	streaming   = "stream.map.streamprocessor=cat"
	ignoreKey   = "stream.map.input.ignoreKey"
	noSetting   = "!-D "
)

var reading = jobtest.Reading

func TestSmallFiles(t *testing.T) {
	const cause = "small-files"
	text := reading(jobtest.NewText)
	tagged := func(s jobtest.Split) jobtest.Split { return jobtest.Tagged(combineText, "a.Mapper", s) }
	hadoop1 := jobtest.Settings{"mapred.map.tasks": "64"}
	expectAll(t, map[string]situation{
		// 64 files of 8 MiB fill two splits of 256 MiB.
		"text": {text, small(jobtest.File), cause, says("="+combineText, "about 2 maps", "not cast", "!"+ignoreKey)},
		"SequenceFile": {reading(jobtest.NewPackage + "SequenceFileInputFormat"), small(jobtest.File), cause,
			says("CombineSequenceFileInputFormat", "!CombineText")},
		"Streaming": {reading(jobtest.OldText, streaming), small(jobtest.OldFile), cause,
			says(ignoreKey+"=true", "-inputformat org.apache.hadoop.mapred.lib.CombineText", "!-D "+conf.KeyOldFormat)},
		"Streaming with keys": {reading("org.apache.hadoop.mapred.KeyValueTextInputFormat", streaming),
			small(jobtest.OldFile), cause, says("subclass", "!"+ignoreKey, noSetting)},
		"Hadoop 1": {hadoop1, small(jobtest.OldFile), cause, says("!CombineText", noSetting)},
		"no job.xml": {nil, small(jobtest.File), cause,
			says(conf.KeyNewFormat+" is unknown", "!"+conf.KeyOldFormat, "!Streaming", noSetting)},
		"ORC": {reading(jobtest.HiveIO + "orc.OrcNewInputFormat"), small(jobtest.Orc), cause,
			says("!hive.input.format", "!CombineText", noSetting)},
		"HCatalog": {reading("org.apache.hive.hcatalog.mapreduce.HCatInputFormat"), small(hcatalog), cause,
			says("Merge", "!hive.input.format", "!Setting:", noSetting)},
		"Hive": {reading(hiveFormat), small(hive), cause,
			says("hive.input.format decides", "!CombineHive", noSetting)},
		"Hudi in Hive": {reading(hiveFormat), small(hiveTable("org.apache.hudi.hadoop.HoodieParquetInputFormat")), cause,
			says("Do not let Hive combine", "!Merge", noSetting)},
		"Hive chose not to": {reading(rule.HiveCombining), small(hive), cause, says("chose not to", noSetting)},
		"top directory":     {text, files(jobtest.File, 20, 1, "/%d"), cause, says("All 20 are in the top directory.")},

		"few":                   {text, small(jobtest.File)[:19], "", nil},
		"not small":             {text, files(jobtest.File, 64, 16*mib, "/in/%d"), "", nil},
		"a minority":            {text, append(small(jobtest.File), files(jobtest.File, 65, 100*mib, "/big/%d")...), "", nil},
		"combined in a wrapper": {nil, small(within(tagged, combined)), "", nil},
	})
}

func TestJobsThatCombine(t *testing.T) {
	maxSize := func(size int) string { return fmt.Sprint(conf.KeyMaxSize, "=", size) }
	onEachNode := func(split func(...format.Range) jobtest.Split) (splits []jobtest.Split) {
		for node := range 16 {
			file := format.Range{Path: fmt.Sprint("hdfs://nn1/t/", node), Length: 4 * mib}
			splits = append(splits, split(file).On(fmt.Sprint("dn", node)))
		}
		return splits
	}
	const perNode = conf.KeyMinPerNode + "=1000"
	expectAll(t, map[string]situation{
		"small maximum": {reading(combineText, maxSize(8*mib)), small(combined), "small-max-size",
			says("about 2 maps", "!-D "+conf.KeyNewFormat)},
		"leftovers": {reading(combineText, maxSize(128*mib), perNode), onEachNode(jobtest.Combined), "small-leftovers",
			says("-D "+conf.KeyMinPerNode+"=134217728", "about 1 map")},
		"Hive's leftovers": {reading(rule.HiveCombining, "mapred.max.split.size=32000000", perNode),
			onEachNode(jobtest.HiveCombined), "small-leftovers", says("!hive.input.format", noSetting)},

		"full splits": {reading(combineText, maxSize(100*mib), perNode), files(combined, 16, 100*mib, "/in/%d"), "", nil},
	})
}

func TestTezAndPig(t *testing.T) {
	const cause, notMapReduce = "small-files", "!fileinputformat"
	onS3 := within(func(s jobtest.Split) jobtest.Split { return s.On("localhost") }, tez)
	expectAll(t, map[string]situation{
		"Tez": {jobtest.Settings{}, small(tez), cause,
			says("tez.grouping.min-size governs", noSetting, notMapReduce, "!pig.")},
		"Tez with a count": {jobtest.Settings{"tez.grouping.split-count": "64"}, small(tez), cause,
			says("unset tez.grouping.split-count", noSetting)},
		"Tez on S3": {jobtest.Settings{}, small(onS3), cause,
			says("tez.grouping.split-count governs", noSetting)},
		"Pig": {jobtest.Settings{"pig.maxCombinedSplitSize": "1000"}, small(pig), cause,
			says("pig.maxCombinedSplitSize governs", noSetting, notMapReduce, "!tez.")},
		"Pig told not to": {jobtest.Settings{"pig.splitCombination": "false"}, small(pig), cause,
			says("pig.splitCombination keeps", noSetting, "-tagFile")},
		"Pig unable to": {jobtest.Settings{"pig.maxCombinedSplitSize": "1000000000"}, small(pig), cause, says(noSetting)},

		"large groups": {jobtest.Settings{}, files(tez, 64, 60*mib, "/in/%d"), "", nil},
	})
}

func TestSlivers(t *testing.T) {
	cut := func(split maker) []jobtest.Split { return jobtest.Cut(split, "hdfs://nn1/a", 256*mib, 4*mib) }
	oldOrc := func(path string, start, length int64) jobtest.Split {
		s := jobtest.Orc(path, start, length)
		s.Class, s.Fields["file_length"] = jobtest.HiveIO+"orc.OrcSplit", 256*mib
		return s
	}
	expectAll(t, map[string]situation{
		"hint":    {reading(jobtest.OldText), cut(jobtest.OldFile), "map-count-hint", says("about 2 maps")},
		"maximum": {reading(jobtest.NewText, conf.KeyMaxSize+"=4194304"), cut(jobtest.File), "small-max-size", says("about 2 maps")},

		"small blocks": {reading(jobtest.OldText, "dfs.blocksize=4m"), cut(jobtest.OldFile), "", nil},
		"stripes":      {nil, cut(within(jobtest.Hive, oldOrc)), "", nil},
	})
}

func TestStragglers(t *testing.T) {
	beside := func(split maker, name string) []jobtest.Split {
		return append(files(split, 5, 100*mib, "hdfs://nn1/in/%d"), split("hdfs://nn1/in/"+name, 0, gib))
	}
	export := func(path string, start, length int64) jobtest.Split {
		s := combined(path, start, length)
		s.Class = "org.apache.sqoop.mapreduce.CombineFileSplit"
		return s
	}
	group := jobtest.Tez(files(jobtest.File, 10, 100*mib, "/big/%d")...)
	expectAll(t, map[string]situation{
		"Snappy": {reading(jobtest.NewText), beside(jobtest.File, "a.snappy"), "unsplittable", says(noSetting)},
		// Eight blocks of the large file, and the five others.
		"high minimum": {reading(jobtest.NewText, conf.KeyMinSize+"=2000000000"), beside(jobtest.File, "a"), "straggler",
			says("about 13 maps", "gets whole files")},
		"LZO": {reading(jobtest.NewText, conf.KeyCodecs+"=com.hadoop.compression.lzo.LzopCodec"),
			beside(jobtest.File, "a.lzo"), "straggler", says("an index", "!cannot be split", noSetting)},
		"LZO with no codec": {reading(jobtest.NewText, conf.KeyMinSize+"=2000000000"), beside(jobtest.File, "a.lzo"),
			"straggler", says("an index", noSetting)},
		"Parquet": {reading(hiveFormat), beside(hiveTable("a.MapredParquetInputFormat"), "000000_0"), "straggler",
			says("row groups", "!Lower", noSetting)},
		"own format": {reading("com.example.XmlInputFormat"), beside(jobtest.File, "a"), "straggler", says(noSetting)},
		"Sqoop":      {jobtest.Settings{}, beside(export, "a"), "straggler", says("!Setting:", noSetting)},
		"Tez": {jobtest.Settings{}, append(files(tez, 5, 100*mib, "/in/%d"), group), "straggler",
			says("tez.grouping.max-size is not set", "!fileinputformat")},

		"all alike": {reading(jobtest.NewText), files(jobtest.File, 5, 600*mib, "/in/%d.gz"), "", nil},
	})
}

func TestLZOIndexes(t *testing.T) {
	withIndexes := func(split maker) []jobtest.Split {
		return append(files(split, 2, 3*gib, "s3a://logs/%d.lzo"), files(split, 2, 800, "s3a://logs/%d.lzo.index")...)
	}
	const cause, lzo = "lzo-index", conf.KeyCodecs + "=com.hadoop.compression.lzo.LzopCodec"
	cut := jobtest.Cut(jobtest.File, "/a.lzo", gib, 128*mib)
	index := jobtest.File("/a.lzo.index", 0, 800)
	lzoTable := func(path string, start, length int64) jobtest.Split {
		s := jobtest.HiveCombined(format.Range{Path: path, Start: start, Length: length})
		s.Fields["input_format"] = "com.hadoop.mapred.DeprecatedLzoTextInputFormat"
		return s
	}
	expectAll(t, map[string]situation{
		"old API": {reading(jobtest.OldText, lzo), withIndexes(jobtest.OldFile), cause, says("hadoop-lzo", "!LzoText", noSetting)},
		"Hive":    {reading(hiveFormat, lzo), withIndexes(hive), cause, says("that Hive is given", "!Setting:")},
		"cut":     {reading(jobtest.NewText), append(slices.Clone(cut), index), cause, says("1 .lzo.index file", "!does not split")},
		"beside gzip": {nil, append(withIndexes(jobtest.File), jobtest.File("/a.gz", 0, 50*gib)), cause + " unsplittable",
			says(conf.KeyNewFormat)},
		"the table's own": {reading(rule.HiveCombining, lzo), withIndexes(lzoTable), cause,
			says("has DeprecatedLzoTextInputFormat already", "hive.input.format decides", noSetting)},

		"LZO's format": {reading("com.hadoop.mapreduce.LzoTextInputFormat", lzo), cut, "", nil},
		"only indexes": {reading(jobtest.NewText), []jobtest.Split{index}, "", nil},
	})
}

func TestFewHosts(t *testing.T) {
	on := func(hosts func(i int) []string) []jobtest.Split {
		splits := files(jobtest.File, 40, 100*mib, "/in/%d")
		for i := range splits {
			splits[i].Locations = hosts(i)
		}
		return splits
	}
	expectAll(t, map[string]situation{
		"one writer": {nil, on(func(i int) []string { return []string{"edge", fmt.Sprint("dn", i%8)} }), "few-hosts",
			says("edge holds 100%")},

		"one node":    {nil, on(func(int) []string { return []string{"dn1"} }), "", nil},
		"three nodes": {nil, on(func(int) []string { return []string{"dn1", "dn2", "dn3"} }), "", nil},
	})
}
