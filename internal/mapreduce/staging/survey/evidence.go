package survey

import "splittool/format"

// Confirmed reports whether something other than its own bytes shows that a record is a split.
// After damage, other bytes may happen to parse as one.
func (s *Survey) Confirmed(index int) bool {
	record := s.Records[index]
	switch {
	case s.Edit != nil && s.Edit.Stuck < 0: // each record was put to the test
		return true
	case record.State != Sound:
		return false
	case s.Split.Header.SingleFile: // each record states its size
		return true
	case s.maybeInner[index]: // an entry may point at it by chance, but then it does not end at the next
		return s.isClaimed(index) && s.endsAsClaimed(index) && !record.Raw
	case s.isClaimed(index) && record.HasLength && !record.Impossible:
		return true
	case s.isClaimed(index):
		return s.endsAsClaimed(index) || !record.Impossible && s.endsAtRecord(index)
	}
	return !record.Impossible && s.endsAtRecord(index) && (!record.Raw || s.startsAfterRecord(index))
}

// isClaimed reports whether an entry points at a record, and agrees on its length.
func (s *Survey) isClaimed(index int) bool {
	record := s.Records[index]
	if record.Entry < 0 {
		return false
	}
	entry := s.Entries[record.Entry]
	return entry.Offset == record.Offset && record.agreesWith(entry)
}

func (s *Survey) endsAsClaimed(index int) bool {
	next := int(s.Records[index].Entry) + 1
	if next == len(s.Entries) {
		return s.End(index) == s.Job.Split.Size()
	}
	return s.Entries[next].Offset == s.End(index)
}

// endsAtRecord reports whether the next record, or the end of the file, comes right after a record.
func (s *Survey) endsAtRecord(index int) bool {
	if index+1 == len(s.Records) {
		const lineEnd = 2
		return s.Split.Trailing <= lineEnd || s.startsAfterRecord(index) && s.Job.Meta == nil
	}
	next := s.Records[index+1]
	if next.State == Unreadable {
		return s.Faults[index+1].Code == format.Truncated // inside a class name
	}
	// Any run of letters reads as the name of an unknown class.
	return !next.Raw || next.State == Misfit || s.Records[index].Raw || s.isClaimed(index+1) ||
		index+2 == len(s.Records) || s.Records[index+2].State == Sound
}

func (s *Survey) startsAfterRecord(index int) bool {
	if index == 0 {
		return s.Split.Err == nil
	}
	before := s.Records[index-1]
	return before.State == Sound && !before.Impossible && !s.maybeInner[index-1]
}

// Resized returns the undecoded records whose size is not the one that their entries give.
// They were changed, and nothing here can tell whether they are whole.
func (s *Survey) Resized() (records []int) {
	if len(s.Strays) == 0 || s.Foreign || len(s.Entries) != len(s.Records) || s.Wrapped() >= 0 {
		return nil
	}
	drift := func(i int) int64 { return s.Records[i].Offset - s.Entries[i].Offset }
	for i, record := range s.Records[:len(s.Records)-1] {
		if record.Raw && drift(i+1) != drift(i) {
			records = append(records, i)
		}
	}
	return records
}
