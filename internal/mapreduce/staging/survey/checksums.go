package survey

import (
	"errors"

	"splittool/format"
	"splittool/internal/mapreduce/staging"
)

// Checksums is how a file compares with its sidecar. The zero value means well, or that it has none.
type Checksums struct {
	Bad     int // chunks that fail
	First   format.ChecksumError
	Records []int // of job.split, that lie in those chunks
	Ignored bool  // the sidecar is none, so Hadoop reads the file unchecked
}

// Checksums verifies one of the job's files.
func (s *Survey) Checksums(file *staging.File) (Checksums, error) {
	var c Checksums
	next := 0 // chunks come in order, so records are passed once
	err := file.VerifyChecksums(func(bad format.ChecksumError) {
		c.Bad++
		if c.Bad == 1 {
			c.First = bad
		}
		if file != s.Job.Split {
			return
		}
		for ; next < len(s.Records) && (bad.Missing || s.Records[next].Offset < bad.Offset+bad.Size); next++ {
			if s.End(next) > bad.Offset {
				c.Records = append(c.Records, next)
			}
		}
	})
	if errors.Is(err, format.ErrNoChecksums) {
		c.Ignored, err = true, nil
	}
	return c, err
}

// Task returns the task that reads a record: by its entry, or else by its place.
func (s *Survey) Task(record int) int {
	if record < len(s.Records) && s.Records[record].Entry >= 0 {
		return int(s.Records[record].Entry)
	}
	return record
}

// Tasks is Task for several records.
func (s *Survey) Tasks(records []int) []int {
	tasks := make([]int, len(records))
	for i, record := range records {
		tasks[i] = s.Task(record)
	}
	return tasks
}
