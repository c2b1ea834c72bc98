package render

import (
	"math"
	"strconv"
	"strings"

	"splittool/format"
)

// A JSONStyle is a way of writing values on one line.
type JSONStyle struct {
	comma, colon string
	quoteBig     bool
}

var (
	// JSONRow is compact, with every integer a number.
	JSONRow = JSONStyle{",", ":", false}
	// JSONDocument is spaced for editing, with strings for the integers that jq would round.
	JSONDocument = JSONStyle{", ", ": ", true}
)

// AppendInt appends an integer.
func (st JSONStyle) AppendInt(dst []byte, v int64) []byte {
	if st.quoteBig && (v > 1<<53 || v < -1<<53) {
		return append(strconv.AppendInt(append(dst, '"'), v, 10), '"')
	}
	return strconv.AppendInt(dst, v, 10)
}

// AppendStrings appends a list of strings.
func (st JSONStyle) AppendStrings(dst []byte, list []string) []byte {
	dst = append(dst, '[')
	for i, s := range list {
		dst = AppendJSONString(st.separate(dst, i), s)
	}
	return append(dst, ']')
}

// AppendFields appends a split's fields as an object.
func (st JSONStyle) AppendFields(dst []byte, fields []format.Field) []byte {
	dst = append(dst, '{')
	for i := range fields {
		dst = append(AppendJSONString(st.separate(dst, i), fields[i].Name), st.colon...)
		dst = st.appendValue(dst, &fields[i])
	}
	return append(dst, '}')
}

func (st JSONStyle) appendValue(dst []byte, f *format.Field) []byte {
	switch f.Kind {
	case format.Int:
		return st.AppendInt(dst, f.Int)
	case format.String:
		return AppendJSONString(dst, f.Text)
	case format.Bytes:
		return AppendJSONHex(dst, f.Text)
	case format.Float:
		if v, _ := strconv.ParseFloat(f.Text, 64); math.IsNaN(v) || math.IsInf(v, 0) {
			return AppendJSONString(dst, f.Text)
		}
	case format.List:
		dst = append(dst, '[')
		for i := range f.Fields {
			dst = st.appendValue(st.separate(dst, i), &f.Fields[i])
		}
		return append(dst, ']')
	case format.Struct:
		return st.AppendFields(dst, f.Fields)
	case format.Nested:
		dst = AppendJSONString(append(append(dst, `{"class"`...), st.colon...), f.Text)
		dst = append(append(append(dst, st.comma...), `"fields"`...), st.colon...)
		return append(st.AppendFields(dst, f.Fields), '}')
	}
	return append(dst, f.String()...)
}

func (st JSONStyle) separate(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	return append(dst, st.comma...)
}

// JQPath writes keys and list indexes as jq does: .splits[3].fields.path
func JQPath(steps []string) string {
	var b strings.Builder
	for _, step := range steps[:min(len(steps), 24)] {
		if _, err := strconv.ParseUint(step, 10, 64); err == nil {
			b.WriteString("[" + step + "]")
		} else if step != "" && strings.Trim(strings.ToLower(step), "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
			b.WriteString("." + step)
		} else {
			b.WriteString("." + strconv.Quote(step))
		}
	}
	return b.String()
}
