package hadoop

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tasks are map tasks that a user chose, as ranges of indexes.
type Tasks [][2]int

// Add adds tasks by index ("7"), range ("3-9", "100-") or id, with commas between several.
func (t *Tasks) Add(spec string) error {
	for part := range strings.SplitSeq(TrimPasted(spec), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		} else if strings.TrimSpace(to) == "" {
			to = strconv.Itoa(math.MaxInt32)
		}
		first, err := ParseMapTask(from)
		if err != nil {
			return err
		}
		last, err := ParseMapTask(to)
		if err != nil {
			return err
		}
		if last < first {
			return fmt.Errorf("expected a range from low to high, such as 3-9, found %q", part)
		}
		*t = append(*t, [2]int{first, last})
	}
	return nil
}

// Has reports whether a task was chosen.
func (t Tasks) Has(index int) bool {
	return slices.ContainsFunc(t, func(r [2]int) bool { return r[0] <= index && index <= r[1] })
}

// Last returns the highest index that was chosen, or -1.
func (t Tasks) Last() int {
	last := -1
	for _, r := range t {
		last = max(last, r[1])
	}
	return last
}

// Within fails if a task that was chosen, or the first of a range, is not among so many.
func (t Tasks) Within(count int) error {
	for _, r := range t {
		if r[0] >= count && count > 0 {
			return fmt.Errorf("the job has no task %d; its last is m_%06d", r[0], count-1)
		} else if r[0] >= count {
			return fmt.Errorf("the job has no task %d, nor any other", r[0])
		}
	}
	return nil
}
