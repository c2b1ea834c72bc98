package explain

import (
	"fmt"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

const lzoIndex format.Code = "lzo-index"

func (j *explainer) overLimit(m *run.Limit) *run.Finding {
	if m == nil || m.Limit == 0 || m.Bytes <= m.Limit {
		return nil
	}
	most := int64(float64(j.Splits) * float64(m.Limit) / float64(m.Bytes))
	limit := "its limit"
	if j.Settings == nil {
		limit = "the default limit"
	}
	f := j.cause("metainfo-too-large",
		fmt.Sprintf("Too many splits to start: the metainfo file is over %s, which has room for about %s.",
			limit, render.Count(most, "split")), conf.KeyMetaLimit)
	if j.Settings.IsHadoop1() {
		return f.Advise("Make fewer splits, or raise %s on the JobTracker. A job cannot set it.", conf.KeyOldMetaLimit)
	}
	f.Offer = j.Settings.Offer(advice.MetainfoLimit, conf.KeyMetaLimit, strconv.FormatInt(conf.RaisedMetaLimit(m.Bytes), 10))
	if f.Words() == nil {
		return f.Advise("Make fewer splits, or raise the limit.")
	}
	f.ExpectedMaps = new(j.Splits)
	return f.Advise("Make fewer splits (splittool split --like with --maps finds the settings), or raise the limit.")
}

// repeats finds files that are listed twice. Other classes than FileSplit may mean it, as in a join.
func (j *explainer) repeats() *run.Finding {
	count := 0
	for _, spans := range j.Spans.ByFile() {
		if spans.Starts() > 1 && spans[0].Length > 0 {
			count++
		}
	}
	if count == 0 || len(j.st.Classes) != 1 ||
		j.class.Name != hadoop.NewFileSplit && j.class.Name != hadoop.OldFileSplit {
		return nil
	}
	return j.cause("repeated-input",
		"Input listed twice: more than one map starts at the beginning of "+render.Count(count, "file")+".",
		conf.KeyInputDir).
		Advise("Look for a path that is given twice, or along with its directory. splittool check names the tasks.")
}

// lzoIndexes finds that a format which does not know LZO's index files reads them as data.
func (j *explainer) lzoIndexes() *run.Finding {
	var indexes, compressed, whole int
	for file, spans := range j.Spans.ByFile() {
		switch path := j.Files.Path(file); {
		case strings.HasSuffix(path, ".lzo.index"):
			indexes++
		case strings.HasSuffix(path, ".lzo"):
			compressed++
			if len(spans) == 1 {
				whole++
			}
		}
	}
	if indexes == 0 || compressed == 0 {
		return nil
	}
	message := "LZO's index files are read as data: the job takes " +
		render.Count(indexes, ".lzo.index file") + " for input"
	if whole > 0 {
		message += ", and does not split " + render.Count(whole, ".lzo file")
	}
	f := j.cause(lzoIndex, message+".")
	if own := j.formatNamed("Lzo"); own != "" && j.class.Engine() == format.Hive && j.class.Has(format.Combines) {
		f.Settings = run.SettingsOf(j.Settings, keyHiveFormat)
		return f.Advise("The table has %s already, but Hive lists the files by itself when it combines them. "+
			"%s decides whether it does.", own, keyHiveFormat)
	}
	whose := "the input format that " + string(j.class.Engine()) + " is given"
	if j.isPlain() {
		whose, f.Settings = "the job's input format", run.SettingsOf(j.Settings, j.formatKey())
	}
	return f.Advise("That is up to %s, and not to the split sizes. Those of hadoop-lzo know the indexes. "+
		"They can also leave out files that are not LZO, and change what a Streaming mapper gets, "+
		"so compare the output after a change.", whose)
}

// largeSplit gives the advice for one split that is far larger than the others.
func (j *explainer) largeSplit(readsIndexes bool) *run.Finding {
	if j.Splits == 0 || j.st.InputBytes == nil {
		return nil
	}
	top, f := j.st.Largest[0], j.common.Large
	maxSize, _ := j.Settings.Int(conf.KeyMaxSize)
	combinesByHadoop := j.class.Has(format.Combines) && (j.isPlain() || j.class.Engine() == format.Hive)
	switch {
	case readsIndexes && strings.HasSuffix(top.Path, ".lzo"):
		return nil
	case combinesByHadoop && j.st.IsHuge(j.Block) && top.Ranges > 1 && maxSize <= 0 && j.Settings != nil:
		_, compared := j.st.Skew(j.Block)
		f = j.cause("no-max-size", fmt.Sprintf("No maximum split size: %s combines %s into one split of %s%s.",
			top.Task, render.Count(top.Ranges, "range"), render.Size(top.Size), compared), conf.KeyMaxSize)
		f.Tasks = []int{top.Index}
		j.offer(f, "Set "+j.Settings.Name(conf.KeyMaxSize), func() map[string]string { return j.rebuilt.Combine(sensibleSize) })
	case f != nil && f.Fix == "":
		j.adviseStraggler(f, top)
	}
	return f
}

func (j *explainer) adviseStraggler(f *run.Finding, top figures.Large) *run.Finding {
	if top.Path == "" {
		if j.class.Engine() == format.HBase {
			return f.Advise("Split its region.")
		}
		if j.class.Engine() == format.Pig && j.isPrinted() {
			f.Settings = run.SettingsOf(j.Settings, keyPigSize, conf.KeyMaxSize, conf.KeyMinSize)
			return f.Advise("Lower the split sizes. If they are low already, the loader does not split this input, " +
				"as with gzip: store it as several files.")
		}
		return f.Advise("Divide its range at the source.")
	}
	if why := rule.WhyNotCut(j.kindOf(top.Path)); why != "" && top.Ranges == 1 {
		return f.Advise("Store the data as several files. %s", why)
	}
	if !j.obeysSplitSizes() {
		return f.Advise("Have %s make smaller splits. MapReduce's split sizes do not govern them.", j.class.Engine())
	}
	keys := map[format.Engine][]string{format.Tez: {keyTezMax}, format.Pig: {keyPigSize}}[j.class.Engine()]
	if keys == nil || top.Ranges == 1 { // one range is not the work of combining
		keys = []string{conf.KeyMaxSize, conf.KeyMinSize}
	}
	f.Settings = run.SettingsOf(j.Settings, keys...)
	j.offer(f, "Lower the split size", func() map[string]string { return j.rebuilt.Resize(j.rebuilt.Files(), j.Block) })
	if f.Words() == nil {
		f.Fix = "Lower the split sizes. If they are low already, the input format does not split this file."
	}
	if minSize, _ := j.Settings.Int(conf.KeyMinSize); minSize > j.Block {
		f.Fix += " If the minimum is high so that a mapper gets whole files, leave it and divide the file."
	}
	return f
}

// kindOf tells the kind of a file by its name, or else by the job's input format.
func (j *explainer) kindOf(path string) string {
	switch kind := rule.KindByName(path); {
	case kind != "":
		return kind
	case j.formatNamed("Parquet") != "":
		return rule.Parquet
	case j.formatNamed("Orc") != "":
		return rule.ORC
	}
	return ""
}

// largeCopy finds a map of DistCp that copies far more than the others.
func (j *explainer) largeCopy() *run.Finding {
	if j.Splits == 0 || j.st.InputBytes == nil {
		return nil
	}
	top := j.st.Largest[0]
	isSkewed, compared := j.st.Skew(j.Block)
	if !isSkewed {
		return nil
	}
	f := j.cause("straggler", fmt.Sprintf("A straggler: %s copies %s%s. Its largest file is %s.",
		top.Task, render.Size(top.Size), compared, top.Path))
	f.Tasks = []int{top.Index}
	return f.Advise("More maps do not help, as one map copies a file whole. " +
		"From HDFS to HDFS, DistCp's -blocksperchunk divides large files.")
}
