package hadoop

import (
	"slices"
	"strings"

	"splittool/format"
)

// The classes that more than one command treats specially.
const (
	NewFileSplit = "org.apache.hadoop.mapreduce.lib.input.FileSplit"
	OldFileSplit = "org.apache.hadoop.mapred.FileSplit"
)

// The input formats and mappers that MapReduce ships, which tagged and grouped splits name.
var (
	commonFormats = []string{"TextInputFormat", "KeyValueTextInputFormat", "FixedLengthInputFormat", "SequenceFileInputFormat",
		"SequenceFileAsTextInputFormat", "SequenceFileAsBinaryInputFormat", "SequenceFileInputFilter"}
	libFormats = []string{"NLineInputFormat", "CombineTextInputFormat", "CombineSequenceFileInputFormat", "DelegatingInputFormat"}
	stock      = map[string][]string{
		"mapreduce":           {"Mapper"},
		"mapreduce.lib.input": slices.Concat(commonFormats, libFormats),
		"mapreduce.lib.map":   {"InverseMapper", "RegexMapper", "TokenCounterMapper", "MultithreadedMapper"},
		"mapred":              commonFormats,
		"mapred.lib":          slices.Concat(libFormats, []string{"IdentityMapper", "InverseMapper", "RegexMapper", "TokenCountMapper"}),
	}
)

// Ships reports whether a class is one that every MapReduce installation has.
func Ships(class string) bool {
	name, ok := strings.CutPrefix(class, "org.apache.hadoop.")
	dot := strings.LastIndex(name, ".")
	if !ok || dot < 0 {
		return false
	}
	if _, known := (*format.Classes)(nil).Lookup(class); known {
		return strings.HasPrefix(name, "mapred") && !strings.Contains(name, "Tez") && !strings.Contains(name, "SleepJob")
	}
	return slices.Contains(stock[name[:dot]], name[dot+1:])
}

// Columnar reports whether a split reads ORC or Parquet, whose ranges rightly leave out footers and
// the stripes that a predicate excludes.
func Columnar(s *format.Split) bool {
	columnar := func(class string) bool { return strings.Contains(class, "Orc") || strings.Contains(class, "Parquet") }
	return s.Class != NewFileSplit && columnar(s.Class) || slices.ContainsFunc(s.Classes, columnar)
}
