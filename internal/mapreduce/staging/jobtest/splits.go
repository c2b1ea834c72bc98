package jobtest

import (
	"splittool/format"
	"splittool/internal/hadoop"
)

// Classes that tests often name.
const (
	NewPackage = "org.apache.hadoop.mapreduce.lib.input."
	NewText    = NewPackage + "TextInputFormat"
	OldText    = "org.apache.hadoop.mapred.TextInputFormat"
	HiveIO     = "org.apache.hadoop.hive.ql.io."
)

// A Split is a split as a JSON document has it.
type Split struct {
	Class     string   `json:"class"`
	Fields    Fields   `json:"fields,omitempty"`
	RawBody   string   `json:"raw_body,omitempty"`
	Length    *int64   `json:"input_length,omitempty"`
	Locations []string `json:"locations,omitempty"`
}

// Fields are the body of a split.
type Fields map[string]any

// On returns the split with hosts.
func (s Split) On(hosts ...string) Split {
	s.Locations = hosts
	return s
}

// File returns a FileSplit of the new API.
func File(path string, start, length int64) Split {
	return Split{Class: hadoop.NewFileSplit, Fields: Fields{"path": path, "start": start, "length": length}}
}

// OldFile returns a FileSplit of the old API.
func OldFile(path string, start, length int64) Split {
	return Split{Class: hadoop.OldFileSplit, Fields: File(path, start, length).Fields}
}

// Orc returns the split with which plain MapReduce reads ORC.
func Orc(path string, start, length int64) Split {
	s := File(path, start, length)
	s.Class, s.Fields["flags"], s.Fields["deltas"] = HiveIO+"orc.OrcNewSplit", 0, []int{}
	return s
}

// Cut returns the splits of a file, each of one size but the last.
func Cut(split func(string, int64, int64) Split, path string, fileSize, size int64) (splits []Split) {
	for start := int64(0); start < fileSize; start += size {
		splits = append(splits, split(path, start, min(size, fileSize-start)))
	}
	return splits
}

// Combined returns a CombineFileSplit of the new API.
func Combined(ranges ...format.Range) Split {
	var paths []string
	var starts, lengths []int64
	var total int64
	for _, r := range ranges {
		paths, starts, lengths = append(paths, r.Path), append(starts, r.Start), append(lengths, r.Length)
		total += r.Length
	}
	return Split{
		Class:  NewPackage + "CombineFileSplit",
		Fields: Fields{"total_length": total, "paths": paths, "starts": starts, "lengths": lengths},
	}
}

// HiveCombined returns a split of CombineHiveInputFormat.
func HiveCombined(ranges ...format.Range) Split {
	s := Combined(ranges...)
	s.Class = HiveIO + "CombineHiveInputFormat$CombineHiveInputSplit"
	s.Fields["shrunk"], s.Fields["input_format"] = false, OldText
	return s
}

// Hive wraps a split as HiveInputFormat does.
func Hive(inner Split) Split {
	return Split{
		Class:  HiveIO + "HiveInputFormat$HiveInputSplit",
		Fields: Fields{"split": inner, "input_format": OldText},
	}
}

// HCatalog wraps a split as HCatInputFormat does.
func HCatalog(inner Split) Split {
	return Split{
		Class:  "org.apache.hive.hcatalog.mapreduce.HCatSplit",
		Fields: Fields{"partition_info": "rO0ABXA=", "split": inner},
	}
}

// Tagged wraps a split as MultipleInputs does.
func Tagged(inputFormat, mapper string, inner Split) Split {
	return Split{
		Class:  NewPackage + "TaggedInputSplit",
		Fields: Fields{"input_format": inputFormat, "mapper": mapper, "split": inner},
	}
}

// Join returns the split of a map-side join.
func Join(sides ...Split) Split {
	return Split{Class: "org.apache.hadoop.mapreduce.lib.join.CompositeInputSplit", Fields: Fields{"splits": sides}}
}

// Tez groups FileSplits as Tez does.
func Tez(files ...Split) Split {
	var total int64
	for _, s := range files {
		total += s.Fields["length"].(int64)
	}
	return Split{
		Class:  "org.apache.hadoop.mapreduce.split.TezGroupedSplit",
		Fields: Fields{"input_format": NewText, "splits": files, "length": total, "hosts": []string{}},
	}
}

// Pig combines splits as Pig does.
func Pig(inner ...Split) Split {
	return Split{
		Class: "org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit",
		Fields: Fields{
			"disable_counter": false, "multi_inputs": false, "total_splits": 1, "split_index": 0, "input_index": 0,
			"target_ops": "aced000570", "splits": inner,
		},
	}
}

// Clauses returns a split of Sqoop that reads the rows between two conditions.
func Clauses(lower, upper string) Split {
	return Split{
		Class:  "org.apache.sqoop.mapreduce.db.DataDrivenDBInputFormat$DataDrivenDBInputSplit",
		Fields: Fields{"lower_clause": lower, "upper_clause": upper},
	}
}

// Ranges returns the splits of Sqoop between some bounds on a column, which are written as in a query.
func Ranges(column string, bounds ...string) (splits []Split) {
	for i := range len(bounds) - 1 {
		splits = append(splits, Clauses(column+" >= "+bounds[i], column+" < "+bounds[i+1]))
	}
	return splits
}
