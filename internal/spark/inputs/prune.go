package inputs

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/textfile"
)

// prune keeps the files in the directories that a scan's filter on partitions chose.
// Where that filter cannot be worked out, it keeps the directories that the logs name, for the totals to confirm.
func prune(src *Source, files []hadoop.FileStatus, clues []clue) ([]hadoop.FileStatus, error) {
	filter := src.Scan.PartitionFilters
	if filter == "" || filter == "[]" {
		return files, nil
	}
	understood := strings.HasSuffix(filter, "]")
	keeps := map[string]bool{}
	for _, file := range files {
		if _, done := keeps[hadoop.Dir(file.Path)]; !done && understood {
			keeps[hadoop.Dir(file.Path)], understood = allHold(filter[1:len(filter)-1], columnsOf(file.Path))
		}
	}
	if !understood && (src.Scan.Bytes < 0 || clues == nil) {
		return nil, errors.New("its filter on partitions cannot be worked out from the log")
	} else if !understood {
		clear(keeps)
		for _, c := range clues {
			keeps[hadoop.Dir(c.Path)] = true
		}
	}
	return slices.DeleteFunc(files, func(f hadoop.FileStatus) bool { return !keeps[hadoop.Dir(f.Path)] }), nil
}

// columnsOf reads the directories of a path that are named like day=1.
func columnsOf(path string) map[string]string {
	columns := map[string]string{}
	for name := range strings.SplitSeq(hadoop.Dir(path), "/") {
		if column, value, ok := strings.Cut(name, "="); ok {
			plain, err := url.PathUnescape(value)
			if err != nil {
				plain = value
			}
			columns[strings.ToLower(column)] = plain
		}
	}
	return columns
}

// A column is printed as its name and a number, and a value with no quotes.
var (
	nullTest   = textfile.Pattern(`^(isnotnull|isnull)\((\w+)#\d+L?\)$`)
	comparison = textfile.Pattern(`^(\w+)#\d+L? (=|<=|>=|<|>|IN|INSET) ([^#]*)$`)
)

const nullValue = "__HIVE_DEFAULT_PARTITION__"

// allHold works out a list of conditions for one directory. It reports false for any but the plainest.
func allHold(conditions string, columns map[string]string) (holds, understood bool) {
	holds = true
	for _, condition := range cutOutside(conditions, ", ") {
		value, ok := holdsFor(condition, columns)
		if holds = holds && value; !ok {
			return false, false
		}
	}
	return holds, true
}

func holdsFor(condition string, columns map[string]string) (holds, understood bool) {
	if len(condition) > 1<<12 {
		return false, false
	}
	for _, joint := range []string{" OR ", " AND "} {
		if sides := cutOutside(condition, joint); len(sides) == 2 {
			a, okA := holdsFor(sides[0], columns)
			b, okB := holdsFor(sides[1], columns)
			return a && b || (a || b) && joint == " OR ", okA && okB
		}
	}
	if inner, negated := strings.CutPrefix(condition, "NOT "); negated {
		holds, understood = holdsFor(inner, columns)
		return !holds, understood
	}
	if strings.HasPrefix(condition, "(") && strings.HasSuffix(condition, ")") {
		return holdsFor(condition[1:len(condition)-1], columns)
	}
	if m := nullTest().FindStringSubmatch(condition); m != nil {
		value, known := columns[strings.ToLower(m[2])]
		return (value == nullValue) == (m[1] == "isnull"), known
	}
	m := comparison().FindStringSubmatch(condition)
	if m == nil {
		return false, false
	}
	value, known := columns[strings.ToLower(m[1])]
	return value != nullValue && compares(value, m[2], m[3]), known
}

func compares(value, operator, operand string) bool {
	if strings.HasPrefix(operator, "IN") {
		isValue := func(item string) bool { return order(value, strings.TrimSpace(item)) == 0 }
		return slices.ContainsFunc(strings.Split(strings.Trim(operand, "()"), ","), isValue)
	}
	return strings.Contains(operator, "<=>"[1+order(value, operand):][:1])
}

// order compares two values as numbers if both are.
func order(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil {
		return strings.Compare(a, b)
	}
	return cmp.Compare(x, y)
}

// cutOutside cuts a text at each separator that is in no brackets. The values of INSET are left together.
func cutOutside(text, separator string) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		depth += strings.Count(text[i:i+1], "(") - strings.Count(text[i:i+1], ")")
		if depth != 0 || i < start || !strings.HasPrefix(text[i:], separator) {
			continue
		}
		next, _, _ := strings.Cut(text[i+len(separator):], ", ")
		if separator != ", " || strings.Contains(next, "#") {
			parts, start = append(parts, text[start:i]), i+len(separator)
		}
	}
	return append(parts, text[start:])
}
