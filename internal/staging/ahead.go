package staging

import (
	"splittool/format"
	"splittool/internal/relay"
)

// Jobs of this size and more are decoded ahead of their use.
const aheadFrom = 1 << 20

// An ahead is a source that decodes on another goroutine. Rest must wait until Next has failed.
type ahead struct {
	format.Source
	relay  *relay.Relay[batch]
	splits []format.Split // decoded, and not yet given
	err    error          // that follows them
}

// A batch holds copies of splits, whose own memory the reader reuses. Strings need no copying.
type batch struct {
	splits []format.Split
	fields []format.Field
	texts  []string
	inputs []format.Range
	notes  []format.Error
}

func readAhead(src format.Source, detail Detail) *ahead {
	const batchBytes = 128 << 10 // of the files; larger ones cost memory and gain nothing
	return &ahead{Source: src, relay: relay.Start(func(b *batch) error {
		*b = batch{b.splits[:0], b.fields[:0], b.texts[:0], b.inputs[:0], b.notes[:0]}
		for size := 0; size < batchBytes; {
			s, err := src.Next()
			if err != nil {
				return err
			}
			if detail == Ranges && len(s.Inputs) > 0 {
				s.Fields = nil
			}
			b.add(s)
			size += len(s.Record) + len(s.Entry) + 64 + len(s.Inputs)
		}
		return nil
	})}
}

func (b *batch) add(s *format.Split) {
	b.splits = append(b.splits, *s)
	c := &b.splits[len(b.splits)-1]
	c.Locations, c.Inputs = keep(&b.texts, s.Locations), keep(&b.inputs, s.Inputs)
	if len(s.Classes)+len(s.Notes)+len(s.Fields) > 0 {
		c.Classes, c.Notes, c.Fields = keep(&b.texts, s.Classes), keep(&b.notes, s.Notes), b.keepFields(s.Fields)
	}
}

func (b *batch) keepFields(fields []format.Field) []format.Field {
	kept := keep(&b.fields, fields)
	for i := range kept {
		if len(kept[i].Fields) > 0 {
			kept[i].Fields = b.keepFields(kept[i].Fields)
		}
	}
	return kept
}

// keep appends items to a store, and returns the copy.
func keep[T any](store *[]T, items []T) []T {
	if len(items) == 0 {
		return nil
	}
	all := *store
	for i := range items { // there are few, for which this is faster than one append
		all = append(all, items[i])
	}
	*store = all
	return all[len(all)-len(items) : len(all) : len(all)]
}

func (a *ahead) Next() (*format.Split, error) {
	for len(a.splits) == 0 {
		if a.err != nil {
			return nil, a.err
		}
		var b *batch
		b, a.err = a.relay.Next()
		a.splits = b.splits
	}
	s := &a.splits[0]
	a.splits = a.splits[1:]
	return s, nil
}
