package logs

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"splittool/internal/store"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

var (
	printedStart  = textfile.Pattern(`(?m)^Container: container_`)
	applicationIn = textfile.Pattern(`application_\d+_\d+`)
)

// MayBe reports whether a file may hold the logs of containers, by its name and its first bytes.
func MayBe(name string, head []byte) bool {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(head))) // neither reader can fail
	return bytes.HasPrefix(head, []byte(tfileMagic)) || printedStart().Match(text) ||
		bytes.HasPrefix(head, []byte("\x1f\x8b")) && strings.Contains(path.Base(name), "log") ||
		strings.HasPrefix(path.Base(path.Dir(name)), "application_") || isContainer(path.Base(path.Dir(name)))
}

// AreIn reports whether a directory is one of logs. It looks only at its first few entries.
func AreIn(dir store.Place) bool {
	entries, _ := dir.ReadDir()
	return slices.ContainsFunc(entries[:min(len(entries), 8)], func(entry fs.DirEntry) bool {
		return isContainer(entry.Name()) || IsAt(dir.Join(entry.Name()))
	})
}

// ApplicationAt returns the application whose logs are at a place. If there are several, it is the first.
func ApplicationAt(place store.Place) (yarn.ID, bool) {
	// The indexed format can be recognised only with the id, which YARN puts in the path.
	names := applicationIn().FindAllString(place.HadoopPath(), -1)
	slices.Reverse(names)
	w := &walker{visitor: noLogs{}}
	if _ = w.walk(place); w.other != "" {
		names = slices.Insert(names, 0, w.other)
	}
	if names == nil {
		return yarn.ID{}, false
	}
	return yarn.ParseID(names[0])
}

// noLogs is a visitor that wants none.
type noLogs struct{}

func (noLogs) Wants(string) bool                     { return false }
func (noLogs) Visit(string, string, io.Reader) error { return nil }

// IsAt reports whether a place is a file that may hold the logs of containers.
func IsAt(place store.Place) bool {
	file, _, err := place.OpenRegular()
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 2048))
	return MayBe(place.String(), head)
}

// AreOfTez reports whether an application's logs have the names that Tez gives them.
func AreOfTez(place store.Place, id yarn.ID) bool {
	var names tezNames
	_ = Walk(place, Application{ID: id}, &names) // whoever reads them reports any damage
	return names.found
}

type tezNames struct {
	noLogs
	found bool
}

func (n *tezNames) Wants(name string) bool {
	n.found = n.found || strings.HasPrefix(name, "syslog_dag_") || strings.HasPrefix(name, "syslog_attempt_")
	return false
}
