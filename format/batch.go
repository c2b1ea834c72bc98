package format

import (
	"errors"
	"io"
	"runtime"

	"splittool/internal/parallel"
)

// A Batch gathers what is wanted of some splits that follow one another, such as their rows or their sums.
type Batch interface {
	// Add takes in a split. It may run on any goroutine, beside the Add of another batch.
	Add(*Split)
	// Flush passes on what was added, and empties the batch. It runs on the caller's goroutine, in the order of the splits.
	Flush() error
}

const (
	batchSplits = 256
	batchBytes  = 16 << 10
	firstSplits = 1024 // fewer than this gain nothing from a second core
	mostWorkers = 4    // more would only wait for the one that cuts the runs
)

// InBatches is [Each] on several cores. It flushes all the splits before any damage.
// The first batch stays on the caller's goroutine, and gets every split that is very large.
//
// It uses one core unless src is a [Reader] of both files, or has a method Unwrap() Source that leads to one.
// Splits that have no notes and no inferred end may then pass the wrapper by.
func InBatches(src Source, newBatch func() Batch) error {
	batch := newBatch()
	// Runs end at anything odd. Each new try waits twice as long, so a job that is odd throughout loses nothing.
	for splits := firstSplits; ; splits *= 2 {
		if err := readHere(src, splits, batch); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if r := readerBehind(src); r != nil && r.canCut() && runtime.GOMAXPROCS(0) > 1 {
			if err := r.readRuns(newBatch); err != nil {
				return err
			}
		}
	}
}

// readHere reads n splits on this goroutine.
func readHere(src Source, n int, batch Batch) error {
	size := 0
	for i := 1; i <= n; i++ {
		s, err := src.Next()
		if err != nil {
			if err := batch.Flush(); err != nil {
				return err
			}
			return err
		}
		batch.Add(s)
		size += len(s.Record) + len(s.Entry) + len(s.Inputs)
		if i%batchSplits == 0 || size > batchBytes {
			if err := batch.Flush(); err != nil {
				return err
			}
			size = 0
		}
	}
	return batch.Flush()
}

func readerBehind(src Source) *Reader {
	for {
		switch s := src.(type) {
		case *Reader:
			return s
		case interface{ Unwrap() Source }:
			src = s.Unwrap()
		default:
			return nil
		}
	}
}

// readRuns reads runs on several cores, up to the first that is odd. r then stands before that one.
func (r *Reader) readRuns(newBatch func() Batch) error {
	workers := min(runtime.GOMAXPROCS(0), mostWorkers)
	var waiting, spare []*run
	r.meta.w.unread(r.next.Entry)
	r.meta.index--
	cut := func(yield func(*run) bool) {
		for {
			if len(spare) == 0 {
				spare = append(spare, r.newRun(newBatch()))
			}
			next := spare[0]
			if spare = spare[1:]; !r.cut(next) {
				return
			}
			if waiting = append(waiting, next); !yield(next) {
				return
			}
		}
	}
	err := parallel.Stream(cut, workers, 2*workers, (*run).read, func(_ int, done *run) error {
		r.splits.learn(done.splits)
		waiting, spare = waiting[1:], append(spare, done)
		return done.batch.Flush()
	})
	r.putBack(waiting)
	r.nextErr = r.meta.Next(r.next)
	if errors.Is(err, errOdd) {
		return nil
	}
	return err
}
