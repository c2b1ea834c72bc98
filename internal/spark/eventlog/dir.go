package eventlog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/decode"
	"splittool/internal/store"
	"splittool/internal/textfile"
)

// ErrNoLog says that a directory holds no event log.
var ErrNoLog = errors.New("no event log")

// A part is one file of a log.
type part struct {
	name    string
	index   int
	compact bool // it stands for all the parts before it
}

var partName = textfile.Pattern(`^events_(\d{1,9})_.*?(\.compact)?$`)

// ReadDir plans a log that is a directory: a rolling one, or one of Spark 1.2.
// Like [Read], it may return both a plan and an error.
func ReadDir(dir store.Place, opts plan.Options) (*plan.Plan, error) {
	entries, err := dir.ReadDir()
	if err != nil {
		return nil, err
	}
	l := newLog(opts)
	var parts []part
	for _, entry := range entries {
		name := entry.Name()
		if m := partName().FindStringSubmatch(name); m != nil {
			index, _ := strconv.Atoi(m[1])
			parts = append(parts, part{name, index, m[2] != ""})
		}
		// Spark 1.2 has one file of events, and gives its version in the name of another.
		if strings.HasPrefix(name, "EVENT_LOG_") {
			parts = append(parts, part{name: name, index: 1})
		}
		if version, ok := strings.CutPrefix(name, "SPARK_VERSION_"); ok {
			l.version = version
		}
	}
	if len(parts) == 0 {
		return nil, ErrNoLog
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.index, b.index) })
	for i, p := range slices.Backward(parts) {
		if p.compact {
			parts = parts[i:]
			break
		}
	}
	return l.plan(l.readParts(dir, parts))
}

func (l *log) readParts(dir store.Place, parts []part) error {
	for i, p := range parts {
		name := render.Printable(p.name)
		switch {
		case i == 0 && (p.compact || p.index > 1):
			l.warnings = append(l.warnings, "the log starts at "+name+", so earlier jobs may be missing")
			l.trimmed = true
		case i > 0 && p.index != parts[i-1].index+1:
			return plan.Invalid("expected part %d of the log next, but found %s", parts[i-1].index+1, name)
		}
		if err := l.readPart(dir.Join(p.name), i == len(parts)-1); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (l *log) readPart(place store.Place, last bool) error {
	f, err := place.Open()
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	in, err := decode.Unpack(f)
	if err != nil {
		return err
	}
	return l.read(in, last)
}
