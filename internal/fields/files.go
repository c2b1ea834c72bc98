package fields

import (
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
)

// A File is one that a task reads and that is not among its split's Inputs.
type File struct {
	format.Range
	Kind  string // "log" for Hudi; "data" or "delete" for Iceberg
	Whole bool   // it has a size and no range
	Base  string // the path of the input that it belongs to, if any
}

// Files returns the files that a split lists beside its ranges. Secrets in their paths are not hidden.
func Files(s *format.Split) []File {
	if s.Class == hadoop.NewFileSplit || s.Class == hadoop.OldFileSplit { // spares most splits a search for their class
		return nil
	}
	listsFiles := func(name string) bool {
		class, _ := s.LookupClass(name)
		return class.Has(format.ListsFiles)
	}
	if !listsFiles(s.Class) && !slices.ContainsFunc(s.Classes, listsFiles) {
		return nil
	}
	return appendFiles(nil, s, format.Field{Kind: format.Nested, Text: s.Class, Fields: s.Details()})
}

func appendFiles(files []File, s *format.Split, parent format.Field) []File {
	var class format.Class
	if parent.Kind == format.Nested {
		class, _ = s.LookupClass(parent.Text)
	}
	for _, f := range parent.Fields {
		if class.Role(f.Name) != format.FilesRole {
			files = appendFiles(files, s, f)
			continue
		}
		for _, listed := range f.Fields {
			file := File{Kind: strings.TrimSuffix(f.Name, "_files"), Base: find(parent.Fields, "path").Text}
			file.Path, file.Start = find(listed.Fields, "path").Text, find(listed.Fields, "start").Int
			file.Length = find(listed.Fields, "length").Int
			if size := find(listed.Fields, "size"); size.Kind == format.Int {
				file.Length, file.Whole = size.Int, true
			}
			files = append(files, file)
		}
	}
	return files
}
