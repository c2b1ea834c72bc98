package fields

import (
	"strings"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// Describe says what a split reads that has no file range: its main fields, or its readable strings.
func Describe(s *format.Split, screen secret.Screen) []string {
	var parts []string
	if !s.Raw {
		eachField(summary(s, screen), func(f *format.Field) { parts = append(parts, fieldText(f)) })
		return parts
	}
	parts = append(parts, "("+render.Count(len(s.Body), "raw byte")+")")
	for _, run := range secret.Strings(s.Body, screen.Open) {
		parts = append(parts, `"`+run+`"`)
	}
	return parts
}

// BesidesRanges describes, each once, the fields of a split that its ranges and [Files] leave out.
// It returns nil for a split with no range.
func BesidesRanges(s *format.Split, screen secret.Screen) []string {
	if len(s.Inputs) == 0 {
		return nil
	}
	var parts []string
	seen := map[string]bool{}
	v := view{split: s, screen: screen, brief: true, withoutRanges: true}
	eachField(v.body(s.Class, s.Details()), func(f *format.Field) {
		text := fieldText(f)
		if !seen[text] {
			parts = append(parts, text)
		}
		seen[text] = true
	})
	return parts
}

func isOfRange(f format.Field) bool {
	switch strings.TrimSuffix(f.Name, "s") {
	case "path", "start", "length", "log_file":
		return true
	}
	return false
}

// eachField visits each field. For a split within the split, it visits the fields of that.
func eachField(fields []format.Field, visit func(*format.Field)) {
	for i := range fields {
		f := &fields[i]
		listsSplits := f.Kind == format.List && len(f.Fields) > 0 && f.Fields[0].Kind == format.Nested
		if f.Kind == format.Nested || listsSplits {
			eachField(f.Fields, visit)
		} else {
			visit(f)
		}
	}
}

func fieldText(f *format.Field) string {
	if f.Kind == format.String && (f.Text == "" || strings.Contains(f.Text, " ")) {
		return f.Name + `="` + f.Text + `"`
	}
	return f.Name + "=" + f.String()
}
