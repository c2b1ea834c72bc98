package parallel

import (
	"errors"
	"runtime"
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

func TestStreamHoldsFewItemsAndStopsAtAnError(t *testing.T) {
	const ahead, bad = 4, 100
	made, used := 0, 0
	endless := func(yield func(int) bool) {
		for made = 1; yield(made - 1); made++ {
		}
	}
	err := Stream(endless, 2, ahead, func(n int) (int, error) {
		if n == bad {
			return 0, errors.ErrUnsupported
		}
		return n, nil
	}, func(i, n int) error {
		if i != used || n != used || made-used > ahead {
			t.Errorf("result %d is %d, with %d made and %d used", i, n, made, used)
		}
		used++
		return nil
	})
	if !errors.Is(err, errors.ErrUnsupported) || used != bad {
		t.Errorf("used %d, then %v", used, err)
	}
}

func TestStreamWaitsForWorkAfterAnError(t *testing.T) {
	begun, failed := make(chan struct{}), make(chan struct{})
	var finished atomic.Bool
	err := Stream(slices.Values([]int{0, 1}), 2, 4, func(n int) (int, error) {
		if n == 0 {
			<-begun
			return n, nil
		}
		close(begun)
		<-failed
		for range 1000 {
			runtime.Gosched()
		}
		finished.Store(true)
		return n, nil
	}, func(int, int) error {
		close(failed)
		return errors.ErrUnsupported
	})
	if !errors.Is(err, errors.ErrUnsupported) || !finished.Load() {
		t.Errorf("got %v; the second item was finished: %v", err, finished.Load())
	}
}
