// Package survey accounts for every byte of a job's two files, reading each on its own and past any
// damage, and then matches entries with records. Check reports from a survey; repair rebuilds from one.
package survey

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"splittool/format"
	"splittool/internal/figures"
	"splittool/internal/mapreduce/staging"
)

// SplitHeader is what job.split starts with.
const SplitHeader = "SPL\x00\x00\x00\x01"

// ImplausibleCount is more splits than any heap that an application master is given can hold.
const ImplausibleCount = 500_000_000

// A Survey is what lies in a job's files.
type Survey struct {
	Job         *staging.Job
	Split, Meta File

	// From job.splitmetainfo. Entries goes on past the header's count if the bytes do.
	Entries   []Entry
	Counted   int   // how many of Entries Hadoop would use
	HostBytes int64 // the size of all host names
	HostLists []int // how many entries have each number of hosts

	// From job.split. Together the records cover all of it after the header.
	Records  []Record
	Faults   map[int]Fault // of the first few records that are not Sound
	Excused  int           // records that count as Sound although their class's layout does not fit
	Inferred bool          // the end of some record is a guess

	MaybeEdited map[int]bool // records that also read as edited ones, although nothing confirms that
	maybeInner  map[int]bool // records after damage, whose class may be that of a split inside a wrapper

	Match
	Contents figures.Contents // with Options.Contents; its spans refer to Records

	Edit       *Edit  // of job.split, if there is one
	EditedHost string // a host name that was edited in job.splitmetainfo; Entries are as that meant them

	opts        Options
	hostGrowth  int               // of EditedHost
	hosts       figures.HostLists // of each entry, with Options.Hosts
	bodyHosts   map[int][]string
	firstClass  string
	goodPath    string // the latest that Hadoop accepts
	lastClass   string
	lastDefined bool
}

// A File is the state of one of the two.
type File struct {
	Header   format.Header
	Err      *format.Error // what is wrong with the header, or stopped the reading of entries
	Notes    staging.Notes
	Trailing int64 // how many bytes follow the last split
}

// An Entry is a task's claim on a record.
type Entry struct{ Offset, Length int64 }

// Options say what a survey keeps.
type Options struct {
	Hosts    bool
	Contents bool
}

// Run surveys a job. It fails only if the files cannot be read; damage is part of the result.
func Run(j *staging.Job, opts Options) (*Survey, error) {
	if err := cmp.Or(j.Split.Spool(false), j.Meta.Spool(false)); err != nil {
		return nil, err
	}
	if opts == (Options{Contents: true}) && len(j.Files()) == 2 && j.Split.Size() >= soundFrom {
		if s := runSound(j); s != nil {
			return s, nil
		}
	}
	s, err := run(j, nil, opts)
	if err != nil || s.Meta.Err == nil && (s.fitsEntries() || j.Split == nil) {
		return s, err
	}
	hosts, err := s.findHostEdit()
	if hosts == nil {
		return s, err
	}
	edited, err := run(j, hosts, opts)
	if err != nil || !edited.fitsEntries() {
		return s, err
	}
	return edited, nil
}

func newSurvey(j *staging.Job, opts Options) *Survey {
	s := &Survey{Job: j, Faults: map[int]Fault{}, bodyHosts: map[int][]string{}, opts: opts}
	s.MaybeEdited, s.maybeInner = map[int]bool{}, map[int]bool{}
	s.Contents.Layouts = j.Classes
	return s
}

// run surveys a job. With hosts, it reads the metainfo file as that edit meant it.
func run(j *staging.Job, hosts *hostEditor, opts Options) (*Survey, error) {
	s := newSurvey(j, opts)
	var err error
	if hosts != nil {
		s.EditedHost, s.hostGrowth = hosts.example, hosts.growth
		err = s.readEntries(bytes.NewReader(hosts.meta), int64(len(hosts.meta)))
	} else {
		err = s.pass(j.Meta, func(r io.Reader) error { return s.readEntries(r, j.Meta.Size()) })
	}
	if err == nil {
		err = s.pass(j.Split, s.readRecords)
	}
	if err != nil {
		return nil, err
	}
	s.Contents.Finish()
	s.match()
	if s.looksEdited() {
		err = s.pass(j.Split, s.findEdit)
	}
	return s, err
}

// Release frees the memory that grows with the number of splits. Those parts are empty afterwards.
func (s *Survey) Release() {
	s.Entries, s.Records, s.hosts, s.bodyHosts = nil, nil, figures.HostLists{}, nil
}

// HasWholeMeta reports whether there is a metainfo file, and all the entries that it counts could be read.
func (s *Survey) HasWholeMeta() bool { return s.Job.Meta != nil && s.Meta.Err == nil }

// fitsEntries reports whether each entry has a record of its own, and of its length.
func (s *Survey) fitsEntries() bool {
	if !s.HasWholeMeta() || !s.isExact() {
		return false
	}
	return !slices.ContainsFunc(s.Records, func(r Record) bool {
		return r.Entry >= 0 && !r.agreesWith(s.Entries[r.Entry])
	})
}

func (s *Survey) pass(file *staging.File, read func(io.Reader) error) error {
	if file == nil {
		return nil
	}
	r, err := s.Job.Open(file)
	if err != nil {
		return err
	}
	return cmp.Or(read(r), r.Close())
}

// damage separates what is wrong with a file from a failure to read it.
func damage(err error) (*format.Error, error) {
	if d, ok := errors.AsType[*format.Error](err); ok {
		return d, nil
	}
	if err == io.EOF {
		return nil, nil
	}
	return nil, err
}

func (s *Survey) readEntries(in io.Reader, size int64) (err error) {
	r := format.NewMetaReader(in, format.Options{})
	s.Meta.Header, err = r.Header()
	s.Meta.Err, err = damage(err)
	if err != nil {
		return err
	}
	s.Meta.Notes.Add(s.Meta.Header.Notes)
	count := max(s.Meta.Header.Count, 0)
	s.Entries = make([]Entry, 0, min(int64(count), size/32))
	if s.opts.Hosts {
		s.hosts.Reserve(cap(s.Entries))
	}
	var entry format.Split
	var lastOffset int64
	for {
		if len(s.Entries) == count {
			r.Salvage()
		}
		start := r.Offset()
		ended := r.Next(&entry)
		stop, err := damage(ended)
		if err != nil {
			return err
		}
		if len(s.Entries) < count && stop != nil {
			s.Meta.Err = stop
			break
		}
		// Beyond the count, only what carries on from the last offset is taken for an entry.
		if len(s.Entries) >= count && (ended != nil || entry.Offset <= lastOffset) {
			s.Meta.Trailing = size - start
			break
		}
		s.addEntry(&entry)
		lastOffset = entry.Offset
	}
	s.Counted = len(s.Entries)
	if s.Meta.Header.Count >= 0 {
		s.Counted = min(count, len(s.Entries))
	}
	return nil
}

func (s *Survey) addEntry(entry *format.Split) {
	s.Entries = append(s.Entries, Entry{entry.Offset, entry.InputLength})
	s.Meta.Notes.Add(entry.Notes)
	for _, host := range entry.Locations {
		s.HostBytes += int64(len(host)) + 1
	}
	s.countHostLists(len(entry.Locations), 1)
	if s.opts.Hosts {
		s.hosts.Add(entry.Locations)
	}
}

func (s *Survey) countHostLists(hosts, entries int) {
	for len(s.HostLists) <= hosts {
		s.HostLists = append(s.HostLists, 0)
	}
	s.HostLists[hosts] += entries
}
