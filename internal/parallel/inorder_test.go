package parallel

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestInOrderIsBoundedAndOrdered(t *testing.T) {
	const parallel = 3
	items := make([]int, 500)
	for i := range items {
		items[i] = i
	}
	var running atomic.Int32
	laterIsDone := make(chan struct{})
	var got []int
	err := InOrder(items, parallel, func(n int) (int, error) {
		defer running.Add(-1)
		if running.Add(1) > parallel {
			return 0, errors.New("too many at once")
		}
		switch n {
		case 0:
			<-laterIsDone
		case 10:
			close(laterIsDone)
		}
		return n, nil
	}, func(_, n int) error {
		got = append(got, n)
		return nil
	})
	if err != nil || !slices.Equal(got, items) {
		t.Errorf("got %v, %v", got, err)
	}
}
