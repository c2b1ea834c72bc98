// Package eventlog reads what Spark logged of an application: as a plan of its jobs, or as the tasks that ran.
package eventlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/decode"
	"splittool/internal/textfile"
)

// A Source is a log, which it hands to a reader one file after another.
type Source func(*Reader) error

// File is the source of a log of one file.
func File(in *bufio.Reader) Source { return func(r *Reader) error { return r.read(in, true) } }

// Plan plans a log. If the log is damaged, it returns the plan up to the damage along with the error.
func Plan(src Source, opts plan.Options) (*plan.Plan, error) {
	l := newLog(opts)
	r := &Reader{listener: l}
	err := src(r)
	l.warnings, l.trimmed = r.warnings, r.trimmed
	if l.version == "" {
		l.version = r.version
	}
	return l.plan(err)
}

// Read returns the application of a log. With an error, it has what came before it.
func Read(src Source) (*Application, error) {
	a := newApplication()
	r := &Reader{listener: a, needsMetrics: a.hasSeveralScans}
	err := src(r)
	a.Warnings = r.warnings
	a.finish()
	return a, err
}

// A listener takes the events of the types that it wants.
type listener interface {
	wants(kind string) bool
	take(*event) error
}

// A Reader decodes the lines of a log for its listener.
type Reader struct {
	listener
	needsMetrics func(stage int) bool // whether to decode the accumulators of a stage's tasks; may be nil
	warnings     []string
	trimmed      bool   // the log's first parts are gone
	version      string // if the name of a file gives it
}

// read takes in one file of the log. If it is the last, Spark may still be writing it.
func (r *Reader) read(in *bufio.Reader, last bool) error {
	var line []byte
	for number := 1; ; number++ {
		var end error
		line, end = r.nextEvent(in, line[:0])
		_, cut := errors.AsType[decode.CutError](end)
		if end != nil && !cut && !errors.Is(end, io.EOF) {
			return fmt.Errorf("line %d: %w", number, end)
		}
		text := bytes.TrimSpace(line)
		if string(text) == "{" && end == nil {
			return plan.Invalid("line %d: expected one event on each line; jq -c . puts them back that way", number)
		}
		err := r.takeLine(text, number)
		switch {
		case errors.Is(err, decode.ErrCutJSON) && end != nil && last, err == nil && cut && last:
			r.warnings = append(r.warnings, fmt.Sprintf("the log stops in the middle of line %d", number))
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

// takeLine takes in the event on one line.
func (r *Reader) takeLine(line []byte, number int) error {
	if len(line) == 0 {
		return nil
	}
	var e event
	// Spark writes a lone surrogate as it finds it.
	err := decode.JSON(r.trim(line), &e, number, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if !r.wants(e.Type) && e.Type != "" {
		return nil // another program's event may use our keys in its own way
	}
	if err != nil || e.Type == "" {
		return err
	}
	if err := r.take(&e); err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

// trim cuts out of a task's end, as Spark writes it, the parts that are large and of no use here.
// A key cannot be mistaken for text, as a quote within a string has a backslash before it.
func (r *Reader) trim(line []byte) []byte {
	rest, isEnd := bytes.CutPrefix(line, []byte(`{"Event":"SparkListenerTaskEnd","Stage ID":`))
	if !isEnd {
		return line
	}
	var stage int
	for ; len(rest) > 0 && '0' <= rest[0] && rest[0] <= '9'; rest = rest[1:] {
		stage = 10*stage + int(rest[0]-'0')
	}
	from := bytes.Index(line, []byte(`,"Accumulables":[`))
	to := bytes.LastIndex(line, []byte(`},"Task Metrics":{`))
	if from < 0 || to < from || r.needsMetrics != nil && r.needsMetrics(stage) {
		return line
	}
	return append(line[:from], line[to:]...)
}

// nextEvent appends the next line to buf, unless its start shows an event of no use here.
func (r *Reader) nextEvent(in *bufio.Reader, buf []byte) ([]byte, error) {
	chunk, err := in.ReadSlice('\n')
	rest, typed := bytes.CutPrefix(chunk, []byte(`{"Event":"`))
	name, _, whole := bytes.Cut(rest, []byte(`"`))
	keep := !typed || !whole || r.wants(string(name))
	isPlan := bytes.HasPrefix(name, []byte(sqlEvent))
	for ; ; chunk, err = in.ReadSlice('\n') {
		if keep {
			buf = append(buf, chunk...)
		}
		if len(buf) > plan.MaxText && !isPlan {
			return nil, plan.Invalid("an event of more than %s", render.Size(plan.MaxText))
		} else if len(buf) > plan.MaxText { // its scans then stay unknown
			r.warnings = append(r.warnings, "passed over a query's plan of more than "+render.Size(plan.MaxText))
			buf, keep = buf[:0], false
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return buf, err
		}
	}
}

// MayBe reports whether some text starts as an event log does.
func MayBe(head []byte) bool { return eventKey().Match(head) }

var eventKey = textfile.Pattern(`"Event"\s*:`)
