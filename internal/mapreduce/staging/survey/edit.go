package survey

import (
	"bufio"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
)

// An Edit is a change of strings in job.split that left their sizes as they were, as sed makes it.
type Edit struct {
	Records []int   // that were changed
	Patches []Patch // that complete the edit, in order
	Example string  // the first string that was changed, as it is now
	Growth  int     // how many bytes that string gained

	// Stuck is the first record that could not be made whole, or -1 if the edit can be completed.
	Stuck int
}

// A Patch is the true size of a string, to be written over the stale one.
type Patch struct {
	Offset   int64
	Old, New uint8 // the bytes that each takes
	Bytes    [4]byte
}

// looksEdited reports whether the records and the entries disagree in any way that an edit could cause.
func (s *Survey) looksEdited() bool {
	if s.Job.Split == nil || s.Split.Err != nil || s.Split.Header.SingleFile {
		return false
	}
	isOdd := func(r Record) bool { return r.State != Sound || r.Impossible }
	return len(s.Strays) > 0 || s.Split.Trailing > 0 || s.Excused > 0 || s.EditedHost != "" ||
		slices.ContainsFunc(s.Records, isOdd)
}

// An editFinder reads job.split by the class names with which records start. It trusts no size.
type editFinder struct {
	*Survey
	in      *bufio.Reader
	offset  int64
	entries []Entry // nil if they cannot be trusted
	edit    Edit
	records []Record
	growths map[int]int // how many strings have gained each number of bytes
}

// findEdit looks for an edit. If it can complete one, it replaces the records with the true ones.
func (s *Survey) findEdit(file io.Reader) error {
	const window = 1 << 20
	f := &editFinder{Survey: s, in: bufio.NewReaderSize(file, window), edit: Edit{Stuck: -1}, growths: map[int]int{}}
	if s.EditedHost != "" {
		f.growths[s.hostGrowth]++
	}
	if s.HasWholeMeta() {
		f.entries = s.Entries[:s.Counted]
	}
	err := f.skip(len(SplitHeader))
	for err == nil && f.edit.Stuck < 0 && !f.done() {
		err = f.readRecord()
	}
	switch {
	case err != nil || f.edit.Records == nil:
		return err
	case f.edit.Stuck < 0 && f.entries != nil && len(f.records) != len(f.entries):
		f.edit.Stuck = len(f.records)
	// With no entries, the neighbours must agree: one edit changes many strings, and each by as much.
	case f.entries == nil && slices.Contains(slices.Collect(maps.Values(f.growths)), 1):
		for _, record := range f.edit.Records {
			s.doubt(f.records[record].Offset)
		}
		return nil
	}
	s.Edit = &f.edit
	if f.edit.Stuck < 0 {
		s.Records, s.Match, s.Faults, s.Excused = f.records, Match{}, map[int]Fault{}, 0
		s.Inferred, s.MaybeEdited = false, nil
		s.Split.Trailing, s.Split.Notes, s.bodyHosts = s.Job.Split.Size()-f.offset, nil, nil
	}
	return nil
}

// done allows for the newline that BSD's sed adds.
func (f *editFinder) done() bool {
	rest, _ := f.in.Peek(2)
	return len(rest) == 0 || string(rest) == "\n"
}

func (f *editFinder) skip(n int) error {
	f.offset += int64(n)
	if _, err := f.in.Discard(n); err != io.EOF {
		return err
	}
	return nil
}

// doubt marks a record that reads as well, or better, as one that was edited.
func (s *Survey) doubt(offset int64) {
	if record := s.RecordAt(offset); record >= 0 {
		s.MaybeEdited[record] = true
	}
}

// readRecord makes the next record whole, or gets stuck.
func (f *editFinder) readRecord() error {
	index := len(f.records)
	oldSize := -1
	if index+1 < len(f.entries) {
		oldSize = int(min(max(f.entries[index+1].Offset-f.entries[index].Offset, 0), format.MaxRecordSize))
	}
	// A short look is enough for most records, and spares copying a long one for each.
	for look := 2*oldSize + 512; ; look *= 8 {
		data, atEnd, err := f.peek(look)
		if err != nil {
			return err
		}
		for size := range f.recordEnds(data, oldSize, atEnd) {
			if f.tryRecord(data[:size], oldSize) {
				return f.skip(size)
			}
		}
		if atEnd || look > format.MaxRecordSize || oldSize >= 0 && look > 16*oldSize {
			f.edit.Stuck = index
			return nil
		}
	}
}

func (f *editFinder) peek(n int) (data string, atEnd bool, err error) {
	n = int(min(int64(n), f.Job.Split.Size()-f.offset))
	if n > f.in.Size() {
		f.in = bufio.NewReaderSize(f.in, n)
	}
	raw, err := f.in.Peek(n)
	return string(raw), f.offset+int64(n) == f.Job.Split.Size(), err
}

// recordEnds yields where the record that data starts with may end, the likeliest first.
func (f *editFinder) recordEnds(data string, oldSize int, atEnd bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		own := className(data)
		atOldEnd := ""
		if oldSize > 0 && oldSize < len(data) {
			atOldEnd = className(data[oldSize:])
		}
		if own == "" || atOldEnd == own && !yield(oldSize) {
			return
		}
		for _, end := range f.newEnds(data, own, atEnd) {
			if !yield(end) {
				return
			}
		}
		// Another class comes last, since a part of a class name often reads as a whole one.
		if atOldEnd != "" && atOldEnd != own {
			yield(oldSize)
		}
	}
}

// newEnds lists where a record of a class may end by the class names after it, or by the end of the file.
func (f *editFinder) newEnds(data, own string, atEnd bool) (ends []int) {
	const most = 8 // a wrapper's body holds class names too
	searched := len(data)
	if i := strings.Index(data[len(own):], own); i >= 0 {
		ends = append(ends, len(own)+i)
		searched = min(searched, 4*ends[0])
	}
	if atEnd && searched == len(data) {
		// A string that lost one byte would take the newline that BSD's sed adds.
		if strings.HasSuffix(data, "\n") && len(f.growths) > 0 {
			ends = append(ends, len(data)-1)
		}
		ends = append(ends, len(data), len(strings.TrimSuffix(data, "\n")))
	}
	for pos := len(own); pos < searched && len(ends) < most; pos++ {
		if strings.HasSuffix(className(data[pos:]), "Split") {
			ends = append(ends, pos)
		}
	}
	return slices.Compact(ends)
}

// className returns the size and full name of a class that data starts with, or "".
func className(data string) string {
	size, prefix := format.ParseVLong(data)
	if size <= 0 || size > int64(len(data)-prefix) {
		return ""
	}
	name := data[prefix : prefix+int(size)]
	if leading(name, ".$_") < len(name) || !strings.Contains(name, ".") {
		return ""
	}
	return data[:prefix+int(size)]
}

// leading counts the letters, digits and signs that text starts with.
func leading(text, signs string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(c rune) bool {
		return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.ContainsRune(signs, c)
	}))
}

// tryRecord takes data for the next record, if it is one as it stands or once its sizes are corrected.
// oldSize is its size before the edit, or -1 if no entry tells.
func (f *editFinder) tryRecord(data string, oldSize int) bool {
	if oldSize < 0 || oldSize == len(data) {
		s := f.decode(data)
		// With no layout and no size to go by, a path in it may have been edited like the others.
		isUnsure := s != nil && s.Raw && oldSize < 0 && strings.Contains(data, ":/")
		if s != nil && !isUnsure && f.agrees(s) {
			f.keep(s, nil)
			return true
		}
	}
	s, guess := f.guess(data, oldSize)
	if s == nil {
		return false
	}
	// A string at the very end of the file may just as well have been cut, or have had text appended.
	last := guess[len(guess)-1]
	isFileEnd := f.offset+int64(last.end()+len("\n")) >= f.Job.Split.Size()
	if isFileEnd && f.growths[last.growth()] == 0 && (len(guess) == 1 || guess[0].growth() != last.growth()) {
		followsClass := last.growth() > 0 && hadoop.Exists(last.text[:last.stated])
		if !followsClass {
			f.doubt(f.offset)
		}
		return false
	}
	f.keep(s, guess)
	return true
}

// guess returns the split that data is meant to be, with the sizes that must change, or nil.
func (f *editFinder) guess(data string, oldSize int) (found *format.Split, resizes []resize) {
	for _, form := range []sizeForm{anyVInt, shortVInt, twoBytes, intOrVInt} {
		paths := resizePaths(data, form)
		if s := f.confirm(data, paths, oldSize); s != nil {
			return s, paths
		}
	}
	// Any other guess is blind, so it counts only if no second one fits.
	for _, growth := range f.possibleGrowths(data, oldSize) {
		for run := range resizeRuns(data, growth) {
			s := f.confirm(data, run, oldSize)
			if s == nil {
				continue
			}
			if found != nil {
				return nil, nil
			}
			found, resizes = s, run
		}
	}
	return found, resizes
}

// possibleGrowths lists how a record may have grown. Where no entry tells by how much, it is taken
// to be like the others. The first can only show it by the string that it ends with.
func (f *editFinder) possibleGrowths(data string, oldSize int) (growths []growth) {
	const mostStrings, largestRecord = 32, 16 << 10
	if len(data) > largestRecord {
		return nil
	}
	each := slices.Sorted(maps.Keys(f.growths))
	if len(each) == 0 {
		each = finalGrowths(data)
	}
	for count := 1; count <= mostStrings; count++ {
		if oldSize < 0 {
			for _, bytes := range each[:min(len(each), 2)] {
				growths = append(growths, growth{count, bytes})
			}
		} else if total := len(data) - oldSize; total != 0 && total%count == 0 {
			growths = append(growths, growth{count, total / count})
		}
	}
	return growths
}

// confirm returns the split that a guess gives, if all the evidence agrees with it.
func (f *editFinder) confirm(data string, guess []resize, oldSize int) *format.Split {
	total := 0
	for _, r := range guess {
		total += r.growth()
	}
	if len(guess) == 0 || oldSize >= 0 && len(data)-oldSize != total {
		return nil
	}
	s := f.decode(applyResizes(data, guess))
	if s == nil || s.Raw || !f.agrees(s) || f.refusal(s) != nil {
		return nil
	}
	if !sameKindOfPaths(s.Inputs) || !holdsStrings(s.Fields, guess) {
		return nil
	}
	return s
}

// decode returns the split that fills data, or nil.
func (f *editFinder) decode(data string) *format.Split {
	r := format.NewSplitReader(strings.NewReader(SplitHeader+data), format.Options{Classes: f.Job.Classes})
	s := new(format.Split)
	if r.Next(s, format.EndOfFile) != nil || len(s.Record) != len(data) || slices.ContainsFunc(s.Notes, isMisfit) {
		return nil
	}
	return s
}

// agrees reports whether a split's ranges are possible, and its length is that of its entry.
func (f *editFinder) agrees(s *format.Split) bool {
	index := len(f.records)
	record := f.recordOf(s)
	if record.Impossible || s.Inconsistency() != nil {
		return false
	}
	if f.entries == nil {
		return !s.Raw
	}
	return index < len(f.entries) && record.agreesWith(f.entries[index])
}

func (f *editFinder) keep(s *format.Split, resizes []resize) {
	record := f.recordOf(s)
	record.Offset = f.offset
	if len(f.records) < len(f.entries) {
		record.Entry = int32(len(f.records))
	}
	if resizes != nil {
		record.State = Edited
		f.edit.Records = append(f.edit.Records, len(f.records))
	}
	for _, r := range resizes {
		if f.edit.Patches == nil {
			f.edit.Example, f.edit.Growth = strings.Clone(r.text), r.growth()
		}
		patch := Patch{Offset: f.offset + int64(r.at), Old: uint8(r.width)}
		patch.New = uint8(copy(patch.Bytes[:], r.trueSize()))
		f.edit.Patches = append(f.edit.Patches, patch)
		f.growths[r.growth()]++
	}
	f.records = append(f.records, record)
}
