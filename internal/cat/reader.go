package cat

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/inputformat"
	"splittool/internal/inputformat/record"
	"splittool/internal/render"
	"splittool/internal/textfile"
)

// A reader is the input format whose record reader takes one range.
type reader struct {
	inputformat.Format
	assumed bool // nothing names it, so the file's first bytes may overrule it
}

// A join names the format of each side as tbl(CLASS,"PATH").
var joinSide = textfile.Pattern(`tbl\(\s*([^,\s]+)\s*,`)

// readerOf chooses the reader of a part. It contacts nothing.
func (p *Printer) readerOf(s *format.Split, part hadoop.Part) (reader, error) {
	_, class := p.config.InputFormat()
	switch {
	case p.Choice.NamesFormat():
	case part.Has(format.Placeholder):
		return reader{}, fmt.Errorf("%s names %s, but reads no records from it", render.Task(s.Index), part.Path)
	case part.Has(format.Columnar):
		return reader{}, unreadable(part.Range, cmp.Or(part.Format, s.Class))
	case part.Format != "":
		class = part.Format
	case p.Job == nil:
		return p.assume(s, part)
	case part.Has(format.Joins):
		sides := joinSide().FindAllStringSubmatch(p.config.Get("mapreduce.join.expr"), -1)
		if len(sides) == len(s.Inputs) && part.Side < len(sides) && sideTellsFormat(sides, s) {
			class = sides[part.Side][1]
		}
	}
	f, known := inputformat.Lookup(class)
	if !known {
		return reader{}, unreadable(part.Range, class)
	}
	if part.Has(format.Joins) {
		p.note("these are the records of each side of the join in turn; the map gets them joined by key")
	}
	if p.parter.Class(s.Class).Engine() == format.Hive {
		p.note("Hive drops header and footer lines, if the table has skip.header.line.count or skip.footer.line.count; " +
			"they are printed here")
	}
	return reader{Format: f}, nil
}

// sideTellsFormat reports whether a part's side tells its format. In a join of joins it does so only if all sides agree.
func sideTellsFormat(sides [][]string, s *format.Split) bool {
	differs := func(side []string) bool { return side[1] != sides[0][1] }
	return !slices.Contains(s.Classes, s.Class) || !slices.ContainsFunc(sides, differs)
}

// assume takes Hadoop's default format for a plain split of a job whose settings are not known.
func (p *Printer) assume(s *format.Split, part hadoop.Part) (reader, error) {
	if s.Class != "" && !hadoop.Ships(s.Class) {
		return reader{}, unreadable(part.Range, s.Class)
	}
	oldAPI := strings.HasPrefix(s.Class, "org.apache.hadoop.mapred.") || p.config.Get(conf.KeyNewAPI) == "false"
	f, _ := inputformat.Named("text", oldAPI)
	if !p.Submitted.IsZero() {
		p.note("there is no job.xml or _conf.xml, so the input format is taken from the files: lines of text, " +
			"or a SequenceFile. --input-format and -D say otherwise")
	}
	return reader{Format: f, assumed: true}, nil
}

// lookAt holds the reader against the file's first bytes.
func (p *Printer) lookAt(file io.ReaderAt, in format.Range, how reader) (reader, error) {
	if !how.assumed && (in.Start > 0 || how.Records == record.SequenceFile) {
		return how, nil
	}
	head := make([]byte, 64)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return how, err
	}
	switch kind := record.Sniff(head[:n]); {
	case kind == "":
	case !how.assumed && kind != "LZO":
		p.warn("%s is in the %s format, but %s does not know that. These are the pieces that it hands to the map, "+
			"not the file's own records", in.Path, kind, render.ShortClass(how.Class))
	case kind == "SequenceFile":
		how.Format, _ = inputformat.Named("sequence", how.OldAPI)
	case how.assumed:
		return how, fmt.Errorf("%s is in the %s format, whose records splittool cannot read. %s",
			hadoop.RangeText(in), kind, otherTool(kind))
	}
	return how, nil
}

func unreadable(in format.Range, class string) error {
	return fmt.Errorf("the map reads %s through %s, whose records splittool cannot read. %s",
		hadoop.RangeText(in), class, otherTool(class))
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

func otherTool(name string) string {
	// "Orc" must start a word: "WorcesterInputFormat" is no ORC.
	short := render.ShortClass(name)
	for _, tool := range otherTools {
		title := strings.ToUpper(tool.word[:1]) + tool.word[1:]
		if strings.HasPrefix(strings.ToLower(short), tool.word) || strings.Contains(short, title) {
			return tool.advice
		}
	}
	return "If it reads as one of Hadoop's own formats does, name that with --input-format: " +
		strings.Join(inputformat.ShortNames(), ", ")
}

// tableTools say how to see the rows of a split that is no range of a file.
var tableTools = map[format.Engine]string{
	format.HBase:         "In `hbase shell`, scan the table with STARTROW and STOPROW",
	format.Phoenix:       "Query the table in Phoenix's `sqlline.py`",
	format.Sqoop:         "Run the query with the split's bounds in the database's own client, or with `sqoop eval`",
	format.HiveJDBC:      "Run the query with the split's bounds in the database's own client",
	format.Accumulo:      "In `accumulo shell`, scan the table with -b and -e",
	format.Cassandra:     "In `cqlsh`, select the rows whose token() is in the split's range",
	format.MongoDB:       "In `mongosh`, use find() with the split's bounds as min() and max()",
	format.Elasticsearch: "Search the index with preference=_shards:N",
	format.Iceberg:       "Read its data files with a tool for their format, such as `parquet cat FILE`",
}

// withoutFiles explains a split that names no file.
func (p *Printer) withoutFiles(s *format.Split) error {
	task := render.Task(s.Index)
	switch {
	case s.Class == "":
		return fmt.Errorf("the input of %s is not known, or is not a range of a file", task)
	case s.Raw:
		return &NoFilesError{s.Index,
			fmt.Sprintf("%s is a split of %s, which splittool cannot decode, so its files are not known",
				task, s.Class)}
	case s.Unit == format.ByteUnit && s.Length == 0:
		return nil // a combined split of nothing
	}
	tool := cmp.Or(tableTools[p.parter.Class(s.Class).Engine()], "Use the client of the system that holds them")
	return &NoFilesError{s.Index,
		fmt.Sprintf("%s is a split of %s, which is no range of a file, so splittool cannot read its records. %s",
			task, render.ShortClass(s.Class), tool)}
}

// A NoFilesError says that a split names no file. Its fields may still show what it reads.
type NoFilesError struct {
	Task    int
	message string
}

func (e *NoFilesError) Error() string { return e.message }
