package cli

import (
	"fmt"
	"io"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
)

// refuseOtherJob catches a task's id that was pasted from the log of a different job.
func (r *run) refuseOtherJob(jobID func() string) error {
	for part := range strings.SplitSeq(strings.Join(r.tasks(), ","), ",") {
		asked, _ := hadoop.ParseID(part)
		if asked.Cluster == "" {
			continue
		}
		if here := jobID(); here != "" && here != asked.Job() {
			return fmt.Errorf("the task is of %s, but this job is %s; for its task of the same number, give --task %d",
				asked.Job(), here, asked.Task)
		}
	}
	return nil
}

// withTasks returns a source that fails if it lacks a task that was asked for.
func (r *run) withTasks(all format.Source) format.Source {
	var asked hadoop.Tasks
	for _, spec := range r.tasks() {
		_ = asked.Add(spec) // it has been read once already
	}
	if asked == nil {
		return all
	}
	return &havingTasks{Source: all, asked: asked}
}

type havingTasks struct {
	format.Source
	asked hadoop.Tasks
	read  int
}

func (h *havingTasks) Header() (format.Header, error) {
	header, err := h.Source.Header()
	if err == nil && header.Count >= 0 {
		err = h.asked.Within(header.Count)
	}
	return header, err
}

func (h *havingTasks) Next() (*format.Split, error) {
	if h.read == 0 {
		if _, err := h.Header(); err != nil {
			return nil, err
		}
	}
	s, err := h.Source.Next()
	if err == io.EOF { // a lone job.split has no count
		if missing := h.asked.Within(h.read); missing != nil {
			return nil, missing
		}
	}
	h.read++
	return s, err
}
