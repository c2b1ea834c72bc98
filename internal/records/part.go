package records

import (
	"cmp"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/render"
)

// A Part is a range of a file, with the reader that a task has for it.
type Part struct {
	format.Range
	Options
	Reader   string // its class, for messages
	Assumed  bool   // nothing names the reader, so the file's first bytes may overrule it
	OnlyText bool   // a file of any other kind gives no records
	Framing  Framing
	Notes    []string // how these records differ from what the task got

	// List, if set, gives the records in place of a reader. They name files, and so may hold passwords.
	List func(emit func(*Record) error) error
}

// A Framing says how a record becomes a line. The zero value gives the key, if there is one, and a tab.
type Framing struct {
	Separator   string
	DropKey     bool
	OffsetAsKey bool // for a format that has no other
}

// AppendKey appends what comes before a record's value on its line.
func (f Framing) AppendKey(line []byte, rec *Record) []byte {
	switch {
	case rec.HasKey && !f.DropKey:
		line = append(line, rec.Key...)
	case !rec.HasKey && f.OffsetAsKey:
		line = strconv.AppendInt(line, rec.Offset, 10)
	default:
		return line
	}
	return append(line, cmp.Or(f.Separator, "\t")...)
}

// otherTools are matched against the name of a class or a file format. They choose only the advice.
var otherTools = []struct{ word, advice string }{
	{"rcfile", "`hive --rcfilecat --start=START --length=LENGTH FILE` prints them"},
	{"hfile", "`hbase hfile -p -f FILE` prints those of the whole file"},
	{"lzo", "`hadoop fs -text FILE` prints those of the whole file, on a cluster that has the codec"},
}

// OtherTool says how to print the records of a class or a file format, or returns "".
func OtherTool(name string) string {
	// The name must start a word.
	short := render.ShortClass(name)
	for _, tool := range otherTools {
		title := strings.ToUpper(tool.word[:1]) + tool.word[1:]
		if strings.HasPrefix(strings.ToLower(short), tool.word) || strings.Contains(short, title) {
			return tool.advice
		}
	}
	return ""
}
