package distcp

import (
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/shell"
	"splittool/internal/store"
)

const listingKey = "distcp.listing.file.path"

// Is reports whether a job is of DistCp.
func Is(settings *conf.Conf) bool { return settings.Has(listingKey) }

// MayBeListing reports whether a split may be a range of a listing. The settings may be nil.
func MayBeListing(s *format.Split, settings *conf.Conf) bool {
	if settings != nil {
		return Is(settings)
	}
	return len(s.Inputs) == 1 && strings.HasPrefix(path.Base(s.Inputs[0].Path), "fileList.seq")
}

// A Listing is the list of files that a job copies. A nil one is that of any other job.
type Listing struct {
	Problem string // why it cannot be read, or ""

	name string
	file *store.LazyFile
	size int64
	lock sync.Mutex // of file
}

// Find looks for a job's listing beside its staging directory, which may be nil, and then where its settings say.
func Find(settings *conf.Conf, home *store.Place, from *store.Chosen) *Listing {
	l := &Listing{name: settings.Get(listingKey)}
	if l.name == "" {
		return nil
	}
	if _, class := settings.InputFormat(); class != "org.apache.hadoop.tools.mapred.UniformSizeInputFormat" {
		l.Problem = "with its dynamic strategy, each map takes files as it goes"
		return l
	}
	var places []store.Place
	if home != nil {
		beside := path.Join(path.Base(hadoop.Dir(l.name)), path.Base(l.name))
		places = append(places, home.Dir().Join(beside), home.Join(beside))
	}
	l.Problem = "its listing, " + l.name + ", is gone; DistCp deletes it when the job ends"
	place, err := from.Resolve(settings.Qualify(l.name))
	if notChosen, ok := errors.AsType[*store.NotChosenError](err); ok {
		l.Problem = "its listing is not beside the job, and DistCp deletes it when the job ends; " +
			"while the job runs, --map-path " + shell.InSentence(notChosen.Mapping(), "FROM=TO") + " reaches it"
	} else if err == nil {
		places = append(places, place)
	}
	for _, place := range places {
		info, err := place.Stat()
		if err == nil {
			return &Listing{name: l.name, file: &store.LazyFile{Place: &place}, size: info.Size()}
		}
		if !errors.Is(err, fs.ErrNotExist) {
			l.Problem = "its listing cannot be read: " + err.Error()
		}
	}
	return l
}

// Is reports whether a path is that of the listing.
func (l *Listing) Is(name string) bool { return l != nil && l.name == name }

func (l *Listing) copies(s *format.Split) ([]Copy, error) {
	switch {
	case l.Problem != "":
		return nil, errors.New("the files that this job of DistCp copies are not known: " + l.Problem)
	case len(s.Inputs) != 1:
		return nil, errors.New("the range of DistCp's listing is not known")
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	return Copies(l.file, l.size, s.Inputs[0])
}

// Files returns the ranges of files that a split's map copies.
func (l *Listing) Files(s *format.Split) (files []format.Range, err error) {
	copies, err := l.copies(s)
	for _, c := range copies {
		if !c.IsDir {
			files = append(files, format.Range{Path: c.Source, Start: c.Start, Length: c.Length})
		}
	}
	return files, err
}

// Records gives a map's records: the path under the target, and then the source and its bytes.
func (l *Listing) Records(s *format.Split, emit func(*records.Record) error) error {
	copies, damage := l.copies(s)
	for _, c := range copies {
		bytes := strconv.FormatInt(c.Start, 10) + "+" + strconv.FormatInt(c.Length, 10)
		if c.IsDir {
			bytes = "directory"
		}
		rec := records.Record{Offset: c.Offset, HasKey: true, Key: []byte(c.Target), Value: []byte(c.Source + "\t" + bytes)}
		if err := emit(&rec); err != nil {
			return err
		}
	}
	return damage
}
