package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/store"
)

// checkRecords reports the records that are not sound, and whether there are any.
func (c *checker) checkRecords() bool {
	if c.Edit != nil {
		c.reportEdit()
		return true
	}
	var bad []int
	for i, record := range c.Records {
		if record.State != survey.Sound {
			bad = append(bad, i)
		}
	}
	if bad == nil {
		return false
	}
	first := c.Records[bad[0]]
	fault := survey.Fault{Error: format.Error{Offset: first.Offset, Expected: "a record", Found: "other bytes"}}
	if len(c.Faults) > 0 {
		fault = c.Faults[slices.Min(slices.Collect(maps.Keys(c.Faults)))]
	}
	affected := slices.Concat(c.Broken, c.Strays)
	if !c.HasWholeMeta() || c.Foreign || c.Drifted || len(affected) == 0 {
		affected = c.Tasks(bad)
	}
	f := c.add(run.Error, format.BadRecord, format.SplitFile, "No record can be read for %s. %s",
		tasks(affected), expected(&fault.Error)).
		At(fault.Offset, c.Task(bad[0])).Throws(fault.Exception)
	advice := "Fetch the file again. Failing that, drop the damaged records, and with them their input."
	switch {
	case first.State == survey.Refused:
		f.Message = fmt.Sprintf("The record of %s holds a value that makes its task fail. %s",
			tasks(affected), expected(&fault.Error))
		advice = "Correct it in the JSON from splittool convert, or drop the record."
		if c.Unrepairable() != "" {
			f.Fix = "Correct it in the JSON from splittool convert."
			return true
		}
	case fault.Code == format.Truncated:
		f.Code, f.Error = format.Truncated, eofException
		f.Message = fmt.Sprintf("job.split is cut short, which takes the input of %s. %s",
			tasks(affected), expected(&fault.Error))
	case c.Drifted && first.State == survey.Misfit:
		last := len(c.Records) - 1
		f.Message = fmt.Sprintf("The records of %s have changed in size, and the last lies %s where its entry says. %s",
			tasks(affected), bytesOff(c.Records[last].Offset-c.Entries[last].Offset, "before", "beyond"), sedDoesThat)
		f.Offset, f.Error = &first.Offset, ioException+"Split class ... not found"
		f.Fix = editAgain
		return true
	case first.State == survey.Unreadable:
		f.Error = c.taskException(first.Offset)
		if fault.Found == "zero bytes" {
			f.Message += " A power cut or a failing disk leaves such zeros."
		}
	}
	c.repair(f, advice, "--force")
	return true
}

const (
	sedDoesThat = "An edit with sed or a text editor does that: " +
		"it changes the text, but not the size before it or the offsets after it."
	editAgain = "Fetch the files again, and make the edit in the JSON from splittool convert."
)

// reportEdit reports strings of job.split that were changed as text.
func (c *checker) reportEdit() {
	edit := c.Edit
	first := edit.Records[0]
	f := c.add(run.Error, format.BadRecord, format.SplitFile,
		"Text was changed in the records of %s. The first is now %s, which is %s. %s",
		tasks(edit.Records), edit.Example, bytesOff(int64(edit.Growth), "shorter", "longer"), sedDoesThat).
		At(c.Records[first].Offset, first)
	if first+1 < c.Counted {
		f.Error = c.taskException(c.Entries[first+1].Offset)
	}
	if edit.Stuck >= 0 {
		f.Message += " repair cannot complete the edit: nothing confirms what the record of " +
			render.Task(edit.Stuck) + " should be."
		f.Fix = editAgain
		return
	}
	c.repair(f, "If the edit was meant, repair completes it and keeps every split.", "--force")
}

// bytesOff words a difference in bytes by its sign.
func bytesOff(by int64, less, more string) string {
	if by < 0 {
		by, more = -by, less
	}
	return render.Count(by, "byte") + " " + more
}

// taskException returns what MapTask.getSplitDetails throws when sent to an offset that is no record's.
func (c *checker) taskException(offset int64) string {
	switch size := c.Job.Split.Size(); {
	case offset < 0:
		return eofException + ": Cannot seek to a negative offset"
	case offset > size:
		return eofException + ": Cannot seek after EOF"
	case offset == size:
		return eofException
	}
	data := make([]byte, min(256, c.Job.Split.Size()-offset))
	file := store.LazyFile{Place: c.Job.Split.Place}
	defer file.Close()
	_, _ = file.ReadAt(data, offset) // at worst the name is misquoted
	switch size, prefix := format.ParseVLong(string(data)); {
	case size != int64(int32(size)):
		return ioException + "value too long to fit in integer"
	case size < 0:
		return fmt.Sprintf("%sexpected non-negative integer, got %d", ioException, size)
	case prefix == 0 || offset+int64(prefix)+size > c.Job.Split.Size():
		return eofException
	default:
		name := strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' {
				return '?'
			}
			return r
		}, string(data[prefix:min(prefix+int(size), len(data))]))
		return ioException + "Split class " + name + " not found"
	}
}

// checkPair compares entries with records, where each file is sound in itself.
func (c *checker) checkPair() {
	switch {
	case c.checkWrapped():
	case len(c.Strays) > 0 || c.Foreign:
		c.reportStrays()
	case len(c.Unreferenced) > 0:
		c.reportUnreferenced()
	case len(c.Repeats) > 0:
		f := c.add(run.Error, format.BadOffset, format.MetaFile,
			"The record of an earlier task is read again by %s, so that input counts twice.", tasks(c.Repeats))
		c.repair(f.At(-1, c.Repeats[0]), rebuildMeta)
	case c.Disordered:
		c.add(run.Info, format.BadOffset, format.MetaFile, "The entries are not in the order of the records. "+
			"Hadoop runs them all the same, but some other program wrote them.")
	case len(c.Entries) > c.Counted:
		f := c.add(run.Warning, trailingBytes, format.MetaFile,
			"Beyond its count the file holds %s, which Hadoop never reads.",
			render.Count(len(c.Entries)-c.Counted, "more entry"))
		c.repair(f, "Cut them off.")
	}
}

func (c *checker) reportUnreferenced() {
	first := c.Unreferenced[0]
	f := c.add(run.Error, format.UnreferencedSplit, format.SplitFile,
		"No task reads %s of the %s in job.split, so that input is silently skipped.",
		render.Number(len(c.Unreferenced)), render.Count(len(c.Records), "record"))
	if len(c.Entries) > c.Counted {
		f.Message += fmt.Sprintf(" The count in job.splitmetainfo is too low: it says %d, but the file holds %s.",
			c.Counted, render.Count(len(c.Entries), "entry"))
	}
	if len(c.Repeats) > 0 {
		f.Message += fmt.Sprintf(" Instead, an earlier task's input is read again by %s.", tasks(c.Repeats))
	}
	c.repair(f.At(c.Records[first].Offset, first), rebuildMeta)
}

func (c *checker) reportStrays() {
	f := c.add(run.Error, format.BadOffset, format.MetaFile,
		"job.splitmetainfo probably belongs to another job: it has %s for the %s of job.split, "+
			"and they disagree on most offsets or lengths.", render.Count(c.Counted, "entry"),
		render.Count(len(c.Records), "record"))
	if len(c.Strays) == 0 {
		c.repair(f, rebuildMeta)
		return
	}
	task, size := c.Strays[0], c.Job.Split.Size()
	offset := c.Entries[task].Offset
	f.At(-1, task).Throws(c.taskException(offset))
	switch record := c.RecordAt(offset); {
	case c.Foreign:
	case len(c.Unreferenced) == 0 && offset >= size-c.Split.Trailing:
		f.Code, f.File, f.Offset = format.Truncated, format.SplitFile, &size
		f.Message = fmt.Sprintf("job.split ends after %s of %s, which takes the input of %s.",
			render.Number(len(c.Records)), render.Count(c.Counted, "record"), tasks(c.Strays))
		c.repair(f, "Fetch the file again. Failing that, drop those tasks, and with them their input.", "--force")
		return
	case c.Drifted:
		f.Message = fmt.Sprintf("From %s on, records lie at least %s where their entries say: "+
			"job.split was edited, as by sed, or rewritten "+
			"after job.splitmetainfo.", render.Task(task), bytesOff(c.Records[task].Offset-offset, "before", "beyond"))
		if c.Resized() != nil {
			f.Fix = editAgain
			return
		}
		if c.Unchecked() {
			c.repair(f, "Fetch the file again, and edit paths through splittool convert. The records cannot be checked, "+
				"so only if they are known to be whole, correct the offsets.", "--force")
			return
		}
	case record >= 0:
		f.Message = fmt.Sprintf("The entry of %s points at no record: offset %d is %s into the one at %d.",
			tasks(c.Strays), offset, render.Count(offset-c.Records[record].Offset, "byte"), c.Records[record].Offset)
	default:
		f.Message = fmt.Sprintf("The entry of %s points at no record: "+
			"offset %d is outside those of job.split, which has %s.",
			tasks(c.Strays), offset, render.Count(size, "byte"))
	}
	c.repair(f, rebuildMeta)
}

func (c *checker) checkWrapped() bool {
	task := c.Wrapped()
	if task < 0 || c.Job.Split != nil && len(c.Strays)+len(c.Repeats) == 0 {
		return false
	}
	f := c.add(run.Error, format.BadOffset, format.MetaFile,
		"The offsets wrapped at 2 GiB: from %s on (%s), they were counted in 32 bits. "+
			"After %d comes %d.", render.Task(task), render.Count(c.Counted-task, "task"),
		c.Entries[task-1].Offset, c.Entries[task].Offset).At(-1, task)
	f.Error = ioException + "Split class ... not found"
	if c.Entries[task].Offset < 0 {
		f.Error = eofException + ": Cannot seek to a negative offset"
	}
	c.repair(f, rebuildMeta+" In the long run, make fewer or smaller splits.")
	return true
}

// checkLoneOffsets finds what is wrong with entries whatever job.split may hold.
func (c *checker) checkLoneOffsets() {
	if c.Meta.Err != nil || c.checkWrapped() {
		return
	}
	if extra := len(c.Entries) - c.Counted; extra > 0 {
		c.add(run.Error, format.UnreferencedSplit, format.MetaFile,
			"The count is too low: it says %d, but the file holds %s. "+
				"The input of the last %d is silently skipped.", c.Counted, render.Count(len(c.Entries), "entry"), extra).
			At(-1, c.Counted).Advise(rebuildMeta)
		return
	}
	previous := int64(len("SPL") + 3)
	for task, entry := range c.Entries {
		if entry.Offset <= previous {
			c.add(run.Error, format.BadOffset, format.MetaFile, "Offsets start at 7 and rise, but that of %s is %d.",
				render.Task(task), entry.Offset).
				At(-1, task).Advise(rebuildMeta)
			return
		}
		previous = entry.Offset
	}
}

// checkLengths compares each entry's length with the one that its record gives.
func (c *checker) checkLengths() {
	var wrong []int
	for i, record := range c.Records {
		if record.HasLength && record.Entry >= 0 && c.Entries[record.Entry].Length != record.Length {
			wrong = append(wrong, i)
		}
	}
	if wrong != nil {
		first := c.Records[wrong[0]]
		f := c.add(run.Warning, format.LengthMismatch, format.MetaFile,
			"The entry of %s differs from its record in length: %d against %d. "+
				"Tasks go by the record; the entry only affects the choice to run the job in one JVM.",
			tasks(c.Tasks(wrong)), c.Entries[first.Entry].Length, first.Length)
		c.repair(f.At(-1, int(first.Entry)), "If the record is right, correct the entry.")
	} else if total := c.Contents.WrongTotal; total != nil {
		c.add(run.Warning, format.LengthMismatch, format.SplitFile, "%s Only the task's progress is misjudged.",
			expected(total)).
			At(total.Offset, total.Split).Advise("Correct it in the JSON from splittool convert, and build that.")
	}
}
