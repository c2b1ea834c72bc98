package figures

import (
	"math"
	"slices"
	"strconv"

	"splittool/format"
	"splittool/internal/hadoop"
)

// A Part is one of a split's ranges, with what the wrappers around it say, at any depth.
type Part struct {
	format.Range
	Format string // the input format that a wrapper names for it; "" for the job's own
	Reader string // the mapper, Pig input or side of a join; different readers may share a file
	Side   int    // its place in the innermost join
	Traits format.Trait
}

// Has reports whether the part's split, or one around it, has a trait.
func (p Part) Has(t format.Trait) bool { return p.Traits&t != 0 }

// A Parter takes splits apart. It reuses its memory from one to the next.
type Parter struct {
	Layouts *format.Classes

	parts []Part
	next  int          // the first part whose path has not been met
	class format.Class // the latest looked up
}

// Parts returns a part for each of s.Inputs.
func (p *Parter) Parts(s *format.Split) []Part {
	p.parts, p.next = p.parts[:0], 0
	for _, in := range s.Inputs {
		p.parts = append(p.parts, Part{Range: in})
	}
	if s.Class == hadoop.NewFileSplit { // the commonest by far, and it has nothing to add
		return p.parts
	}
	outer := p.walk(s.Class, s.Fields, Part{})
	for p.next < len(p.parts) { // these come from inside an opaque field
		p.assign(outer)
	}
	return p.parts
}

// Class returns the entry of a class, which is empty if it is unknown.
func (p *Parter) Class(name string) format.Class {
	if name != p.class.Name {
		p.class, _ = p.Layouts.Lookup(name)
	}
	return p.class
}

func (p *Parter) assign(around Part) {
	around.Range = p.parts[p.next].Range
	p.parts[p.next] = around
	p.next++
}

// walk meets paths in the order of Inputs: a split's own, and then those of its inner splits.
func (p *Parter) walk(className string, fields []format.Field, around Part) Part {
	class := p.Class(className)
	for _, trait := range []format.Trait{format.Combines, format.Joins, format.Columnar, format.Placeholder} {
		if class.Has(trait) {
			around.Traits |= trait
		}
	}
	for _, f := range fields {
		switch class.Role(f.Name) {
		case format.FormatRole:
			around.Format = f.Text
			around.Reader += f.Text + " "
		case format.ReaderRole:
			around.Reader += f.String() + " "
		}
	}
	for i, f := range fields {
		if class.Role(f.Name) != format.PathRole {
			continue
		}
		for _, path := range elements(fields[i : i+1]) {
			if p.next < len(p.parts) && p.parts[p.next].Path == path.Text {
				p.assign(around)
			}
		}
	}
	for i := range fields {
		for side, inner := range elements(fields[i : i+1]) {
			if inner.Kind != format.Nested {
				continue
			}
			within := around
			if class.Has(format.Joins) {
				within.Side = side
				within.Reader += strconv.Itoa(side) + " "
			}
			p.walk(inner.Text, inner.Fields, within)
		}
	}
	return around
}

// elements returns the elements of one field if it is a list, and else the field itself.
func elements(one []format.Field) []format.Field {
	if one[0].Kind == format.List {
		return one[0].Fields
	}
	return one
}

// FindField returns the first field of a name, in a split or in those within it, or nil.
func FindField(fields []format.Field, name string) *format.Field {
	if i := slices.IndexFunc(fields, func(f format.Field) bool { return f.Name == name }); i >= 0 {
		return &fields[i]
	}
	for i := range fields {
		if f := FindField(fields[i].Fields, name); f != nil {
			return f
		}
	}
	return nil
}

// Possible reports whether a real file could have the range. No file system has files of a pebibyte,
// but a length of "all the rest" is written as the largest number.
func Possible(r format.Range) bool {
	const most = 1 << 50
	return r.Start <= most && (r.Length <= most || r.Length == math.MaxInt64)
}
