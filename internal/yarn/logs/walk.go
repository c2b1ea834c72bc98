// Package logs reads the logs of a YARN application's containers, in each form that they are kept
// in. It gives each log's name and bytes, and knows nothing of what they say.
package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/gzip"

	"splittool/internal/shell"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

const (
	bufferSize = 128 << 10
	maxDepth   = 5       // from the root of the aggregated logs: user, suffix, bucket, application
	maxEntries = 1 << 20 // files and directories that are looked at
)

// An Application is the one whose logs are read.
type Application struct {
	ID    yarn.ID
	Owner string // "" if it is not known
}

// A Visitor is given the logs, one at a time and in no fixed order.
type Visitor interface {
	// Wants reports whether to read the logs of a name, such as "stderr".
	Wants(name string) bool

	// Visit reads as much of a log as it needs. A log that was rolled may come more than once. One
	// that is damaged ends in an error other than io.EOF. An error from Visit stops no other log.
	Visit(container, name string, log io.Reader) error
}

// Walk gives a visitor the logs of an application.
//
// place is an aggregated log file (TFile or IFile), the saved output of "yarn logs", a container's log
// directory, or a directory with any of those below it. The logs of other applications are passed over.
//
// It visits all that can be read. The error is the first that it met: an [*Error], [*UnsupportedError]
// or [*NoLogsError], or that of the visitor or the file system.
func Walk(place store.Place, app Application, visitor Visitor) error {
	return (&walker{app: app, visitor: visitor}).walk(place)
}

func (w *walker) walk(place store.Place) error {
	info, err := place.Stat()
	switch {
	case err != nil:
		w.note(err)
	case info.IsDir():
		w.directory(place, 0)
	case isContainer(place.Dir().Base()) && w.visitor.Wants(place.Base()):
		w.plainFile(place, place.Dir().Base())
	default:
		w.note(w.file(place, true))
	}
	switch {
	case w.failures > 1:
		w.err = fmt.Errorf("%w (the first of %d problems in the logs)", w.err, w.failures)
	case w.failures == 0 && !w.found:
		w.err = &NoLogsError{Place: place.String(), Application: w.app.ID.Application(), Other: w.other}
	}
	return w.err
}

// A walker finds log files and hands them to its visitor.
type walker struct {
	app     Application
	visitor Visitor

	reading store.Place // the file that is open
	entries int
	found   bool   // some container of the application was met
	other   string // the first other application that was met

	err      error // the first
	failures int
	stopped  bool
}

// note keeps an error, so that one bad file does not hide the others.
func (w *walker) note(err error) {
	if err == nil {
		return
	}
	if w.failures == 0 {
		w.err = err
	}
	w.failures++
	w.stopped = w.stopped || errors.Is(err, store.ErrUnavailable)
}

// owns reports whether an id belongs to the application.
func (w *walker) owns(id yarn.ID) bool {
	same := id.Cluster == w.app.ID.Cluster && id.Number == w.app.ID.Number
	if !same && w.other == "" && id.Cluster != "" {
		w.other = id.Application()
	}
	return same && id.Cluster != ""
}

func isContainer(name string) bool {
	if !strings.HasPrefix(name, "container_") {
		return false
	}
	_, ok := yarn.ParseID(name)
	return ok
}

// meet reports whether a name is that of one of the application's containers, and notes it.
func (w *walker) meet(name string) bool {
	id, _ := yarn.ParseID(name)
	ours := isContainer(name) && w.owns(id)
	w.found = w.found || ours
	return ours
}

// visit gives the visitor a log from the open file. It returns only a failure to read that log.
func (w *walker) visit(container, name string, log io.Reader) error {
	in := &stickyReader{in: log}
	err := w.visitor.Visit(container, name, in)
	if in.err != nil && in.err != io.EOF {
		return in.err
	}
	if err != nil {
		w.note(fmt.Errorf("%s: in %q of %s: %w", w.reading, name, container, err))
	}
	return nil
}

// readLog reads one log to its end, and visits it if it is ours and wanted.
func (w *walker) readLog(container, name string, ours bool, log io.Reader) error {
	if ours && w.visitor.Wants(name) {
		if err := w.visit(container, name, log); err != nil {
			return err
		}
	}
	_, err := io.Copy(io.Discard, log)
	return err
}

// A stickyReader keeps its first error.
type stickyReader struct {
	in  io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.in.Read(p)
	}
	return n, s.err
}

func (w *walker) directory(dir store.Place, depth int) {
	name := dir.Base()
	if id, ok := yarn.ParseID(name); ok && !w.owns(id) && (depth > 0 || isContainer(name)) {
		return
	}
	if name == w.app.ID.Application()+".har" {
		w.note(inFile(dir, w.unsupported("a Hadoop archive (HAR)")))
		return
	}
	entries, err := dir.ReadDir()
	w.note(err)
	for _, entry := range entries {
		w.entries++
		if w.entries == maxEntries {
			w.note(fmt.Errorf("%s: stopped after %d files; give the application's own directory", dir, maxEntries))
			w.stopped = true
		}
		if w.stopped {
			return
		}
		place, mode := dir.Join(entry.Name()), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			if info, err := place.Stat(); err == nil {
				mode = info.Mode()
			}
		}
		switch {
		case strings.HasPrefix(entry.Name(), "."): // such as a checksum file
		case mode.IsDir() && depth < maxDepth && !isContainer(name):
			w.directory(place, depth+1)
		case !mode.IsRegular():
		case !isContainer(name):
			w.note(w.file(place, false))
		case w.visitor.Wants(entry.Name()):
			w.plainFile(place, name)
		}
	}
}

// plainFile reads a file in a container's own log directory.
func (w *walker) plainFile(place store.Place, container string) {
	if !w.meet(container) {
		return
	}
	file, err := place.Open()
	if err != nil {
		w.note(err)
		return
	}
	defer func() { _ = file.Close() }()
	w.reading = place
	w.note(inFile(place, w.visit(container, place.Base(), textfile.NewReader(file))))
}

// file reads a file that holds the logs of many containers. One that holds something else is an
// error only if the user named it.
func (w *walker) file(place store.Place, named bool) error {
	file, err := place.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	w.reading = place
	in := bufio.NewReaderSize(file, bufferSize)
	head, err := in.Peek(markerSize)
	if err != nil && err != io.EOF {
		return err
	}
	switch {
	case bytes.HasPrefix(head, []byte(tfileMagic)):
		err = w.tfile(file, in)
	case w.isIFile(file, head):
		err = w.ifile(file, head[:markerSize])
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = w.gzipped(in)
	default:
		err = w.printed(in)
	}
	if errors.Is(err, errNotLogs) {
		if !named {
			return nil
		}
		err = &Error{Expected: `an aggregated log file, or the output of "yarn logs"`, Found: "neither"}
	}
	return inFile(place, err)
}

func (w *walker) gzipped(in io.Reader) error {
	text, err := gzip.NewReader(in)
	if err != nil {
		return errNotLogs
	}
	return w.printed(text)
}

func (w *walker) unsupported(format string) error {
	id, owner := w.app.ID.Application(), ""
	if w.app.Owner != "" {
		owner = " -appOwner " + shell.InSentence(w.app.Owner, "USER")
	}
	return &UnsupportedError{Format: format, Command: "yarn logs -applicationId " + id + owner + " > " + id + ".log"}
}
