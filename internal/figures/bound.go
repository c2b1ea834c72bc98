package figures

import (
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/textfile"
)

// A Bound is one end of the range of a column that a database split reads.
type Bound struct {
	Column string // as the query spells it, with any quotes
	Value  string
	Quoted bool
}

// A ColumnRange is the two bounds of one split.
type ColumnRange struct {
	Task         int
	Lower, Upper Bound
}

// Oracle's splitter wraps a date in TO_TIMESTAMP, and SQL Server's puts N before text.
var clausePattern = textfile.Pattern(`(?s)^(.+?) [<>]=? (?:(?:N|TO_\w+\()?'(.*?)'(?:, '[^']*'\))?|([-+.\dE]+))$`)

// ColumnRanges returns the ranges of splits that divide a table by one column, as Sqoop's do.
// A split for the rows where the column is null has no range. It returns nil if the columns differ.
func ColumnRanges(splits []*format.Split) (ranges []ColumnRange) {
	for _, s := range splits {
		lower, hasLower := parseBound(FindField(s.Fields, "lower_clause"))
		upper, hasUpper := parseBound(FindField(s.Fields, "upper_clause"))
		if !hasLower || !hasUpper {
			continue
		}
		if lower.Column != upper.Column || len(ranges) > 0 && lower.Column != ranges[0].Lower.Column {
			return nil
		}
		ranges = append(ranges, ColumnRange{s.Index, lower, upper})
	}
	return ranges
}

func parseBound(clause *format.Field) (Bound, bool) {
	if clause == nil {
		return Bound{}, false
	}
	m := clausePattern().FindStringSubmatch(strings.TrimSpace(clause.Text))
	if m == nil {
		return Bound{}, false
	}
	return Bound{Column: m[1], Value: m[2] + m[3], Quoted: m[3] == ""}, true
}

// Time returns the bound as a date, if it is one.
func (b Bound) Time() (time.Time, bool) {
	for _, layout := range []string{time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, b.Value); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
