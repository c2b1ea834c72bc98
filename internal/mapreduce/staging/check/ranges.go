package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
)

// A flaw is a kind of fault in the ranges, with its first instance.
type flaw struct {
	count, bytes int64
	records      []int
	example      figures.Span // the bytes in question; its split reads the file
	other        int32        // the split before it
}

func (f *flaw) add(b figures.Break) {
	f.count++
	if f.count == 1 || b.Split < f.example.Split {
		f.example, f.other = b.Span, b.Before
	}
	f.bytes = hadoop.Sum(f.bytes, b.Length)
	f.records = append(f.records, int(b.Split), int(b.Before))
}

// formatOf returns the class of the input format that reads a file, or "" if that is not known.
func (c *checker) formatOf(file int32) string {
	if own := c.Contents.Kind(file).Format; own != "" || c.config == nil {
		return own
	}
	_, class := c.config.InputFormat()
	return class
}

// mayLeaveGaps reports whether a file's ranges need not cover it. A split that was not decoded may read any gap.
func (c *checker) mayLeaveGaps(file int32) bool {
	return c.isColumnar(file) || c.Contents.Raw+c.missing > 0 || c.config.Has(conf.KeyReplayDir)
}

func (c *checker) isColumnar(file int32) bool {
	return c.Contents.Kind(file).Traits&format.Columnar != 0 || hadoop.IsColumnarFormat(c.formatOf(file))
}

// checkRanges finds the bytes of input that are read twice or never, and ranges that no file has.
func (c *checker) checkRanges() {
	var twice, never flaw
	var negative, impossible []int
	var first figures.Span // that is impossible
	for file, spans := range c.Contents.Spans.ByFile() {
		for _, s := range spans {
			if s.Length < 0 {
				negative = append(negative, int(s.Split))
			}
			if !figures.Possible(format.Range{Start: s.Start, Length: s.Length}) {
				first, impossible = cmp.Or(first, s), append(impossible, int(s.Split))
			}
		}
		for b := range spans.Breaks() {
			if b.IsOverlap {
				twice.add(b)
			} else if !c.mayLeaveGaps(file) {
				never.add(b)
			}
		}
	}
	if negative != nil {
		c.add(run.Warning, negativeLength, format.SplitFile,
			"A range of %s has a negative length, which no input format gives.", tasks(c.Tasks(negative))).
			At(-1, c.Task(negative[0])).Advise("Find out what wrote or edited the splits.")
	}
	if impossible != nil {
		c.add(run.Warning, impossibleRange, format.SplitFile,
			"No real file is large enough for a range of %s: %s:%d+%d. "+
				"Such numbers are often text that was read in the wrong place.",
			tasks(c.Tasks(impossible)), c.Contents.Files.Path(first.File), first.Start, first.Length).
			At(-1, c.Task(int(first.Split))).Advise("Find out what wrote or edited the splits, or submit the job again.")
	}
	c.reportFlaw(twice, inputOverlap, "more than once, so its records count twice", "by both",
		"Look in "+c.config.Name(conf.KeyInputDir)+" for a path that is given twice, or along with its directory.")
	c.reportFlaw(never, inputGap, "by no task, so its records are left out", "next to those of",
		"If the splits were not edited on purpose, submit the job again.")
}

func (c *checker) reportFlaw(f flaw, code format.Code, how, relation, advice string) {
	if f.count == 0 {
		return
	}
	path := c.Contents.Files.Path(f.example.File)
	pair := c.Tasks([]int{int(f.other), int(f.example.Split)})
	if pair[0] == pair[1] && code == inputOverlap {
		relation = "twice by"
	}
	message := fmt.Sprintf("%s of input is read %s: bytes %d to %d of %s, %s %s.",
		render.Size(f.bytes), how, f.example.Start, f.example.End(), path, relation, render.Tasks(pair, math.MaxInt))
	if f.count > 1 {
		message += fmt.Sprintf(" There are %s in all, with %s.",
			render.Count(f.count, "such range"), tasks(c.Tasks(f.records)))
	}
	finding := c.add(run.Warning, code, format.SplitFile, "%s", message).At(-1, pair[1]).Advise("%s", advice)
	finding.Tasks = slices.Compact(slices.Sorted(slices.Values(c.Tasks(f.records))))
	if c.Job.Dir != nil || len(c.Job.Files()) == 0 {
		finding.Command = c.report.command("dump", "--path", path)
	}
}
