package eventlog

import (
	"cmp"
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

// A part is one file of a log.
type part struct {
	name    string
	index   int
	compact bool // it stands for all the parts before it
}

var partName = textfile.Pattern(`^events_(\d{1,9})_.*?(\.compact)?$`)

// IsPart reports whether a name is that of a file of events in a log that is a directory.
func IsPart(name string) bool {
	return partName().MatchString(name) || strings.HasPrefix(name, "EVENT_LOG_")
}

// Dir is the source of a log that is a directory: a rolling one, or one of Spark 1.2.
func Dir(dir store.Place) Source { return func(r *Reader) error { return r.readDir(dir) } }

func (r *Reader) readDir(dir store.Place) error {
	entries, err := dir.ReadDir()
	if err != nil {
		return err
	}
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
			r.version = version
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.index, b.index) })
	for i, p := range slices.Backward(parts) {
		if p.compact {
			parts = parts[i:]
			break
		}
	}
	return r.readParts(dir, parts)
}

func (r *Reader) readParts(dir store.Place, parts []part) error {
	for i, p := range parts {
		name := render.Printable(p.name)
		switch {
		case i == 0 && (p.compact || p.index > 1):
			r.warnings = append(r.warnings, "the log starts at "+name+", so earlier jobs may be missing")
			r.trimmed = true
		case i > 0 && p.index != parts[i-1].index+1:
			return plan.Invalid("expected part %d of the log next, but found %s", parts[i-1].index+1, name)
		}
		if err := r.readPart(dir.Join(p.name), i == len(parts)-1); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (r *Reader) readPart(place store.Place, last bool) error {
	f, err := place.Open()
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	in, err := decode.Unpack(f)
	if err != nil {
		return err
	}
	return r.read(in, last)
}
