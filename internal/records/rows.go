package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"splittool/internal/records/avro"
	"splittool/internal/records/orc"
	"splittool/internal/records/parquet"
	"splittool/internal/records/table"
	"splittool/internal/render"
)

// tables are the formats of rows. Each has the name that [Sniff] gives.
var tables = map[Format]struct {
	name, group, sizeKey string
	open                 table.Opener
}{
	Parquet: {"Parquet", "row group", "parquet.block.size", parquet.Open},
	ORC:     {"ORC", "stripe", "orc.stripe.size", orc.Open},
	Avro:    {"Avro", "block", "avro.mapred.sync.interval", avro.Open},
}

// TableFormat returns the format of rows that has a name, in any letter case.
func TableFormat(name string) (Format, bool) {
	for format, t := range tables {
		if strings.EqualFold(name, t.name) {
			return format, true
		}
	}
	return Text, false
}

// HasRows reports whether a format's records are rows, each given as JSON.
func (f Format) HasRows() bool { return tables[f].name != "" }

// Name names a format of rows.
func (f Format) Name() string { return tables[f].name }

// Group returns a format's word for the rows that go to one split together.
func (f Format) Group() string { return tables[f].group }

// HowToShare says what gives more tasks work, where the groups are too few.
func (f Format) HowToShare() string {
	return fmt.Sprintf("Write the data with smaller %ss (%s governs them), or repartition after reading.", f.Group(), tables[f].sizeKey)
}

func (s *split) openTable(format Format) (table.File, error) {
	file, err := tables[format].open(s.file, s.size)
	return file, s.fromTable(err)
}

// readRows gives each row its number in the file as its offset.
func (s *split) readRows(opts Options, emit func(*Record) error) error {
	file, err := s.openTable(opts.Format)
	if err != nil {
		return err
	}
	if opts.OnFooter != nil {
		opts.OnFooter(&Footer{Format: opts.Format, Columns: file.Columns()})
	}
	columns, err := s.choose(file.Columns(), opts.Columns)
	if err != nil {
		return err
	}
	if opts.JoinLines && opts.Format != Avro { // its blocks are too small to gain
		return s.joinRows(file, columns, emit)
	}
	for group, err := range file.Groups(s.start, s.end-s.start, opts.Numbered) {
		next, rec := group.FirstRow, &Record{IsRow: true}
		if err == nil {
			err = file.Rows(group, columns, func(row []byte) error {
				rec.Offset, rec.Value = next, row
				next++
				return emit(rec)
			})
		}
		if err != nil {
			return s.fromTable(err)
		}
	}
	return nil
}

// choose returns the indexes of the wanted columns, or of all. As in Spark, letter case counts only if it must.
func (s *split) choose(all []table.Column, wanted []string) (indexes []int, err error) {
	var names []string
	for i, column := range all {
		if names = append(names, column.Name); wanted == nil {
			indexes = append(indexes, i)
		}
	}
	for _, name := range wanted {
		at := slices.Index(names, name)
		if at < 0 {
			at = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
		}
		if at < 0 && len(all) > 0 {
			return nil, fmt.Errorf("%s has no column %q; it has %s", s.path, name, render.Some(names[:min(len(names), 50)], len(names)))
		} else if at >= 0 && !slices.Contains(indexes, at) {
			indexes = append(indexes, at)
		}
	}
	return indexes, nil
}

// fromTable adds the path to a reader's error.
func (s *split) fromTable(err error) error {
	if damage, ok := errors.AsType[*table.Damage](err); ok {
		return s.errorAt(damage.Offset, "%v", damage)
	}
	if unsupported, ok := errors.AsType[table.Unsupported](err); ok {
		return &UnsupportedError{s.path, string(unsupported)}
	}
	return err
}

// A Footer is what a file of rows says of itself.
type Footer struct {
	Format  Format
	Columns []table.Column
	Groups  []table.Group // nil for Avro, which has no list of them
}

func readFooter(file io.ReaderAt, size int64, path string, format Format) (*Footer, error) {
	s := &split{file: file, path: path, size: size}
	opened, err := s.openTable(format)
	if err != nil {
		return nil, err
	}
	footer := &Footer{Format: format, Columns: opened.Columns()}
	if format == Avro {
		return footer, nil
	}
	for group, err := range opened.Groups(0, size, true) {
		if err != nil {
			return nil, s.fromTable(err)
		}
		footer.Groups = append(footer.Groups, group)
	}
	return footer, nil
}
