package page

import (
	"slices"
	"sort"
)

// keepFirst puts an item into a sorted list, after its equals, and keeps only the first few.
func keepFirst[T any](list []T, item T, few int, compare func(a, b T) int) []T {
	if len(list) == few && compare(list[few-1], item) <= 0 {
		return list
	}
	at := sort.Search(len(list), func(i int) bool { return compare(list[i], item) > 0 })
	return slices.Insert(list[:min(len(list), few-1)], at, item)
}
