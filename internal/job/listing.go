package job

import (
	"errors"
	"io"
	"io/fs"
	"path"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/inputformat/distcp"
	"splittool/internal/shell"
	"splittool/internal/store"
)

// A Listing is the list of files that a job of DistCp copies. That job's splits are ranges of it.
// A nil one is that of any other job.
type Listing struct {
	Problem string // why it cannot be read, or ""

	file *lazyFile
	size int64
}

// Listing looks for a job's listing beside its staging directory, and then where its settings say.
// It returns nil if the job is not of DistCp.
func (j *Job) Listing(config *conf.Conf, from *store.Chosen) *Listing {
	name := config.Get(conf.KeyDistCpListing)
	if name == "" {
		return nil
	}
	if _, class := config.InputFormat(); class != "org.apache.hadoop.tools.mapred.UniformSizeInputFormat" {
		return &Listing{Problem: "with its dynamic strategy, each map takes files as it goes"}
	}
	var places []store.Place
	if home := j.Home(); home != nil {
		beside := path.Join(path.Base(hadoop.Dir(name)), path.Base(name))
		places = append(places, home.Dir().Join(beside), home.Join(beside))
	}
	listing := &Listing{Problem: "its listing, " + name + ", is gone; DistCp deletes it when the job ends"}
	place, err := from.Resolve(config.Qualify(name))
	if notChosen, ok := errors.AsType[*store.NotChosenError](err); ok {
		listing.Problem = "its listing is not beside the job, and DistCp deletes it when the job ends; " +
			"while the job runs, --map-path " + shell.InSentence(notChosen.Mapping(), "FROM=TO") + " reaches it"
	} else if err == nil {
		places = append(places, place)
	}
	for _, place := range places {
		info, err := place.Stat()
		if err == nil {
			return &Listing{file: &lazyFile{place: &place}, size: info.Size()}
		}
		if !errors.Is(err, fs.ErrNotExist) {
			listing.Problem = "its listing cannot be read: " + err.Error()
		}
	}
	return listing
}

// Copies returns the files and directories that a split's map copies.
func (l *Listing) Copies(s *format.Split) ([]distcp.Copy, error) {
	if l.file == nil || len(s.Inputs) != 1 {
		return nil, nil
	}
	return distcp.Copies(l.file, l.size, s.Inputs[0])
}

// Files returns the ranges of files that a split's map copies.
func (l *Listing) Files(s *format.Split) ([]format.Range, error) {
	copies, err := l.Copies(s)
	var files []format.Range
	for _, c := range copies {
		if !c.IsDir {
			files = append(files, format.Range{Path: c.Source, Start: c.Start, Length: c.Length})
		}
	}
	return files, err
}

// Expand returns splits whose inputs are the files that they copy. With no listing at hand, they have none.
func (l *Listing) Expand(src format.Source) format.Source {
	if l == nil {
		return src
	}
	return &expanded{Source: src, listing: l}
}

type expanded struct {
	format.Source
	listing *Listing
	next    format.Split
}

func (e *expanded) Next() (*format.Split, error) {
	s, err := e.Source.Next()
	if err != nil {
		if err == io.EOF && e.listing.file != nil {
			e.listing.file.close()
		}
		return nil, err
	}
	e.next = format.Split{Index: s.Index, Offset: s.Offset, Class: s.Class, Locations: s.Locations}
	e.next.Inputs, err = e.listing.Files(s)
	if e.listing.file != nil {
		for _, in := range e.next.Inputs {
			e.next.Length = hadoop.Sum(e.next.Length, in.Length)
		}
		e.next.InputLength, e.next.HasLength, e.next.Unit = e.next.Length, true, format.ByteUnit
	}
	return &e.next, err
}
