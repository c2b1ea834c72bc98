package blame

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"splittool/internal/output"
	"splittool/internal/records"
	"splittool/internal/render"
)

// A spool is a target's records in a file, as the job's own code got them.
type spool struct {
	*os.File
	starts  []int64 // of each record, and then the end
	offsets []int64 // of each record in its own file
	parts   []spooledPart
}

type spooledPart struct {
	path  string
	end   int // the number of records up to its end
	isRow bool
}

func newSpool(t *target) (*spool, error) {
	dir, err := output.TempDir("")
	if err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(dir, "records"))
	if err != nil {
		return nil, err
	}
	s, out := &spool{File: file, starts: []int64{0}}, bufio.NewWriterSize(file, 1<<20)
	var line []byte
	for _, part := range t.parts {
		own := spooledPart{path: part.Path}
		part.Numbered = true
		err = t.files.Read(part, func(rec *records.Record) error {
			line = append(append(part.Framing.AppendKey(line[:0], rec), rec.Value...), '\n')
			s.starts, s.offsets = append(s.starts, s.starts[len(s.offsets)]+int64(len(line))), append(s.offsets, rec.Offset)
			own.isRow = rec.IsRow
			_, err := out.Write(line)
			return err
		})
		if _, isDamage := errors.AsType[*records.Error](err); err != nil && !isDamage { // damage has its own suspect
			return nil, errors.Join(err, file.Close())
		}
		own.end = len(s.offsets)
		s.parts = append(s.parts, own)
	}
	return s, out.Flush()
}

// read gives the records from one index up to another, without some.
func (s *spool) read(from, to int, without []int) io.Reader {
	var sections []io.Reader
	for _, end := range append(slices.Sorted(slices.Values(without)), to) {
		if from <= end && end <= to {
			sections, from = append(sections, io.NewSectionReader(s, s.starts[from], s.starts[end]-s.starts[from])), end+1
		}
	}
	return io.MultiReader(sections...)
}

func (s *spool) sight(index int) sighting {
	text, _ := io.ReadAll(io.LimitReader(s.read(index, index+1, nil), mostText)) // it was just written
	part := s.parts[slices.IndexFunc(s.parts, func(p spooledPart) bool { return index < p.end })]
	return sighting{part.path, s.offsets[index], part.isRow, Text(bytes.TrimSuffix(text, []byte("\n")))}
}

// mostBad records are looked for in one task.
const mostBad = 10

// halve finds the records on which the command fails. It also says how the search went.
func (c *Command) halve(t *target, progress func(label string, done, all int64)) (suspects []Suspect, outcome string, err error) {
	s, err := newSpool(t)
	if err != nil {
		return nil, "", err
	}
	defer func() { _, _ = s.Close(), os.Remove(s.Name()) }()
	var bad []int
	var last string
	runs, count := 0, len(s.offsets)
	fails := func(from, to int) bool {
		runs++
		progress("running", int64(runs), -1)
		var runErr error
		last, runErr = c.run(s.read(from, to, bad))
		err = cmp.Or(err, runErr)
		return last != "" && err == nil
	}
	ends := func(how string, args ...any) ([]Suspect, string, error) {
		return suspects, "the command, in " + render.Count(runs, "run") + ": " + fmt.Sprintf(how, args...), err
	}
	if !fails(0, count) {
		return ends("it passes on all %s, so the failure does not repeat here", render.Count(count, "record"))
	}
	if fails(0, 0) {
		return ends("with no input at all it %s, so no record is at fault", last)
	}
	for from := 0; len(bad) < mostBad && err == nil; {
		to := count
		for to-from > 1 {
			if middle := (from + to) / 2; fails(from, middle) {
				to = middle
			} else {
				from = middle
			}
		}
		if from == count || !fails(from, to) {
			if !fails(0, count) {
				return ends("it failed once and then passed on the same records, so the failure does not repeat")
			}
			return ends("it fails on the records together, but on no further one alone, so the failure needs more than one record")
		}
		if !fails(from, to) { // a command that fails by chance would blame any record
			return ends("it failed once and then passed on the same record, so the failure does not repeat")
		}
		bad, suspects = append(bad, from), append(suspects, s.sight(from).suspect(ByRun, "On this record alone, the command %s.", last))
		if from++; !fails(0, count) {
			return ends("it passes without %s", render.Count(len(bad), "record"))
		}
	}
	return ends("it still fails without the first %s on which it fails", render.Count(len(bad), "record"))
}
