package yarn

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
		first, err := parseMapTask(from)
		if err != nil {
			return err
		}
		last, err := parseMapTask(to)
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
