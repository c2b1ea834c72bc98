// Package jhist reads a MapReduce job's history: the .jhist file that its application master writes.
//
// The file is a line that names the encoding, a line with an Avro schema, and then events until it
// ends. The schema differs between releases, so fields are found by name in the file's own. A field
// that a release lacks is left empty.
package jhist

import (
	"cmp"
	"slices"

	"splittool/internal/run"
)

// A History is what a history says of one job. Times are milliseconds since 1970, or 0 if unknown.
type History struct {
	ID, Name, User, Queue string

	State       string // "" if the history has no end
	Diagnostics string
	ConfPath    string // the URL of job.xml in the staging directory

	SubmitMS, LaunchMS, FinishMS int64

	Inited        bool // the master read the splits, so the next three are known
	Maps, Reduces int
	Uber          bool // the tasks ran inside the master

	Masters []Master // oldest first

	// Tasks has the maps by index, then the reduces. A task that no event names is not here, so a
	// task's position need not be its index.
	Tasks []*run.Task
}

// A Master is one run of the application master.
type Master struct {
	ID, Container, Host string
	StartMS             int64
}

// IsMap tells a map from a reduce.
func IsMap(t *run.Task) bool {
	letter, _, _ := parseTaskID(t.ID)
	return letter == 'm'
}

// sort puts tasks and attempts in order, as events are in none.
func (j *History) sort() {
	slices.SortStableFunc(j.Tasks, func(a, b *run.Task) int {
		x, _, _ := parseTaskID(a.ID)
		y, _, _ := parseTaskID(b.ID)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a.Index, b.Index)) // m comes before r
	})
	for _, task := range j.Tasks {
		// The ids differ only in their last number, so a shorter one is lower.
		slices.SortFunc(task.Attempts, func(a, b *run.Attempt) int {
			return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
		})
	}
}
