// Package tasklog finds, in the logs of a job's containers, the split that each attempt read and
// the exception that ended it. It streams the logs and keeps nothing else.
package tasklog

import (
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/store"
	"splittool/internal/yarn/logs"
)

// A Log is what one attempt logged.
type Log struct {
	Split  string // what follows "Processing split: "; several lines are joined by "\n"
	Error  string // the exception that ended the task, with its stack trace
	Stderr string // the end of it, for an attempt that failed
	Done   bool   // it logged that it had succeeded
}

// Read returns the logs of a job's attempts, by attempt id. It has those that logged a split or an
// exception, even if the history does not know them.
//
// place and the error are as for [logs.Walk]. With an error it also returns all that it could read.
func Read(place store.Place, job *jhist.History) (map[string]Log, error) {
	c := newCollector(job)
	err := logs.Walk(place, logs.Application{ID: c.id, Owner: job.User}, c)
	return c.logs(), err
}
