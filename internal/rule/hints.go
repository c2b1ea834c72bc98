package rule

import (
	"errors"
	"slices"
	"sort"
	"strconv"

	"splittool/internal/conf"
)

// ErrSeveralHints says that the number of splits does not tell which number was asked for.
var ErrSeveralHints = errors.New("the old API does not save how many splits were asked for, and several numbers fit")

// HintsFor returns the numbers that the old API may have been asked for, given how many splits it made.
// It has one for each way in which the files are then cut.
func (c *Client) HintsFor(files Files, splits int) (hints []int, err error) {
	const most = 50
	asking := func(hint int) *Client { return c.With(map[string]string{conf.KeyMaps: strconv.Itoa(hint)}) }
	leastFor := func(splits int) int { // a larger hint never gives fewer splits
		return 1 + sort.Search(2*splits, func(i int) bool {
			count, _ := asking(i + 1).Count(files)
			return count >= int64(splits)
		})
	}
	var largest int64 // a goal above every split that the blocks give changes nothing
	for file := range files {
		if !file.IsDir && c.CanSplit(file.Path) {
			largest = max(largest, min(file.Size, file.BlockSize))
		}
	}
	var goals []int64
	for hint, end := leastFor(splits), leastFor(splits+1); hint < end && len(hints) <= most; hint++ {
		if goal := min(totalSize(files)/int64(hint), largest); !slices.Contains(goals, goal) {
			goals, hints = append(goals, goal), append(hints, hint)
		} else if goal == largest && largest > 0 {
			hint = max(hint, int(min(totalSize(files)/largest, int64(end))))
		}
	}
	if len(hints) > most {
		return nil, ErrSeveralHints
	}
	return hints, nil
}
