package check_test

import (
	"math"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/jobtest"
)

// A situation is a job, and the errors and warnings that it must get.
type situation struct {
	settings jobtest.Settings
	splits   []jobtest.Split
	want     string
	word     string
}

func expectAll(t *testing.T, situations map[string]situation) {
	t.Helper()
	for name, s := range situations {
		expect(t, name, checkDir(t, jobtest.Build(t, s.settings, s.splits...)), s.want, s.word)
	}
}

func list(splits ...jobtest.Split) []jobtest.Split { return splits }

func TestRanges(t *testing.T) {
	file := jobtest.File("/a", 0, 100)
	tagged := func(mapper string, s jobtest.Split) jobtest.Split { return jobtest.Tagged(jobtest.NewText, mapper, s) }
	const overlap = "warning input-overlap"
	expectAll(t, map[string]situation{
		"self-join":            {nil, list(jobtest.Join(file, file)), "", ""},
		"self-join, tagged":    {nil, list(tagged("a.M", jobtest.Join(file, file))), "", ""},
		"self-join in Pig":     {nil, list(jobtest.Pig(tagged("a.M", jobtest.Join(file, file)))), "", ""},
		"two mappers":          {nil, list(tagged("a.M", file), tagged("a.N", file)), "", ""},
		"two mappers in Pig":   {nil, list(jobtest.Pig(tagged("a.M", file), tagged("a.N", file))), "", ""},
		"one mapper twice":     {nil, list(tagged("a.M", file), tagged("a.M", file)), overlap, "by both"},
		"one side twice":       {nil, list(jobtest.Join(file, file), jobtest.Join(file, file)), overlap, ""},
		"gap":                  {nil, list(file, jobtest.File("/a", 200, 1)), "warning input-gap", "bytes 100 to 200"},
		"gap in ORC in Pig":    {nil, list(jobtest.Pig(jobtest.Orc("/a", 3, 100))), "", ""},
		"no file is so large":  {nil, list(jobtest.Orc("/a", 7670597108579172352, 0)), "warning impossible-range", ""},
		"to the end of a file": {nil, list(jobtest.File("/a", 0, math.MaxInt64)), "", ""},
	})
}

func TestCutCompressedFiles(t *testing.T) {
	cut := func(name string) []jobtest.Split { return jobtest.Cut(jobtest.File, "/in/"+name, 300, 100) }
	text, custom := jobtest.Reading(jobtest.NewText), jobtest.Reading("com.example.XmlInputFormat")
	const fails, doubted = "error split-in-compressed-file", "warning split-in-compressed-file"
	const splittable = conf.KeyCodecs + "=nl.basjes.hadoop.io.compress.SplittableGzipCodec"
	const lzo = conf.KeyCodecs + "=com.hadoop.compression.lzo.LzopCodec"
	tail := format.Range{Path: "/a.zst", Start: 100, Length: 100}
	combined := list(jobtest.Combined(format.Range{Path: "/a.zst", Length: 100}), jobtest.Combined(tail))
	expectAll(t, map[string]situation{
		"own format":       {custom, cut("a.snappy"), doubted, "isSplitable"},
		"no job.xml":       {nil, cut("a.deflate"), doubted, "m_000001 and m_000002"},
		"Hadoop's format":  {text, cut("a.gz"), fails, "!isSplitable"},
		"two codecs":       {custom, append(cut("a.gz"), cut("b.lz4")...), doubted, "gzip or LZ4"},
		"combined":         {jobtest.Reading(jobtest.NewPackage + "CombineTextInputFormat"), combined, fails, "m_000001 will"},
		"ORC read as text": {text, cut("a.orc.gz"), fails, ""},

		"whole":           {text, list(jobtest.File("/a.gz", 0, 300)), "", ""},
		"bzip2":           {text, cut("a.bz2"), "", ""},
		"indexed LZO":     {jobtest.Reading("com.hadoop.mapreduce.LzoTextInputFormat", lzo), cut("a.lzo"), "", ""},
		"splittable gzip": {jobtest.Reading(jobtest.NewText, splittable), cut("a.gz"), "", ""},
		"SequenceFile":    {jobtest.Reading(jobtest.NewPackage + "SequenceFileInputFormat"), cut("a.snappy"), "", ""},
		"codec inside":    {custom, append(cut("a.gz.parquet"), cut("a.avro.snappy")...), "", ""},
		"ORC":             {nil, jobtest.Cut(jobtest.Orc, "/000000_0.snappy", 300, 100), "", ""},
		"folder":          {text, cut("logs.gz/a"), "", ""},
	})
}

func TestFileCount(t *testing.T) {
	two := list(jobtest.File("/a", 0, 100), jobtest.File("/a", 100, 100), jobtest.File("/empty", 0, 0))
	listed := func(n string, more ...string) jobtest.Settings {
		return jobtest.Reading(jobtest.NewText, append(more, conf.KeyInputFiles+"="+n)...)
	}
	const tooFew, three = "warning input-file-count", conf.KeyInputFiles + "=3"
	const ignoreSubdirs = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs=true"
	hadoop1 := jobtest.Settings{"mapred.map.tasks": "1", conf.KeyOldInputFiles: "2"}
	expectAll(t, map[string]situation{
		"one is missing": {listed("3"), two, tooFew, "listed 3 input files"},
		"Hadoop 1":       {hadoop1, list(jobtest.OldFile("/a", 0, 1)), tooFew, conf.KeyOldInputFiles},

		"all there":      {listed("2"), two, "", ""},
		"listed twice":   {listed("2"), list(two[0], two[0]), "warning input-overlap", ""},
		"subdirectories": {listed("3", ignoreSubdirs), two, "", ""},
		"chosen splits":  {listed("3", conf.KeyReplayDir+"=/saved"), two, "", ""},
		"own format":     {jobtest.Reading("com.example.SamplingInputFormat", three), two, "", ""},
	})
}

func TestHudiVersions(t *testing.T) {
	files := func(names ...string) (splits []jobtest.Split) {
		for _, name := range names {
			splits = append(splits, jobtest.File("s3a://lake/trips/"+name, 0, 100))
		}
		return splits
	}
	const older, newer = "g7-0_0-12-34_20260101120000.orc", "g7-0_3-99-7_20260102120000.orc"
	const hudi = "org.apache.hudi.hadoop.HoodieParquetInputFormat"
	a, b := jobtest.File("/t/"+older, 0, 9), jobtest.File("/t/"+newer, 0, 9)
	oldA, oldB := jobtest.OldFile("/t/"+older, 0, 9), jobtest.OldFile("/t/"+newer, 0, 9)
	both := []format.Range{{Path: "/t/" + older, Length: 9}, {Path: "/t/" + newer, Length: 9}}
	named := func(s jobtest.Split) jobtest.Split { s.Fields["input_format"] = hudi; return s }
	bootstrap := func(name string) jobtest.Split {
		s := jobtest.OldFile("/t/"+name, 0, 9)
		s.Class = "org.apache.hudi.hadoop.BootstrapBaseFileSplit"
		s.Fields["source"] = jobtest.OldFile("/old/"+name[3:], 0, 9)
		return s
	}
	const found, listing = "warning input-two-versions", "did not choose"
	expectAll(t, map[string]situation{
		"the job's format": {jobtest.Reading(hudi), files(older, newer), found, listing},
		"Hive, combined":   {nil, list(named(jobtest.HiveCombined(both...))), found, listing},
		"Hive":             {nil, list(named(jobtest.Hive(oldA)), named(jobtest.Hive(oldB))), found, listing},
		"Tez":              {nil, list(named(jobtest.Tez(a, b))), found, listing},
		"tagged":           {nil, list(jobtest.Tagged(hudi, "a.M", a), jobtest.Tagged(hudi, "a.M", b)), found, listing},
		"Hudi's split":     {nil, list(bootstrap(older), bootstrap(newer)), found, listing},
		"combined":         {nil, list(jobtest.Combined(both...)), found, "own input format"},
		"Pig":              {nil, list(jobtest.Pig(a, b)), found, "own input format"},
		"HCatalog":         {nil, list(jobtest.HCatalog(oldA), jobtest.HCatalog(oldB)), found, "own input format"},
	})
	plain := jobtest.Reading("com.example.TripInputFormat")
	expectAll(t, map[string]situation{
		"two commits": {plain, files("eu/"+older, "eu/"+newer), "warning input-two-versions", "1 file group"},

		"two partitions": {plain, files("eu/"+older, "us/"+newer), "", ""},
		"two groups":     {plain, files(older, "h"+newer), "", ""},
		"Hudi's format":  {jobtest.Reading(hudi), files(older, "h"+newer), "", ""},
		"other names":    {plain, files("part_1_20260101120000.orc", "part_2_20260102120000.orc"), "", ""},
	})
}

func TestTextBounds(t *testing.T) {
	bounds := func(values ...string) []jobtest.Split { return jobtest.Ranges(`"code"`, values...) }
	const risky = "warning text-bounds"
	expectAll(t, map[string]situation{
		"odd characters": {nil, bounds("'AA-1'", "'F~ 4'", "'KZ'"), risky, `"code"`},
		"case":           {nil, bounds("N'Adam'", "N'Z'", "N'f'", "N'zoe'"), risky, "split 1"},

		"numbers":    {nil, bounds("-5", "9", "10.5"), "", ""},
		"letters":    {nil, bounds("'A'", "'M'", "'Z'"), "", ""},
		"one range":  {nil, bounds("'Abel, J.'", "'Zorn, K.'"), "", ""},
		"dates":      {nil, bounds("'2026-01-01 00:00:00.0'", "'2026-02-01 12:00:00.5'", "'2026-03-01'"), "", ""},
		"time zones": {nil, bounds("'2026-01-01 00:00:00+01'", "'2026-02-01 00:00:00+01'", "'2026-03-01'"), "", ""},
		"times":      {nil, bounds("'01:00:00'", "'12:00:00'", "'23:00:00'"), "", ""},
	})
}
