// Package rule does what Hadoop's input formats do in the client: it lists files, and makes splits of them.
// Its folder sparkrule has Spark's rules, and split applies either to files that no job has read yet.
package rule

import (
	"slices"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/records"
)

// A Format is an input format whose rule is known, in one API.
type Format struct {
	Class   string
	OldAPI  bool
	Rule    Rule
	Records records.Format
}

// A Rule is a way to make splits of files.
type Rule uint8

// The rules.
const (
	BySize    Rule = iota // FileInputFormat: each file is cut into ranges of one size
	ByLines               // NLineInputFormat
	Combined              // CombineFileInputFormat: blocks of many files are gathered
	ByStripes             // Hive's OrcInputFormat
)

const (
	newPackage    = "org.apache.hadoop.mapreduce.lib.input."
	oldPackage    = "org.apache.hadoop.mapred."
	oldLibPackage = oldPackage + "lib."
)

// Each of these has a class of the same name in both APIs.
var formats = []struct {
	short, name, oldPackage string
	rule                    Rule
	records                 records.Format
}{
	{"text", "TextInputFormat", oldPackage, BySize, records.Text},
	{"keyvalue", "KeyValueTextInputFormat", oldPackage, BySize, records.KeyValue},
	{"sequence", "SequenceFileInputFormat", oldPackage, BySize, records.SequenceFile},
	{"sequence-as-text", "SequenceFileAsTextInputFormat", oldPackage, BySize, records.SequenceFile},
	{"nline", "NLineInputFormat", oldLibPackage, ByLines, records.NLine},
	{"fixed", "FixedLengthInputFormat", oldPackage, BySize, records.FixedLength},
	{"combine-text", "CombineTextInputFormat", oldLibPackage, Combined, records.Text},
	{"combine-sequence", "CombineSequenceFileInputFormat", oldLibPackage, Combined, records.SequenceFile},
}

// Lookup returns the format of a class. It reports false for a class whose rule is not known here.
func Lookup(class string) (Format, bool) {
	for _, f := range formats {
		if pkg, ok := strings.CutSuffix(class, f.name); ok && (pkg == newPackage || pkg == f.oldPackage) {
			return Format{class, pkg != newPackage, f.rule, f.records}, true
		}
	}
	for _, f := range tableFormats {
		if f.Class == class {
			return f.Format, true
		}
	}
	return Format{}, false
}

// HiveCombining is Hive's default input format.
const HiveCombining = "org.apache.hadoop.hive.ql.io.CombineHiveInputFormat"

// RuleOf is Lookup for making splits alone. It also knows Hive's format, which hands the files of each
// table to CombineFileInputFormat, but has split classes and readers of its own.
func RuleOf(class string) (Format, bool) {
	if class == HiveCombining {
		return Format{Class: class, OldAPI: true, Rule: Combined}, true
	}
	return Lookup(class)
}

// SplitClass returns the class of the format's splits, or "" if that is not one of Hadoop's.
func (f Format) SplitClass() string {
	_, stock := Lookup(f.Class)
	switch {
	case !stock || f.isParquetsOwn() || f.Rule == ByStripes:
		return ""
	case f.Rule == Combined && f.OldAPI:
		return oldLibPackage + "CombineFileSplit"
	case f.Rule == Combined:
		return newPackage + "CombineFileSplit"
	case f.OldAPI:
		return hadoop.OldFileSplit
	}
	return hadoop.NewFileSplit
}

// ShortNames returns the names that Named takes.
func ShortNames() (names []string) {
	for _, f := range formats {
		names = append(names, f.short)
	}
	for _, f := range tableFormats {
		names = append(names, f.short)
	}
	return slices.Compact(names)
}

// Named returns the format that a user means by "combine-text", "CombineText" or "CombineTextInputFormat".
func Named(name string, oldAPI bool) (Format, bool) {
	plain := func(name string) string {
		name = strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
		return strings.TrimSuffix(name, "inputformat")
	}
	for _, f := range formats {
		if plain(name) == plain(f.short) || plain(name) == plain(f.name) {
			if oldAPI {
				return Lookup(f.oldPackage + f.name)
			}
			return Lookup(newPackage + f.name)
		}
	}
	var found Format
	for _, f := range tableFormats {
		if plain(name) == plain(f.short) && (found.Class == "" || found.OldAPI != oldAPI && f.OldAPI == oldAPI) {
			found = f.Format
		}
	}
	return found, found.Class != ""
}
