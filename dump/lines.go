package dump

import (
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/fields"
	"splittool/internal/render"
)

// A line is one thing that a split reads. Both kinds of table have a row for each.
type line struct {
	format.Range
	isFile  bool
	kind    string   // of a file that has a size and no range: "log" or "delete"
	fields  []string // in place of a file
	isEmpty bool     // the task reads nothing, whatever the length of its split
}

// size is what the table shows as the size of a line that is not a file.
func (l *line) size(s *format.Split) string {
	if l.isEmpty {
		return render.Size(0)
	}
	return splitSize(s)
}

// eachLine visits what a split reads: each range with the files that belong to it, or else its fields.
func (o Options) eachLine(s *format.Split, visit func(line)) {
	if copies, known := o.Copies.of(s); known {
		o.eachCopy(s, copies, visit)
		return
	}
	files := fields.Files(s)
	if len(s.Inputs) == 0 {
		if fields := o.describeBeside(s, files); len(fields) > 0 || len(files) == 0 {
			visit(line{fields: fields})
		}
	}
	for _, in := range s.Inputs {
		own := 0
		for own < len(files) && files[own].Base == in.Path {
			own++
		}
		if o.Show == nil || o.Show(in) {
			in.Path = o.screen().Path(in.Path)
			visit(line{Range: in, isFile: true})
			o.eachFile(files[:own], visit)
		}
		files = files[own:]
	}
	o.eachFile(files, visit)
}

// eachCopy visits the files that a map of DistCp copies. Asking for its range of the listing shows them all.
func (o Options) eachCopy(s *format.Split, copies []format.Range, visit func(line)) {
	if len(copies) == 0 {
		visit(line{fields: []string{"(only directories)"}, isEmpty: true})
	}
	showAll := o.Show == nil || slices.ContainsFunc(s.Inputs, o.Show)
	for _, file := range copies {
		if showAll || o.Show(file) {
			file.Path = o.screen().Path(file.Path)
			visit(line{Range: file, isFile: true})
		}
	}
}

func (o Options) eachFile(files []fields.File, visit func(line)) {
	for _, file := range files {
		l := line{Range: file.Range, isFile: true}
		l.Path = o.screen().Path(file.Path)
		if file.Whole {
			l.kind = file.Kind
		}
		visit(l)
	}
}

// describeBeside describes a split without the lists of files that have lines of their own.
func (o Options) describeBeside(s *format.Split, files []fields.File) []string {
	switch {
	case s.Class != "":
	case isStored(s):
		return []string{"(record at offset " + strconv.FormatInt(s.Offset, 10) + ")"}
	case s.HasLength:
		return []string{"(no input)"}
	default:
		return []string{"(input not known)"}
	}
	var parts []string
	for _, part := range fields.Describe(s, o.screen()) {
		name, _, _ := strings.Cut(part, "=")
		if len(files) == 0 || !strings.HasSuffix(name, "_files") {
			parts = append(parts, part)
		}
	}
	return parts
}
