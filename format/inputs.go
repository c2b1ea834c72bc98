package format

import "slices"

// appendInputs appends the ranges that fields name, and those of the splits within them.
// A named group, such as the link of a symlink split, is not input.
func appendInputs(dst []Range, fields []Field) []Range {
	if isOneRange(fields) {
		return append(dst, Range{fields[0].Text, fields[1].Int, fields[2].Int})
	}
	var path, start, length, paths, starts, lengths *Field
	for i := range fields {
		f := &fields[i]
		switch {
		case f.Kind == String && f.Name == "path":
			path = f
		case f.Kind == Int && f.Name == "start":
			start = f
		case f.Kind == Int && f.Name == "length":
			length = f
		case f.Name == "paths" && listOf(f, String):
			paths = f
		case f.Name == "starts" && listOf(f, Int):
			starts = f
		case f.Name == "lengths" && listOf(f, Int):
			lengths = f
		}
	}
	if path != nil && start != nil && length != nil {
		dst = append(dst, Range{path.Text, start.Int, length.Int})
	}
	if paths != nil && starts != nil && lengths != nil {
		count := min(len(paths.Fields), len(starts.Fields), len(lengths.Fields))
		dst = slices.Grow(dst, count)
		for i := range count {
			dst = append(dst, Range{paths.Fields[i].Text, starts.Fields[i].Int, lengths.Fields[i].Int})
		}
	}
	for i := range fields {
		if f := &fields[i]; f.Kind == Nested {
			dst = appendInputs(dst, f.Fields)
		} else if f.Kind == List {
			for j := range f.Fields {
				dst = appendInputs(dst, f.Fields[j].Fields)
			}
		}
	}
	return dst
}

// isOneRange reports whether fields are just those of a FileSplit. Most are, and need no search.
func isOneRange(fields []Field) bool {
	return len(fields) == 3 &&
		fields[0].Kind == String && fields[0].Name == "path" &&
		fields[1].Kind == Int && fields[1].Name == "start" &&
		fields[2].Kind == Int && fields[2].Name == "length"
}

func listOf(f *Field, kind Kind) bool {
	return f.Kind == List && (len(f.Fields) == 0 || f.Fields[0].Kind == kind)
}
