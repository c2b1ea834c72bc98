// Package parallel does work on several cores, and keeps its order.
package parallel

// InOrder calls work on up to workers items at a time, and use on the results in the items' order.
// It stops at the first error, without waiting for the work that is under way.
func InOrder[T, R any](items []T, workers int, work func(T) (R, error), use func(int, R) error) error {
	type result struct {
		value R
		err   error
	}
	// Work may run this far ahead, so that one large job does not idle the others.
	queue := make(chan chan result, 16*workers)
	slots := make(chan struct{}, workers)
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for _, item := range items {
			done := make(chan result, 1)
			select {
			case queue <- done:
			case <-stop:
				return
			}
			slots <- struct{}{}
			go func() {
				value, err := work(item)
				done <- result{value, err}
				<-slots
			}()
		}
	}()
	for i := range items {
		r := <-<-queue
		if r.err == nil {
			r.err = use(i, r.value)
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}
