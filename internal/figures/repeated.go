package figures

import (
	"strings"

	"splittool/format"
)

// Repeated follows the largest field of large splits, to see whether each one repeats it.
type Repeated struct {
	Field                string
	Times                int
	FieldBytes, AllBytes int64

	text string
}

const largeSplit = 8 << 10

func (r *Repeated) add(largest format.Field) {
	if r.Times == 0 {
		r.Field, r.text = largest.Name, strings.Clone(largest.Text)
	}
	if largest.Text == r.text {
		r.Times++
		r.FieldBytes += int64(len(r.text))
	}
}

func largestField(fields []format.Field) (largest format.Field) {
	for _, f := range fields {
		if f.Fields != nil {
			f = largestField(f.Fields)
		}
		if len(f.Text) > len(largest.Text) {
			largest = f
		}
	}
	return largest
}
