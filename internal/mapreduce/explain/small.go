package explain

import (
	"fmt"
	"slices"
	"strconv"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

// The causes of many small maps. history gives their advice for short ones.
const (
	smallFiles     format.Code = "small-files"
	linesPerMap    format.Code = "lines-per-map"
	mapCountHint   format.Code = "map-count-hint"
	smallMaxSize   format.Code = "small-max-size"
	smallLeftovers format.Code = "small-leftovers"
	smallGroups    format.Code = "small-groups"
	smallRegions   format.Code = "small-regions"
	tokenRanges    format.Code = "small-token-ranges"
)

// smallMaps finds why most maps read little from files.
func (j *explainer) smallMaps() *run.Finding {
	switch {
	case len(j.Spans) == 0 && (j.class.Engine() != format.Pig || !j.isPrinted()):
		return nil
	case j.class.Engine() == format.Tez || j.class.Engine() == format.Pig:
		return j.smallGroups()
	case j.class.Has(format.Combines):
		return j.smallCombined()
	case j.common.SmallFiles == nil:
		return j.slivers()
	case j.isPlain():
		return j.adviseCombining(j.common.SmallFiles.Message)
	case j.class.Engine() == format.Hive:
		return j.adviseHive(j.common.SmallFiles.Message)
	}
	return j.cause(smallFiles, j.common.SmallFiles.Message).
		Advise("Merge the small files where they are written. "+
			"MapReduce's settings for combining do not govern %s's splits.", j.class.Engine())
}

func (j *explainer) adviseCombining(message string) *run.Finding {
	formatKey := j.formatKey()
	f := j.cause(smallFiles, message, formatKey, conf.KeyMaxSize)
	// Combining does not need the job's own splits to be explained: it starts again from the files.
	if j.knownRule && j.rebuilt != nil && j.rebuilt.Combine(sensibleSize) != nil {
		set := j.rebuilt.Combine(sensibleSize)
		if found, err := j.rebuilt.Try(j.rebuilt.Located(), set); err == nil {
			return promise(f, "Change the input format to "+set[formatKey]+" and set a maximum size", found)
		}
	}
	return f.Advise("Merge the files where they are written. The input format decides whether a map gets several, " +
		"as a subclass of CombineFileInputFormat does. No change of it was tested for a job like this.")
}

func (j *explainer) adviseHive(message string) *run.Finding {
	if own := j.formatNamed("Hoodie"); own != "" {
		return j.cause(smallFiles, message).
			Advise("Have Hudi write larger files. Do not let Hive combine them: %s picks the latest version of each file, "+
				"and Hive's own combining would read them all.", own)
	}
	f := j.cause(smallFiles, message, keyHiveFormat, conf.KeyMaxSize)
	if _, class := j.Settings.InputFormat(); class == rule.HiveCombining {
		// As for a transactional table, or a join by buckets.
		return f.Advise("Merge the files where they are written. Hive chose not to combine this input.")
	}
	return f.Advise("Merge the files where they are written. %s decides whether Hive combines them, "+
		"which is not safe for a table whose format picks its own files.", keyHiveFormat)
}

// smallCombined finds a job that combines files, but into small splits.
func (j *explainer) smallCombined() *run.Finding {
	if j.Splits < manySlivers || !j.canPromise() {
		return nil
	}
	maxSize, _ := j.Settings.Int(conf.KeyMaxSize)
	perNode, _ := j.Settings.Int(conf.KeyMinPerNode)
	perRack, _ := j.Settings.Int(conf.KeyMinPerRack)
	made := fmt.Sprintf("%s is combined into %s", render.Size(j.st.Sizes.Total), render.Count(j.Splits, "map"))
	var f *run.Finding
	var maps int64
	switch {
	case maxSize > 0 && maxSize < j.small:
		f = j.cause(smallMaxSize, "A small maximum size: "+made+".", conf.KeyMaxSize)
		maps = j.offer(f, "Raise the maximum, which is in bytes", func() map[string]string {
			return j.rebuilt.Combine(sensibleSize)
		})
	case maxSize > 0 && perNode+perRack > 0 && 2*j.st.CountBelow(maxSize/4) >= j.Splits:
		f = j.cause(smallLeftovers, fmt.Sprintf("Low minimums for nodes and racks: %s, although the maximum is %s. "+
			"What is left on a node or a rack becomes a split of its own once it has that minimum, here %s and %s.",
			made, render.Size(maxSize), render.Size(perNode), render.Size(perRack)),
			conf.KeyMaxSize, conf.KeyMinPerNode, conf.KeyMinPerRack)
		maps = j.offer(f, "Raise both minimums to the maximum", func() map[string]string { return j.rebuilt.Combine(maxSize) })
	}
	if maps == 0 || 2*maps > int64(j.Splits) {
		return nil
	}
	return f
}

// smallGroups finds that Tez or Pig gathers splits into small tasks, or not at all.
func (j *explainer) smallGroups() *run.Finding {
	count := j.st.CountBelow(j.small)
	if count < manyMaps || 2*count < j.Splits {
		return nil
	}
	code := smallGroups
	if len(j.Spans) == j.Splits && j.Files.Len() == j.Splits || j.isPrinted() && !slices.ContainsFunc(j.Samples, holdsSeveral) {
		code = smallFiles
	}
	message := fmt.Sprintf("Many small tasks: %s of %s read under %s.",
		render.Number(count), render.Number(j.Splits), render.Size(j.small))
	if j.class.Engine() == format.Tez {
		return j.adviseTez(code, message)
	}
	return j.advisePig(code, message)
}

// holdsSeveral reports whether Pig combined several of its loader's splits into one.
func holdsSeveral(s *format.Split) bool {
	count := figures.FindField(s.Fields, "count")
	return count != nil && count.Int > 1
}

func (j *explainer) adviseTez(code format.Code, message string) *run.Finding {
	if len(j.st.Hosts) == 1 && j.st.Hosts[0].Name == "localhost" && *j.st.NoHost == 0 {
		return j.cause(code, message, keyTezCount).
			Advise("Merge the files. Tez ignores %s where all splits are on localhost, as on S3. "+
				"There %s governs the groups, for every input of the job.", keyTezMin, keyTezCount)
	}
	if count, _ := j.Settings.Int(keyTezCount); count > 0 {
		return j.cause(code, message, keyTezCount).
			Advise("Lower or unset %s. While it is set, Tez ignores the sizes of groups.", keyTezCount)
	}
	return j.adviseGroupSize(j.cause(code, message, keyTezMin, keyTezMax), keyTezMin)
}

func (j *explainer) advisePig(code format.Code, message string) *run.Finding {
	f := j.cause(code, message, keyPigCombines, keyPigSize)
	if j.Settings.Get(keyPigCombines) != "false" {
		return j.adviseGroupSize(f, keyPigSize)
	}
	return f.Advise("Merge the files. %s keeps Pig from combining them, which the script may need, "+
		"as PigStorage's -tagFile does.", keyPigCombines)
}

func (j *explainer) adviseGroupSize(f *run.Finding, key string) *run.Finding {
	if now, _ := j.Settings.Int(key); now >= j.Block {
		return f.Advise("Merge the files. %s is large already, so something keeps this input from being combined.", key)
	}
	return f.Advise("Merge the files. %s governs how much %s gathers into a task.", key, j.class.Engine())
}

// slivers finds files that are cut far finer than their blocks.
func (j *explainer) slivers() *run.Finding {
	var maps, files int
	var bytes int64
	for _, spans := range j.Spans.ByFile() {
		if len(spans) >= 4 && spans.Bytes()/int64(len(spans)) < j.small {
			maps += len(spans)
			files++
			bytes += spans.Bytes()
		}
	}
	if maps < manySlivers || 2*maps < j.Splits || j.rebuilt == nil || !j.obeysSplitSizes() {
		return nil
	}
	cut := fmt.Sprintf("%s of %s in all, cut into %s of about %s", render.Count(files, "file"), render.Size(bytes),
		render.Count(maps, "map"), render.Size(bytes/int64(maps)))
	maxSize, _ := j.Settings.Int(conf.KeyMaxSize)
	setting := func(key string, value int64) func() map[string]string {
		return func() map[string]string { return map[string]string{key: strconv.FormatInt(value, 10)} }
	}
	var f *run.Finding
	switch {
	case j.rebuilt.Rule == rule.ByLines:
		lines, _ := j.Settings.Int32(conf.KeyLinesPerMap, 1)
		times := min(j.Block/max(bytes/int64(maps), 1), int64(maps), 1<<30/max(lines, 1))
		f = j.cause(linesPerMap, "A map for every few lines: "+cut+".", j.formatKey(), conf.KeyLinesPerMap)
		action := "If that is not meant, raise " + j.Settings.Name(conf.KeyLinesPerMap)
		j.offer(f, action, setting(conf.KeyLinesPerMap, lines*max(times, 1)))
	case j.rebuilt.OldAPI && (j.rebuilt.Matches || j.Settings == nil) && !j.hasSmallBlocks() && !j.readsColumns():
		f = j.cause(mapCountHint, "The old API's map-count hint: "+cut+". It divides the input by "+conf.KeyMaps+
			" (mapred.map.tasks), which job.xml shows overwritten with the result.", conf.KeyMaps, conf.KeyMinSize)
		j.offer(f, "Drop the hint (setNumMapTasks), or set a minimum size", setting(conf.KeyMinSize, j.Block))
	case !j.rebuilt.OldAPI && maxSize > 0 && maxSize < 2*j.small:
		f = j.cause(smallMaxSize, "A small maximum size: "+cut+".", conf.KeyMaxSize)
		action := "Raise " + j.Settings.Name(conf.KeyMaxSize) + ", which is in bytes"
		j.offer(f, action, setting(conf.KeyMaxSize, j.Block))
	}
	return f
}

// readsColumns reports whether the job reads ORC or Parquet, which is cut by its stripes and not by a hint.
func (j *explainer) readsColumns() bool {
	return slices.ContainsFunc(j.Kinds, func(kind figures.Kind) bool { return kind.Traits&format.Columnar != 0 })
}

// hasSmallBlocks reports whether it is the blocks, and not a hint, that make the splits small.
func (j *explainer) hasSmallBlocks() bool { return j.st.Sizes.Median == j.Settings.BlockSize() }
