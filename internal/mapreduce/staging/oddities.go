package staging

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/run"
)

// A Note is the first oddity of a kind, and how many there are.
type Note struct {
	format.Error
	Count int
}

// Notes has a note for each code, in the order that they were met.
type Notes []*Note

// Add counts some oddities.
func (n *Notes) Add(found []format.Error) {
	for _, one := range found {
		if n.Of(one.Code) == nil {
			*n = append(*n, &Note{Error: one})
		}
		n.Of(one.Code).Count++
	}
}

// Of returns the note with a code, or nil.
func (n Notes) Of(code format.Code) *Note {
	if i := slices.IndexFunc(n, func(note *Note) bool { return note.Code == code }); i >= 0 {
		return n[i]
	}
	return nil
}

// oddities passes a job's splits on and counts what is odd about them, so that each kind is reported once.
type oddities struct {
	format.Source
	job      *Job
	notes    Notes
	inferred int
	ended    bool
	stale    <-chan []string
	said     run.Run // only its remarks are used
}

// Unwrap lets [format.InBatches] take the splits that have nothing to count.
func (o *oddities) Unwrap() format.Source { return o.Source }

func (o *oddities) Next() (*format.Split, error) {
	s, err := o.Source.Next()
	if err == io.EOF {
		o.ended = true
	}
	if err != nil {
		return nil, err
	}
	o.notes.Add(s.Notes)
	if s.Inferred {
		o.inferred++
	}
	return s, nil
}

// finish turns the counts into remarks.
func (o *oddities) finish() {
	header, _ := o.Header()
	o.notes.Add(header.Notes)
	for _, note := range o.notes {
		splits := render.Count(note.Count, "split")
		switch note.Code {
		case format.UnknownClass:
			o.said.Note("no layout is known for %s, so %s stayed raw bytes; %s",
				note.Found, splits, o.layoutAdvice(note.Found))
		case format.LayoutMismatch:
			o.said.Warn("%s stayed raw bytes, not fitting the class's layout: %v", splits, &note.Error)
		default:
			also := ""
			if note.Count > 1 {
				also = " (and the same in " + render.Count(note.Count-1, "more split") + ")"
			}
			o.said.Warn("%v%s", &note.Error, also)
		}
	}
	if o.inferred > 0 {
		o.said.Note("the boundary of %s is inferred, from the next class name or the end of the file",
			render.Count(o.inferred, "record"))
	}
	if !o.ended {
		return
	}
	split, meta := o.Rest()
	o.warnOfTrailing(o.job.Split, split)
	o.warnOfTrailing(o.job.Meta, meta)
	for _, stale := range <-o.stale {
		o.said.Warn("%s", stale)
	}
}

func (o *oddities) warnOfTrailing(file *File, rest format.Remainder) {
	switch {
	case file == nil:
	case rest.Offset < file.Size():
		o.said.Warn("%s: offset %d: %s after the last split",
			file.Name, rest.Offset, render.Count(file.Size()-rest.Offset, "more byte"))
	case file.Size() < 0: // a stream, which need not end
		if n, _ := rest.Read(make([]byte, 1)); n > 0 {
			o.said.Warn("%s: offset %d: more bytes after the last split", file.Name, rest.Offset)
		}
	}
}

// layoutAdvice catches a layout that was given under the short name that the table shows.
func (o *oddities) layoutAdvice(class string) string {
	for _, defined := range o.job.Classes.Defined() {
		if strings.EqualFold(render.ShortClass(defined.Name), render.ShortClass(class)) {
			return "the layout of " + defined.Name + " is unused, since a class goes by its whole name"
		}
	}
	return "--layout can describe it"
}

// verifyChecksums says which of a job's files fail their .crc files. It runs beside the reader,
// and leaves it to that to report a file that cannot be read.
func verifyChecksums(j *Job) <-chan []string {
	result := make(chan []string, 1)
	go func() {
		var stale []string
		for _, file := range j.Files() {
			before := len(stale)
			_ = file.VerifyChecksums(func(bad format.ChecksumError) {
				if len(stale) == before {
					stale = append(stale, fmt.Sprintf("%s: %v; the bytes have changed since they were written",
						file.Name, &bad))
				}
			})
		}
		result <- stale
	}()
	return result
}
