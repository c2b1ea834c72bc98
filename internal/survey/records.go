package survey

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
)

// A Record is a stretch of job.split: one split, or bytes that should be one or more.
type Record struct {
	Offset    int64
	Length    int64 // of the input, if HasLength
	Entry     int32 // that describes it, or -1
	State     State
	HasLength bool // the body gives the length for certain
	Inferred  bool // its end is a guess
	Raw       bool // its body was not decoded
}

// A State says whether a record can be trusted.
type State uint8

// The states.
const (
	Sound      State = iota
	Misfit           // its body does not fit its class
	Refused          // it decodes, but holds a value that Hadoop refuses
	Unreadable       // it is no record at all
)

// A Fault is what is wrong with a record.
type Fault struct {
	format.Error
	Class     string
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

func (s *Survey) readRecords(in io.Reader, opts Options) (err error) {
	r := format.NewSplitReader(in, format.Options{Classes: s.Job.Classes})
	s.Split.Header, err = r.Header()
	if s.Split.Err, err = damage(err); err != nil {
		return err
	}
	s.Split.note(s.Split.Header.Notes)
	r.Salvage()
	claims := s.claims()
	if s.Split.Err != nil {
		if s.Split.Header.SingleFile {
			s.Split.Trailing = s.Job.Split.Size()
			return nil
		} else if err := r.Skip(claims.after(0)); err != nil {
			return err
		}
	}
	s.Records = make([]Record, 0, len(s.Entries))
	tried := misfits{}
	var split format.Split
	for {
		start := r.Offset()
		ended := r.Next(&split, claims.end(start))
		broken, err := damage(ended)
		switch {
		case err != nil:
			return err
		case ended == nil:
			s.addRecord(&split, opts)
			tried.add(s, &split)
			continue
		case broken == nil || s.Split.Header.SingleFile && start == s.Job.Split.Size():
			s.Split.Err, s.Split.Trailing = cmp.Or(s.Split.Err, broken), s.Job.Split.Size()-start
			tried.excuse(s)
			return nil
		}
		s.addUnreadable(start, broken)
		if s.Split.Header.SingleFile {
			return nil
		} else if err := r.Skip(claims.after(start)); err != nil {
			return err
		}
	}
}

func (s *Survey) addRecord(split *format.Split, opts Options) {
	index := len(s.Records)
	record := Record{Offset: split.Offset, Length: split.Length, Entry: -1, Inferred: split.Inferred, Raw: split.Raw,
		HasLength: split.Unit >= format.Items && !s.userDefined(split.Class)}
	if !record.HasLength {
		record.Length = split.InputLength
	}
	s.Records = append(s.Records, record)
	if len(split.Notes) > 0 {
		s.Split.note(split.Notes)
		if at := slices.IndexFunc(split.Notes, func(e format.Error) bool { return e.Code == format.LayoutMismatch }); at >= 0 {
			s.fault(index, Misfit, Fault{Error: split.Notes[at], Class: split.Class})
		}
	}
	if fault := refusal(split); fault != nil {
		s.fault(index, Refused, *fault)
	}
	if opts.Hosts && split.Class != hadoop.NewFileSplit {
		if hosts := split.BodyHosts(); hosts != nil {
			s.bodyHosts[index] = intern(hosts)
		}
	}
	if opts.Visit != nil {
		opts.Visit(index, split)
	}
}

func (s *Survey) userDefined(class string) bool {
	if class != s.lastClass {
		s.lastClass = strings.Clone(class)
		s.lastDefined = slices.ContainsFunc(s.Job.Classes.Defined(), func(c format.Class) bool { return c.Name == class })
	}
	return s.lastDefined
}

func (s *Survey) fault(record int, state State, fault Fault) {
	if s.Records[record].State = state; len(s.Faults) < maxFaults {
		s.Faults[record] = fault
	}
}

// addUnreadable records bytes that are no record. If the record before disagrees with its entry,
// it was that one that ran over, and its fields are nonsense.
func (s *Survey) addUnreadable(offset int64, err *format.Error) {
	if last := len(s.Records) - 1; last >= 0 && last < len(s.Entries) && err.Code != format.Truncated {
		record, entry := s.Records[last], s.Entries[last]
		if record.State != Unreadable && record.HasLength && entry.Offset == record.Offset && entry.Length != record.Length {
			s.fault(last, Misfit, Fault{Error: *err})
			return
		}
	}
	s.Records = append(s.Records, Record{Offset: offset, Entry: -1})
	s.fault(len(s.Records)-1, Unreadable, Fault{Error: *err})
}

// refusal finds a value that makes a task fail although the record decodes.
func refusal(split *format.Split) *Fault {
	fault := func(field, expected, found, exception string) *Fault {
		return &Fault{format.Error{Code: format.BadRecord, File: format.SplitFile, Offset: split.Offset, Split: split.Index,
			Field: field, Expected: expected, Found: found}, split.Class, exception}
	}
	if split.Raw {
		if exception := hadoop.SplitClassException(split.Class); exception != "" {
			return fault("class", "the name of a split class", split.Class, exception)
		}
	}
	if path, exception := refusedPath(split.Fields); exception != "" {
		return fault("path", "a path that Hadoop accepts", strconv.Quote(path), exception)
	}
	for _, in := range split.Inputs {
		if in.Start < 0 {
			return fault("start", "0 or more", strconv.FormatInt(in.Start, 10), "java.io.EOFException: Cannot seek to a negative offset")
		}
	}
	if err := split.Inconsistency(); err != nil && err.Code == format.BadRecord {
		return fault(err.Field, err.Expected, err.Found, "")
	}
	return nil
}

// refusedPath looks through all fields, since Hadoop makes a Path of more than the input ranges.
func refusedPath(fields []format.Field) (path, exception string) {
	for i := 0; i < len(fields) && exception == ""; i++ {
		switch f := &fields[i]; {
		case f.Kind == format.String && (f.Name == "path" || f.Name == "root_dir"):
			path, exception = f.Text, hadoop.PathException(f.Text)
		case f.Name == "paths":
			for j := 0; j < len(f.Fields) && exception == "" && f.Fields[j].Kind == format.String; j++ {
				path, exception = f.Fields[j].Text, hadoop.PathException(f.Fields[j].Text)
			}
		case f.Kind >= format.List:
			path, exception = refusedPath(f.Fields)
		}
	}
	return path, exception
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
	if class.fitted = class.fitted || !misfit; misfit {
		class.records = append(class.records, len(s.Records)-1)
	}
}

// excuse clears the records of a class whose layout is more likely at fault than the file: a user's
// own, or one from outside Hadoop that none of several records fits, as in a release not known here.
// Records that have left their places were rather edited.
func (m misfits) excuse(s *Survey) {
	moved := func(record int) bool {
		return record < len(s.Entries) && s.Entries[record].Offset != s.Records[record].Offset
	}
	for name, class := range m {
		if s.userDefined(name) || !class.fitted && len(class.records) > 1 && !hadoop.Ships(name) && !slices.ContainsFunc(class.records, moved) {
			for _, record := range class.records {
				s.Records[record].State = Sound
				delete(s.Faults, record)
				s.Excused++
			}
		}
	}
}

// claims are the offsets at which entries say that records start, in order.
type claims struct {
	offsets  []int64
	complete bool // no entry is missing, so the last record runs to the end
}

func (s *Survey) claims() *claims {
	c := &claims{offsets: make([]int64, len(s.Entries)), complete: s.Job.Meta != nil && s.Meta.Err == nil}
	for i, entry := range s.Entries {
		c.offsets[i] = entry.Offset
	}
	slices.Sort(c.offsets)
	return c
}

// end returns where the record at offset is said to end. Offsets must be asked about in order.
func (c *claims) end(offset int64) int64 {
	for len(c.offsets) > 0 && c.offsets[0] < offset {
		c.offsets = c.offsets[1:]
	}
	if len(c.offsets) == 0 || c.offsets[0] != offset {
		return format.EndUnknown
	}
	if next := c.after(offset); next != format.EndUnknown || !c.complete {
		return next
	}
	return format.EndOfFile
}

func (c *claims) after(offset int64) int64 {
	for len(c.offsets) > 0 && c.offsets[0] <= offset {
		c.offsets = c.offsets[1:]
	}
	if len(c.offsets) == 0 {
		return format.EndUnknown
	}
	return c.offsets[0]
}
