// Package eventlog builds a plan from what Spark logged of its jobs, stages and tasks.
package eventlog

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/decode"
)

// Read plans a log of one file. If the log is damaged, it returns the plan up to the damage along
// with the error.
func Read(in *bufio.Reader, opts plan.Options) (*plan.Plan, error) {
	l := newLog(opts)
	return l.plan(l.read(in, true))
}

// read takes in one file of the log. If it is the last, Spark may still be writing it.
func (l *log) read(in *bufio.Reader, last bool) error {
	var line []byte
	for number := 1; ; number++ {
		var end error
		line, end = nextEvent(in, line[:0])
		_, cut := errors.AsType[decode.CutError](end)
		if end != nil && !cut && !errors.Is(end, io.EOF) {
			return fmt.Errorf("line %d: %w", number, end)
		}
		text := bytes.TrimSpace(line)
		if string(text) == "{" && end == nil {
			return plan.Invalid("line %d: expected one event on each line; jq -c . puts them back that way", number)
		}
		err := l.take(text, number)
		switch {
		case errors.Is(err, decode.ErrCutJSON) && end != nil && last, err == nil && cut && last:
			l.warnings = append(l.warnings, fmt.Sprintf("the log stops in the middle of line %d", number))
		case err != nil:
			return err
		case cut:
			return fmt.Errorf("line %d: %w", number, end)
		}
		if end != nil {
			return nil
		}
	}
}

// take takes in the event on one line.
func (l *log) take(line []byte, number int) error {
	if len(line) == 0 {
		return nil
	}
	var e event
	// Spark writes a lone surrogate as it finds it.
	err := decode.JSON(line, &e, number, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	handle := handlers[e.Type]
	if handle == nil && e.Type != "" {
		return nil // another program's event may use our keys in its own way
	}
	if err != nil || handle == nil {
		return err
	}
	l.now++
	if err := cmp.Or(handle(l, &e), l.Check()); err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

// nextEvent appends the next line to buf, unless its start shows an event of no use here:
// those of Spark SQL can take hundreds of megabytes.
func nextEvent(in *bufio.Reader, buf []byte) ([]byte, error) {
	chunk, err := in.ReadSlice('\n')
	rest, typed := bytes.CutPrefix(chunk, []byte(`{"Event":"`))
	name, _, whole := bytes.Cut(rest, []byte(`"`))
	keep := !typed || !whole || handlers[string(name)] != nil
	for ; ; chunk, err = in.ReadSlice('\n') {
		if keep {
			buf = append(buf, chunk...)
		}
		if len(buf) > plan.MaxText {
			return nil, plan.Invalid("an event of more than %s", render.Size(plan.MaxText))
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return buf, err
		}
	}
}
