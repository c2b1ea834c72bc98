package format

import (
	"cmp"
	"io"
	"slices"
	"strings"
)

const (
	batches     = 4
	batchSplits = 256
	batchBytes  = 128 << 10 // of the two files, as the entries claim
	// A few bytes can inflate to millions of values, so splits that hold this much memory are
	// handed over without waiting for the rest of their batch.
	heavyBytes = 2 << 20
	fieldBytes = 72
)

// A batch is a run of splits with the memory that they share. Whatever outgrows that is allocated.
//
// Memory that moves between cores costs more than decoding does. So only places go to the goroutine
// that reads records, and only records come back.
type batch struct {
	size    int
	entries [batchSplits]entry
	places  [batchSplits]place
	records [batchSplits]Split

	hosts  [4 * batchSplits]string
	inputs [2 * batchSplits]Range
	fields [6 * batchSplits]Field
}

// A stretch is the finished part of a batch, nearly always all of it.
type stretch struct {
	from, to int
	err      error // that follows it
}

// An ahead sends batches round: Next reads their entries, another goroutine reads their records,
// and Next gives them out. Records are about as much work as entries and printing together.
type ahead struct {
	batches []*batch // the oldest first
	todo    chan *batch
	done    chan stretch
	quit    chan struct{}

	stretch     // of the oldest batch
	given   int // the position in that batch of the next split
}

// ReadAhead makes r decode records on another goroutine, which pays from some thousands of splits.
// Rest must then wait until Next has failed. Call stop once, before closing the files; Next fails
// from then on.
func (r *Reader) ReadAhead() (stop func()) {
	if r.ahead != nil || r.splits == nil || cmp.Or(r.headerErr, r.err) != nil {
		return func() { r.err = cmp.Or(r.err, io.ErrClosedPipe) }
	}
	a := &ahead{todo: make(chan *batch, batches), done: make(chan stretch, batches-1), quit: make(chan struct{})}
	r.ahead = a
	go r.readRecords()
	for range batches {
		r.send(new(batch))
	}
	return func() {
		close(a.quit)
		close(a.todo)
		for range a.done {
		}
		r.err = cmp.Or(r.err, io.ErrClosedPipe)
	}
}

// send reads entries into a batch, and passes it on.
func (r *Reader) send(b *batch) {
	hosts := b.hosts[:0]
	b.size = 0
	for bytes := int64(0); bytes < batchBytes && b.size < batchSplits; {
		e, at := &b.entries[b.size], &b.places[b.size]
		b.size++
		e.hosts = hosts
		r.readEntry(e, at)
		if at.err != nil {
			break
		}
		hosts = cutRoom(&e.hosts)
		bytes += int64(len(e.raw)) + min(max(at.end-at.start, 0), batchBytes)
	}
	r.ahead.batches = append(r.ahead.batches, b)
	r.ahead.todo <- b
}

func (r *Reader) readRecords() {
	a, d := r.ahead, &r.splits.codec.dec
	defer close(a.done)
	for b := range a.todo {
		d.arena = b.fields[:0]
		inputs, from, weight := b.inputs[:0], 0, 0
		size := b.size // once its last stretch is handed over, the batch is Next's
		for i := range size {
			s := &b.records[i]
			s.Inputs = inputs
			if err := r.readRecord(s, &b.places[i]); err != nil {
				a.handOver(stretch{from, i, err})
				return
			}
			inputs, d.arena = cutRoom(&s.Inputs), d.arena[len(d.arena):]
			weight += len(s.Record) + d.inflated + d.values*fieldBytes
			s.Classes = slices.Clone(s.Classes) // the decoder reuses their memory
			if i+1 < size && weight < heavyBytes {
				continue
			}
			if !a.handOver(stretch{from: from, to: i + 1}) {
				return
			}
			// Memory shared with these splits would keep them, and through them the next, alive.
			d.arena, inputs, from, weight = nil, nil, i+1, 0
		}
	}
}

func (a *ahead) handOver(s stretch) (goOn bool) {
	select {
	case a.done <- s:
		return true
	case <-a.quit:
		return false
	}
}

func (r *Reader) nextAhead() error {
	a := r.ahead
	for a.given == a.to {
		b := a.batches[0]
		clear(b.entries[a.from:a.to])
		clear(b.records[a.from:a.to])
		if a.err != nil {
			r.unread = a.unread()
			return a.err
		}
		if a.to == b.size {
			a.batches = a.batches[1:]
			r.send(b)
		}
		a.stretch = <-a.done
		a.given = a.from
	}
	b := a.batches[0]
	r.split = b.records[a.given]
	if r.meta != nil {
		r.split.join(&b.entries[a.given])
	}
	a.given++
	return nil
}

// unread returns the entries that were not given out.
func (a *ahead) unread() string {
	var raw strings.Builder
	for _, b := range a.batches {
		for i := range b.size {
			raw.WriteString(b.entries[i].raw)
		}
	}
	return raw.String()
}

// cutRoom takes a slice's spare capacity away, and returns it.
func cutRoom[T any](used *[]T) []T {
	all := *used
	*used = slices.Clip(all)
	return all[len(all):]
}
