package blame

import (
	"fmt"
	"slices"
	"strings"

	"splittool/internal/failure"
	"splittool/internal/records/table"
	"splittool/internal/render"
)

type fileColumns struct {
	path    string
	columns []table.Column
}

// otherSchemas finds the files that have a column of another type than the job asked for, or than most files have.
// A column that is only missing or new is no fault: tables grow that way.
func (f *findings) otherSchemas() (suspects []Suspect) {
	if f.task != nil && (!f.task.HasFailure() || failure.Of(f.task.LastError()).Kind == failure.Record) {
		return nil // its reader got as far as the records
	}
	counts := map[string]map[string]int{}
	for _, file := range f.footers {
		for _, c := range file.columns {
			name := strings.ToLower(c.Name)
			if counts[name] == nil {
				counts[name] = map[string]int{}
			}
			counts[name][outer(c.Type)]++
		}
	}
	for _, file := range f.footers {
		for _, c := range file.columns {
			if how := f.differs(c, counts[strings.ToLower(c.Name)]); how != "" {
				message := fmt.Sprintf("Its column %s is %s, and %s.", c.Name, c.Type, how)
				suspects = append(suspects, Suspect{Path: file.path, Evidence: Schema, Message: message})
				break
			}
		}
	}
	return suspects
}

func (f *findings) differs(c table.Column, types map[string]int) string {
	if f.task != nil && f.stage.Schema != "" {
		asked := askedFor(f.stage.Schema, c.Name)
		if asked == "" || asked == outer(c.Type) || slices.Contains(widenings, outer(c.Type)+" "+asked) {
			return ""
		}
		return "the job asked for " + asked
	}
	for other, count := range types {
		if 2*count > len(f.footers) && other != outer(c.Type) {
			return render.Count(count, "other file") + " have " + other
		}
	}
	return ""
}

// Some readers take the first type of each pair for the second.
var widenings = []string{
	"tinyint int", "smallint int", "int bigint", "int double", "float double", "binary string", "string binary",
	"timestamp timestamp_ntz", "timestamp_ntz timestamp",
}

// outer returns a type without those within it, since a struct may gain fields.
func outer(name string) string {
	name, _, _ = strings.Cut(name, "<")
	return name
}

// askedFor returns the type of a column at the top of a schema such as "struct<a:int,b:array<int>>", which may be cut.
func askedFor(schema, column string) string {
	schema = strings.TrimPrefix(schema, "struct<")
	depth, start := 0, 0
	for i, char := range schema {
		switch {
		case depth == 0 && (char == ',' || char == '>'):
			if name, asked, _ := strings.Cut(schema[start:i], ":"); strings.EqualFold(name, column) {
				return outer(asked)
			}
			start = i + 1
		case char == '<' || char == '(':
			depth++
		case char == '>' || char == ')':
			depth--
		}
	}
	return ""
}
