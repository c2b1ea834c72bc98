package conf

import (
	"cmp"
	"strings"
)

// JobFile is the name of a job's configuration.
const JobFile = "job.xml"

// The properties that more than one package reads.
const (
	KeyMaps         = "mapreduce.job.maps"
	KeyReduces      = "mapreduce.job.reduces"
	KeyUser         = "mapreduce.job.user.name"
	KeyJobName      = "mapreduce.job.name"
	KeyJobDir       = "mapreduce.job.dir"
	KeyNewAPI       = "mapred.mapper.new-api"
	KeyNewFormat    = "mapreduce.job.inputformat.class"
	KeyOldFormat    = "mapred.input.format.class"
	KeyInputDir     = "mapreduce.input.fileinputformat.inputdir"
	KeyInputFiles   = "mapreduce.input.fileinputformat.numinputfiles"
	KeyRecursive    = "mapreduce.input.fileinputformat.input.dir.recursive"
	KeyPathFilter   = "mapreduce.input.pathFilter.class"
	KeyMinSize      = "mapreduce.input.fileinputformat.split.minsize"
	KeyMaxSize      = "mapreduce.input.fileinputformat.split.maxsize"
	KeyMinPerNode   = KeyMinSize + ".per.node"
	KeyMinPerRack   = KeyMinSize + ".per.rack"
	KeyLinesPerMap  = "mapreduce.input.lineinputformat.linespermap"
	KeyMetaLimit    = "mapreduce.job.split.metainfo.maxsize"
	KeyMaxLocations = "mapreduce.job.max.split.locations"
	KeyBlockSize    = "dfs.blocksize"
	KeyCodecs       = "io.compression.codecs"
	KeyRecordLength = "fixedlengthinputformat.record.length"
	KeyDefaultFS    = "fs.defaultFS"
	KeyFramework    = "mapreduce.framework.name"

	// KeyReplayDir is set in a job that took its splits from saved files.
	KeyReplayDir = "splittool.replay.dir"

	// KeyOldMetaLimit is Hadoop 1's limit, which Hadoop 3 ignores.
	KeyOldMetaLimit = "mapreduce.jobtracker.split.metainfo.maxsize"
	// KeyOldInputFiles is Hadoop 1's count of input files, which Hadoop 3 ignores.
	KeyOldInputFiles = "mapreduce.input.num.files"
)

// SplitKeys are the properties that shape splits.
var SplitKeys = []string{
	KeyNewAPI, KeyNewFormat, KeyOldFormat, KeyInputDir, KeyRecursive,
	KeyMinSize, KeyMaxSize, KeyMinPerNode, KeyMinPerRack,
	KeyLinesPerMap, KeyBlockSize, KeyMetaLimit, KeyMaxLocations,
	KeyPathFilter, "hive.input.format", "hive.exec.orc.split.strategy",
	"pig.splitCombination", "pig.maxCombinedSplitSize", "tez.grouping.min-size", "tez.grouping.max-size",
}

// currentKey gives the present name of each deprecated key that Hadoop 3 still honours.
var currentKey = map[string]string{
	"mapred.map.tasks":                        KeyMaps,
	"mapred.reduce.tasks":                     KeyReduces,
	"user.name":                               KeyUser,
	"mapred.job.name":                         KeyJobName,
	"mapreduce.inputformat.class":             KeyNewFormat,
	"mapred.input.dir":                        KeyInputDir,
	"mapred.input.dir.recursive":              KeyRecursive,
	"mapred.input.pathFilter.class":           KeyPathFilter,
	"mapred.min.split.size":                   KeyMinSize,
	"mapred.max.split.size":                   KeyMaxSize,
	"mapred.min.split.size.per.node":          KeyMinPerNode,
	"mapred.min.split.size.per.rack":          KeyMinPerRack,
	"mapred.line.input.format.linespermap":    KeyLinesPerMap,
	"dfs.block.size":                          KeyBlockSize,
	"fs.default.name":                         KeyDefaultFS,
	"keep.failed.task.files":                  "mapreduce.task.files.preserve.failedtasks",
	"keep.task.files.pattern":                 "mapreduce.task.files.preserve.filepattern",
	"key.value.separator.in.input.line":       "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
	"mapred.linerecordreader.maxlength":       "mapreduce.input.linerecordreader.line.maxlength",
	"mapred.job.classpath.files":              "mapreduce.job.classpath.files",
	"mapred.job.classpath.archives":           "mapreduce.job.classpath.archives",
	"io.sort.mb":                              "mapreduce.task.io.sort.mb",
	"io.sort.factor":                          "mapreduce.task.io.sort.factor",
	"io.sort.spill.percent":                   "mapreduce.map.sort.spill.percent",
	"min.num.spills.for.combine":              "mapreduce.map.combine.minspills",
	"mapred.job.map.memory.mb":                "mapreduce.map.memory.mb",
	"mapred.job.reduce.memory.mb":             "mapreduce.reduce.memory.mb",
	"mapred.map.max.attempts":                 "mapreduce.map.maxattempts",
	"mapred.reduce.max.attempts":              "mapreduce.reduce.maxattempts",
	"mapred.max.map.failures.percent":         "mapreduce.map.failures.maxpercent",
	"mapred.max.reduce.failures.percent":      "mapreduce.reduce.failures.maxpercent",
	"mapred.max.tracker.failures":             "mapreduce.job.maxtaskfailures.per.tracker",
	"mapred.task.timeout":                     "mapreduce.task.timeout",
	"mapred.reduce.slowstart.completed.maps":  "mapreduce.job.reduce.slowstart.completedmaps",
	"mapred.reduce.parallel.copies":           "mapreduce.reduce.shuffle.parallelcopies",
	"mapred.job.shuffle.input.buffer.percent": "mapreduce.reduce.shuffle.input.buffer.percent",
	"mapred.job.shuffle.merge.percent":        "mapreduce.reduce.shuffle.merge.percent",
	"mapreduce.map.class":                     "mapreduce.job.map.class",
}

func current(key string) string { return cmp.Or(currentKey[key], key) }

// IsHadoop1 reports whether the job is of Hadoop 1 or older. Every client writes the number of maps
// and all of its defaults, and later ones have new names for them.
func (c *Conf) IsHadoop1() bool {
	if c == nil || c.local || c.hasNewMaps {
		return false
	}
	return c.Has(KeyMaps) && !c.Has(KeyMetaLimit) && !c.Has(KeyFramework)
}

// Name returns the name by which the job's own release reads a property.
func (c *Conf) Name(key string) string {
	if !c.IsHadoop1() {
		return key
	}
	switch key {
	case KeyMetaLimit:
		return KeyOldMetaLimit
	case KeyInputFiles:
		return KeyOldInputFiles
	}
	for old, now := range currentKey {
		if now == key {
			return old
		}
	}
	return key
}

// MetaLimit returns the most bytes that Hadoop accepts in the metainfo file, or 0 for no limit.
func (c *Conf) MetaLimit() int64 {
	if limit, ok := c.Int(c.Name(KeyMetaLimit)); ok {
		return max(limit, 0)
	}
	return 10_000_000
}

// RaisedMetaLimit returns a round limit with room to spare for a metainfo file of this size.
func RaisedMetaLimit(size int64) int64 {
	const step = 10_000_000
	return (size+size/4)/step*step + step
}

// MaxLocations returns the most hosts that the client keeps for a split.
func (c *Conf) MaxLocations() int {
	if n, ok := c.Int(KeyMaxLocations); ok {
		return int(min(max(n, 0), 1<<20))
	}
	if c.IsHadoop1() {
		return 10
	}
	return 15
}

// BlockSize returns the size of block with which the job's client would write a file to HDFS.
func (c *Conf) BlockSize() int64 {
	if size, ok := c.Bytes(KeyBlockSize); ok && size >= 512 && size <= 1<<40 {
		return size
	}
	return 128 << 20
}

// Qualify puts the job's default file system before an absolute path that has no scheme.
func (c *Conf) Qualify(path string) string {
	root := strings.TrimRight(c.Get(KeyDefaultFS), "/")
	if !strings.HasPrefix(path, "/") || root == "file:" {
		return path
	}
	return root + path
}

// InputFormat returns the property that names the input format of the job's API, and that class.
func (c *Conf) InputFormat() (key, class string) {
	if c.Bool(KeyNewAPI) {
		return KeyNewFormat, cmp.Or(c.Get(KeyNewFormat), "org.apache.hadoop.mapreduce.lib.input.TextInputFormat")
	}
	return KeyOldFormat, cmp.Or(c.Get(KeyOldFormat), "org.apache.hadoop.mapred.TextInputFormat")
}
