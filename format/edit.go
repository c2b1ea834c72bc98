package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// NewFileSplit returns a split of the new API that reads one range of a file.
func NewFileSplit(path string, start, length int64, hosts ...string) *Split {
	s := &Split{Class: newFileSplit, Locations: hosts, Length: length, InputLength: length, Unit: ByteUnit}
	s.Fields = []Field{stringField("path", path), intField("start", start), intField("length", length)}
	s.setInputs([]Range{{path, start, length}})
	return s
}

// setInputs sets Inputs, and remembers them so that a Writer can tell if they were changed.
func (s *Split) setInputs(inputs []Range) {
	s.Inputs, s.lastInputs = inputs, append(s.lastInputs[:0:0], inputs...)
}

// Clone returns a copy that stays valid after the reader has moved on.
func (s *Split) Clone() *Split {
	c := *s
	c.Locations, c.Classes = slices.Clone(s.Locations), slices.Clone(s.Classes)
	c.Inputs, c.Notes = slices.Clone(s.Inputs), slices.Clone(s.Notes)
	c.Fields = cloneFields(s.Fields)
	if s.codec != nil { // which the reader goes on using
		c.codec = new(codec)
		c.codec.configure(Options{Classes: s.codec.dec.classes})
	}
	return &c
}

func cloneFields(fields []Field) []Field {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Fields = cloneFields(fields[i].Fields)
	}
	return fields
}

// Field returns a field by its name, or by names and indexes with dots between them:
// "path", "split.start", "paths.2".
func (s *Split) Field(name string) (Field, bool) {
	if f := s.lookup(name); f != nil {
		return *f, true
	}
	return Field{}, false
}

func (s *Split) lookup(name string) *Field {
	f := &Field{Kind: Struct, Fields: s.Fields}
	for step := range strings.SplitSeq(name, ".") {
		index, err := strconv.Atoi(step)
		if f.Kind == List && err == nil && 0 <= index && index < len(f.Fields) {
			f = &f.Fields[index]
			continue
		}
		f = find(f.Fields, step)
		if f == nil {
			return nil
		}
	}
	return f
}

// SetField changes a field, named as for [Split.Field], to a string, bool, int, int64 or [Field].
// Inputs follows at once, and the split's length when it is written.
func (s *Split) SetField(name string, value any) error {
	f := s.lookup(name)
	if f == nil {
		return &FieldError{[]string{"fields", name}, "no such field among " + fieldNames(s.Fields)}
	}
	var changed Field
	switch v := value.(type) {
	case string:
		changed = Field{Kind: String, Text: v}
	case bool:
		changed = Field{Kind: Bool}
		if v {
			changed.Int = 1
		}
	case int:
		changed = Field{Kind: Int, Int: int64(v)}
	case int64:
		changed = Field{Kind: Int, Int: v}
	case Field:
		changed = v
	default:
		problem := fmt.Sprintf("expected a string, bool, int, int64 or Field, found %T", value)
		return &FieldError{[]string{"fields", name}, problem}
	}
	changed.Name = f.Name
	*f = changed
	s.setInputs(appendInputs(nil, s.Fields))
	s.HasLength = s.HasLength && s.Unit == UnknownUnit
	return nil
}

// String returns the split on one line, much as a map task logs it. A split that reads no file shows
// only its class, as its fields may hold passwords.
func (s *Split) String() string {
	text := fmt.Sprintf("m_%06d %s", s.Index, s.Class[strings.LastIndexAny(s.Class, ".$")+1:])
	separator := " "
	for _, in := range s.Inputs {
		text += fmt.Sprintf("%s%s:%d+%d", separator, in.Path, in.Start, in.Length)
		separator = ","
	}
	return text
}

// lostEdit finds a change to s that writing would ignore. written is what its fields give.
func (c *codec) lostEdit(s *Split, written []Range) error {
	if s.Raw && len(s.Fields) > 0 {
		return &FieldError{[]string{"fields"}, "a Raw split is written from its Body; clear Raw to write its fields"}
	}
	notGiven := len(s.Inputs) == 0 && s.codec == nil
	if notGiven || slices.Equal(s.Inputs, written) || s.lastInputs != nil && slices.Equal(s.Inputs, s.lastInputs) {
		return nil
	}
	// Inputs may be as it was read, and only the fields have changed.
	read := Split{Class: s.Class, Body: s.Body}
	if name, _ := classNameAt(s.Record); name != "" {
		read.Class = name
	}
	class := c.dec.classes.lookup(read.Class)
	c.describe(&read, class, c.fit(class, read.Body, 0, 0, s.Index), 0)
	if slices.Equal(s.Inputs, read.Inputs) {
		return nil
	}
	return &FieldError{[]string{"inputs"}, "Inputs only shows what Fields say; change the field, as with SetField"}
}
