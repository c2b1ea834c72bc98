package tasklog

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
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

func (c containers) Visit(_, _ string, log io.Reader) error { return c.Scan(log) }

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
