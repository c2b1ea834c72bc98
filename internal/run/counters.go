package run

import (
	"encoding/binary"
	"iter"
)

// Counters are all the numbers that an attempt reported. The zero value has none.
// Most attempts of a run have the same names, so they share one list of them.
type Counters struct {
	Names  *[]CounterName
	Values []byte // one varint for each name
}

// A CounterName names a counter within its group.
type CounterName struct{ Group, Name string }

// All yields the counters. Those of a group are together.
func (c Counters) All() iter.Seq2[CounterName, int64] {
	return func(yield func(CounterName, int64) bool) {
		for i, rest := 0, c.Values; len(rest) > 0; i++ {
			value, size := binary.Varint(rest)
			if rest = rest[size:]; !yield((*c.Names)[i], value) {
				return
			}
		}
	}
}

// Get returns a counter's value, or Unknown.
func (c Counters) Get(group, name string) int64 {
	for counter, value := range c.All() {
		if counter.Name == name && counter.Group == group {
			return value
		}
	}
	return Unknown
}
