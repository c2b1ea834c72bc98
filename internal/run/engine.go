package run

import (
	"io"

	"splittool/format"
	"splittool/internal/figures"
	"splittool/internal/records"
	"splittool/internal/rule"
	"splittool/internal/store"
)

// This file has what passes between an engine and the rest.

// Options are what an engine is given, beside a run's files.
type Options struct {
	Need    Need
	Words   Words
	From    *store.Chosen // where input may be read
	Layouts *format.Classes
	Choice  rule.Choice // what the user says of the job's reader
	Watch   func(label string, size int64, r io.Reader) io.Reader
}

// A Need is how much of a run a command wants. Each has all of those before it.
type Need int

// The needs.
const (
	NeedSplits   Need = iota // spares a small job the reading of its settings
	NeedSettings             // and its id
	WantAttempts             // if there is a history
	NeedAttempts
)

// Knowledge is what only an engine knows about one of its runs. Either may be nil.
type Knowledge struct {
	// Check looks for faults in the run's own files. With inputs, it looks at the input files too.
	Check func(inputs *store.Chosen) (*Verdict, error)

	// Explain adds to the cause of a failure what the engine knows of its error.
	Explain func(cause *Finding)
}

// Splits is how a stage's input is divided among its tasks.
type Splits struct {
	Title string // says what they are, if they come from no split files

	// Read calls use with the splits, one at a time. It returns what was odd about them, and then any damage.
	Read func(how How, use func(format.Source) error) ([]Remark, error)

	// Copies, if set, returns the files that a split's ranges only list. Its error says why they are not known.
	// It may be called on several goroutines at once.
	Copies func(*format.Split) (files []format.Range, listed bool, err error)

	// Parts returns the ranges of a split, each with the reader that the task has for it.
	Parts func(*format.Split) ([]records.Part, error)

	// Rule explains the number of tasks. It gets the causes that any engine can have, to add its advice to.
	Rule func(*figures.Summary, Common) Explanation

	Files       records.Files    // opens their input
	Footers     *records.Footers // if they have been read already
	IsPredicted bool             // by split, which has looked at the files

	Evidence string // says where the inputs are from, and why some are not known
	Schema   string // that the job asks of Parquet or ORC, as "struct<a:int>"; it may be cut
	Like     Like
	FullSize int64 // how many bytes a task is meant to get
	Missing  int   // how many tasks have an input that is not known
}

// Like says how to cut the same files with other settings. The zero value is by the job's input format.
type Like struct {
	Rule  string // an engine of split
	Whole bool   // the reader cuts no file
}

// How says what a reader of splits needs.
type How struct {
	Form  Form
	Only  func(task int) bool // if set, other tasks may come without their contents
	Again bool                // they will be read again, so a pipe must be kept
}

// A Form is how much of each split is wanted.
type Form int

// The forms.
const (
	Plain     Form = iota // its ranges and class, and whatever else comes free
	Shown                 // with fields and an offset, as the client would have written it
	Whole                 // the same, but with no class unless all its fields are known
	Exact                 // the same, and in the order of the file, so that they give the same bytes
	Annotated             // with the place of each field
)

// Common are the causes in a stage's sizes that do not depend on its engine. Each is nil if it was not found.
type Common struct{ Large, SmallFiles *Finding }

// An Explanation is an engine's account of a stage's tasks.
type Explanation struct {
	Rule     Rule
	Causes   []Finding
	Small    format.Code // of the cause that makes tasks small, if one does
	Warnings []string
	Metainfo *Limit
}

// A Rule says why there are exactly this many tasks, or that the files do not tell.
type Rule struct {
	Message  string    `json:"message"`
	Settings []Setting `json:"settings"`
}

// A Limit is a size against the most that it may be, which is 0 if there is no most.
type Limit struct {
	Bytes int64 `json:"bytes"`
	Limit int64 `json:"limit"`
}
