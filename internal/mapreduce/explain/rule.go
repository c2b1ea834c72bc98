package explain

import (
	"cmp"
	"fmt"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

const (
	keyHiveFormat  = "hive.input.format"
	keyPigCombines = "pig.splitCombination"
	keyPigSize     = "pig.maxCombinedSplitSize"
	keyTezMin      = "tez.grouping.min-size"
	keyTezMax      = "tez.grouping.max-size"
	keyTezCount    = "tez.grouping.split-count"
	keyBalance     = "hbase.mapreduce.tif.input.autobalance"
	keyPerRegion   = "hbase.mapreduce.tableinput.mappers.per.region"
	keyTokenRows   = "cassandra.input.split.size"

	notComputed = " The splits were not computed again."
)

// rule says why there are exactly this many maps.
func (j *explainer) rule() run.Rule {
	say := func(message string, keys ...string) run.Rule {
		return run.Rule{Message: message, Settings: run.SettingsOf(j.Settings, keys...)}
	}
	switch {
	case j.st.Damaged:
		return say("The files do not tell, as they are damaged.")
	case j.Splits == 0:
		return say("The input format found no input.", conf.KeyInputDir)
	case j.Settings.Has(conf.KeyReplayDir):
		return say("The splits were not computed, but taken from saved files.", conf.KeyReplayDir,
			"splittool.replay.tasks")
	case j.Listing != nil && j.Listing.Problem != "":
		return say("DistCp divides a listing of files among its maps. The files do not tell what each copies: "+
			j.Listing.Problem+".", "distcp.max.maps")
	case j.Listing != nil:
		return say("DistCp goes down its listing of files, and starts a new map whenever the next file would take one past "+
			"the total size divided by -m. So there can be more maps than -m."+notComputed, "distcp.max.maps")
	case j.st.Files == nil:
		return say("The files do not tell: only job.split has the paths.")
	}
	if message, keys := j.engineRule(); message != "" {
		return say(message+j.leftOutOfLogs(), keys...)
	}
	formatKey := j.formatKey()
	_, class := j.Settings.InputFormat()
	switch {
	case j.rebuildErr != nil:
		return say(fmt.Sprintf("The files do not tell. With the settings in job.xml, %v.", j.rebuildErr), formatKey)
	case j.isPrinted():
		return say("The files do not tell: the task logs have no ranges for "+render.ShortClass(j.class.Name)+
			", and the split files are needed.", formatKey)
	case j.rebuilt == nil && j.WithoutClass > 0:
		return say("The files do not tell: the input of " + render.Count(j.WithoutInputs, "map") + " is not known.")
	case j.rebuilt == nil:
		return say("The files do not tell: "+render.ShortClass(j.class.Name)+
			" comes from an input format with a rule of its own.", formatKey)
	}
	text, keys := j.rebuilt.Explain(j.rebuilt.Files())
	keys = append([]string{formatKey}, keys...)
	same, whyNot := "the same splits", "The files may have other block sizes, or the splits were edited."
	if j.rebuilt.Rule == rule.Combined {
		same, whyNot = "as many splits", "The splits do not show every host and rack, and the result depends on those."
	}
	switch {
	case j.Settings == nil && j.rebuilt.Matches:
		return say("There is no job.xml, but Hadoop's default settings give the same splits: "+text, keys...)
	case j.Settings == nil:
		return say("The files do not tell: there is no job.xml, and Hadoop's default settings give other splits.",
			keys...)
	case !j.knownRule && j.rebuilt.Matches:
		return say("The rule of "+render.ShortClass(class)+" is not known, but Hadoop's own gives "+
			same+": "+text, keys...)
	case !j.knownRule:
		return say("The files do not tell: the rule of "+render.ShortClass(class)+
			" is not known, and Hadoop's own gives other splits.", formatKey)
	case j.rebuilt.Matches:
		return say(text+" Computed again, that gives "+same+"."+j.rebuilt.Inferred(), keys...)
	}
	return say(fmt.Sprintf("%s But computed again, that gives %s that differ from these. %s",
		text, render.Count(j.rebuilt.Maps, "split"), whyNot), keys...)
}

// leftOutOfLogs says what the split files would tell, and the logs do not.
func (j *explainer) leftOutOfLogs() string {
	switch engine := j.class.Engine(); {
	case !j.isPrinted() || engine == format.Sqoop:
		return ""
	case engine == format.Pig:
		return " Pig's splits print their lengths in the task logs, but not their files."
	case j.st.Sizes != nil:
		return " The task logs have no sizes, so each is what a finished map counted as read."
	}
	return " The task logs have no sizes for these splits."
}

// engineRule covers the programs that have rules of their own, as far as their splits show.
func (j *explainer) engineRule() (message string, keys []string) {
	maps := render.Count(j.Splits, "map")
	gathered := render.Count(len(j.Spans), "range") + " of " + render.Count(j.Paths(), "file") + " into " + maps
	if j.isPrinted() {
		gathered = maps + " in all"
	}
	if j.class.Has(format.Joins) {
		message = "A map-side join has a map for each partition, which reads one whole file of each side: "
		return message + gathered + "." + notComputed, []string{"mapreduce.join.expr"}
	}
	if ranges := figures.ColumnRanges(j.Samples); ranges != nil {
		message = "The span of " + ranges[0].Lower.Column + " from its lowest value to its highest is cut into " +
			"equal ranges, one for each map that was asked for (Sqoop's -m). How many rows each holds is not looked at."
		return message + notComputed, []string{conf.KeyMaps}
	}
	switch j.class.Engine() {
	case format.Pig:
		if j.Settings.Get(keyPigCombines) == "false" {
			return "Pig does not combine here, so there is a map for each split of its loader." + notComputed,
				[]string{keyPigCombines}
		}
		return fmt.Sprintf("Pig combines its loader's splits up to %s, by node where it can: %s.%s",
			j.sizeSetting(keyPigSize, "the size of a block"), gathered, notComputed), []string{keyPigCombines, keyPigSize}
	case format.Tez:
		message = fmt.Sprintf("Tez groups splits to fill the cluster's free slots some times over, "+
			"but keeps a group between %s and %s: %s. The files do not tell how many slots were free.",
			j.sizeSetting(keyTezMin, "50 MiB"), j.sizeSetting(keyTezMax, "1 GiB"), gathered)
		return message, []string{keyTezMin, keyTezMax, "tez.grouping.split-waves", keyTezCount}
	case format.HBase:
		message = "HBase makes a map for each region that the scan touches."
		if n, _ := j.Settings.Int(keyPerRegion); n > 1 {
			message = fmt.Sprintf("HBase makes %d maps for each region that the scan touches.", n)
		} else if j.Settings.Bool(keyBalance) {
			message = "HBase starts from a map for each region that the scan touches, " +
				"and then divides large ones and joins small ones."
		}
		return message + notComputed, []string{keyPerRegion, keyBalance}
	case format.Cassandra:
		return "Cassandra makes at least one map for each token range, and divides those with more rows than " +
			keyTokenRows + "." + notComputed, []string{keyTokenRows}
	case format.Hive:
		if j.class.Has(format.Combines) && !j.knownRule {
			return "Hive combines the blocks of each table up to the maximum size, by node and then by rack: " +
				gathered + "." + notComputed, []string{conf.KeyMaxSize, conf.KeyMinPerNode, conf.KeyMinPerRack}
		}
		if !j.class.Has(format.Combines) && j.rebuilt != nil {
			text, keys := j.rebuilt.Explain(j.rebuilt.Files())
			if !j.rebuilt.Matches {
				text = "that format's own rule decides." + notComputed
			}
			return "Hive does not combine here, so each table's input format cuts its files: " + text,
				append(keys, keyHiveFormat)
		}
	}
	return "", nil
}

func (j *explainer) sizeSetting(key, fallback string) string {
	if size, ok := j.Settings.Int(key); ok {
		return render.Size(size)
	}
	return cmp.Or(j.Settings.Get(key), fallback)
}
