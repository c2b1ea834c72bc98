package records

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/parallel"
	"splittool/internal/records/table"
	"splittool/internal/render"
)

// MaxFooters is how many files have their footers read. Of more files, only those that are cut have.
const MaxFooters = 2000

// Footer reads the footer of the file that a range is of. It is nil if the file has no rows.
func (f *Files) Footer(in format.Range) (footer *Footer, err error) {
	err = f.open(in.Path, func(file *openFile) error {
		kind, err := file.kind()
		if format, hasRows := TableFormat(kind); hasRows {
			footer, err = readFooter(file, file.info.Size(), in.Path, format)
		}
		return cmp.Or(err, f.change(in, file))
	})
	return footer, err
}

// Groups returns the row groups or stripes of a file.
func (f *Files) Groups(path string) ([]table.Group, error) {
	footer, err := f.Footer(format.Range{Path: path})
	if footer == nil {
		return nil, err
	}
	return footer.Groups, err
}

// Footers have the groups of some files of Parquet or ORC.
type Footers struct {
	Format  Format
	Groups  map[string][]table.Group // by path, of the files that were read
	Skipped int                      // files, as there are too many
	Err     error                    // of the first file that could not be read
}

// An Extent is a file, as far as some splits reach into it.
type Extent struct {
	Path  string
	End   int64
	IsCut bool
}

// HasFooters reports whether a file can be read, and is of Parquet or ORC.
func (f *Files) HasFooters(path string) bool {
	kind, _ := f.Kind(path)
	own, hasRows := TableFormat(kind)
	return hasRows && own != Avro
}

// Footers reads those of many files at once.
func (f *Files) Footers(files []Extent) *Footers {
	const atOnce = 16
	all := &Footers{Groups: map[string][]table.Group{}, Skipped: len(files)}
	if len(files) > MaxFooters {
		files = slices.DeleteFunc(slices.Clone(files), func(file Extent) bool { return !file.IsCut })
	}
	all.Skipped -= len(files)
	type result struct {
		*Footer
		err error
	}
	_ = parallel.InOrder(files, atOnce, func(file Extent) (r result, _ error) { // one bad file stops no other
		r.Footer, r.err = f.Footer(format.Range{Path: file.Path, Length: file.End})
		return r, nil
	}, func(i int, r result) error {
		if all.Err = cmp.Or(all.Err, r.err); r.err == nil && (r.Footer != nil || files[i].End == 0) {
			all.Groups[files[i].Path] = cmp.Or(r.Footer, new(Footer)).Groups
		}
		if r.Footer != nil {
			all.Format = r.Format
		}
		if f.Progress != nil {
			f.Progress("reading footers", int64(i+1), int64(len(files)))
		}
		return nil
	})
	return all
}

// Gaps says which files have no known rows, or returns "".
func (f *Footers) Gaps() string {
	switch {
	case f.Err != nil:
		return "the rows of some tasks are not known: " + f.Err.Error()
	case f.Skipped > 0:
		return fmt.Sprintf("the rows of some tasks are not known: of over %s files, only those that are cut have their footers read",
			render.Number(MaxFooters))
	}
	return ""
}

// Rows returns how many rows some ranges get, or table.Unknown.
func (f *Footers) Rows(ranges ...format.Range) (rows int64) {
	for _, in := range ranges {
		groups, known := f.Groups[in.Path]
		if !known {
			return table.Unknown
		}
		for _, g := range groups {
			if in.Start <= g.Anchor && g.Anchor-in.Start < in.Length {
				rows = hadoop.Sum(rows, g.Rows)
			}
		}
	}
	return rows
}
