// Package eventlog reads what Spark logged of an application: as a plan of its jobs, or as the tasks that ran.
package eventlog

import (
	"bufio"

	"splittool/internal/plan"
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
	skimmed      event  // hands each skimmed line to the listener, so that a line need not hold a whole event
}

// MayBe reports whether some text starts as an event log does.
func MayBe(head []byte) bool { return eventKey().Match(head) }

var eventKey = textfile.Pattern(`"Event"\s*:`)
