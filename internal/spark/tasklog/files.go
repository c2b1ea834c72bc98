package tasklog

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"splittool/internal/spark/decode"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
	"splittool/internal/yarn/logs"
)

// Read adds the logs at a place: YARN's in any form, a worker's directories, or one saved file.
// The application's id may be "". With an error, it has added all that it could read.
func (l *Logs) Read(place store.Place, application, owner string) error {
	id, onYARN := yarn.ParseID(application)
	if !onYARN {
		id, onYARN = logs.ApplicationAt(place)
	}
	if onYARN && (logs.AreIn(place) || logs.IsAt(place)) {
		l.Application = id.Application()
		return logs.Walk(place, logs.Application{ID: id, Owner: owner}, containers{l})
	}
	return l.readPlain(place, application, 0)
}

// containers reads what YARN keeps.
type containers struct{ *Logs }

func (containers) Wants(name string) bool { return isLogName(name) }

var attemptOf = textfile.Pattern(`container_(?:e\d+_)?\d+_\d+_(\d+)_\d+`)

// Visit keeps to one attempt of the application, as each numbers its tasks from 0.
func (c containers) Visit(container, _ string, log io.Reader) error {
	if m := attemptOf().FindStringSubmatch(container); m != nil && c.AppAttempt > 0 && number([]byte(m[1])) != c.AppAttempt {
		return nil
	}
	return c.Scan(log)
}

func isLogName(name string) bool {
	return strings.HasPrefix(name, "stderr") || strings.HasPrefix(name, "stdout") || strings.Contains(name, ".log")
}

func (l *Logs) readPlain(place store.Place, application string, depth int) (err error) {
	const maxDepth = 4 // from the top of a worker: work, the application and the executor
	info, err := place.Stat()
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return l.readFile(place)
	}
	entries, err := place.ReadDir()
	if application == "" {
		var several error
		application, several = latestIn(place, entries)
		err = cmp.Or(err, several)
	}
	for _, entry := range entries {
		name := entry.Name()
		ofAnother := appID().FindString(name) == name && application != "" && name != application
		isFile := entry.Type().IsRegular() && (depth == 0 || isLogName(name))
		if !ofAnother && name[0] != '.' && (isFile || entry.IsDir() && depth < maxDepth) {
			err = cmp.Or(err, l.readPlain(place.Join(name), application, depth+1))
		}
	}
	return err
}

// latestIn returns the last application of a worker, with an error if there are others: their tasks have the same names.
func latestIn(place store.Place, entries []fs.DirEntry) (string, error) {
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); appID().FindString(name) == name {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return "", nil
	}
	latest := slices.Max(names)
	return latest, fmt.Errorf("%s holds the logs of %d applications; only those of %s were read", place, len(names), latest)
}

func (l *Logs) readFile(place store.Place) error {
	file, err := place.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var text *bufio.Reader
	if text, err = decode.Unpack(file); err == nil {
		err = l.Scan(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	return nil
}

var sparkLine = textfile.Pattern(`\b(?:SparkContext|CoarseGrainedExecutorBackend|SignalUtils|FileScanRDD|HadoopRDD|Executor|` +
	`SecurityManager|TaskSetManager)(?::|")`)

// MayBe reports whether a file starts as the log of a driver or an executor does.
func MayBe(head []byte) bool {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(head))) // neither reader can fail
	return sparkLine().Match(text) || bytes.HasPrefix(text, []byte("Spark Executor Command: "))
}
