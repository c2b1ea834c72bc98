package survey

import (
	"io"
	"strings"

	"splittool/format"
)

// maxEditedMeta bounds the metainfo file that is searched for an edit, as that is done in memory.
const maxEditedMeta = 256 << 20

// findHostEdit returns nil unless the size of some host name is stale, and all the rest then reads well.
func (s *Survey) findHostEdit() (*hostEditor, error) {
	if s.Job.Meta == nil || s.Meta.Header.Count <= 0 || s.Job.Meta.Size() > maxEditedMeta {
		return nil, nil
	}
	var raw strings.Builder
	raw.Grow(int(s.Job.Meta.Size()))
	if err := s.Job.Meta.CopyTo(&raw); err != nil {
		return nil, err
	}
	// An offset below 128 is one byte, which may pass for the last letter of the name before it.
	// Records are long enough for that to be only the second or third.
	for _, lastShort := range []int{0, 1, 2} {
		e := editHosts(raw.String(), s.Meta.Header.Count, lastShort, false)
		if e.err != nil || e.rest != "" && e.rest != "\n" {
			continue
		}
		if e.example == "" { // the file is whole as it is
			return nil, nil
		}
		return editHosts(raw.String(), s.Meta.Header.Count, lastShort, true), nil
	}
	return nil, nil
}

// editHosts goes through a metainfo file. Most damage is no edit, so the copy is made only if asked for.
func editHosts(meta string, count, lastShort int, makeCopy bool) *hostEditor {
	e := &hostEditor{rest: meta}
	if makeCopy {
		e.meta = make([]byte, 0, len(meta))
	}
	e.copyBytes(len("META-SPL"))
	e.copyNumber() // the version
	e.copyNumber() // the count
	for i := 0; i < count && e.err == nil; i++ {
		e.copyEntry(0 < i && i <= lastShort)
	}
	return e
}

// A hostEditor copies entries, and finds the end of each host name by its characters.
type hostEditor struct {
	meta    []byte // the file with the true sizes put in
	example string // the first name that was changed
	growth  int    // how many bytes it gained
	rest    string
	offset  int64 // of the latest entry's record
	err     error
}

func (e *hostEditor) copyBytes(n int) {
	if e.meta != nil {
		e.meta = append(e.meta, e.rest[:n]...)
	}
	e.rest = e.rest[n:]
}

func (e *hostEditor) copyNumber() int64 {
	n, size := format.ParseVLong(e.rest)
	if size == 0 {
		e.err = io.ErrUnexpectedEOF
	}
	e.copyBytes(size)
	return n
}

func (e *hostEditor) copyEntry(shortOffset bool) {
	for left := e.copyNumber(); left > 0 && e.err == nil; left-- {
		e.copyHost(left == 1 && shortOffset)
	}
	offset := e.copyNumber()
	if offset <= e.offset {
		e.err = io.ErrUnexpectedEOF
	}
	e.offset = offset
	e.copyNumber() // the length
}

func (e *hostEditor) copyHost(beforeShortOffset bool) {
	stated, prefix := format.ParseVLong(e.rest)
	name := e.rest[prefix:]
	size := leading(name, ".-_:")
	if beforeShortOffset && size > 0 {
		size--
	}
	if prefix == 0 || stated < 0 {
		e.err = io.ErrUnexpectedEOF
	}
	if int64(size) != stated && e.example == "" {
		e.example, e.growth = strings.Clone(name[:size]), size-int(stated)
	}
	if e.meta != nil {
		e.meta = format.AppendText(e.meta, name[:size])
	}
	e.rest = name[size:]
}
