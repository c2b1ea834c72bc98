package splittext

import (
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/textfile"
)

const (
	hive     = "org.apache.hadoop.hive.ql.io."
	hudi     = "org.apache.hudi.hadoop."
	accumulo = "org.apache.accumulo.core.client."
	newTable = "org.apache.hadoop.hbase.mapreduce.TableSplit"
	oldTable = "org.apache.hadoop.hbase.mapred.TableSplit"

	path     = `(?P<path>(?:/|[\w+.-]+:/).*)`
	clause   = `[^\n]+ (?:[<>]=? [^\n]+|IS NULL)|1=1`
	hbaseRow = `start row: (?P<start_row>.*), end row: (?P<end_row>.*), region location: (?P<host>[^\s,]*)`
	keyRange = `Range: .* Table: (?P<table>.*) TableID: .*`
	hbase0   = `(?P<host>[\w.-]+):(?P<start_row>[ -~]*),(?P<end_row>[ -~]*)`
)

// leaves are the classes that print no other split.
var leaves = []form{
	{class: hive + "orc.OrcSplit", finish: oneRange,
		pattern: whole(`OrcSplit \[` + path + `, start=` + number + `, length=` + number + `(?:, \w+=\w+)*\]`)},
	{class: "org.apache.parquet.hadoop.ParquetInputSplit", finish: oneRange,
		pattern: whole(`ParquetInputSplit\{part: ` + path + ` start: ` + number + ` end: \d+ length: ` + number +
			` hosts: [^{}]*\}`)},

	// Pig prints the lengths, but no paths.
	{class: "org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit", finish: pigLength,
		pattern: whole(`Number of splits :` + number + `\nTotal Length = ` + number + `\n(.*)`)},

	// Hudi prints the paths, but no lengths.
	{class: hudi + "realtime.HoodieRealtimeFileSplit",
		pattern: whole(`HoodieRealtimeFileSplit\{DataPath=` + path + `, deltaLogPaths=\[.*'\}`)},
	{class: hudi + "hive.HoodieCombineRealtimeFileSplit",
		pattern: whole(`HoodieCombineRealtimeFileSplit\{realtimeFileSplits=\[.*\]\}`)},

	// Tables. None of these prints its size.
	{class: newTable, pattern: whole(`Split\(tablename=(?P<table>[^\s,]+), scan=.*, startrow=(?P<start_row>.*), ` +
		`endrow=(?P<end_row>.*), regionLocation=(?P<host>[^\s,]*), regionname=(?P<region>\w*)\)`)},
	{class: newTable, pattern: whole(`HBase table split\(table name: (?P<table>[^\s,]+), scan: .*, ` + hbaseRow +
		`(?:, encoded region name: \w*)?\)`)},
	{class: oldTable, pattern: whole(`HBase table split\(table name: (?P<table>[^\s,]+), ` + hbaseRow + `\)`)},
	{class: newTable, pattern: whole(hbase0), only: "hbase.mapreduce.TableInputFormat"},
	{class: oldTable, pattern: whole(hbase0), only: "hbase.mapred.TableInputFormat"},
	{class: "org.apache.cassandra.hadoop.ColumnFamilySplit",
		pattern: whole(`ColumnFamilySplit\(\((?P<start_token>.*), '(?P<end_token>.*)\] @(?:null|\[.*\])\)`)},
	{class: accumulo + "mapreduce.RangeInputSplit", pattern: whole(keyRange), only: accumulo + "mapreduce."},
	{class: accumulo + "mapred.RangeInputSplit", pattern: whole(keyRange), only: accumulo + "mapred."},
	{class: accumulo + "mapreduce.impl.BatchInputSplit", pattern: whole(`BatchInputSplit: .*`), only: accumulo + "mapreduce."},
	{class: accumulo + "mapred.impl.BatchInputSplit", pattern: whole(`BatchInputSplit: .*`), only: accumulo + "mapred."},
	{class: "com.mongodb.hadoop.input.MongoInputSplit", pattern: whole(`MongoInputSplit\{.*, notimeout=\w+\}`)},
	{class: "com.cloudera.sqoop.mapreduce.db.DataDrivenDBInputFormat$DataDrivenDBInputSplit", finish: clauses,
		pattern: whole(`(?P<lower_clause>` + clause + `) AND (?P<upper_clause>` + clause + `)`)},

	// A class with no toString of its own prints only its name.
	{pattern: whole(`([\w.$]+)@[0-9a-f]{1,8}`), finish: knownClass},
}

// fileSplit counts only within a wrapper. By itself, its text could be that of many classes.
var fileSplit = []form{{class: hadoop.OldFileSplit, pattern: whole(path + `:` + number + `\+` + number), finish: oneRange}}

// oneRange takes groups that are a path, a start and a length.
func oneRange(s *format.Split, groups []string, _ string) bool {
	in := format.Range{Path: groups[1], Start: toInt(groups[2]), Length: toInt(groups[3])}
	s.Fields = append(s.Fields,
		format.Field{Name: "start", Kind: format.Int, Int: in.Start},
		format.Field{Name: "length", Kind: format.Int, Int: in.Length})
	setInputs(s, []format.Range{in})
	return true
}

var pigPart = textfile.Pattern(`(?m)^Input split\[\d+\]:\n +Length = ` + number + `\n`)

func pigLength(s *format.Split, groups []string, _ string) bool {
	parts := pigPart().FindAllStringSubmatch(groups[3], -1)
	var sum int64
	for _, part := range parts {
		sum = hadoop.Sum(sum, toInt(part[1]))
	}
	count := toInt(groups[1])
	s.Fields = []format.Field{{Name: "count", Kind: format.Int, Int: count}}
	setBytes(s, sum)
	return int64(len(parts)) == count && sum == toInt(groups[2])
}

func clauses(s *format.Split, groups []string, _ string) bool {
	s.HasLength, s.Unit = true, format.NoUnit
	return strings.Count(groups[0], " AND ") == 1 && strings.Count(groups[0], "'")%2 == 0
}

func knownClass(s *format.Split, groups []string, _ string) bool {
	s.Class = groups[1]
	_, known := s.LookupClass(s.Class)
	return known
}
