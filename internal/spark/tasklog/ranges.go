package tasklog

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/textfile"
)

// The words before the input, in a line of each version of the file sources, and of a Hadoop RDD.
var inputWords = []string{"Reading File path: ", "Reading file path: ", "nput split: "}

// The second number is the range's end, and not its length.
var fileRange = textfile.Pattern(`^(.+?), range: (\d{1,18})-(\d{1,18})(?:, partition values: |$)`)

// sightingIn returns the input that a line names, and where in its head the words before it start.
func sightingIn(line, head []byte) (seen Sighting, at int, ok bool) {
	for i, words := range inputWords {
		if at = bytes.Index(head, []byte(words)); at < 0 {
			continue
		}
		text := strings.TrimSpace(string(line[at+len(words):]))
		if seen.IsSplit = i == len(inputWords)-1; seen.IsSplit {
			if seen.Ranges = hadoop.ParseRanges(text); seen.Ranges == nil {
				seen.Text = text
			}
			return seen, at, true
		}
		m := fileRange().FindStringSubmatch(text)
		if m == nil {
			return seen, at, false
		}
		start, _ := strconv.ParseInt(m[2], 10, 64)
		end, _ := strconv.ParseInt(m[3], 10, 64)
		seen.Ranges = []format.Range{{Path: hadoopPath(m[1]), Start: start, Length: end - start}}
		return seen, at, end >= start
	}
	return seen, at, false
}

// hadoopPath spells a URL of Spark SQL as Hadoop would: with nothing escaped, and one slash after "file:".
func hadoopPath(uri string) string {
	path, err := url.PathUnescape(uri)
	if err != nil {
		path = uri
	}
	if rest, isLocal := strings.CutPrefix(path, "file:///"); isLocal {
		return "file:/" + rest
	}
	return strings.Clone(path)
}

// ParseLine returns the ranges in a line that a user pasted from an executor's log, or nil.
func ParseLine(line string) []format.Range {
	if strings.HasPrefix(line, "path: ") {
		line = "Reading File " + line
	}
	seen, _, ok := sightingIn([]byte(line), []byte(line))
	if !ok {
		return nil
	}
	return seen.Ranges
}
