package logs

import (
	"errors"
	"fmt"
	"io/fs"

	"splittool/internal/store"
)

// An Error says where a log file is damaged, or past a limit.
type Error struct {
	File            string
	Offset          int64 // in text that is compressed or UTF-16, that in the plain text
	Expected, Found string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: offset %d: expected %s, found %s", e.File, e.Offset, e.Expected, e.Found)
}

// An UnsupportedError says that a file holds the logs in a form that only Hadoop reads.
type UnsupportedError struct {
	File, Format string
	Command      string // saves the logs in a form that can be read
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("%s: splittool does not read logs in %s. Save them as text, and give that file with --logs: %s",
		e.File, e.Format, e.Command)
}

// A NoLogsError says that a place has no logs of the job.
type NoLogsError struct {
	Place, Application string
	Other              string // an application whose logs are there, or ""
}

func (e *NoLogsError) Error() string {
	message := fmt.Sprintf("%s has no logs of %s", e.Place, e.Application)
	if e.Other != "" {
		message += "; it has those of " + e.Other
	}
	return message
}

// errNotLogs says that a file is of no kind that holds logs.
var errNotLogs = errors.New("not a log file")

// inFile makes sure that an error names its file.
func inFile(place store.Place, err error) error {
	switch err := err.(type) {
	case nil, *fs.PathError:
	case *Error:
		err.File = place.String()
	case *UnsupportedError:
		err.File = place.String()
	default:
		return fmt.Errorf("%s: %w", place, err)
	}
	return err
}
