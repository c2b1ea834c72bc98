package explain

import (
	"fmt"
	"slices"
	"time"

	"splittool/format"
	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/run"
)

// This file has the causes of jobs that read tables, and not files.

// smallRegions finds an HBase table of many tiny regions. If all lengths are 0, they were not measured.
func (j *explainer) smallRegions() *run.Finding {
	if j.class.Engine() != format.HBase || j.st.InputBytes == nil || *j.st.InputBytes == 0 {
		return nil
	}
	count := j.st.CountBelow(j.small)
	if count < manyMaps || 3*count < 2*j.Splits {
		return nil
	}
	small := fmt.Sprintf("%s of %s read under %s.", render.Number(count), render.Number(j.Splits), render.Size(j.small))
	if j.isPrinted() {
		small += " That is what the scan returned, so a filter may be the reason."
	}
	if each, _ := j.Settings.Int(keyPerRegion); each > 1 {
		return j.cause(smallRegions, fmt.Sprintf("Many small maps: there are %d for each region, and %s", each, small),
			keyPerRegion).
			Advise("Lower or unset %s.", keyPerRegion)
	}
	message := "Many small regions: there is a map for each region, and " + small
	return j.cause(smallRegions, message).Advise("Merge the regions.")
}

// smallTokenRanges finds a Cassandra table that has fewer rows than its ring has ranges for.
func (j *explainer) smallTokenRanges() *run.Finding {
	if j.class.Engine() != format.Cassandra || j.st.Sizes == nil || j.st.Sizes.Total == 0 {
		return nil
	}
	rows, _ := j.Settings.Int32(keyTokenRows, 65536)
	count := j.st.CountBelow(rows / 8)
	if count < manyMaps || 3*count < 2*j.Splits {
		return nil
	}
	by := "Cassandra's estimate"
	if j.isPrinted() {
		by = "the maps' counters"
	}
	return j.cause(tokenRanges,
		fmt.Sprintf("Many small token ranges: there is at least one map for each token range, and %s of %s have "+
			"under %s, by %s. The count follows the nodes and their num_tokens.",
			render.Number(count), render.Number(j.Splits), render.Count(rows/8, "row"), by), keyTokenRows).
		Advise("A larger %s cannot lower the count, as ranges are never joined. "+
			"Only a ring with fewer num_tokens has fewer.", keyTokenRows)
}

// stretchedRange finds a date that stands for "none" at one end of the span that a table is split on.
func (j *explainer) stretchedRange() *run.Finding {
	ranges := figures.ColumnRanges(j.Samples)
	if len(ranges) < 2 {
		return nil
	}
	var dates []time.Time
	for _, r := range ranges {
		lower, isDate := r.Lower.Time()
		upper, isAlsoDate := r.Upper.Time()
		if !isDate || !isAlsoDate {
			return nil
		}
		dates = append(dates, lower, upper)
	}
	first, last := slices.MinFunc(dates, time.Time.Compare), slices.MaxFunc(dates, time.Time.Compare)
	const fewYears = 20
	var odd time.Time
	var crowded string
	switch {
	case last.Year()-first.Year() < fewYears:
		return nil
	case isPlaceholder(first) && isPlaceholder(last):
		odd, crowded = last, "one"
	case isPlaceholder(first):
		odd, crowded = first, "the last"
	case isPlaceholder(last):
		odd, crowded = last, "the first"
	default:
		return nil
	}
	f := j.cause("stretched-range", fmt.Sprintf(
		"One date stretches the ranges: they divide the span of %s from %s to %s evenly, not its rows. "+
			"%s looks like a placeholder. If it is, %s of the %s gets nearly every row.",
		ranges[0].Lower.Column, first.Format(time.DateOnly), last.Format(time.DateOnly),
		odd.Format(time.DateOnly), crowded, render.Count(len(ranges), "map")))
	if j.class.Engine() != format.Sqoop {
		return f.Advise("Split by another column, or narrow the span with the job's bounding query. " +
			"Rows outside that span are not read, so fetch them in a second run.")
	}
	return f.Advise("Split by another column (--split-by), or narrow the span with --boundary-query. " +
		"Rows outside that span are not imported, so fetch them in a second run with --where.")
}

// isPlaceholder reports whether a date is one that programs write when they have none.
func isPlaceholder(date time.Time) bool {
	usual := []string{"1899-12-30", "1899-12-31", "1900-01-01", "1901-01-01", "1969-12-31", "1970-01-01"}
	return date.Year() <= 1800 || date.Year() >= 2099 || slices.Contains(usual, date.Format(time.DateOnly))
}

// largeRecords finds a job.split that is mostly one value, again and again.
func (j *explainer) largeRecords() *run.Finding {
	b := j.st.Repeated
	if b.Times < 2 || 4*b.FieldBytes < 3*b.AllBytes {
		return nil
	}
	f := j.cause("large-records",
		fmt.Sprintf("job.split is large for its number of splits: %s for each. %.0f%% of it is the %s field, "+
			"which is the same in %s. So the file grows by that much with every split.",
			render.Size(b.AllBytes/int64(j.Splits)), render.Percent(b.FieldBytes, b.AllBytes), b.Field,
			render.Count(b.Times, "split")))
	if j.class.Engine() == format.HBase {
		return f.Advise("There is a split for each region. " +
			"Make the scan's filter smaller, or narrow its start and stop rows to touch fewer regions.")
	}
	return f.Advise("Make that value smaller, or make fewer splits.")
}
