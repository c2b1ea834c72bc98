package mapreduce

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/fields"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// A parter chooses the record reader for each range of a split. It contacts nothing.
type parter struct {
	*reader
	figures.Parter
	config *conf.Conf // the job's settings, with the user's on top
}

func (r *reader) newParter() *parter {
	return &parter{reader: r, Parter: figures.Parter{Layouts: r.opts.Layouts}}
}

func (p *parter) parts(s *format.Split) (parts []records.Part, err error) {
	if p.config == nil {
		if p.config, err = p.opts.Choice.Over(p.Settings); err != nil {
			return nil, err
		}
	}
	if len(s.Inputs) == 0 {
		return nil, p.withoutFiles(s)
	}
	if listing := p.listing(); listing != nil {
		list := func(emit func(*records.Record) error) error { return listing.Records(s, emit) }
		return []records.Part{{Range: s.Inputs[0], List: list}}, nil
	}
	for _, inner := range p.Parts(s) {
		part := records.Part{Range: inner.Range}
		f, err := p.formatOf(s, inner, &part)
		if err != nil {
			return nil, err
		}
		part.Reader, part.Options = f.Class, records.Options{Format: f.Records, OldAPI: f.OldAPI, Config: p.config}
		p.frameForStreaming(&part)
		parts = append(parts, part)
	}
	return parts, nil
}

// A join names the format of each side as tbl(CLASS,"PATH").
var joinSide = textfile.Pattern(`tbl\(\s*([^,\s]+)\s*,`)

// formatOf returns the input format that reads a range. It adds any note to part.
func (p *parter) formatOf(s *format.Split, inner figures.Part, part *records.Part) (rule.Format, error) {
	_, class := p.config.InputFormat()
	switch {
	case p.opts.Choice.NamesFormat():
	case inner.Has(format.Placeholder):
		return rule.Format{}, fmt.Errorf("%s names %s, but reads no records from it", p.maps.TaskName(s.Index), inner.Path)
	case inner.Has(format.Columnar):
		return p.ofRows(s, cmp.Or(inner.Format, s.Class), part), nil
	case inner.Format != "":
		class = inner.Format
	case p.Settings == nil:
		return p.assume(s, part)
	case inner.Has(format.Joins):
		sides := joinSide().FindAllStringSubmatch(p.config.Get("mapreduce.join.expr"), -1)
		if len(sides) == len(s.Inputs) && inner.Side < len(sides) && sideTellsFormat(sides, s) {
			class = sides[inner.Side][1]
		}
	}
	f, known := rule.Lookup(class)
	if f.Records.HasRows() || !known && (hadoop.IsColumnarFormat(class) || strings.Contains(class, "Avro")) {
		return p.ofRows(s, class, part), nil
	} else if !known {
		return f, unreadable(inner.Range, class)
	}
	if inner.Has(format.Joins) {
		part.Notes = append(part.Notes, "these are the records of each side of the join in turn; the map gets them joined by key")
	}
	if p.Class(s.Class).Engine() == format.Hive {
		part.Notes = append(part.Notes, "Hive drops header and footer lines, if the table has skip.header.line.count or "+
			"skip.footer.line.count; they are printed here")
	}
	return f, nil
}

// The settings with which the readers of Parquet and ORC skip rows.
var filterKeys = []string{
	"hive.io.filter.expr.serialized", "sarg.pushdown", "orc.kryo.sarg", "parquet.private.read.filter.predicate", "parquet.read.filter",
}

// ofRows is for a class that reads Parquet, ORC or Avro. It notes what that class does beyond reading the file.
func (p *parter) ofRows(s *format.Split, class string, part *records.Part) rule.Format {
	if at := slices.IndexFunc(filterKeys, p.config.Has); at >= 0 {
		part.Notes = append(part.Notes, "these are all the rows; the map's reader may skip some by the filter in "+filterKeys[at])
	}
	if deltas := figures.FindField(s.Fields, "deltas"); deltas != nil && len(deltas.Fields) > 0 {
		part.Notes = append(part.Notes, "these are the rows of the base file; the map's reader merges the table's deltas into them")
	}
	if fields.Files(s) != nil {
		part.Notes = append(part.Notes, "these are the rows of the base file; the map's reader merges the table's log files into them")
	}
	f, known := rule.Lookup(class)
	f.Class, part.Assumed = class, !known
	return f
}

// sideTellsFormat reports whether a part's side tells its format. In a join of joins it does so only if all sides agree.
func sideTellsFormat(sides [][]string, s *format.Split) bool {
	differs := func(side []string) bool { return side[1] != sides[0][1] }
	return !slices.Contains(s.Classes, s.Class) || !slices.ContainsFunc(sides, differs)
}

// assume takes Hadoop's default format for a plain split of a job whose settings are not known.
func (p *parter) assume(s *format.Split, part *records.Part) (rule.Format, error) {
	if s.Class != "" && !hadoop.Ships(s.Class) {
		return rule.Format{}, unreadable(part.Range, s.Class)
	}
	if part.Assumed = true; p.Staged != nil || p.Started {
		part.Notes = append(part.Notes, "there is no job.xml or _conf.xml, so the input format is taken from the files: "+
			"lines of text, or a SequenceFile. --input-format and -D say otherwise")
	}
	f, _ := rule.Named("text", strings.HasPrefix(s.Class, "org.apache.hadoop.mapred.") || p.config.Get(conf.KeyNewAPI) == "false")
	return f, nil
}

// frameForStreaming follows Streaming's PipeMapper, so that a job's mapper gets the same lines here.
func (p *parter) frameForStreaming(part *records.Part) {
	if !p.config.Has("stream.map.streamprocessor") {
		return
	}
	if writer := p.config.Get("stream.map.input.writer.class"); writer != "" && !strings.HasSuffix(writer, ".TextInputWriter") {
		part.Notes = append(part.Notes, "these are the records as text; the mapper got them in binary, from "+render.ShortClass(writer))
	}
	_, class := p.config.InputFormat()
	dropKey := class == "org.apache.hadoop.mapred.TextInputFormat"
	if setting := strings.ToLower(p.config.Get("stream.map.input.ignoreKey")); setting == "true" || setting == "false" {
		dropKey = setting == "true"
	}
	part.RawBytes = true
	part.Framing = records.Framing{Separator: p.config.Raw("stream.map.input.field.separator"), DropKey: dropKey, OffsetAsKey: !dropKey}
}

func unreadable(in format.Range, class string) error {
	return fmt.Errorf("the map reads %s through %s, whose records splittool cannot read. %s", hadoop.RangeText(in), class,
		cmp.Or(records.OtherTool(class), "If it reads as one of Hadoop's own formats does, name that with --input-format: "+
			strings.Join(rule.ShortNames(), ", ")))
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
	format.Iceberg:       "Give cat the paths of its data files",
}

// withoutFiles explains a split that names no file. Its fields may still show what it reads.
func (p *parter) withoutFiles(s *format.Split) error {
	task := p.maps.TaskName(s.Index)
	var err error
	switch {
	case s.Class == "":
		return fmt.Errorf("the input of %s is not known, or is not a range of a file", task)
	case s.Raw:
		err = fmt.Errorf("%s is a split of %s, which splittool cannot decode, so its files are not known", task, s.Class)
	case s.Unit == format.ByteUnit && s.Length == 0 && p.Class(s.Class).Engine() != format.HBase:
		return nil // a combined split of nothing
	default:
		err = fmt.Errorf("%s is a split of %s, which is no range of a file, so splittool cannot read its records. %s",
			task, render.ShortClass(s.Class),
			cmp.Or(tableTools[p.Class(s.Class).Engine()], "Use the client of the system that holds them"))
	}
	return run.Hint(err, p.TaskCommand("dump", p.maps, s.Index))
}
