// Package splittext reads a split back from the text that its class prints in a task's log.
package splittext

import (
	"splittool/format"
	"splittool/internal/conf"
)

// Parse returns the split that a text shows, or nil if the text is only ranges or is of no known class.
// The split has its Class, its length and what the text tells of its Inputs and Fields. The settings may be nil.
func Parse(text string, settings *conf.Conf) *format.Split { return nil }
