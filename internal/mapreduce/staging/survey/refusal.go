package survey

import (
	"strconv"

	"splittool/format"
	"splittool/internal/hadoop"
)

// refusal finds a value that makes a task fail although the record decodes.
func (s *Survey) refusal(split *format.Split) *Fault {
	fault := func(field, expected, found, exception string) *Fault {
		err := format.Error{
			Code: format.BadRecord, File: format.SplitFile, Offset: split.Offset, Split: split.Index,
			Field: field, Expected: expected, Found: found,
		}
		return &Fault{err, exception}
	}
	if split.Raw {
		if exception := hadoop.SplitClassException(split.Class); exception != "" {
			return fault("class", "the name of a split class", split.Class, exception)
		}
	}
	if path, exception := s.refusedPath(split.Fields, false); exception != "" {
		return fault("path", "a path that Hadoop accepts", strconv.Quote(path), exception)
	}
	for _, in := range split.Inputs {
		if in.Start < 0 {
			const exception = "java.io.EOFException: Cannot seek to a negative offset"
			return fault("start", "0 or more", strconv.FormatInt(in.Start, 10), exception)
		}
	}
	if err := split.Inconsistency(); err != nil && err.Code == format.BadRecord {
		return fault(err.Field, err.Expected, err.Found, "")
	}
	return nil
}

// refusedPath looks through all fields, since Hadoop makes a Path of more than the input ranges.
func (s *Survey) refusedPath(fields []format.Field, inPaths bool) (path, exception string) {
	for i := 0; i < len(fields) && exception == ""; i++ {
		f := &fields[i]
		hasStrings := f.Kind == format.String || f.Kind >= format.List
		if !hasStrings || f.Text == s.goodPath && f.Text != "" && f.Kind == format.String {
			continue
		}
		isPath := inPaths || (format.Class{}).Role(f.Name) == format.PathRole
		if f.Kind != format.String {
			path, exception = s.refusedPath(f.Fields, isPath && f.Kind == format.List)
		} else if isPath {
			path, exception = f.Text, hadoop.PathException(f.Text)
			if exception == "" {
				s.goodPath = path
			}
		}
	}
	return path, exception
}
