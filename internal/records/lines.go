package records

import (
	"bytes"
	"errors"
	"math"
)

const byteOrderMark = "\xef\xbb\xbf"

// readLines does what Hadoop's LineRecordReader does. A split skips its first line, unless it starts the file,
// and reads one line beyond its end.
func (s *split) readLines(set *settings, emit func(*Record) error) error {
	next, err := s.pieces(set.bufferSize)
	if err != nil {
		return err
	}
	r := &lineRecords{split: s, maxLength: set.maxLineLength, offset: s.start,
		lines: lineReader{next: next, windowSize: set.bufferSize, delimiter: set.delimiter}}
	// Only with a delimiter or a maximum length does it matter where Hadoop's buffers end.
	simple := len(set.delimiter) == 0 && set.maxLineLength == math.MaxInt32
	if simple {
		r.lines.windowSize = math.MaxInt32
	}
	if s.start > 0 {
		if _, err := r.read(0); err != nil {
			return err
		}
	}

	rec := Record{HasKey: set.Format == KeyValue}
	separator := []byte{set.separator}
	for r.more() {
		rec.Offset = r.offset
		size, err := r.readRecord()
		if err != nil || size == 0 {
			return err
		}
		// A long line is skipped. But if it is the split's last, the new API hands over its start.
		if size >= r.maxLength && (set.OldAPI || r.more()) {
			continue
		}
		rec.Value = r.lines.line
		if rec.HasKey {
			rec.Key, rec.Value, _ = bytes.Cut(rec.Value, separator)
		}
		err = emit(&rec)
		if err == nil && simple && !rec.HasKey {
			err = r.emitWholeLines(&rec, set.JoinLines, emit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// emitWholeLines is a short cut for the lines that need no thought: they end in LF, and inside the split.
func (r *lineRecords) emitWholeLines(rec *Record, join bool, emit func(*Record) error) error {
	if r.lines.past {
		return nil
	}
	for text := r.lines.takeWholeLines(); len(text) > 0; {
		end := len(text) - 1
		if !join {
			end = bytes.IndexByte(text, '\n')
		}
		rec.Offset, rec.Value = r.offset, text[:end]
		if err := emit(rec); err != nil {
			return err
		}
		r.offset += int64(end + 1)
		text = text[end+1:]
	}
	return nil
}

// lineRecords keeps track of where a split's lines end.
type lineRecords struct {
	*split
	lines     lineReader
	maxLength int64
	offset    int64 // of the next line
	finished  bool  // a line has been read that started beyond the split's end
}

// more tells whether the next line belongs to the split.
func (r *lineRecords) more() bool {
	oneMore := r.lines.oneMore && !r.finished
	switch {
	case r.codec == nil:
		return r.offset <= r.end || oneMore
	case r.codec.Splittable:
		return !r.lines.past || oneMore
	}
	return !r.lines.past
}

// readRecord reads a line, and returns its size with its line end but without a byte order mark.
func (r *lineRecords) readRecord() (int64, error) {
	if r.offset > 0 {
		return r.read(r.maxLength)
	}
	size, err := r.read(r.maxLength + int64(len(byteOrderMark)))
	if bytes.HasPrefix(r.lines.line, []byte(byteOrderMark)) {
		r.lines.line = r.lines.line[len(byteOrderMark):]
		size -= int64(len(byteOrderMark))
	}
	return size, err
}

func (r *lineRecords) read(keep int64) (int64, error) {
	if r.finished {
		return 0, nil
	}
	r.finished = r.lines.past
	giveUp := int64(math.MaxInt32)
	if r.codec == nil {
		giveUp = max(min(giveUp, r.end-r.offset), r.maxLength)
	}
	size, err := r.lines.read(keep, giveUp)
	if errors.Is(err, errLongLine) {
		return 0, r.errorAt(r.offset, "the line that starts here is longer than the limit of %d MiB", MaxRecord>>20)
	} else if err != nil {
		return 0, err
	}
	if size > math.MaxInt32 {
		return 0, r.errorAt(r.offset,
			"there is no line end in the next 2 GiB; Hadoop fails this map with \"Too many bytes\"")
	}
	r.offset += size
	return size, nil
}
