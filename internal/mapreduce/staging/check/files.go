package check

import (
	"cmp"
	"fmt"
	"strings"

	"splittool/format"
	"splittool/internal/crcfile"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/render"
	"splittool/internal/run"
)

// checkStructure reports the damage in each file, and compares the two only if both can be trusted.
func (c *checker) checkStructure() error {
	if c.Job.Swapped {
		f := c.add(run.Error, format.BadHeader, format.MetaFile,
			"The files are swapped: job.splitmetainfo starts with SPL, and job.split with META-SPL.")
		c.repair(f.At(0, -1).Throws(ioException+"Invalid header on split file"), "Give each the other's name.")
	}
	before := len(c.report.Findings)
	c.checkMeta()
	if err := c.explain(c.Job.Meta, before); err != nil {
		return err
	}
	before = len(c.report.Findings)
	switch {
	case c.Job.Split == nil:
		c.checkLoneOffsets()
	case c.checkSplitHeader() || c.checkRecords():
	case c.Split.Header.SingleFile:
		c.checkSingle()
	case c.HasWholeMeta():
		c.checkPair()
	}
	return c.explain(c.Job.Split, before)
}

func (c *checker) checkMeta() {
	if c.EditedHost != "" {
		f := c.add(run.Error, format.BadRecord, format.MetaFile,
			"Host names were changed in job.splitmetainfo. The first is now %s. %s",
			c.EditedHost, sedDoesThat)
		c.repair(f, "If the edit was meant, repair completes it.")
	}
	err := c.Meta.Err
	if err == nil {
		return
	}
	f := c.add(run.Error, err.Code, format.MetaFile, "%s", expected(err)).
		At(err.Offset, err.Split).Throws(metaException(err))
	count := c.Meta.Header.Count
	advice := rebuildMeta
	endsBetweenEntries := err.Code == format.Truncated && err.Field == ""
	hasAllEntries := c.Job.Split != nil && len(c.Records) == c.Counted
	switch {
	case err.Code == format.EmptyFile:
		f.Message = "job.splitmetainfo is empty. The file does not show why."
	case err.Code == format.BadHeader:
		f.Message = "This is not a metainfo file. " + f.Message + headCause(c.Job.Meta.Head)
		advice = "Fetch it again with hdfs dfs -get, or rebuild it from job.split."
	case endsBetweenEntries && (hasAllEntries || count > survey.ImplausibleCount):
		f.Code, f.Offset, f.Split = format.BadCount, new(int64(len("META-SPL\x01"))), nil
		f.Message = fmt.Sprintf("The header counts %s, but the file holds %s.",
			render.Count(count, "split"), render.Number(c.Counted))
		if count >= 1<<31-2 {
			f.Error = "java.lang.OutOfMemoryError: Requested array size exceeds VM limit"
		} else if count > survey.ImplausibleCount {
			f.Error = "java.lang.OutOfMemoryError: Java heap space"
		}
	case err.Code == format.Truncated && count >= 0:
		f.Message = fmt.Sprintf("job.splitmetainfo ends after %s of %s. %s",
			render.Number(c.Counted), render.Count(count, "entry"), f.Message)
	}
	if c.Job.Split == nil {
		advice = fetchAgain
	}
	c.repair(f, advice)
}

// metaException returns what SplitMetaInfoReader throws.
func metaException(err *format.Error) string {
	switch {
	case err.Code == format.BadHeader:
		return ioException + "Invalid header on split file"
	case err.Code == format.BadVersion:
		return ioException + "Unsupported split version " + err.Found
	case err.Code == format.EmptyFile || err.Code == format.Truncated:
		return eofException
	case err.Field == "count" && len(err.Found) > len("-2147483648") || strings.Contains(err.Expected, "32 bits"):
		return ioException + "value too long to fit in integer"
	case strings.HasPrefix(err.Found, "-") && strings.HasSuffix(err.Field, "]"):
		return ioException + "expected non-negative integer, got " + err.Found
	case strings.HasPrefix(err.Found, "-"):
		return "java.lang.NegativeArraySizeException: " + err.Found
	}
	return ""
}

// checkSplitHeader reports whether job.split is damaged from its very start.
func (c *checker) checkSplitHeader() bool {
	err := c.Split.Err
	if err == nil {
		return false
	}
	f := c.add(run.Error, err.Code, format.SplitFile, "%s", expected(err)).At(err.Offset, err.Split).Advise(fetchAgain)
	switch err.Code {
	case format.EmptyFile:
		f.Message = "job.split is empty. The file does not show why."
		f.Fix = "If this is a copy, compare it with the original. " +
			"If the job ran on Tez, nothing may be wrong: Pig on Tez leaves this file empty on purpose."
	case format.BadHeader:
		f.Message = "This is not a split file. " + f.Message + headCause(c.Job.Split.Head)
	}
	if c.Counted > 0 {
		f.Error = c.taskException(c.Entries[0].Offset)
	}
	return true
}

// checkSingle compares the count of Hadoop 0.20's single file with its records.
func (c *checker) checkSingle() {
	if count := c.Split.Header.Count; c.Job.Meta != nil {
		c.add(run.Error, format.BadVersion, format.SplitFile,
			"job.split is the single file of Hadoop 0.20, which no metainfo file goes with.").
			At(3, -1).Advise("Remove whichever of the two is not of this job.")
	} else if len(c.Records) > count {
		f := c.add(run.Error, format.UnreferencedSplit, format.SplitFile,
			"The header counts %s, but the file holds %s: the input of the rest is silently skipped.",
			render.Count(count, "split"), render.Number(len(c.Records)))
		c.repair(f.At(c.Records[count].Offset, count), "Correct the count.")
	}
}

// checkOddities reports what Hadoop reads without complaint although it would never write it.
func (c *checker) checkOddities() {
	if c.Split.Err == nil && len(c.Faults) == 0 {
		c.reportOddities(format.SplitFile, c.Split, c.Job.Split.Size())
	}
	if c.Meta.Err == nil {
		c.reportOddities(format.MetaFile, c.Meta, c.Job.Meta.Size())
	}
}

func (c *checker) reportOddities(name string, file survey.File, size int64) {
	noted := func(code format.Code, meaning string) *run.Finding {
		note := file.Notes.Of(code)
		if note == nil {
			return new(run.Finding) // which is in no report
		}
		if note.Count > 1 {
			meaning += fmt.Sprintf(" There are %s like it.", render.Count(note.Count, "place"))
		}
		return c.add(run.Warning, code, name, "%s %s", expected(&note.Error), meaning).At(note.Offset, note.Split)
	}
	for _, code := range []format.Code{format.BadHeader, format.BadVersion} {
		if file.Notes.Of(code) != nil {
			f := noted(code, "Map tasks never look at the header, but something has written over it.")
			c.repair(f, "Restore the header.")
		}
	}
	noted(format.NonCanonical, "Hadoop reads this, but would not write it: some other program made or changed the file.").
		Advise("Nothing, if you know which program that was.")
	noted(format.InvalidUTF8, "Hadoop reads U+FFFD in its place, which is unlikely to name a file or host that exists.").
		Advise("Correct the name in the JSON from splittool convert, and build that.")
	noted(format.LayoutMismatch, "The bodies were not checked: the layout is probably not that of the class's release.").
		Advise("Describe the class with --layout.")

	missesMeta := c.Job.Meta == nil && !c.Job.Alone && !c.Split.Header.SingleFile
	if file.Trailing == 0 || len(c.Strays) > 0 || missesMeta {
		return
	}
	cause := "as when an editor adds a newline"
	if file.Trailing > int64(len("\r\n")) {
		cause = "as when something else is appended"
	}
	f := c.add(run.Warning, trailingBytes, name,
		"The file goes on for %s after its last split, %s. Hadoop never reads that far.",
		render.Count(file.Trailing, "byte"), cause).At(size-file.Trailing, -1)
	if name == format.SplitFile && c.MaybeEdited[len(c.Records)-1] {
		f.Message += " They may also be the end of text that was edited in the last record, " +
			"which its task then reads cut."
		f.Fix = editAgain
		return
	}
	c.repair(f, "Cut them off.")
}

func (c *checker) checkChecksums() error {
	files := c.Job.Files()
	config, err := c.Job.ConfFile()
	if config != nil {
		files = append(files, config)
	}
	for _, file := range files {
		sums, sumErr := c.Checksums(file)
		err = cmp.Or(err, sumErr)
		name := file.Place.Base()
		if sums.Ignored {
			f := c.add(run.Warning, staleCRC, name,
				"%s is not a checksum file, so Hadoop reads %s unchecked.", crcfile.Name(name), name)
			c.repair(f.Throws("Problem opening checksum file: "+file.Name+".  Ignoring exception: "), "Write it again.")
		}
		if sums.Bad == 0 {
			continue
		}
		f := c.add(run.Error, staleCRC, name,
			"%s disagrees with %s in %s: it was edited or damaged after it was written.",
			name, crcfile.Name(name), render.Count(sums.Bad, "chunk")).At(sums.First.Offset, -1)
		f.Error = fmt.Sprintf("org.apache.hadoop.fs.ChecksumException: Checksum error: %s at %d",
			file.Name, sums.First.Offset)
		if !sums.First.Missing {
			f.Error += fmt.Sprintf(" exp: %d got: %d", sums.First.Stored, sums.First.Computed)
		}
		if len(sums.Records) > 0 {
			f.Message += " That reaches " + tasks(c.Tasks(sums.Records)) + "."
		}
		if file == c.Job.Meta {
			c.repair(f, rebuildMeta)
		} else {
			c.repair(f, "If the edit was meant, accept it; if not, fetch the file again.", "--force")
		}
	}
	return err
}
