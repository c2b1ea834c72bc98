package stats

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/inputformat"
	"splittool/internal/render"
)

// The causes that more than one finder looks at.
const (
	lzoIndex     format.Code = "lzo-index"
	noMaxSize    format.Code = "no-max-size"
	unsplittable format.Code = "unsplittable"
	straggler    format.Code = "straggler"
)

func (j *judge) overLimit() *render.Finding {
	m := j.st.Metainfo
	if m == nil || m.Limit == 0 || m.Bytes <= m.Limit {
		return nil
	}
	most := int64(float64(j.Splits) * float64(m.Limit) / float64(m.Bytes))
	limit := "its limit"
	if j.Config == nil {
		limit = "the default limit"
	}
	f := j.cause("metainfo-too-large",
		fmt.Sprintf("Too many splits to start: the metainfo file is over %s, which has room for about %s.",
			limit, render.Count(most, "split")), conf.KeyMetaLimit)
	if j.Config.IsHadoop1() {
		return f.Advise("Make fewer splits, or raise %s on the JobTracker. A job cannot set it.", conf.KeyOldMetaLimit)
	}
	f.Offer = j.Config.Offer(advice.MetainfoLimit, conf.KeyMetaLimit, strconv.FormatInt(conf.RaisedMetaLimit(m.Bytes), 10))
	if f.Words() == nil {
		return f.Advise("Make fewer splits, or raise the limit.")
	}
	f.ExpectedMaps = new(j.Splits)
	return f.Advise("Make fewer splits (splittool split --like with --maps finds the settings), or raise the limit.")
}

// repeats finds files that are listed twice. Other classes than FileSplit may mean it, as in a join.
func (j *judge) repeats() *render.Finding {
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
func (j *judge) lzoIndexes() *render.Finding {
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
		f.Settings = j.settings(keyHiveFormat)
		return f.Advise("The table has %s already, but Hive lists the files by itself when it combines them. "+
			"%s decides whether it does.", own, keyHiveFormat)
	}
	whose := "the input format that " + string(j.class.Engine()) + " is given"
	if j.isPlain() {
		whose, f.Settings = "the job's input format", j.settings(j.formatKey())
	}
	return f.Advise("That is up to %s, and not to the split sizes. Those of hadoop-lzo know the indexes. "+
		"They can also leave out files that are not LZO, and change what a Streaming mapper gets, "+
		"so compare the output after a change.", whose)
}

// skew says how the largest split compares with the others.
func (j *judge) skew() (isSkewed bool, compared string) {
	top, median := j.st.Largest[0].Size, j.st.Sizes.Median
	isSkewed = top >= 2*j.block && j.st.Sizes.IsOutlier(top)
	if isSkewed && median > 0 {
		compared = ", " + render.Number(int64(float64(top)/float64(median)+0.5)) + " times the median"
	}
	return isSkewed, compared
}

func (j *judge) largeSplit() *render.Finding {
	if j.Splits == 0 || j.st.InputBytes == nil {
		return nil
	}
	top := j.st.Largest[0]
	if j.found(lzoIndex) && strings.HasSuffix(top.Path, ".lzo") {
		return nil
	}
	isSkewed, compared := j.skew()
	isHuge := top.Size/hugeBlocks >= j.block
	maxSize, _ := j.Config.Int(conf.KeyMaxSize)
	used := inputformat.Codec(j.Config, top.Path)
	combinesByHadoop := j.class.Has(format.Combines) && (j.isPlain() || j.class.Engine() == format.Hive)
	var f *render.Finding
	switch {
	case combinesByHadoop && isHuge && top.Ranges > 1 && maxSize <= 0 && j.Config != nil:
		f = j.cause(noMaxSize, fmt.Sprintf("No maximum split size: %s combines %s into one split of %s%s.",
			top.Task, render.Count(top.Ranges, "range"), render.Size(top.Size), compared), conf.KeyMaxSize)
		j.offer(f, "Set "+j.Config.Name(conf.KeyMaxSize), func() map[string]string {
			return j.past.Combine(sensibleSize)
		})
	case inputformat.KindByName(top.Path) == inputformat.LZO && top.Ranges == 1 && (isSkewed || isHuge):
		f = j.straggler(top, compared) // it may have an index, which the splits do not show
	case used != nil && !used.Splittable && top.fromStart && top.Ranges == 1 && (isSkewed || isHuge):
		f = j.cause(unsplittable, fmt.Sprintf("A straggler that cannot be split: %s reads all %s of %s%s.",
			top.Task, render.Size(top.Size), top.Path, compared)).
			Advise("Split-size settings will not help, since %s can only be read from its start. "+
				"Store the data as several files, as bzip2, or in a splittable format such as ORC.", used.Name)
	case isSkewed && top.Size >= 4*j.block:
		f = j.straggler(top, compared)
	default:
		return nil
	}
	f.Tasks = []int{top.Index}
	return f
}

func (j *judge) straggler(top Task, compared string) *render.Finding {
	if top.Path == "" {
		f := j.cause(straggler, fmt.Sprintf("A straggler: %s reads %s%s.", top.Task, render.Size(top.Size), compared))
		if j.class.Engine() == format.HBase {
			return f.Advise("Split its region.")
		}
		return f.Advise("Divide its range at the source.")
	}
	message := fmt.Sprintf("A straggler: %s reads %s of %s%s.", top.Task, render.Size(top.Size), top.Path, compared)
	if why := inputformat.WhyNotCut(j.kindOf(top.Path)); why != "" && top.Ranges == 1 {
		return j.cause(straggler, message).Advise("Store the data as several files. %s", why)
	}
	if !j.obeysSplitSizes() {
		return j.cause(straggler, message).
			Advise("Have %s make smaller splits. MapReduce's split sizes do not govern them.", j.class.Engine())
	}
	keys := map[format.Engine][]string{format.Tez: {keyTezMax}, format.Pig: {keyPigSize}}[j.class.Engine()]
	if keys == nil || top.Ranges == 1 { // one range is not the work of combining
		keys = []string{conf.KeyMaxSize, conf.KeyMinSize}
	}
	f := j.cause(straggler, message, keys...)
	j.offer(f, "Lower the split size", func() map[string]string { return j.past.Resize(j.past.Files(), j.block) })
	if f.Words() == nil {
		f.Fix = "Lower the split sizes. If they are low already, the input format does not split this file."
	}
	if minSize, _ := j.Config.Int(conf.KeyMinSize); minSize > j.block {
		f.Fix += " If the minimum is high so that a mapper gets whole files, leave it and divide the file."
	}
	return f
}

// kindOf tells the kind of a file by its name, or else by the job's input format.
func (j *judge) kindOf(path string) string {
	switch kind := inputformat.KindByName(path); {
	case kind != "":
		return kind
	case j.formatNamed("Parquet") != "":
		return inputformat.Parquet
	case j.formatNamed("Orc") != "":
		return inputformat.ORC
	}
	return ""
}

// largeCopy finds a map of DistCp that copies far more than the others.
func (j *judge) largeCopy() *render.Finding {
	if j.Splits == 0 || j.st.InputBytes == nil {
		return nil
	}
	top := j.st.Largest[0]
	isSkewed, compared := j.skew()
	if !isSkewed {
		return nil
	}
	f := j.cause(straggler, fmt.Sprintf("A straggler: %s copies %s%s. Its largest file is %s.",
		top.Task, render.Size(top.Size), compared, top.Path))
	f.Tasks = []int{top.Index}
	return f.Advise("More maps do not help, as one map copies a file whole. " +
		"From HDFS to HDFS, DistCp's -blocksperchunk divides large files.")
}

// fewHosts finds input that piles up on some hosts of several.
// If it is spread evenly over few, the cluster may have no others. A job with another cause has more to gain there.
func (j *judge) fewHosts() *render.Finding {
	hosts := j.st.Hosts
	if j.st.InputBytes == nil || *j.st.InputBytes == 0 || j.Splits-j.noHost < manyMaps ||
		len(hosts) < 2 || len(j.Spans) == 0 {
		return nil
	}
	if j.found(noMaxSize, unsplittable, straggler) || j.st.SmallMaps() != nil {
		return nil
	}
	total, typical := *j.st.InputBytes, hosts[len(hosts)/2].Bytes
	busy := slices.DeleteFunc(slices.Clone(hosts), func(h *hadoop.Count) bool {
		return h.Bytes < total/4 || h.Bytes/3 < typical
	})
	if len(busy) == 0 || busy[0].Bytes < total/2 {
		return nil
	}
	var names []string
	for _, h := range busy[:min(len(busy), 3)] {
		names = append(names, fmt.Sprintf("%s holds %.0f%%", h.Name, percent(h.Bytes, total)))
	}
	return j.cause("few-hosts",
		fmt.Sprintf("Most input is on %s of %s: %s. Maps queue for those, or read from them over the network.",
			render.Number(len(busy)), render.Count(len(hosts), "host"), render.Some(names, len(busy))),
		"dfs.replication").
		Advise("A writer on a data node keeps the first replica there. " +
			"Raise the input's replication with hdfs dfs -setrep, or copy it with distcp.")
}

func percent(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
