package jhist

import (
	"cmp"
	"slices"

	"splittool/internal/run"
)

// Merge joins the histories that one job's application masters wrote, given oldest first.
// The last master decides how the job and each task ended. Earlier ones add the attempts that it
// does not repeat. The arguments are not changed, but the result shares memory with them.
func Merge(all ...*History) *History {
	// A master that died at once leaves a file that says nothing.
	all = slices.DeleteFunc(slices.Clone(all), func(one *History) bool {
		return one == nil || one.ID == "" && len(one.Masters) == 0 && len(one.Tasks) == 0
	})
	if len(all) == 1 {
		return all[0]
	}
	job := &History{}
	tasks := map[string]*run.Task{}
	masters := map[string]bool{}
	for _, one := range all {
		job.update(one)
		for _, master := range one.Masters {
			if !masters[master.ID] {
				masters[master.ID] = true
				job.Masters = append(job.Masters, master)
			}
		}
		for _, later := range one.Tasks {
			task := tasks[later.ID]
			if task == nil {
				task = &run.Task{ID: later.ID, Index: later.Index}
				tasks[later.ID] = task
				job.Tasks = append(job.Tasks, task)
			}
			updateTask(task, later)
		}
	}
	job.sort()
	return job
}

func (j *History) update(later *History) {
	j.ID = cmp.Or(later.ID, j.ID)
	j.Name = cmp.Or(later.Name, j.Name)
	j.User = cmp.Or(later.User, j.User)
	j.Queue = cmp.Or(later.Queue, j.Queue)
	j.ConfPath = cmp.Or(later.ConfPath, j.ConfPath)
	j.SubmitMS = cmp.Or(j.SubmitMS, later.SubmitMS)
	j.LaunchMS = cmp.Or(j.LaunchMS, later.LaunchMS)
	j.State, j.Diagnostics, j.FinishMS = later.State, later.Diagnostics, later.FinishMS
	if later.Inited {
		j.Inited, j.Maps, j.Reduces, j.Uber = true, later.Maps, later.Reduces, later.Uber
	}
}

func updateTask(t, later *run.Task) {
	t.State = later.State
	if len(later.Input.Hosts) > 0 {
		t.Input.Hosts = later.Input.Hosts
	}
	position := map[string]int{}
	for i, attempt := range t.Attempts {
		position[attempt.ID] = i
	}
	for _, attempt := range later.Attempts {
		i, repeated := position[attempt.ID]
		if repeated {
			t.Attempts[i] = mergeAttempt(t.Attempts[i], attempt)
		} else {
			t.Attempts = append(t.Attempts, attempt)
		}
	}
}

// mergeAttempt prefers the master that saw the attempt end: a later one repeats only a part.
func mergeAttempt(earlier, later *run.Attempt) *run.Attempt {
	if later.State == "" || later.State == earlier.State {
		return earlier
	}
	merged := *later
	merged.Speculative = earlier.Speculative || later.Speculative
	merged.OutputLost = later.OutputLost || earlier.State == run.Succeeded
	return &merged
}
