// Package parallel does work on several cores, and keeps its order.
package parallel

import (
	"iter"
	"slices"
	"sync"
)

// InOrder calls work on up to workers items at a time, and use on the results in the items' order.
// It stops at the first error, without waiting for the work that is under way.
func InOrder[T, R any](items []T, workers int, work func(T) (R, error), use func(int, R) error) error {
	// Work may run this far ahead, so that one large job does not idle the others.
	return stream(slices.Values(items), min(workers, len(items)), 16*workers, work, use, new(sync.WaitGroup))
}

// Stream is [InOrder] for items that are made as they are needed. It holds no more than ahead of them.
// Only work runs on other goroutines, so items and use may share state. No work is under way when it returns.
func Stream[T, R any](items iter.Seq[T], workers, ahead int, work func(T) (R, error), use func(int, R) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	return stream(items, workers, ahead, work, use, &running)
}

func stream[T, R any](
	items iter.Seq[T], workers, ahead int, work func(T) (R, error), use func(int, R) error, running *sync.WaitGroup,
) error {
	type job struct {
		item  T
		value R
		done  chan error
	}
	todo, stop := make(chan *job, ahead), make(chan struct{})
	defer close(todo)
	defer close(stop)
	for range workers {
		running.Go(func() {
			for j := range todo {
				select {
				case <-stop:
					return
				default:
				}
				var err error
				j.value, err = work(j.item)
				j.done <- err
			}
		})
	}
	var waiting []*job
	used := 0
	useAllBut := func(n int) error {
		for ; len(waiting) > n; used++ {
			j := waiting[0]
			waiting = slices.Delete(waiting, 0, 1)
			if err := <-j.done; err != nil {
				return err
			}
			if err := use(used, j.value); err != nil {
				return err
			}
		}
		return nil
	}
	for item := range items {
		j := &job{item: item, done: make(chan error, 1)}
		waiting = append(waiting, j)
		todo <- j
		if err := useAllBut(ahead - 1); err != nil {
			return err
		}
	}
	return useAllBut(0)
}
