package hadoop

import (
	"fmt"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/textfile"
)

// SplitLinePrefix comes before the split in the line that every map task logs.
const SplitLinePrefix = "Processing split: "

// A path may hold commas and colons, so a range ends only at its two numbers.
var rangePattern = textfile.Pattern(`^(.+?):(\d{1,18})\+(\d{1,18})(?:,|\.?$|InputFormatClass: .*| ?Locations:.*)`)

// ParseRanges reads a split as Hadoop prints it: "path:start+length", or "Paths:" and several of
// those, or one on each line. All up to "Processing split: " may come first. It returns nil if any
// part is something else, as the ranges might then be only some of the input.
func ParseRanges(text string) []format.Range {
	if _, after, found := strings.Cut(text, SplitLinePrefix); found {
		text = after
	}
	var ranges []format.Range
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		rest := strings.TrimPrefix(strings.TrimSpace(line), "Paths:")
		for rest != "" {
			m := rangePattern().FindStringSubmatch(rest)
			if m == nil {
				return nil
			}
			start, _ := strconv.ParseInt(m[2], 10, 64)
			length, _ := strconv.ParseInt(m[3], 10, 64)
			ranges = append(ranges, format.Range{Path: withoutFormat(m[1]), Start: start, Length: length})
			rest = rest[len(m[0]):]
		}
	}
	return ranges
}

// withoutFormat removes the name of the input format, which Hive prints before the path.
func withoutFormat(path string) string {
	if class, rest, found := strings.Cut(path, ":"); found && strings.HasSuffix(class, "InputFormat") {
		return rest
	}
	return path
}

// RangeText writes a range as Hadoop does: "path:start+length".
func RangeText(r format.Range) string { return fmt.Sprintf("%s:%d+%d", r.Path, r.Start, r.Length) }
