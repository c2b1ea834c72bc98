package format

import (
	"fmt"
	"slices"
	"strconv"
)

// Inconsistency returns a way in which the fields of a combined or grouped split contradict each
// other, or nil. Such a split decodes, and its task then fails or misjudges its input.
func (s *Split) Inconsistency() *Error {
	if !slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Kind >= List }) {
		return nil // a plain split, as most are
	}
	err := inconsistency(s.Class, s.Fields)
	if err != nil {
		err.File, err.Offset, err.Split = SplitFile, s.Offset, s.Index
	}
	return err
}

func inconsistency(class string, fields []Field) *Error {
	if c := (*Classes)(nil).lookup(class); c != nil && c.Has(ChecksTotal) {
		sum, unit := nestedLength(fields)
		if stated := findKind(fields, "length", Int); stated != nil && unit != UnknownUnit && stated.Int != sum {
			return &Error{Code: BadRecord, Field: stated.Name,
				Expected: fmt.Sprintf("%d, the sum of its splits", sum), Found: stated.String()}
		}
	}
	for i := range fields {
		f := &fields[i]
		if f.Kind < List {
			continue
		}
		if f.Name == "lengths" && listOf(f, Int) {
			if err := combined(fields, f.Fields); err != nil {
				return err
			}
		} else if err := inconsistency(f.Text, f.Fields); err != nil {
			return err
		}
	}
	return nil
}

func combined(fields, lengths []Field) *Error {
	for _, name := range []string{"paths", "starts"} {
		if list := findKind(fields, name, List); list != nil && len(list.Fields) != len(lengths) {
			return &Error{Code: BadRecord, Field: name,
				Expected: fmt.Sprintf("%d, as many as lengths", len(lengths)), Found: strconv.Itoa(len(list.Fields))}
		}
	}
	var sum int64
	for i := range lengths {
		sum += lengths[i].Int
	}
	if total := findKind(fields, "total_length", Int); total != nil && total.Int != sum {
		return &Error{Code: LengthMismatch, Field: total.Name,
			Expected: fmt.Sprintf("%d, the sum of lengths", sum), Found: total.String()}
	}
	return nil
}
