package diff

import (
	"cmp"
	"slices"

	"splittool/internal/figures"
)

// A FileChange is a file that the two jobs read differently.
type FileChange struct {
	Change Change  `json:"change"`
	Path   string  `json:"path"`
	A      *Extent `json:"a"`
	B      *Extent `json:"b"`
}

// An Extent is how one job reads a file.
type Extent struct {
	Ranges int   `json:"ranges"`
	Bytes  int64 `json:"bytes"`
	End    int64 `json:"end"` // of the last range: the file's size, if all is read
}

func (c *Comparison) compareFiles(d *Diff) {
	d.fileChanges = map[Change]int{}
	d.sameBytes = d.A.InputBytes > 0 && !c.A.placeholders && !c.B.placeholders
	changed := make([]int32, 0, c.files.Len())
	restA, restB := c.A.spans, c.B.spans
	for file := range int32(c.files.Len()) {
		a, b := restA.Take(file), restB.Take(file)
		if change := fileChange(a, b); change != "" {
			changed = append(changed, file)
			d.fileChanges[change]++
			d.sameBytes = d.sameBytes && sameBytes(a, b)
		}
	}
	slices.SortFunc(changed, c.files.Compare)
	d.Files = func(add func(FileChange) error) error {
		for _, file := range changed {
			a, b := spansOf(c.A.spans, file), spansOf(c.B.spans, file)
			if err := add(FileChange{fileChange(a, b), c.path(file), extent(a), extent(b)}); err != nil {
				return err
			}
		}
		return nil
	}
}

// fileChange compares the ranges that each job has of one file. It returns "" if they are the same.
func fileChange(a, b figures.Spans) Change {
	sameRange := func(x, y figures.Span) bool { return x.Start == y.Start && x.Length == y.Length }
	switch {
	case slices.EqualFunc(a, b, sameRange):
		return ""
	case len(a) == 0:
		return Added
	case len(b) == 0:
		return Removed
	case b.End() > a.End():
		return Grown
	case b.End() < a.End():
		return Shrunk
	}
	return Recut
}

// sameBytes reports whether a and b read each byte of a file equally often. The difference between
// the two goes up where a range of a starts or one of b ends, and down where one of b starts or one
// of a ends. So it is zero everywhere if those two lists of places are the same.
func sameBytes(a, b figures.Spans) bool {
	var up, down []int64
	for _, span := range a {
		up, down = append(up, span.Start), append(down, span.End())
	}
	for _, span := range b {
		up, down = append(up, span.End()), append(down, span.Start)
	}
	slices.Sort(up)
	slices.Sort(down)
	return slices.Equal(up, down)
}

func spansOf(sorted figures.Spans, file int32) figures.Spans {
	first, _ := slices.BinarySearchFunc(sorted, file, func(s figures.Span, file int32) int {
		return cmp.Compare(s.File, file)
	})
	rest := sorted[first:]
	return rest.Take(file)
}

func extent(spans figures.Spans) *Extent {
	if len(spans) == 0 {
		return nil
	}
	return &Extent{Ranges: len(spans), Bytes: spans.Bytes(), End: spans.End()}
}
