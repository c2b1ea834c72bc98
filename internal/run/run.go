// Package run is the one model of a job, whichever engine ran it and whichever of its files are left.
//
// A staging directory is a run with no attempts yet. Files with settings are a run that was never submitted.
// Times are milliseconds since 1970, and 0 if they are not known.
package run

import (
	"splittool/format"
	"splittool/internal/conf"
)

// A Run is one job or application.
type Run struct {
	Engine                string
	Given                 string // what the user called it
	ID, Name, User, Queue string
	Settings              *conf.Conf // nil if they were not found
	SettingsDamage        error
	Stages                []*Stage // parents first

	Started            bool   // a history or a log tells how it went
	OnlyLogs           bool   // and there is no history
	State              string // "" if it has no end
	Error              string
	SubmitMS, FinishMS int64
	NowMS              int64   // set if it has no end, and its files are where a running job has them
	MasterStarts       []int64 // of each master or driver, oldest first

	Remarks []Remark // on the files that were read
	Damage  error    // in those files; the run has what came before it
	Words   Words    // give the same run to another command

	// FindTask returns the task that words from a log name together with its stage. For other words it returns only nil.
	FindTask func(words string) (*Stage, *Task, error)

	Knowledge
}

// A Stage is tasks that run the same code.
type Stage struct {
	ID, Name string
	Noun     string // the engine's word for one of its tasks
	Prefix   string // comes before the number in a task's name, if that alone tells the stage
	Parents  []*Stage
	Count    int     // of its tasks, or Unknown
	Ran      []*Task // those that a history or a log tells of, by index
	Settings *conf.Conf

	State            string // where the engine tells it of a stage
	Outlived         bool   // it failed, but the run went on, and later work succeeded
	CountsEachRecord bool   // an attempt's count is of the records that its code has been handed, with none read ahead
	SharesProcess    bool   // its tasks run one after another in the master, so starting one costs nothing
	OmitsHosts       bool   // its engine does not save where input lies, so having no host shows nothing

	*Splits // nil if its tasks read only a shuffle

	// Renumbered says that it ran only some partitions, so that the numbers in its logs are not those of its tasks.
	Renumbered bool
}

// A Task is one part of a stage.
type Task struct {
	ID       string
	Index    int
	State    string
	Input    Input
	Attempts []*Attempt // that started, in order
}

// An Input is what a task reads.
type Input struct {
	Ranges   []format.Range
	Copies   []format.Range // the files that those ranges only list, if they do
	Begun    []format.Range // if the ranges are not known, those that it is known to have begun
	Text     string         // as a log gave it, if it is no range of a file
	Split    *format.Split  // with its class and fields, where the ranges do not say all
	Size     int64          // in bytes, or Unknown
	Hosts    []string       // where it lies
	Evidence Evidence       // "" if the input is not known
}

// An Attempt is one try at a task.
type Attempt struct {
	ID, State, Error  string
	Host, Container   string
	Status            string // what it last said of its progress
	StartMS, FinishMS int64
	Speculative       bool
	OutputLost        bool  // it had succeeded, and its output could not be fetched
	FetchFailed       bool  // it failed as it could not get the output of an earlier stage
	Records           int64 // that it read, or Unknown
	Shuffled          int64 // records that it got of a shuffle, or Unknown
	Counters          Counters
}

// The states in which a run, a task or an attempt ends.
const (
	Succeeded = "SUCCEEDED"
	Failed    = "FAILED"
	Killed    = "KILLED"
)

// Ended is the state of a run that outlived a failure. Its files do not say whether it succeeded.
const Ended = "ENDED"

// Unknown stands for a number that the files do not tell.
const Unknown = -1

// MostUnseen is how many tasks of a stage that did not run are given room. A log can claim any number.
const MostUnseen = 1_000_000
