package survey

import (
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
)

// A Record is a stretch of job.split: one split, or bytes that should be one or more.
// There may be millions, so it has 24 bytes. What is true of few is kept in the Survey.
type Record struct {
	Offset     int64
	Length     int64 // of the input, if HasLength
	Entry      int32 // that describes it, or -1
	State      State
	HasLength  bool // the body gives the length for certain
	Raw        bool // its body was not decoded
	Impossible bool // no real job has its class, its paths or its ranges
}

// agreesWith reports whether an entry has the record's length, as far as that is known.
func (r Record) agreesWith(entry Entry) bool { return !r.HasLength || r.Length == entry.Length }

// A State says whether a record can be trusted.
type State uint8

// The states.
const (
	Sound      State = iota
	Misfit           // its body does not fit its class
	Refused          // it decodes, but holds a value that Hadoop refuses
	Unreadable       // it is no record at all
	Edited           // it is whole once the patches of Survey.Edit are applied
)

// A Fault is what is wrong with a record.
type Fault struct {
	format.Error
	Exception string // that Hadoop throws, if known
}

const maxFaults = 100

// Unchecked reports whether any record counts as Sound only because its body was not decoded.
func (s *Survey) Unchecked() bool {
	return slices.ContainsFunc(s.Records, func(r Record) bool { return r.Raw && r.State == Sound })
}

// End returns where a record ends.
func (s *Survey) End(record int) int64 {
	if record+1 < len(s.Records) {
		return s.Records[record+1].Offset
	}
	return s.Job.Split.Size() - s.Split.Trailing
}

// AppendHosts appends what survives of a record's hosts: its entry's, or else those in its body.
func (s *Survey) AppendHosts(dst []string, record int) []string {
	if entry := s.Records[record].Entry; entry >= 0 {
		return s.hosts.Append(dst, int(entry))
	}
	return append(dst, s.bodyHosts[record]...)
}

func (s *Survey) recordOf(split *format.Split) Record {
	record := Record{Offset: split.Offset, Length: split.Length, Entry: -1, Raw: split.Raw}
	record.HasLength = split.Unit >= format.Items && !s.userDefined(split.Class)
	if !record.HasLength {
		record.Length = split.InputLength
	}
	// In a combined split, one stale size makes the next paths of the tails of others.
	record.Impossible = len(split.Inputs) > 1 && !sameKindOfPaths(split.Inputs)
	// The end of an edited string and the class name after it may read as one longer name.
	if split.Raw && strings.Index(split.Class, s.firstClass) > 0 {
		record.Impossible = true
	}
	for _, in := range split.Inputs {
		record.Impossible = record.Impossible || !figures.Possible(in) || strings.IndexByte(in.Path, 0) >= 0
	}
	return record
}

func isMisfit(note format.Error) bool { return note.Code == format.LayoutMismatch }

func (s *Survey) addRecord(split *format.Split) {
	index := len(s.Records)
	s.Inferred = s.Inferred || split.Inferred
	if index == 0 {
		s.firstClass = strings.Clone(split.Class)
	}
	s.Records = append(s.Records, s.recordOf(split))
	s.Split.Notes.Add(split.Notes)
	if at := slices.IndexFunc(split.Notes, isMisfit); at >= 0 {
		s.fault(index, Misfit, Fault{Error: split.Notes[at]})
	}
	if fault := s.refusal(split); fault != nil {
		s.fault(index, Refused, *fault)
	}
	if s.opts.Hosts && split.Class != hadoop.NewFileSplit {
		if hosts := split.BodyHosts(); hosts != nil {
			for i, host := range hosts {
				hosts[i] = strings.Clone(host) // out of the reader's buffer
			}
			s.bodyHosts[index] = hosts
		}
	}
	if s.opts.Contents {
		s.Contents.Add(index, split)
	}
}

// outerClasses are the classes of the records that are known to be whole splits, and not parts of one.
type outerClasses struct {
	known    map[string]bool
	previous string // the class of the record before
}

// add marks the latest record if it may be only the inner split of a damaged wrapper.
func (o *outerClasses) add(s *Survey, split *format.Split) {
	const most = 1000
	index, class := len(s.Records)-1, split.Class
	isRepeated := index > 0 && class == o.previous && s.Records[index-1].State != Unreadable
	if isRepeated && !s.maybeInner[index-1] {
		return
	}
	o.previous = strings.Clone(class)
	// A wrapper does not name the class of each inner split, so two in a row are not inside one.
	// But any run of letters reads as the name of an unknown class.
	if isRepeated && s.Records[index-1].State == Sound && (!split.Raw || strings.Contains(class, "Split")) {
		delete(s.maybeInner, index-1)
	} else if !s.startsAfterRecord(index) {
		s.maybeInner[index] = !o.known[class]
		return
	}
	if len(o.known) < most {
		o.known[o.previous] = true
	}
}

func (s *Survey) userDefined(class string) bool {
	if class != s.lastClass {
		s.lastClass = strings.Clone(class)
		isIt := func(c format.Class) bool { return c.Name == class }
		s.lastDefined = slices.ContainsFunc(s.Job.Classes.Defined(), isIt)
	}
	return s.lastDefined
}

func (s *Survey) fault(record int, state State, fault Fault) {
	s.Records[record].State = state
	if len(s.Faults) < maxFaults {
		s.Faults[record] = fault
	}
}

// addUnreadable records bytes that are no record. If the record before disagrees with its entry,
// it was that one that ran over, and its fields are nonsense.
func (s *Survey) addUnreadable(offset int64, err *format.Error) {
	if last := len(s.Records) - 1; last >= 0 && last < len(s.Entries) && err.Code != format.Truncated {
		record, entry := s.Records[last], s.Entries[last]
		if record.State != Unreadable && entry.Offset == record.Offset && !record.agreesWith(entry) {
			s.fault(last, Misfit, Fault{Error: *err})
			return
		}
	}
	s.Records = append(s.Records, Record{Offset: offset, Entry: -1})
	s.fault(len(s.Records)-1, Unreadable, Fault{Error: *err})
}

// misfits tells damage from a wrong layout, by class.
type misfits map[string]*classFit

type classFit struct {
	records []int // that do not fit
	fitted  bool  // some other does
}

func (m misfits) add(s *Survey, split *format.Split) {
	misfit := s.Records[len(s.Records)-1].State == Misfit
	if split.Class == hadoop.NewFileSplit && !s.userDefined(split.Class) || split.Raw && !misfit {
		return
	}
	class := m[split.Class]
	if class == nil {
		class = new(classFit)
		m[strings.Clone(split.Class)] = class
	}
	class.fitted = class.fitted || !misfit
	if misfit {
		class.records = append(class.records, len(s.Records)-1)
	}
}

// excuse clears the records of a class whose layout is more likely at fault than the file: a user's
// own, or one from outside Hadoop that none of several records fits, as in a release not known here.
// Records that have left their places were rather edited.
func (m misfits) excuse(s *Survey) {
	moved := func(record int) bool {
		if record >= len(s.Entries) {
			return s.HasWholeMeta()
		}
		return s.Entries[record].Offset != s.Records[record].Offset
	}
	for name, class := range m {
		otherRelease := !class.fitted && len(class.records) > 1 && !hadoop.Ships(name)
		if s.userDefined(name) || otherRelease && !slices.ContainsFunc(class.records, moved) {
			for _, record := range class.records {
				s.Records[record].State = Sound
				delete(s.Faults, record)
				s.Excused++
			}
		}
	}
}
