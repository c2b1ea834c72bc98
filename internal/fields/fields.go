// Package fields prepares a split's fields for showing: it opens the opaque ones, picks those that
// say what the task reads, and hides secrets.
package fields

import (
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/secret"
)

// All returns all of a split's fields, with what lies inside opaque ones.
// The split is not changed.
func All(s *format.Split, screen secret.Screen) []format.Field {
	return view{split: s, screen: screen}.body(s.Class, s.Details())
}

// summary is [All] with only those that say what the task reads.
func summary(s *format.Split, screen secret.Screen) []format.Field {
	return view{split: s, screen: screen, brief: true}.body(s.Class, s.Details())
}

// A view is one way of showing one split.
type view struct {
	split         *format.Split
	screen        secret.Screen
	brief         bool
	withoutRanges bool
}

// body prepares the fields of the split, or of one within it.
func (v view) body(className string, fields []format.Field) []format.Field {
	class, _ := v.split.LookupClass(className)
	switch class.Engine() {
	case format.MongoDB:
		fields = openMongo(fields, v.screen)
	case format.Elasticsearch:
		fields = openSettings(fields)
	case format.Iceberg:
		fields = v.withoutSerialization(fields)
	}
	if v.brief {
		fields = pick(fields, class.Shows())
	}
	if v.withoutRanges {
		fields = slices.DeleteFunc(slices.Clone(fields), isOfRange)
	}
	return v.group(fields)
}

// pick returns the named fields that have a value, or all fields if none has.
func pick(fields []format.Field, names []string) []format.Field {
	var picked []format.Field
	for _, name := range names {
		f := find(fields, name)
		if f.Kind != format.Null && (f.Kind < format.List || len(f.Fields) > 0) {
			picked = append(picked, f)
		}
	}
	if picked == nil {
		return fields
	}
	return picked
}

// find returns the field of the given name, or a null.
func find(fields []format.Field, name string) format.Field {
	for _, f := range fields {
		if f.Name == name {
			return f
		}
	}
	return format.Field{}
}

func (v view) group(fields []format.Field) []format.Field {
	shown := make([]format.Field, len(fields))
	for i, f := range fields {
		// A map is written as a key beside each value, or as a list of keys beside a list of values.
		switch f.Name {
		case "value":
			shown[i] = v.value(find(fields, "key").Text, f)
		case "values":
			shown[i] = v.values(find(fields, "keys").Fields, f)
		default:
			shown[i] = v.value(f.Name, f)
		}
	}
	return shown
}

func (v view) values(keys []format.Field, list format.Field) format.Field {
	if list.Kind != format.List || len(keys) != len(list.Fields) {
		return v.value(list.Name, list)
	}
	list.Fields = slices.Clone(list.Fields)
	for i, key := range keys {
		list.Fields[i] = v.value(key.Text, list.Fields[i])
	}
	return list
}

// value prepares one field. Its key says whether it is a secret.
func (v view) value(key string, f format.Field) format.Field {
	switch {
	case f.Kind == format.Nested:
		f.Fields = v.body(f.Text, f.Fields)
	case f.Kind == format.String && !v.screen.Open:
		f.Text = secret.Value(key, f.Text)
	case f.Kind > format.Bool && !v.screen.Open && secret.IsKey(key):
		return format.Field{Name: f.Name, Kind: format.String, Text: secret.Mask}
	case f.Kind == format.Bytes && !v.screen.Open:
		f.Text = secret.Blank(f.Text)
	case f.Kind >= format.List:
		f.Fields = v.group(f.Fields)
	}
	return f
}

// withoutSerialization drops the Java objects of an Iceberg split, which are large and may hold the
// job's settings. If the task could not be read, the URLs in it take its place.
func (v view) withoutSerialization(fields []format.Field) []format.Field {
	task := find(fields, "task")
	fields = slices.DeleteFunc(slices.Clone(fields), func(f format.Field) bool { return f.Kind == format.Bytes })
	if task.Kind != format.Bytes || len(fields) > 0 {
		return fields
	}
	urls := format.Field{Name: "urls_in_task", Kind: format.List}
	for _, text := range secret.Strings(task.Text, v.screen.Open) {
		if strings.Contains(text, ":/") {
			urls.Fields = append(urls.Fields, stringField("", text))
		}
	}
	return []format.Field{urls}
}

// openSettings turns Elasticsearch's settings, the text of a properties file, into a group.
func openSettings(fields []format.Field) []format.Field {
	at := slices.IndexFunc(fields, func(f format.Field) bool { return f.Name == "settings" && f.Kind == format.String })
	if at < 0 {
		return fields
	}
	settings := format.Field{Name: "settings", Kind: format.Struct}
	for line := range strings.Lines(fields[at].Text) {
		key, value, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		if ok && !strings.HasPrefix(key, "#") {
			settings.Fields = append(settings.Fields, stringField(key, unescapeProperty.Replace(value)))
		}
	}
	return slices.Replace(slices.Clone(fields), at, at+1, settings)
}

var unescapeProperty = strings.NewReplacer(`\\`, `\`, `\:`, ":", `\=`, "=", `\#`, "#", `\!`, "!", `\ `, " ")

func stringField(name, text string) format.Field {
	return format.Field{Name: name, Kind: format.String, Text: strings.ToValidUTF8(text, "\uFFFD")}
}
