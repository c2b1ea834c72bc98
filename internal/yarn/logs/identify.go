package logs

import (
	"bytes"
	"io"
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
	for _, entry := range entries[:min(len(entries), 8)] {
		if isContainer(entry.Name()) {
			return true
		}
		if file, _, err := dir.Join(entry.Name()).OpenRegular(); err == nil {
			head, _ := io.ReadAll(io.LimitReader(file, 2048))
			if _ = file.Close(); MayBe(path.Join(dir.Base(), entry.Name()), head) {
				return true
			}
		}
	}
	return false
}

// ApplicationAt returns the application whose logs are at a place. If there are several, it is the first.
func ApplicationAt(place store.Place) (yarn.ID, bool) {
	// The indexed format can be recognised only with the id, which YARN puts in the path.
	names := applicationIn().FindAllString(place.HadoopPath(), -1)
	slices.Reverse(names)
	w := &walker{visitor: noLogs{}}
	if w.walk(place); w.other != "" {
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
