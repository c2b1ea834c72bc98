package check

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/records"
	"splittool/internal/records/codec"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// checkMeaning finds splits that are well formed, but give a job other records than its author wants.
// It has no access to the input.
func (c *checker) checkMeaning() {
	c.checkCompressedFiles()
	c.checkFileCount()
	c.checkHudiVersions()
	c.checkTextBounds()
}

// some names the first few of many things.
func some(names []string) string { return render.Some(names[:min(len(names), 3)], len(names)) }

// Names of formats that compress inside the file, as in part-0.orc.gz or data.avro.snappy.
var containerName = textfile.Pattern(`(?i)\.(parquet|orc|avro|seq|rc|rcfile|hfile|bgz|bam)(\.|$)`)

// Formats that can start in the middle of a file, whatever its suffix.
var seekingFormat = textfile.Pattern(`(?i)SequenceFile|Avro|RCFile|HFile|Splittable|BGZF|hadoop_bam`)

// cannotBeCut returns a file's codec, if its reader can only start at the first byte.
func (c *checker) cannotBeCut(file int32) *codec.Codec {
	name := c.Contents.Files.Name(file)
	used := codec.ForPath(string(name))
	if used == nil || used.Splittable || c.isColumnar(file) {
		return nil
	}
	known, isKnown := rule.Lookup(c.formatOf(file))
	if isKnown && known.Records == records.SequenceFile || !isKnown && containerName().Match(name) {
		return nil
	}
	if seekingFormat().MatchString(c.formatOf(file) + " " + c.config.Get(conf.KeyCodecs)) {
		return nil
	}
	return used
}

func (c *checker) checkCompressedFiles() {
	var paths []string
	var records []int
	var codecs []string
	isStock := false
	for file, spans := range c.Contents.Spans.ByFile() {
		if spans[len(spans)-1].Start == 0 {
			continue
		}
		cut := c.cannotBeCut(file)
		if cut == nil {
			continue
		}
		_, stock := rule.Lookup(c.formatOf(file))
		isStock = isStock || stock
		if !slices.Contains(codecs, cut.Name) {
			codecs = append(codecs, cut.Name)
		}
		paths = append(paths, c.Contents.Files.Path(file))
		for _, s := range spans {
			if s.Start > 0 {
				records = append(records, int(s.Split))
			}
		}
	}
	if paths == nil {
		return
	}
	f := c.add(run.Error, cutCompressedFile, format.SplitFile,
		"A file compressed with %s cannot be read from the middle, but the splits cut %s: %s. "+
			"So %s will fail, or read wrong or repeated records.",
		strings.Join(codecs, " or "), render.Count(len(paths), "such file"), some(paths), tasks(c.Tasks(records)))
	f.At(-1, c.Task(slices.Min(records))).Tasks = slices.Compact(slices.Sorted(slices.Values(c.Tasks(records))))
	if isStock {
		f.Advise("Hadoop's own input formats never cut such a file, so the splits were probably edited. " +
			"Give each file one range, or submit the job again.")
		return
	}
	f.Severity = run.Warning // a reader that is not Hadoop's may cope
	f.Advise("The input format must return false from isSplitable for such a file, as TextInputFormat does. " +
		"To run on more maps, store the data as bzip2 or as several files.")
}

// With this setting the client counts directories among its files, and then makes no split of them.
const ignoreSubdirsKey = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"

// checkFileCount compares the files in the splits with the number that the client listed.
func (c *checker) checkFileCount() {
	key := c.config.Name(conf.KeyInputFiles)
	listed, ok := c.config.Int(key)
	_, class := c.config.InputFormat()
	known, stock := rule.Lookup(class)
	// Other formats drop files on purpose, or do not set the number.
	if !ok || !stock || known.Rule != rule.BySize || c.config.Bool(ignoreSubdirsKey) {
		return
	}
	if !c.hasRanges || c.Contents.Raw+c.missing > 0 || c.config.Has(conf.KeyReplayDir) {
		return
	}
	found := 0
	for _, spans := range c.Contents.Spans.ByFile() {
		found += max(spans.Starts(), 1) // a file that was listed twice counts twice
	}
	if int64(found) < listed {
		c.add(run.Warning, inputFileCount, format.SplitFile,
			"The client listed %s (%s), but the splits name only %s. No task reads the rest.",
			render.Count(listed, "input file"), key, render.Number(found)).
			Advise("If the splits were not edited on purpose, submit the job again. check --inputs names the files.")
	}
}

// Hudi names a base file GROUP_TOKEN_COMMIT.SUFFIX.
var hudiBaseFile = textfile.Pattern(`^(.*/([^/_]+))_\d+-\d+-\d+_(\d{14}|\d{17})\.(?:parquet|orc|hfile)$`)

// checkHudiVersions finds a Hudi table that is read as plain files. A commit writes a new file
// beside the old one, and only Hudi's own listing picks the latest. A split that names Hudi's
// format is no proof that this listing ran, so only the files count.
func (c *checker) checkHudiVersions() {
	namesHudi := c.Contents.MainClass().Engine() == format.Hudi
	commits := map[string]string{} // the first of each file group; "" once it has a second
	var groups []string
	for file := range int32(c.Contents.Files.Len()) {
		if bytes.Count(c.Contents.Files.Name(file), []byte("_")) != 2 {
			continue
		}
		m := hudiBaseFile().FindStringSubmatch(c.Contents.Files.Path(file))
		if m == nil {
			continue
		}
		first, seen := commits[m[1]]
		if !seen {
			commits[m[1]] = m[3]
		} else if first != "" && first != m[3] {
			commits[m[1]], groups = "", append(groups, m[2])
			namesHudi = namesHudi || strings.Contains(c.formatOf(file), "Hoodie")
		}
	}
	if groups == nil {
		return
	}
	advice := "Read the table with Hudi's own input format, org.apache.hudi.hadoop.HoodieParquetInputFormat, " +
		"which takes only the latest version of each group."
	if namesHudi {
		advice = "The job names Hudi's classes, but Hudi did not choose these files. Find what listed them. " +
			"CombineHiveInputFormat does its own listing; hive.input.format chooses that class."
	}
	c.add(run.Warning, inputTwoVersions, format.SplitFile,
		"By their names these are the files of a Hudi table. The job reads more than one commit time of %s, "+
			"so the rows in them come more than once: %s.", render.Count(len(groups), "file group"), some(groups)).
		Advise("%s", advice)
}

// A query quotes dates and times too, but the database does not compare them as text.
var dateOrTime = textfile.Pattern(`^(\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d)[-+:.\d TZ]*$`)

// checkTextBounds finds ranges of a text column that a database may put in another order.
// Ranges that share their bounds cover each row once only if the bounds rise.
func (c *checker) checkTextBounds() {
	ranges := figures.ColumnRanges(c.Contents.Samples)
	lowers := map[string]bool{}
	for _, r := range ranges {
		lowers[r.Lower.Value] = true
	}
	isOdd := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, r := range ranges {
		isShared := lowers[r.Upper.Value] && r.Upper.Value != r.Lower.Value
		falls := strings.ToLower(r.Lower.Value) > strings.ToLower(r.Upper.Value)
		isRisky := falls || isShared && strings.ContainsFunc(r.Upper.Value, isOdd)
		if !isRisky || !r.Upper.Quoted || dateOrTime().MatchString(r.Upper.Value) {
			continue
		}
		c.add(run.Warning, textBounds, format.SplitFile,
			"The bounds on %s are text that was computed by character code, such as %q. Under another collation, "+
				"such as one that ignores case, the ranges can overlap or leave gaps. Rows are then doubled or lost.",
			r.Upper.Column, r.Upper.Value).At(-1, c.Task(r.Task)).
			Advise("Split by a numeric column (Sqoop's --split-by), or use one map. Compare the row counts of this run.")
		return
	}
}
