package decode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// ErrCutJSON says that a value stops before its end.
const ErrCutJSON = plan.InputError("the JSON is cut off")

// JSON decodes data, which starts on the given line of its file. Its errors are for the person who
// wrote the data: they give the line and the JSON path, and no Go types.
func JSON(data []byte, v any, line int, opts ...json.Options) error {
	// An empty object takes two bytes to write and hundreds to hold.
	if bytes.Count(data, []byte("{")) > plan.MaxObjects {
		return plan.Invalid("line %d: more than %s", line, render.Count(plan.MaxObjects, "JSON object"))
	}
	err := json.Unmarshal(data, v, opts...)
	lineOf := func(offset int64) int {
		return line + bytes.Count(bytes.TrimRight(data[:min(int(offset)+1, len(data))], " \t\r\n"), []byte("\n"))
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(e, io.ErrUnexpectedEOF) {
			return fmt.Errorf("line %d: %w", lineOf(e.ByteOffset), ErrCutJSON)
		}
		return plan.Invalid("line %d: not JSON: %v", lineOf(e.ByteOffset), e.Err)
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		path := cmp.Or(render.JQPath(slices.Collect(e.JSONPointer.Tokens())), ".")
		if errors.Is(e, json.ErrUnknownName) {
			return plan.Invalid("line %d: %s: unknown key; expected %s", lineOf(e.ByteOffset), path, keysOf(e.GoType))
		}
		return plan.Invalid("line %d: %s: expected %s", lineOf(e.ByteOffset), path, jsonTypes[e.GoType.Kind()])
	}
	return err
}

var jsonTypes = map[reflect.Kind]string{
	reflect.Int: "a whole number", reflect.Int64: "a whole number", reflect.Map: "an object", reflect.Array: "a list",
	reflect.String: "a string", reflect.Bool: "true or false",
	reflect.Slice: "a list", reflect.Struct: "an object",
}

func keysOf(t reflect.Type) string {
	var keys []string
	for field := range t.Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	last := len(keys) - 1
	return strings.Join(keys[:last], ", ") + " or " + keys[last]
}
