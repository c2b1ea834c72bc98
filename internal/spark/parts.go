package spark

import (
	"fmt"

	"splittool/format"
	"splittool/internal/records"
	"splittool/internal/run"
	"splittool/internal/spark/inputs"
)

// partsOf returns the function that gives each range of a task its reader. found is nil if there are only logs.
func partsOf(s *run.Stage, found *inputs.Stage, opts run.Options) func(*format.Split) ([]records.Part, error) {
	return func(split *format.Split) (parts []records.Part, err error) {
		ranges := split.Inputs
		var notes []string
		if t := s.Task(split.Index); len(ranges) == 0 && t != nil && t.Input.Begun != nil {
			ranges, notes = t.Input.Begun, []string{"these are the ranges that the task is known to have begun; it may have had more"}
		} else if len(ranges) == 0 {
			return nil, fmt.Errorf("the input of task %d in stage %s is not known, or is no file. %s", split.Index, s.ID, s.Evidence)
		}
		for _, in := range ranges {
			part := records.Part{Range: in, Assumed: true}
			if found != nil {
				var src *inputs.Source
				part, src = found.Reader(split.Index, in)
				part.Notes = notesOn(src)
			}
			if opts.Choice.Settings.Keys() != nil {
				if part.Config, err = opts.Choice.Over(part.Config); err != nil {
					return nil, err
				}
			}
			part.Notes = append(part.Notes, notes...)
			parts = append(parts, part)
		}
		return parts, nil
	}
}

// notesOn says how a source's own reader differs from the records that are printed.
func notesOn(src *inputs.Source) (notes []string) {
	if src.Scan == nil {
		return nil
	}
	if src.Scan.Format == "csv" {
		notes = append(notes, "these are the lines; Spark drops a header, and empty lines, as the reader's options say")
	}
	if src.Whole {
		notes = append(notes, "Spark read each file whole, as with multiLine, so one of its records may be several lines")
	}
	if filters := src.Scan.DataFilters; filters != "" && filters != "[]" {
		notes = append(notes, "these are all the records; the task's reader may skip some by the filters "+filters)
	}
	if !src.IsFileScan() && src.Scan.Location != "" && !src.Scan.Bucketed {
		notes = append(notes, "these are the records of the data files; the table's own reader may merge deletes or log files into them")
	}
	return notes
}
