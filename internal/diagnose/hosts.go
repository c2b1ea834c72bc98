package diagnose

import (
	"fmt"
	"maps"

	"splittool/internal/failure"
	"splittool/internal/render"
	"splittool/internal/run"
)

// A hostRecord is how the attempts on one host went.
type hostRecord struct {
	attempts, failures int
	cleared            []cleared
}

// A cleared task failed on one host, and succeeded on another.
type cleared struct {
	stage   *run.Stage
	task    *run.Task
	failure *run.Attempt
}

// badHosts returns the hosts that failures follow.
func (d *Diagnosis) badHosts() map[string]*hostRecord {
	hosts := map[string]*hostRecord{}
	var all hostRecord
	for _, s := range d.Stages {
		for _, t := range s.Ran {
			main := t.Main()
			for _, a := range t.Attempts {
				if a.State != run.Failed && a.State != run.Succeeded || a.Host == "" || a.FetchFailed {
					continue
				}
				if hosts[a.Host] == nil {
					hosts[a.Host] = new(hostRecord)
				}
				hosts[a.Host].add(cleared{s, t, a}, main)
				all.add(cleared{s, t, a}, main)
			}
		}
	}
	maps.DeleteFunc(hosts, func(_ string, here *hostRecord) bool {
		// On a large cluster two failures can meet by chance, unless the host ran nothing well.
		enough := len(here.cleared) >= 3 || len(here.cleared) == 2 && here.failures == here.attempts
		rate := float64(here.failures) / float64(here.attempts)
		elsewhere := float64(all.failures-here.failures) / float64(max(all.attempts-here.attempts, 1))
		return !enough || rate < 0.3 || rate < 3*elsewhere
	})
	return hosts
}

func (r *hostRecord) add(c cleared, main *run.Attempt) {
	r.attempts++
	if c.failure.State != run.Failed {
		return
	}
	r.failures++
	counted := len(r.cleared) > 0 && r.cleared[len(r.cleared)-1].task == c.task
	if main.State == run.Succeeded && main.Host != c.failure.Host && !counted {
		r.cleared = append(r.cleared, c)
	}
}

func (d *Diagnosis) blameHost(host string, r *hostRecord) run.Finding {
	first := r.cleared[0]
	f := run.Finding{
		Code: BadHost, Kind: failure.Of(first.failure.Error).Kind, Stage: first.stage.ID, Error: failure.Root(first.failure.Error),
		Message: fmt.Sprintf("%d of the %d attempts on %s failed. %s that failed there succeeded on another host, "+
			"so the input is not the cause.", r.failures, r.attempts, host, render.Count(len(r.cleared), "task")),
		Fix:     "Look at the disks, memory and node manager log of that host. See one whole error:",
		Command: d.TaskCommand("history", first.stage, first.task.Index),
	}
	for _, c := range r.cleared {
		if c.stage == first.stage {
			f.Tasks = append(f.Tasks, c.task.Index)
		}
	}
	return f
}
