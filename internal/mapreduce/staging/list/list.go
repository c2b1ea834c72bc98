// Package list surveys a tree of staging directories: which jobs are there, in what state, and why.
// It only reads.
package list

import (
	"errors"
	"io/fs"
	"time"

	"splittool/format"
	"splittool/internal/parallel"
	"splittool/internal/run"
	"splittool/internal/secret"
	"splittool/internal/store"
)

// A Survey says what to look for and how.
type Survey struct {
	Filter
	Now      time.Time
	Parallel int // directories read at a time
	Classes  *format.Classes
	Screen   secret.Screen
	Progress func(stage string, done, total int)
}

// A Summary is what a survey found besides its rows.
type Summary struct {
	Notes  []run.Finding `json:"notes"`
	Totals Totals        `json:"totals"`

	root string
}

// The codes of notes.
const (
	WrongOwner = "wrong-owner"
	Unreadable = "unreadable"
	Vanished   = "vanished"
)

// Totals add up the rows.
type Totals struct {
	Tally
	Splits   int64            `json:"splits"`
	Damaged  int              `json:"damaged"`
	ByReason map[Reason]Tally `json:"by_reason"`
	Others   int              `json:"other_entries"` // in .staging directories, and not jobs
}

// A Tally is what some jobs take up.
type Tally struct {
	Jobs  int   `json:"jobs"`
	Files int64 `json:"files"`
	Size  int64 `json:"size"`
}

func (t Tally) plus(row Row) Tally { return Tally{t.Jobs + 1, t.Files + row.Files, t.Size + row.Size} }

func (t *Totals) add(row Row) {
	t.Tally = t.plus(row)
	t.ByReason[row.Reason] = t.ByReason[row.Reason].plus(row)
	if row.Splits != nil {
		t.Splits += *row.Splits
	}
	if row.Health == healthError {
		t.Damaged++
	}
}

// Run calls visit with each job under root, in order of user and id. A directory that cannot be
// read gives a note. Only losing root or the cluster is an error, and the summary then covers the rows so far.
func (s *Survey) Run(root store.Place, visit func(Row) error) (Summary, error) {
	found, err := s.find(root)
	sum := Summary{found.notes, Totals{ByReason: map[Reason]Tally{}, Others: found.others}, root.String()}
	if err != nil {
		return sum, err
	}
	err = parallel.InOrder(found.jobs, s.Parallel, func(job candidate) (Row, error) {
		row, err := s.inspect(job)
		if row.problem = err; errors.Is(err, store.ErrUnavailable) {
			return row, err
		}
		return row, nil
	}, func(i int, row Row) error {
		defer s.Progress("reading", i+1, len(found.jobs))
		if row.problem != nil {
			sum.Notes = append(sum.Notes, noteOf(found.jobs[i].dir(), row.problem))
		}
		if errors.Is(row.problem, errVanished) || !s.hasUser(row.User) || !s.hasAge(s.age(row.Modified)) {
			return nil
		}
		sum.Totals.add(row)
		return visit(row)
	})
	return sum, err
}

func (s *Survey) age(modified time.Time) time.Duration { return max(s.Now.Sub(modified), 0) }

var errVanished = errors.New("removed during the survey, as happens when a job finishes")

// noteOf leaves the path out of the message, so that notes with one cause can be told together.
func noteOf(dir store.Place, err error) run.Finding {
	if errors.Is(err, errVanished) || errors.Is(err, fs.ErrNotExist) && isGone(dir) {
		return run.Finding{Code: Vanished, Path: dir.String(), Message: errVanished.Error()}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return run.Finding{Code: Unreadable, Path: dir.String(), Message: err.Error()}
}

func isGone(dir store.Place) bool {
	_, err := dir.Stat()
	return errors.Is(err, fs.ErrNotExist)
}
