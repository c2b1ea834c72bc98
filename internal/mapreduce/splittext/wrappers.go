package splittext

import (
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
)

const (
	tezStart    = "TezGroupedSplit{"
	hiveWrapped = `(?P<input_format>[\w.$]+InputFormat):(.+)`
	hiveCombine = `(.*)InputFormatClass: (?P<input_format>[\w.$]+)`
)

// wrappers are Hive's classes, which print the table's input format beside the splits that they hold.
var wrappers = []form{
	// It prints only the first of its splits, which would be a wrong input.
	{class: hive + "BucketizedHiveInputSplit", pattern: whole(hiveWrapped), only: "BucketizedHiveInputFormat"},
	{class: hive + "HiveInputFormat$HiveInputSplit", pattern: whole(hiveWrapped), finish: hiveSplit},
	{class: hudi + "hive.HoodieCombineHiveInputFormat$CombineHiveInputSplit", pattern: whole(hiveCombine),
		finish: hiveRanges, only: "HoodieCombineHiveInputFormat"},
	{class: hive + "CombineHiveInputFormat$CombineHiveInputSplit", pattern: whole(hiveCombine), finish: hiveRanges},
}

// A grouped split may hold wrappers, but no other group. That limits the depth.
var grouped = []form{
	{class: "org.apache.hadoop.mapred.split.TezGroupedSplit", finish: tezSplits,
		pattern: whole(`TezGroupedSplit\{wrappedSplits=\[(.*)\], wrappedInputFormatName='(?P<input_format>[\w.$]+)', ` +
			`locations=.*, length=` + number + `\}`)},
}

func nested(name string, s *format.Split) format.Field {
	return format.Field{Name: name, Kind: format.Nested, Text: s.Class, Int: s.Length, Fields: s.Fields}
}

func hiveSplit(s *format.Split, groups []string, _ string) bool {
	tableFormat := groups[1]
	if strings.HasSuffix(tableFormat, ".SymlinkTextInputFormat") || strings.HasSuffix(tableFormat, ".JdbcInputFormat") {
		return true // the range that these print is of a link or a folder, and is not read
	}
	inner := parse(groups[2], tableFormat, leaves, fileSplit)
	if inner == nil {
		return false
	}
	if strings.HasSuffix(tableFormat, ".OneNullRowInputFormat") || strings.HasSuffix(tableFormat, ".ZeroRowsInputFormat") {
		inner.Class = hive + "NullRowsInputFormat$DummyInputSplit"
	}
	s.Fields = append(s.Fields, nested("split", inner))
	if inner.Inputs != nil {
		setInputs(s, inner.Inputs)
	}
	return true
}

func hiveRanges(s *format.Split, groups []string, _ string) bool {
	if inputs := hadoop.ParseRanges(groups[1]); inputs != nil {
		setInputs(s, inputs)
		return true
	}
	return parse(groups[1], "", leaves) != nil
}

// tezSplits reads a list whose elements have commas of their own. Each ends as soon as it is a whole split.
func tezSplits(s *format.Split, groups []string, _ string) bool {
	const mostCommas = 32
	list := format.Field{Name: "splits", Kind: format.List}
	var pieces []string
	var inputs []format.Range
	for piece := range strings.SplitSeq(groups[1], ", ") {
		pieces = append(pieces, piece)
		if inner := parse(strings.Join(pieces, ", "), groups[2], wrappers, leaves, fileSplit); inner != nil {
			list.Fields, inputs = append(list.Fields, nested("", inner)), append(inputs, inner.Inputs...)
			pieces = nil
		} else if len(pieces) > mostCommas {
			return false
		}
	}
	s.Fields = append(s.Fields, list)
	setInputs(s, inputs)
	return pieces == nil && inputs != nil && s.Length == toInt(groups[3])
}
