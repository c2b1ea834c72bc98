// Package failure reads the error of an attempt: its root, its kind, and the cause if the error is a known one.
package failure

import (
	"slices"
	"strings"

	"splittool/internal/textfile"
)

// A Kind is why attempts failed.
type Kind string

// The kinds.
const (
	Record    Kind = "record"
	Damaged   Kind = "damaged-input"
	Memory    Kind = "memory"
	Timeout   Kind = "timeout"
	Setup     Kind = "setup"
	Container Kind = "container"
	Unknown   Kind = "unknown"
)

// SparesInput reports whether a failure of this kind has nothing to do with what the task read.
func (k Kind) SparesInput() bool { return k == Setup || k == Container }

var dateInFront = textfile.Pattern(`^\[\d{4}-\d\d-\d\d [\d:.]+\]`)

// Root returns the one line of an error that says most: its last "Caused by", or else its first.
// If that is a traceback of Python's, it is the exception at its end.
func Root(text string) string {
	root, inTraceback := "", false
	for line := range strings.Lines(text) {
		cause, isCause := strings.CutPrefix(line, "Caused by: ") // a suppressed exception's cause is indented
		endsTraceback := inTraceback && strings.TrimLeft(line, " \t\r\n") == line
		// YARN only says that the launch failed, and then quotes the container's stderr.
		explainsLaunch := strings.HasPrefix(root, "Exception from container-launch") && strings.HasPrefix(line, "Error")
		if isCause || endsTraceback || explainsLaunch || root == "" {
			root, inTraceback = strings.TrimSpace(strings.TrimPrefix(cause, "Error: ")), false
			if strings.HasPrefix(root, "[") {
				root = dateInFront().ReplaceAllString(root, "")
			}
		}
		inTraceback = inTraceback || strings.Contains(line, "Traceback (most recent call last):")
	}
	return root
}

// What differs between two attempts that fail in the same way: ids, times, addresses of objects, and sizes of memory.
var incidental = textfile.Pattern(`\b(?:attempt|container|task|blk)_\w+|\bpid=\d+|@[0-9a-f]+\b|\b\d{4}-\d\d-\d\d[ T]\d\d:[\d:.,]+|` +
	`\b(?:TID|executor|after) \d+|on host: \S+|\b[\d.]+ ?(?:[KMG]i?)?B\b`)

// Gist returns the root of an error without what differs between attempts that fail in the same way.
func Gist(text string) string { return incidental().ReplaceAllString(Root(text), "") }

// Of returns the first entry of the table that an error matches. The last matches any.
func Of(text string) Known {
	root := Root(text)
	return table[slices.IndexFunc(table, func(k Known) bool {
		return (k.inRoot == nil || k.inRoot().MatchString(root)) && (k.anywhere == nil || k.anywhere().MatchString(text))
	})]
}

// LastLine returns the last line of a program's stderr that is not empty. Most programs end with their error.
func LastLine(stderr string) string {
	stderr = strings.TrimSpace(stderr)
	return strings.TrimSpace(stderr[strings.LastIndexByte(stderr, '\n')+1:])
}
