package blame

import (
	"bytes"
	"slices"

	"splittool/internal/records"
	"splittool/internal/textfile"
)

// delimited is what must be remembered between the lines of a piece of CSV or the like.
type delimited struct {
	header  []byte
	titles  int    // lines that are still to come before the header
	open    []byte // the lines so far of a record with a quote open
	opener  sighting
	frames  int   // lines that were taken for titles and totals
	wrapped bool  // some quoted field has several lines
	begun   bool  // some record was whole
	leading tally // lines before that one, which may end a record of the piece before
}

// frame matches the lines that exports put around their records.
var frame = textfile.Pattern(`(?i)^\W*(?:(?:grand |sub)?totals?|sum|count|trailer|trl|footer|eof|end|header|hdr|[ht]|sep)(?:[^\w-]|$)` +
	`|^\(?\d+ (?:row|record)|^[-+=|\[\]\x1a ]+$|^\x60{3}`)

// isFrame stops believing in such lines when they are many: they are then records.
func (s *shapes) isFrame(rec *records.Record) bool {
	if s.separator == 0 || s.text.frames > 2*few+s.fields || !frame().Match(rec.Value) {
		return false
	}
	s.text.frames++
	return true
}

// findHeader takes the last of a file's first lines that has only names, as titles may come before it. If there is none,
// or the records have only names too, it takes the very first line, if that has every field.
func (s *shapes) findHeader(sample [][]byte) {
	const mostTitles = 8
	first := sample[:min(len(sample), mostTitles)]
	for at, line := range slices.Backward(first) {
		if !s.hasOnlyNames(line) {
			continue
		} else if at < len(first)-1 {
			s.text.header, s.text.titles = line, at
			return
		}
		break
	}
	if count, _ := eachField(sample[0], s.separator, func(int, []byte) {}); count == s.fields {
		s.text.header = sample[0]
	}
}

func (s *shapes) hasOnlyNames(line []byte) bool {
	names, numbers := 0, 0
	count, _ := eachField(line, s.separator, func(_ int, field []byte) {
		if !isNumber(field) {
			names++
		} else if bytes.ContainsAny(field, "0123456789") {
			numbers++
		}
	})
	return count == s.fields && numbers == 0 && names > 0
}

func (s *shapes) countFields(rec *records.Record) {
	line := rec.Value
	if s.text.titles > 0 {
		s.text.titles--
		return
	} else if bytes.Equal(line, s.text.header) {
		return
	}
	// Most lines have no quote, and their fields can be found many bytes at a time.
	count, isOpen, isPlain := 0, false, bytes.IndexByte(line, '"') < 0
	if isPlain {
		count = bytes.Count(line, []byte{s.separator}) + 1
	} else {
		count, isOpen = eachField(line, s.separator, func(int, []byte) {})
	}
	switch {
	case isOpen && s.isData:
		s.text.open, s.text.opener = slices.Clone(line), sight(s.part, rec)
	case isOpen:
		s.broken.see(s.part, rec)
	case count != s.fields && s.otherCount.count <= few && s.isFrame(rec):
	case count != s.fields && !s.text.begun && s.part.Start > 0:
		s.text.leading.see(s.part, rec)
	case count != s.fields:
		s.otherCount.see(s.part, rec)
	case isPlain:
		s.text.begun = true
		s.countPlain(rec)
	default:
		s.text.begun = true
		eachField(line, s.separator, func(i int, field []byte) {
			if i < len(s.columns) {
				s.countValue(s.columns[i], field, rec)
			}
		})
	}
}

// countPlain counts the values of a line with no quotes. It looks at each byte of a number only once.
func (s *shapes) countPlain(rec *records.Record) {
	line, separator, start := rec.Value, s.separator, 0
	for _, c := range s.columns {
		end := start
		if c.others.count <= few {
			for end < len(line) && line[end] != separator && inNumber[line[end]] {
				end++
			}
		}
		if end < len(line) && line[end] != separator {
			if more := bytes.IndexByte(line[end:], separator); more >= 0 {
				end += more
			} else {
				end = len(line)
			}
			if c.others.count <= few {
				s.countValue(c, line[start:end], rec)
			}
		} else if end > start {
			c.numbers++
		} else if s.noEmpty {
			s.countValue(c, nil, rec)
		}
		start = end + 1
	}
}

// continueField adds a line to a record with a quote open. The record is sound if it comes to a proper end.
func (s *shapes) continueField(rec *records.Record) {
	t := &s.text
	t.open = append(append(t.open, '\n'), rec.Value...)
	count, isOpen := 0, true
	if bytes.IndexByte(rec.Value, '"') >= 0 {
		count, isOpen = eachField(t.open, s.separator, func(int, []byte) {})
	}
	if isOpen && len(t.open) < mostText {
		return
	}
	// A quote that opens a field of the next record also seems to close this one, but no separator follows it.
	after := rec.Value[max(closingQuote(slices.Concat([]byte(`"`), rec.Value)), 0):]
	if !isOpen && count == s.fields && (len(after) == 0 || after[0] == s.separator) {
		t.wrapped = true
	} else {
		s.broken.add(t.opener)
	}
	t.open = nil
}

// finishFields judges the lines at the edges of a piece, which may have cut a record of several lines.
func (s *shapes) finishFields() {
	if s.text.wrapped {
		return
	}
	if s.otherCount.merge(&s.text.leading); s.text.open != nil {
		s.broken.add(s.text.opener)
	}
}
