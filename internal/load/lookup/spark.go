package lookup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/spark/eventlog"
	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

// The ids that Spark gets from YARN, a standalone master, local mode and Kubernetes.
var applicationID = textfile.Pattern(`^(?:application_\d+_\d+|app-\d{14}-\d+|local-\d{13}|spark-(?:application-\d+|[0-9a-f]{32}))$`)

// Application returns the id that a word is, if Spark may have it, and else "".
func Application(word string) string {
	word = strings.ToLower(yarn.TrimPasted(word))
	if id, ok := yarn.ParseID(word); ok && (strings.HasPrefix(word, "container_") || strings.HasPrefix(word, "appattempt_")) {
		return id.Application()
	}
	return applicationID().FindString(word)
}

// EventLog looks for an application's event log where the user's Spark configuration says that it would be.
// It returns nil if there is none, with the places where it looked.
func EventLog(ctx context.Context, application string) (_ *store.Place, looked []string, err error) {
	defaults, err := conf.SparkDefaults()
	if err != nil {
		return nil, nil, err
	}
	s, err := newSearch(ctx, yarn.ID{})
	if err != nil {
		return nil, nil, err
	}
	dirs := slices.Compact([]string{defaults.Get("spark.eventLog.dir"), defaults.Get("spark.history.fs.logDirectory")})
	if slices.Equal(dirs, []string{""}) {
		dirs[0] = "file:/tmp/spark-events"
	}
	for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" }) {
		if hadoop.Authority(dir) == "" && strings.HasPrefix(s.site.Get(conf.KeyDefaultFS), hadoop.Scheme(dir)+"://") {
			dir = hadoop.Unqualified(dir) // hdfs:///logs
		}
		place, ok := s.locate(dir)
		if !ok {
			continue
		}
		found, err := s.list(place)
		s.looked(place, err)
		if name := latestOf(found, application); name != "" {
			return new(place.Join(name)), s.Looked, nil
		}
	}
	return nil, s.Looked, s.err
}

// latestOf returns the name of the log of an application's last attempt, or "".
func latestOf(dir listing, application string) (latest string) {
	attemptOf := func(name string) string {
		attempt, _, _ := strings.Cut(name[strings.Index(name, application)+len(application):], ".")
		return fmt.Sprintf("%10s", attempt)
	}
	for name := range dir.names {
		rest, ok := strings.CutPrefix(strings.TrimPrefix(name, "eventlog_v2_"), application)
		if ok && (rest == "" || rest[0] == '_' || rest[0] == '.') && (latest == "" || attemptOf(name)+name > attemptOf(latest)+latest) {
			latest = name
		}
	}
	return latest
}

// LogsOf returns the place of an application's logs, if YARN has kept them.
func LogsOf(ctx context.Context, application, owner string) []store.Place {
	id, onYARN := yarn.ParseID(application)
	s, err := newSearch(ctx, id)
	if !onYARN || err != nil {
		return nil
	}
	if s.findLogs(owner); s.Logs == nil {
		return nil
	}
	return []store.Place{*s.Logs}
}

// EventLogIn returns the event log that a directory is or holds, also in a folder named eventlog. It may be nil.
func EventLogIn(dir store.Place) (*store.Place, error) {
	found, err := list(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for name := range found.names {
		if eventlog.IsPart(name) {
			return &dir, nil
		}
		id, _, _ := strings.Cut(name, ".")
		isFile := !slices.Contains(found.dirs, name) && logName().MatchString(id)
		if strings.HasPrefix(name, "eventlog_v2_") || isFile && !strings.Contains(name, ".log") || dir.Base() == "eventlog" && name[0] != '.' {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	switch {
	case found.names["eventlog"] && dir.Join("eventlog").IsDir():
		return EventLogIn(dir.Join("eventlog"))
	case found.names["eventlog"]:
		return new(dir.Join("eventlog")), nil
	case len(names) > 1 && lastAttempt(found, names) != "":
		return new(dir.Join(lastAttempt(found, names))), nil
	case len(names) > 1:
		return nil, errors.New(dir.String() + " holds the event logs of several applications, such as " + names[0] + "; name one")
	case len(names) == 1:
		return new(dir.Join(names[0])), nil
	}
	return nil, nil
}

// Only on YARN has an application several attempts, each with its log.
var ofLog = textfile.Pattern(`application_\d+_\d+`)

// lastAttempt returns the latest of some logs, or "" if they are not all of one application.
func lastAttempt(dir listing, names []string) string {
	id := ofLog().FindString(names[0])
	if id == "" || slices.ContainsFunc(names, func(name string) bool { return ofLog().FindString(name) != id }) {
		return ""
	}
	return latestOf(dir, id)
}

var logName = textfile.Pattern(`^(?:application_\d+_\d+|app-\d{14}-\d+|local-\d{13}|spark-(?:application-\d+|[0-9a-f]{32}))(?:_\d+)?$`)

// HasHistory reports whether a directory has a job's history in it or just below it.
func HasHistory(dir store.Place) bool {
	found, err := Near(dir)
	_, isNone := errors.AsType[*NotFoundError](err)
	return found.Histories != nil || !isNone
}

// IsWorkers reports whether a directory is that of a standalone worker, of one application there, or of one executor.
func IsWorkers(dir store.Place) bool {
	found, _ := list(dir)
	return found.names["stderr"] || strings.HasPrefix(dir.Base(), "app-") ||
		slices.ContainsFunc(found.dirs, func(name string) bool { return strings.HasPrefix(name, "app-") })
}
