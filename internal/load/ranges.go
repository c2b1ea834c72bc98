package load

import (
	"os"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/splittext"
	"splittool/internal/run"
	"splittool/internal/spark/tasklog"
	"splittool/internal/store"
)

// Ranges returns a run of one task that reads the ranges which the operands spell. It is nil if they spell none.
func (l *Loader) Ranges(operands []string) (*run.Run, error) {
	line := strings.Join(operands, " ")
	ranges := tasklog.ParseLine(line)
	ofSpark := ranges != nil
	if !ofSpark {
		ranges = rangesIn(operands)
	}
	if ranges == nil {
		return nil, nil
	}
	site, err := conf.Site()
	fromLog := ofSpark || strings.Contains(line, hadoop.SplitLinePrefix) || strings.HasPrefix(line, "Paths:")
	for i, in := range ranges {
		switch {
		case l.Engine.From.IsMapped(in.Path):
		case fromLog: // it leaves out the file system of a combined split, which then is the default one
			ranges[i].Path = site.Qualify(in.Path)
		default:
			ranges[i].Path = store.Complete(in.Path)
		}
		l.Engine.From.Allow(ranges[i].Path)
	}
	return l.complete(mapreduce.OfSplits(line, []run.Input{{Ranges: ranges}}, nil, l.Engine)), err
}

// rangesIn takes each operand by itself, or all as one line that was pasted without quotes.
func rangesIn(operands []string) (ranges []format.Range) {
	for _, operand := range operands {
		_, err := os.Stat(operand)
		own := splittext.Ranges(operand)
		if line := strings.Join(operands, " "); own == nil && strings.Contains(line, hadoop.SplitLinePrefix) {
			return splittext.Ranges(line)
		}
		if own == nil || err == nil {
			return nil
		}
		ranges = append(ranges, own...)
	}
	return ranges
}
