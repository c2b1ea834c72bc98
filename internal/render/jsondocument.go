package render

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes v as an indented document. It writes as it goes, so a [JSONList] in v is never
// held in memory. An error from w or from such a list is returned as it is, and the document is
// then incomplete. The given marshalers come before its own.
func WriteJSON(w io.Writer, v any, first ...*json.Marshalers) error {
	safeStrings := json.MarshalToFunc(func(enc *jsontext.Encoder, s *string) error {
		return enc.WriteValue(AppendJSONString(enc.AvailableBuffer(), *s))
	})
	out := bufio.NewWriterSize(w, 64<<10)
	err := json.MarshalWrite(out, v, json.WithMarshalers(json.JoinMarshalers(append(first, safeStrings)...)), json.Deterministic(true),
		jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true),
		jsontext.AllowDuplicateNames(true)) // some names come from a file
	if err == nil {
		err = out.WriteByte('\n')
	}
	if failed, ok := errors.AsType[listError](err); ok {
		err = failed.error
	}
	return cmp.Or(out.Flush(), err) // bufio keeps w's first error
}

// A JSONList is a list that [WriteJSON] writes one item at a time. The function calls add for each
// item, and stops at the first error. A nil JSONList is an empty list.
//
// Fields are written in order. So a later field of the document may point to totals that the
// function works out.
type JSONList[T any] func(add func(T) error) error

// MarshalJSONTo is how the JSON library asks for the list.
func (list JSONList[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	if list != nil {
		var current T // one copy on the heap, not one for each item
		err := list(func(item T) error {
			current = item
			return json.MarshalEncode(enc, &current)
		})
		if _, nested := errors.AsType[listError](err); nested {
			return err
		}
		if err != nil {
			return listError{err}
		}
	}
	return enc.WriteToken(jsontext.EndArray)
}

// A listError marks a list's own error, so that WriteJSON can drop the words that the library adds.
type listError struct{ error }

// NullIf returns a value for JSON, which is null if it equals none.
func NullIf[T comparable](value, none T) *T {
	if value == none {
		return nil
	}
	return &value
}
