// Package plan is the graph of a run's stages: which of them each action needs, and in which order. Nothing is run.
package plan

import (
	"slices"
	"strconv"

	"splittool/format"
)

// A Plan is the jobs of one application, each cut into stages.
type Plan struct {
	Title    string
	Caveat   string   // what this kind of input cannot tell
	Version  string   // of Spark, if the input gives it
	Logged   bool     // it comes from a log, so tasks say where they ran
	Warnings []string // why it may be incomplete
	Jobs     []*Job
}

// Unknown stands for an id or a count that the input does not give.
const Unknown = -1

// A Job is one MapReduce job, or what Spark runs for one action.
type Job struct {
	ID        int
	Last      *RDD   // nil for MapReduce, and if a log does not give it
	Action    string // where it was started, if known
	Outcome   string // such as "failed", if a log shows anything but success
	Caveat    string // what a log lacks of it
	Stages    []*Stage
	Submitted []*Stage // in order
}

// String names a job: "Job 1: count at Main.scala:20".
func (j *Job) String() string {
	name := "Job"
	if j.ID != Unknown {
		name += " " + strconv.Itoa(j.ID)
	}
	if j.Action != "" {
		name += ": " + j.Action
	} else if j.Last != nil {
		name += " on " + j.Last.String()
	}
	if j.Outcome != "" {
		name += " (" + j.Outcome + ")"
	}
	return name
}

// InOrder returns the stages as they are shown: skipped, then as submitted, then the rest.
func (j *Job) InOrder() []*Stage {
	only := func(f Fate) []*Stage {
		return slices.DeleteFunc(slices.Clone(j.Stages), func(s *Stage) bool { return s.Fate != f })
	}
	return slices.Concat(only(Skipped), only(Unlogged), j.Submitted, only(Unreached))
}

// A Stage is a set of tasks that run the same code and need no shuffle between them.
type Stage struct {
	ID       int
	Kind     Kind
	Shuffle  int    // the one it writes, or Unknown
	RDDs     []*RDD // parents first; none for MapReduce, or if a log does not give them
	Parents  []*Stage
	NumTasks int   // or Unknown
	Tasks    Tasks // only with [Options.Tasks]
	Fate     Fate
	Reason   string // for its fate
	Phase    *Phase // only for MapReduce

	// Only a log sets these.
	Unlinked bool  // the parents of the stage and of its RDDs are unknown
	Partial  bool  // it ran only the tasks whose output was missing
	Retries  []int // how many tasks each later attempt had
}

// Last returns the RDD that the stage computes, or nil.
func (s *Stage) Last() *RDD {
	if len(s.RDDs) == 0 {
		return nil
	}
	return s.RDDs[len(s.RDDs)-1]
}

// A Phase describes a MapReduce stage, which has no RDDs.
type Phase struct {
	Name   string // "map" or "reduce"
	Starts string // where it gets its data
	Count  string // why it has this many tasks
}

// A Kind says what a stage writes. The zero value is unknown.
type Kind string

// The kinds, as JSON has them.
const (
	ShuffleMap Kind = "shuffle_map"
	Result     Kind = "result"
)

// A Fate says whether a stage runs.
type Fate int

// The fates.
const (
	Runs      Fate = iota
	Skipped        // its job does not need it
	MayRun         // planned to run, though its output may exist already
	Unreached      // its job failed first, or the log ends first
	Unlogged       // it was skipped, or else the log has lost its events
)

// NoPartitions is the reason why a stage without tasks is skipped.
const NoPartitions = "it has no partitions, so there is nothing to write"

// Options adjusts planning.
type Options struct {
	// Tasks works out each task.
	Tasks bool
	// Splits gives input RDDs of a lineage document, by id, a partition for each split.
	Splits map[int][]Task
	// Describe says what a split reads. It may be called on several goroutines at once.
	Describe func(*format.Split) []string
}
