package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/store"
)

// A Part is a range of a file, with the reader that a task has for it.
type Part struct {
	format.Range
	Options
	Reader  string // its class, for messages
	Assumed bool   // nothing names the reader, so the file's first bytes may overrule it
	Framing Framing
	Notes   []string // how these records differ from what the task got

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

// Files opens the input of a job.
type Files struct {
	From      *store.Chosen
	Submitted time.Time // when the job's splits were made; zero if there is no job
	Force     bool      // read a file that has changed since
	Warn      func(text string)
}

// Read calls emit for each record of a part.
func (f *Files) Read(part Part, emit func(*Record) error) error {
	if part.List != nil {
		return part.List(emit)
	}
	path := part.Config.Qualify(part.Path)
	place, err := f.From.Resolve(path)
	if err != nil {
		return err
	}
	file, info, err := place.OpenRegular()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	at := file.(io.ReaderAt)
	if err := f.lookAt(at, &part); err != nil {
		return err
	}
	if changed := f.change(part.Range, info, f.From.IsCopy(path)); changed != nil && !f.Force {
		return changed
	} else if changed != nil {
		f.Warn(changed.Error())
	}
	return Read(at, info.Size(), part.Range, part.Options, emit)
}

// Count returns how many records a part has.
func (f *Files) Count(part Part) (n int64, err error) {
	err = f.Read(part, func(*Record) error { n++; return nil })
	return n, err
}

// A ChangedError says that a file is not as the job read it.
type ChangedError struct{ Path, How string }

func (e *ChangedError) Error() string {
	return e.Path + " has changed since the job was submitted, so the task got other records: " + e.How
}

// change returns how a file differs from the one that a range was made of, or nil. A copy has a time of its own.
func (f *Files) change(in format.Range, now fs.FileInfo, isCopy bool) error {
	const clockSkew = time.Minute
	end := hadoop.Sum(in.Start, in.Length)
	switch {
	case f.Submitted.IsZero():
	case end > now.Size() && end != math.MaxInt64: // that length means "all the rest"
		return &ChangedError{in.Path, fmt.Sprintf("it now has %s, and the split ends at byte %s",
			render.Count(now.Size(), "byte"), render.Number(end))}
	case now.ModTime().After(f.Submitted.Add(clockSkew)) && !isCopy:
		return &ChangedError{in.Path, "it was written at " + now.ModTime().UTC().Format(time.DateTime) + " UTC"}
	}
	return nil
}

// lookAt holds the reader against the file's first bytes.
func (f *Files) lookAt(file io.ReaderAt, part *Part) error {
	if !part.Assumed && (part.Start > 0 || part.Format == SequenceFile) {
		return nil
	}
	head := make([]byte, 64)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch kind := Sniff(head[:n]); {
	case kind == "":
	case !part.Assumed && kind != "LZO":
		f.Warn(fmt.Sprintf("%s is in the %s format, but %s does not know that. These are the pieces that it hands "+
			"to the task, not the file's own records", part.Path, kind, render.ShortClass(part.Reader)))
	case kind == "SequenceFile":
		part.Format = SequenceFile
	case part.Assumed:
		return fmt.Errorf("%s is in the %s format, whose records splittool cannot read. %s",
			hadoop.RangeText(part.Range), kind, OtherTool(kind))
	}
	return nil
}

// otherTools are matched against the name of a class or a file format. They choose only the advice.
var otherTools = []struct{ word, advice string }{
	{"parquet",
		"`parquet cat FILE`, of parquet-cli, prints them; the map has the row groups whose middle is in its range"},
	{"orc", "`hive --orcfiledump -d FILE` prints them; the map has the stripes that start in its range"},
	{"avro", "`avro-tools tojson FILE` prints those of the whole file"},
	{"rcfile", "`hive --rcfilecat --start=START --length=LENGTH FILE` prints them"},
	{"hfile", "`hbase hfile -p -f FILE` prints those of the whole file"},
	{"lzo", "`hadoop fs -text FILE` prints those of the whole file, on a cluster that has the codec"},
}

// OtherTool says how to print the records of a class or a file format, or returns "".
func OtherTool(name string) string {
	// "Orc" must start a word: "WorcesterInputFormat" is no ORC.
	short := render.ShortClass(name)
	for _, tool := range otherTools {
		title := strings.ToUpper(tool.word[:1]) + tool.word[1:]
		if strings.HasPrefix(strings.ToLower(short), tool.word) || strings.Contains(short, title) {
			return tool.advice
		}
	}
	return ""
}
