// Package splittext reads a split back from the text that its class prints in a task's log.
package splittext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/textfile"
)

// Parse returns the split that a text shows, or nil if the text is only ranges or is of no known class.
// The split has its Class, and what the text tells of its length, Inputs and Fields. The settings may be nil.
func Parse(text string, settings *conf.Conf) *format.Split {
	_, inputFormat := settings.InputFormat()
	return parse(strings.TrimSpace(text), inputFormat, grouped, wrappers, leaves)
}

// Ranges returns the ranges in a line that someone pasted from a log, or nil.
func Ranges(line string) []format.Range {
	text := line
	if at := strings.Index(line, tezStart); at >= 0 {
		text = line[at:]
	} else if _, after, found := strings.Cut(line, hadoop.SplitLinePrefix); found {
		text = after
	}
	if s := Parse(text, nil); s != nil {
		return s.Inputs
	}
	return hadoop.ParseRanges(line)
}

// A form is one way in which a class prints itself.
type form struct {
	class   string
	pattern pattern // each named group becomes a field
	only    string  // for a text that is not distinct: a word in the name of the input format
	// finish adds what is not a field of text, and reports whether the text holds together. It may be nil.
	finish func(s *format.Split, groups []string, inputFormat string) bool
}

func parse(text, inputFormat string, tables ...[]form) *format.Split {
	for _, table := range tables {
		for _, f := range table {
			if !strings.Contains(inputFormat, f.only) {
				continue
			}
			if s := f.read(text, inputFormat); s != nil {
				return s
			}
		}
	}
	return nil
}

func (f form) read(text, inputFormat string) *format.Split {
	groups := f.pattern.match(text)
	if groups == nil {
		return nil
	}
	s := &format.Split{Class: f.class}
	for i, name := range f.pattern.greedy().SubexpNames() {
		if name != "" {
			value := strings.ToValidUTF8(groups[i], "\uFFFD")
			s.Fields = append(s.Fields, format.Field{Name: name, Kind: format.String, Text: value})
		}
	}
	if f.finish != nil && !f.finish(s, groups, inputFormat) {
		return nil
	}
	return s
}

// A pattern matches a whole text, and only if there is one way to do so. No class escapes its values,
// so one may hold the words that should end it. The longest and the shortest match then differ.
type pattern struct{ greedy, lazy func() *regexp.Regexp }

func whole(expr string) pattern {
	return pattern{textfile.Pattern(`(?s)^(?:` + expr + `)$`), textfile.Pattern(`(?sU)^(?:` + expr + `)$`)}
}

func (p pattern) match(text string) []string {
	groups := p.greedy().FindStringSubmatch(text)
	if groups == nil || !slices.Equal(groups, p.lazy().FindStringSubmatch(text)) {
		return nil
	}
	return groups
}

// number is a group that toInt can always convert.
const number = `(\d{1,18})`

func toInt(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

func setBytes(s *format.Split, length int64) {
	s.Length, s.InputLength, s.HasLength, s.Unit = length, length, true, format.ByteUnit
}

func setInputs(s *format.Split, inputs []format.Range) {
	s.Inputs = inputs
	setBytes(s, hadoop.Length(inputs))
}
