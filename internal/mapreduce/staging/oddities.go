package staging

import (
	"fmt"
	"io"
	"strings"

	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/run"
)

// oddities passes a job's splits on and counts what is odd about them, so that each kind is reported once.
type oddities struct {
	format.Source
	job      *Job
	first    []format.Error // of each code
	counts   map[format.Code]int
	inferred int
	ended    bool
	stale    <-chan []string
	remarks  []run.Remark
}

func (o *oddities) Next() (*format.Split, error) {
	s, err := o.Source.Next()
	if err == io.EOF {
		o.ended = true
	}
	if err != nil {
		return nil, err
	}
	o.count(s.Notes)
	if s.Inferred {
		o.inferred++
	}
	return s, nil
}

func (o *oddities) count(notes []format.Error) {
	for _, note := range notes {
		if o.counts == nil {
			o.counts = map[format.Code]int{}
		}
		o.counts[note.Code]++
		if o.counts[note.Code] == 1 {
			o.first = append(o.first, note)
		}
	}
}

func (o *oddities) note(text string, args ...any) {
	o.remarks = append(o.remarks, run.Remark{Text: fmt.Sprintf(text, args...)})
}

func (o *oddities) warn(text string, args ...any) {
	o.remarks = append(o.remarks, run.Remark{Text: fmt.Sprintf(text, args...), IsWarning: true})
}

// finish turns the counts into remarks.
func (o *oddities) finish() {
	header, _ := o.Header()
	o.count(header.Notes)
	for _, note := range o.first {
		splits := render.Count(o.counts[note.Code], "split")
		switch note.Code {
		case format.UnknownClass:
			o.note("no layout is known for %s, so %s stayed raw bytes; %s",
				note.Found, splits, o.layoutAdvice(note.Found))
		case format.LayoutMismatch:
			o.warn("%s stayed raw bytes, not fitting the class's layout: %v", splits, &note)
		default:
			o.warn("%v%s", &note, alsoIn(o.counts[note.Code]-1))
		}
	}
	if o.inferred > 0 {
		o.note("the boundary of %s is inferred, from the next class name or the end of the file",
			render.Count(o.inferred, "record"))
	}
	if !o.ended {
		return
	}
	split, meta := o.Rest()
	o.warnOfTrailing(o.job.Split, split)
	o.warnOfTrailing(o.job.Meta, meta)
	for _, stale := range <-o.stale {
		o.warn("%s", stale)
	}
}

func (o *oddities) warnOfTrailing(file *File, rest format.Remainder) {
	switch {
	case file == nil:
	case rest.Offset < file.Size():
		o.warn("%s: offset %d: %s after the last split",
			file.Name, rest.Offset, render.Count(file.Size()-rest.Offset, "more byte"))
	case file.Size() < 0: // a stream, which need not end
		if n, _ := rest.Read(make([]byte, 1)); n > 0 {
			o.warn("%s: offset %d: more bytes after the last split", file.Name, rest.Offset)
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

func alsoIn(others int) string {
	if others == 0 {
		return ""
	}
	return " (and the same in " + render.Count(others, "more split") + ")"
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
