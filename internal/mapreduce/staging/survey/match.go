package survey

import (
	"cmp"
	"math"
	"slices"
)

// A Match is how the entries that Hadoop would use fit the records. Tasks are indexes of Entries.
type Match struct {
	Strays       []int // tasks that point at no record
	Repeats      []int // tasks that point at an earlier task's record
	Broken       []int // tasks whose record is not Sound
	Unreferenced []int // Sound records that no task points at
	Disordered   bool  // some task's record lies before the previous task's
	Drifted      bool  // there is a record for each entry, but they have moved ever further from their places
	Foreign      bool  // most entries fit no record: the files are not of one job
}

// isExact reports whether each task has a sound record of its own, and each record a task.
func (m *Match) isExact() bool {
	return len(m.Strays)+len(m.Repeats)+len(m.Broken)+len(m.Unreferenced) == 0
}

// RecordAt returns the record that holds an offset, or -1.
func (s *Survey) RecordAt(offset int64) int {
	compare := func(r Record, offset int64) int { return cmp.Compare(r.Offset, offset) }
	i, exact := slices.BinarySearchFunc(s.Records, offset, compare)
	if exact {
		return i
	}
	if i > 0 && offset < s.End(i-1) {
		return i - 1
	}
	return -1
}

func (s *Survey) match() {
	if s.Job.Split == nil || s.Job.Meta == nil {
		return
	}
	last := -1
	for task, entry := range s.Entries {
		at := last + 1
		if at == len(s.Records) || s.Records[at].Offset != entry.Offset {
			at = s.RecordAt(entry.Offset)
		}
		counted := task < s.Counted
		switch {
		case at < 0 || s.Records[at].Offset != entry.Offset && s.Records[at].State == Sound:
			s.Strays = appendIf(counted, s.Strays, task)
			continue
		case s.Records[at].State != Sound:
			s.Broken = appendIf(counted, s.Broken, task)
		case s.Records[at].Entry >= 0:
			s.Repeats = appendIf(counted, s.Repeats, task)
		default:
			s.Disordered = s.Disordered || at < last
		}
		last = at
		if s.Records[at].Entry < 0 && s.Records[at].Offset == entry.Offset {
			s.Records[at].Entry = int32(task)
		}
	}
	for i, record := range s.Records {
		hasTask := record.Entry >= 0 && int(record.Entry) < s.Counted
		s.Unreferenced = appendIf(record.State == Sound && !hasTask, s.Unreferenced, i)
	}
	s.Drifted = len(s.Records) == len(s.Entries) && s.drifted()
	s.Foreign = !s.Drifted && s.Wrapped() < 0 && s.foreign()
	s.reassign()
}

func appendIf(condition bool, list []int, v int) []int {
	if condition {
		return append(list, v)
	}
	return list
}

// drifted reports whether bytes were put into job.split, or taken out, in one or more places.
func (s *Survey) drifted() bool {
	var drift int64
	for i, record := range s.Records {
		d := record.Offset - s.Entries[i].Offset
		lengthAgrees := record.State != Sound || record.agreesWith(s.Entries[i])
		if drift > 0 && d < drift || drift < 0 && d > drift || !lengthAgrees {
			return false
		}
		drift = d
	}
	return drift != 0 && (len(s.Faults) > 0 || len(s.Strays) > 1)
}

// foreign looks past damage, and past the end of a file that is merely cut short.
func (s *Survey) foreign() bool {
	wrong, judged := 0, 0
	for _, task := range s.Strays {
		if s.RecordAt(s.Entries[task].Offset) >= 0 || len(s.Unreferenced) > 0 {
			wrong, judged = wrong+1, judged+1
		}
	}
	for _, record := range s.Records {
		if record.State == Sound && record.Entry >= 0 {
			judged++
			if !record.agreesWith(s.Entries[record.Entry]) {
				wrong++
			}
		}
	}
	return len(s.Strays)+len(s.Unreferenced) > 0 && wrong > 1 && 2*wrong > judged
}

// reassign gives a record that no entry points at the entry in its place, if that is free and
// agrees on the length. Another job's entries are taken away.
func (s *Survey) reassign() {
	if s.isExact() {
		return
	}
	if len(s.Records) == len(s.Entries) && !s.Foreign && !s.Disordered {
		for i := range s.Records {
			if record := &s.Records[i]; record.State != Sound || record.agreesWith(s.Entries[i]) {
				record.Entry = int32(i)
			}
		}
	}
	for i := 0; s.Foreign && i < len(s.Records); i++ {
		s.Records[i].Entry = -1
	}
}

// Wrapped returns the first task whose offset overflowed a 32-bit counter, or -1.
// Java's DataOutputStream.size stops at the largest int; a plain int turns negative.
func (s *Survey) Wrapped() int {
	for task := 1; task < s.Counted; task++ {
		previous, offset := s.Entries[task-1].Offset, s.Entries[task].Offset
		stuck := offset == math.MaxInt32 && (task+1 == s.Counted || s.Entries[task+1].Offset == offset)
		negative := offset < 0 && offset >= math.MinInt32
		if previous > math.MaxInt32/2 && previous <= math.MaxInt32 && (stuck || negative) {
			return task
		}
	}
	return -1
}
