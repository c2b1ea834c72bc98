package dump

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/render"
)

// The columns of the table.
const (
	taskColumn = iota
	classColumn
	pathColumn
	rangeColumn
	sizeColumn
	hostsColumn
	columns
)

// Table shows the header and a line for each input range.
func Table(w io.Writer, src format.Source, opts Options) error {
	header, err := src.Header()
	if err != nil {
		return err
	}
	// Either all splits have a class or none has, so the first one decides the columns.
	first, err := src.Next()
	h := heading{w: w, header: header, opts: opts, paint: render.Palette(opts.Color)}
	h.hasClass = err == nil && first.Class != ""
	h.table = render.NewTable(w, h.position(columns), h.position(rangeColumn), h.position(sizeColumn))
	var table interface {
		addAll(first *format.Split, rest format.Source) error
		close() error
	}
	if opts.Width > 0 {
		table = &terminalTable{heading: h}
	} else {
		pipe := &pipeTable{heading: h}
		h.table.Titles = func() ([]string, error) { return pipe.print("") }
		table = pipe
	}
	if err == nil {
		err = table.addAll(first, src)
	}
	if err == io.EOF {
		err = nil
	}
	return cmp.Or(table.close(), err)
}

// splitSize gives a split's length as bytes only if its class counts bytes.
func splitSize(s *format.Split) string {
	switch counts := s.Counts(); {
	case !s.HasLength || counts == format.CountsNothing:
		return "-"
	case counts == format.CountsBytes:
		return render.Size(s.InputLength)
	case counts == "":
		return render.Number(s.InputLength)
	default:
		return render.Count(s.InputLength, strings.TrimSuffix(counts, "s"))
	}
}

// A heading is what both kinds of table share. Its titles depend on the first rows.
type heading struct {
	w      io.Writer
	header format.Header
	opts   Options
	table  *render.Table
	paint  render.Palette

	hasClass bool // without it there is no class column

	anyRow, anyPath, anyBytes bool
	printed                   bool
}

// position returns where a column stands in this table.
func (h *heading) position(column int) int {
	if column > classColumn && !h.hasClass {
		return column - 1
	}
	return column
}

// cells takes a cell for each of the columns, and returns those of this table.
func (h *heading) cells(all ...string) []string {
	if h.hasClass {
		return all
	}
	return slices.Delete(all, classColumn, classColumn+1)
}

// note takes account of a row.
func (h *heading) note(path, size string) {
	h.anyRow = true
	h.anyPath = h.anyPath || path != ""
	h.anyBytes = h.anyBytes || strings.HasSuffix(size, "B")
}

// print prints what the files are and a legend. It returns the titles, or nil if there are no rows.
func (h *heading) print(legend string) (titles []string, err error) {
	h.printed = true
	text := h.paint.Bold(cmp.Or(h.opts.Title, describeFiles(h.header))) + "\n" + legend
	if h.anyRow {
		text += "\n"
		titles = []string{h.opts.taskTitle(), "CLASS", "CONTENTS", "RANGE", "LENGTH", "HOSTS"}
		if h.anyPath {
			titles[pathColumn] = "PATH"
		}
		if h.opts.Records != nil {
			titles[hostsColumn] = padRecords("RECORDS") + titles[hostsColumn]
		}
		if h.anyBytes {
			titles[sizeColumn] = "SIZE"
		}
		titles = h.cells(titles...)
	}
	for i := range titles {
		titles[i] = h.paint.Bold(titles[i])
	}
	_, err = io.WriteString(h.w, text)
	return titles, err
}

func describeFiles(h format.Header) string {
	var parts []string
	switch {
	case h.SingleFile:
		parts = append(parts, format.SplitFile+" (SPL, version 0: Hadoop 0.20 or older)")
	case h.HasSplit && h.SplitBytes != "":
		parts = append(parts, format.SplitFile+" (garbled header)")
	case h.HasSplit:
		parts = append(parts, format.SplitFile+" (SPL, version 1)")
	}
	if h.HasMeta {
		parts = append(parts, format.MetaFile+" (META-SPL, version 1)")
	}
	switch files := strings.Join(parts, " and "); {
	case h.Count < 0:
		return files + " alone, so no count and no hosts"
	case !h.HasSplit:
		return files + " alone, so no classes and no paths: " + render.Count(h.Count, "split")
	default:
		return files + ": " + render.Count(h.Count, "split")
	}
}
