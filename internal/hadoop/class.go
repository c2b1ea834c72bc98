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

// SplitClassException returns what a map task throws if a name is certainly not that of a split
// class, or else "". Such names turn up where an offset points into the middle of a record.
func SplitClassException(name string) string {
	if _, known := (*format.Classes)(nil).Lookup(name); known {
		return ""
	}
	if Ships(name) || strings.HasSuffix(name, "InputFormat") { // an input format or a mapper, for which there is no deserializer
		return "java.lang.NullPointerException"
	}
	// The dot within a longer name reads as a size of 46.
	if len(name) == '.' && slices.ContainsFunc(format.Builtin(), func(c format.Class) bool { return strings.Contains(c.Name, "."+name) }) {
		return "java.io.IOException: Split class " + name + " not found"
	}
	return ""
}

// Columnar reports whether a split reads ORC or Parquet, whose ranges rightly leave out footers and
// the stripes that a predicate excludes.
func Columnar(s *format.Split) bool {
	columnar := func(class string) bool { return strings.Contains(class, "Orc") || strings.Contains(class, "Parquet") }
	return s.Class != NewFileSplit && columnar(s.Class) || slices.ContainsFunc(s.Classes, columnar)
}
