package eventlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"

	"splittool/internal/parallel"
	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/decode"
)

const (
	batchBytes = 256 << 10
	batchLines = 128
	largeBatch = 4 * batchBytes // nothing is read ahead of one, so that only one is in memory
	maxWorkers = 4              // reading cannot keep more of them busy
)

// A batch is some lines in a row, which one worker decodes.
type batch struct {
	text  []byte
	lines []line
}

type line struct {
	number   int
	from, to int   // in the batch's text
	end      error // why no line follows
	tooLarge bool  // a query's plan that was passed over

	skimmed taskEvent
	full    *event // nil if skimming was enough
	err     error
}

// read takes in one file of the log. If it is the last, Spark may still be writing it.
func (r *Reader) read(in *bufio.Reader, last bool) error {
	var spare []*batch
	number, ended := 1, false
	batches := func(yield func(*batch) bool) {
		for large := false; !ended && !large; {
			b := new(batch)
			if n := len(spare) - 1; n >= 0 {
				b, spare = spare[n], spare[:n]
			}
			ended = r.fill(b, in, number)
			number, large = number+len(b.lines), len(b.text) > largeBatch
			if !yield(b) {
				return
			}
		}
	}
	take := func(_ int, b *batch) error {
		for i := range b.lines {
			if err := r.takeLine(b, &b.lines[i], last); err != nil {
				return err
			}
		}
		if len(b.text) <= largeBatch {
			spare = append(spare, b)
		}
		return nil
	}
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	for !ended {
		if err := parallel.Stream(batches, workers, 4*workers, (*batch).decode, take); err != nil {
			return err
		}
	}
	return nil
}

// fill reads lines into b, starting with the one of that number. It reports whether they are the last.
func (r *Reader) fill(b *batch, in *bufio.Reader, number int) bool {
	b.text, b.lines = b.text[:0], b.lines[:0]
	for len(b.text) < batchBytes && len(b.lines) < batchLines {
		l := line{number: number + len(b.lines), from: len(b.text)}
		l.tooLarge, l.end = r.appendEvent(b, in)
		l.to = len(b.text)
		if b.lines = append(b.lines, l); l.end != nil {
			return true
		}
	}
	return false
}

// appendEvent appends the next line to b's text, unless its start shows an event of no use here.
func (r *Reader) appendEvent(b *batch, in *bufio.Reader) (tooLarge bool, err error) {
	chunk, err := in.ReadSlice('\n')
	rest, typed := bytes.CutPrefix(chunk, []byte(`{"Event":"`))
	name, _, whole := bytes.Cut(rest, []byte(`"`))
	keep := !typed || !whole || r.wants(string(name))
	isPlan := bytes.HasPrefix(name, []byte(sqlEvent))
	for from := len(b.text); ; chunk, err = in.ReadSlice('\n') {
		if keep {
			b.text = append(b.text, chunk...)
		}
		if len(b.text)-from > plan.MaxText {
			b.text = bytes.Clone(b.text[:from])
			if !isPlan {
				return false, plan.Invalid("an event of more than %s", render.Size(plan.MaxText))
			}
			keep, tooLarge = false, true // its scans then stay unknown
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return tooLarge, err
		}
	}
}

func (b *batch) textOf(l *line) []byte { return bytes.TrimSpace(b.text[l.from:l.to]) }

// decode keeps each error with its line, so that the lines before it still count.
func (b *batch) decode() (*batch, error) {
	for i := range b.lines {
		l := &b.lines[i]
		if text := b.textOf(l); len(text) > 0 && !l.skimmed.skim(text) {
			l.decodeFully(text)
		}
	}
	return b, nil
}

func (l *line) decodeFully(text []byte) {
	l.full = new(event)
	l.err = decode.JSON(text, l.full, l.number, decode.Lenient)
}

// takeLine takes in a line's event, and deals with the way that the line ends.
func (r *Reader) takeLine(b *batch, l *line, last bool) error {
	if l.tooLarge {
		r.warnings = append(r.warnings, "passed over a query's plan of more than "+render.Size(plan.MaxText))
	}
	_, cut := errors.AsType[decode.CutError](l.end)
	if l.end != nil && !cut && !errors.Is(l.end, io.EOF) {
		return fmt.Errorf("line %d: %w", l.number, l.end)
	}
	text := b.textOf(l)
	if string(text) == "{" && l.end == nil {
		return plan.Invalid("line %d: expected one event on each line; jq -c . puts them back that way", l.number)
	}
	err := r.takeEvent(l, text)
	switch {
	case errors.Is(err, decode.ErrCutJSON) && l.end != nil && last, err == nil && cut && last:
		r.warnings = append(r.warnings, fmt.Sprintf("the log stops in the middle of line %d", l.number))
	case err != nil:
		return err
	case cut:
		return fmt.Errorf("line %d: %w", l.number, l.end)
	}
	return nil
}

func (r *Reader) takeEvent(l *line, text []byte) error {
	e := &r.skimmed
	e.taskEvent = l.skimmed
	// Only the events before a task's end tell whether its accumulators are of use.
	if l.full == nil && e.Type == "SparkListenerTaskEnd" && r.needsMetrics != nil && r.needsMetrics(e.StageID) {
		l.decodeFully(text)
	}
	if l.full != nil {
		e = l.full
		if r.needsMetrics == nil || !r.needsMetrics(e.StageID) {
			e.Task.Metrics = nil // as if skimmed, so that spacing changes nothing
		}
	}
	if !r.wants(e.Type) && e.Type != "" {
		return nil // another program's event may use our keys in its own way
	}
	if l.err != nil || e.Type == "" {
		return l.err
	}
	if err := r.take(e); err != nil {
		return fmt.Errorf("line %d: %w", l.number, err)
	}
	return nil
}
