package parallel

import (
	"errors"
	"sync"
)

// InPieces is for work whose results are too large to hold whole. It calls work on up to workers items at a time, and use
// on all that they give, in order. The work on an item may get ahead results in front of use.
// It stops at the first error, after the results that came before it.
func InPieces[T, R any](items []T, workers, ahead int, work func(item T, give func(R) error) error, use func(R) error) error {
	type stream struct {
		results chan R
		err     error // set before results is closed
	}
	var running sync.WaitGroup
	defer running.Wait()
	stop := make(chan struct{})
	defer close(stop)
	var started []*stream
	for i := range items {
		for len(started) < workers && i+len(started) < len(items) {
			s, item := &stream{results: make(chan R, ahead)}, items[i+len(started)]
			started = append(started, s)
			running.Go(func() {
				defer close(s.results)
				s.err = work(item, func(result R) error {
					select {
					case s.results <- result:
						return nil
					case <-stop:
						return errStopped
					}
				})
			})
		}
		for result := range started[0].results {
			if err := use(result); err != nil {
				return err
			}
		}
		if started[0].err != nil {
			return started[0].err
		}
		started = started[1:]
	}
	return nil
}

var errStopped = errors.New("no more results are wanted")
