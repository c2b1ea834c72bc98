package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
	"splittool/internal/run"
	"splittool/internal/spark/inputs"
)

// usualSize is what a task gets by default, of a file source and of HDFS alike.
const usualSize = 128 << 20

const manyTasks = 20

// explain gives a stage the rule behind its number of tasks.
func explain(s *run.Stage, found *inputs.Stage) {
	s.FullSize = usualSize
	if src := found.Sources[0]; src.IsFileScan() {
		size, _ := sparkrule.MaxPartitionBytes(found.Settings)
		s.FullSize, s.Like = cmp.Or(size, usualSize), run.Like{Rule: "spark-sql", Whole: src.Whole}
	} else if src.Scope == "textFile" {
		s.Like.Rule = "spark"
	}
	s.Rule = func(sum *figures.Summary, common run.Common) (e run.Explanation) {
		var sentences, keys []string
		for _, src := range found.Sources[:min(len(found.Sources), 5)] {
			sentence, own := ruleOf(src, s.Settings, sum, len(found.Sources) == 1)
			sentences, keys = append(sentences, sentence), append(keys, own...)
		}
		if len(found.Sources) > 5 {
			sentences = append(sentences, "It has "+render.Count(len(found.Sources)-5, "more source")+".")
		} else if src := found.Sources[0]; len(found.Sources) == 1 && src.RDD.Partitions != s.Count {
			sentences = append(sentences, "The stage regroups those into "+s.CountOf(s.Count)+".")
		}
		e.Rule = run.Rule{Message: strings.Join(sentences, " "), Settings: run.SettingsOf(found.Settings, slices.Compact(keys)...)}
		if common.Large != nil && common.Large.Fix == "" {
			common.Large.Advise("Spark did not cut this file, as with multiLine or wholetext, or coalesce joined its " +
				"partitions. Store the data as several files, or repartition after reading.")
		}
		var scan *sparkrule.Scan
		if src := found.Sources[0]; src.IsFileScan() {
			scan = &sparkrule.Scan{Files: src.Files, Config: src.Settings, Whole: src.Whole}
		}
		small := smallTasks(scan, sum, common, s)
		if small != nil {
			e.Small = small.Code
		}
		for _, cause := range []*run.Finding{common.Large, small} {
			if cause != nil {
				e.Causes = append(e.Causes, *cause)
			}
		}
		return e
	}
}

// explainBy explains a stage by a sentence, and the causes in its sizes.
func explainBy(s *run.Stage, why string, scan *sparkrule.Scan) func(*figures.Summary, run.Common) run.Explanation {
	return func(sum *figures.Summary, common run.Common) run.Explanation {
		e := run.Explanation{Rule: run.Rule{Message: why, Settings: []run.Setting{}}}
		for _, cause := range []*run.Finding{common.Large, smallTasks(scan, sum, common, s)} {
			if cause != nil {
				e.Causes = append(e.Causes, *cause)
			}
		}
		return e
	}
}

func ruleOf(src *inputs.Source, settings *conf.Conf, sum *figures.Summary, alone bool) (sentence string, keys []string) {
	name := cmp.Or(src.Scope, src.Name)
	switch {
	case src.Rule != "":
		sentence = fmt.Sprintf("%s: %s.", name, src.Rule)
		if sizes := sum.Sizes; alone && sizes != nil && sizes.Max >= 2*sizes.Min {
			sentence += fmt.Sprintf(" Packing leaves tasks of %s to %s.", render.Size(sizes.Min), render.Size(sizes.Max))
		}
		return sentence, []string{sparkrule.KeyMaxPartitionBytes, sparkrule.KeyOpenCost, sparkrule.KeyMinPartitionNum, sparkrule.KeyParallelism}
	case src.Scope == "textFile" && alone && sum.Contents.WithoutInputs == 0 && sum.Splits == src.RDD.Partitions:
		text, _ := rule.Named("text", true)
		if past, err := rule.Rebuild(text, settings, sum.Contents); err == nil && past.Matches {
			past.OfSpark = true
			sentence, _ = past.Explain(past.Files())
			return "textFile: " + sentence, []string{conf.KeyMinSize}
		}
		fallthrough
	case src.Scope == "textFile":
		return "textFile makes a partition of each block, or of each smaller file, and at least minPartitions.", []string{conf.KeyMinSize}
	case src.Why != nil:
		return fmt.Sprintf("The files do not tell why %s has %s: %v.", src.Kind(), render.Count(src.RDD.Partitions, "partition"), src.Why), nil
	}
	return "", nil
}

// smallTasks finds many tasks that each read little, since their files are small. The scan is nil for an RDD.
func smallTasks(scan *sparkrule.Scan, sum *figures.Summary, common run.Common, s *run.Stage) *run.Finding {
	if scan == nil {
		if common.SmallFiles != nil {
			common.SmallFiles.Advise("Each file gets a task of its own here. Merge the files where they are written, " +
				"or read them with spark.read.text, which packs small files together.")
		}
		return common.SmallFiles
	}
	small := figures.Small(s.FullSize)
	if scan.Files == nil || sum.Splits < manyTasks || 2*sum.CountBelow(small) < sum.Splits || len(scan.Files) < sum.Splits {
		return nil
	}
	f := &run.Finding{Code: "small-files", Settings: run.SettingsOf(scan.Config, sparkrule.KeyOpenCost, sparkrule.KeyMaxPartitionBytes)}
	f.Message = fmt.Sprintf("Many small files: %s of %s on average give %s, since each file also counts with the open cost. Most are in %s.",
		render.Count(len(scan.Files), "file"), render.Size(sum.Sizes.Total/int64(len(scan.Files))), s.CountOf(sum.Splits),
		hadoop.Dir(sum.Directories[0].Name+"/"))
	f.Fix = "Merge the files where they are written."
	// No fewer tasks than cores, or some would stand idle.
	wanted := max(sum.Sizes.Total/s.FullSize+1, sparkrule.Cores(scan.Config))
	if 2*wanted > int64(sum.Splits) {
		return nil
	}
	if found, err := scan.Toward(wanted, true); err == nil {
		f.Offer, f.ExpectedMaps = found.Offer, new(int(found.Maps))
		f.Fix = "Merge the files where they are written, or pack more of them into a task, which would give about " +
			s.CountOf(int(found.Maps)) + "."
	}
	return f
}
