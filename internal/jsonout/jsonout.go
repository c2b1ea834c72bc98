// Package jsonout writes JSON that is safe to show in a terminal. The Append functions serve the
// hot paths, where a general encoder would cost more than the decoding does.
package jsonout

import (
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
)

// Write writes v as an indented document.
func Write(w io.Writer, v any) error {
	safeStrings := json.MarshalToFunc(func(enc *jsontext.Encoder, s string) error {
		return enc.WriteValue(AppendString(nil, s))
	})
	out, err := json.Marshal(v, json.WithMarshalers(safeStrings), json.Deterministic(true),
		jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
	if err == nil {
		_, err = w.Write(append(out, '\n'))
	}
	return err
}

// AppendString appends s in quotes, escaping more than JSON asks: all that a terminal would act on.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	if plain(s) {
		return append(append(dst, s...), '"')
	}
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case unicode.IsGraphic(r):
			dst = utf8.AppendRune(dst, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				dst = fmt.Appendf(dst, `\u%04x`, unit)
			}
		}
	}
	return append(dst, '"')
}

// plain reports whether s is printable ASCII without quotes or backslashes. It takes eight bytes at
// a time: a byte that is out of range, or zero after the XOR, sets its top bit.
func plain(s string) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; len(s) >= 8; s = s[8:] {
		x := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		if (x|(x+ones)|(x-ones*' ')|((x^ones*'"')-ones)|((x^ones*'\\')-ones))&tops != 0 {
			return false
		}
	}
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// AppendHex appends raw bytes as a string of hex digits.
func AppendHex(dst []byte, raw string) []byte {
	return append(hex.AppendEncode(append(dst, '"'), []byte(raw)), '"')
}

// A Style is a way of writing values on one line.
type Style struct {
	comma, colon string
	quoteBig     bool
}

var (
	// Row is compact, with every integer a number.
	Row = Style{",", ":", false}
	// Document is spaced for editing, with strings for the integers that jq would round.
	Document = Style{", ", ": ", true}
)

// AppendInt appends an integer.
func (st Style) AppendInt(dst []byte, v int64) []byte {
	if st.quoteBig && (v > 1<<53 || v < -1<<53) {
		return append(strconv.AppendInt(append(dst, '"'), v, 10), '"')
	}
	return strconv.AppendInt(dst, v, 10)
}

// AppendStrings appends a list of strings.
func (st Style) AppendStrings(dst []byte, list []string) []byte {
	dst = append(dst, '[')
	for i, s := range list {
		dst = AppendString(st.separate(dst, i), s)
	}
	return append(dst, ']')
}

// AppendFields appends a split's fields as an object.
func (st Style) AppendFields(dst []byte, fields []format.Field) []byte {
	dst = append(dst, '{')
	for i := range fields {
		dst = append(AppendString(st.separate(dst, i), fields[i].Name), st.colon...)
		dst = st.appendValue(dst, &fields[i])
	}
	return append(dst, '}')
}

func (st Style) appendValue(dst []byte, f *format.Field) []byte {
	switch f.Kind {
	case format.Int:
		return st.AppendInt(dst, f.Int)
	case format.String:
		return AppendString(dst, f.Text)
	case format.Bytes:
		return AppendHex(dst, f.Text)
	case format.Float:
		if v, _ := strconv.ParseFloat(f.Text, 64); math.IsNaN(v) || math.IsInf(v, 0) {
			return AppendString(dst, f.Text)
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
		dst = AppendString(append(append(dst, `{"class"`...), st.colon...), f.Text)
		dst = append(append(append(dst, st.comma...), `"fields"`...), st.colon...)
		return append(st.AppendFields(dst, f.Fields), '}')
	}
	return append(dst, f.String()...)
}

func (st Style) separate(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	if dst = append(dst, ','); len(st.comma) > 1 {
		dst = append(dst, ' ')
	}
	return dst
}

// Path spells keys and list indexes as jq does: .splits[3].fields.path
func Path(steps []string) string {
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
