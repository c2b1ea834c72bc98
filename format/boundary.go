package format

import "strings"

const (
	// lookAhead is how far past another class's name to look for a record's own class, which is the
	// better sign of the next record: the other may be an inner split of a wrapper.
	lookAhead = 64 << 10
	// A class name this early in a body is a wrapper's inner class, behind its size.
	innerNameOffset = 4
)

// nameAt returns the class name that starts after pos bytes of the window, if one does.
func (r *SplitReader) nameAt(pos int) string {
	r.w.fill(pos + 16 + maxClassName)
	data := r.w.data[min(pos, len(r.w.data)):]
	if r.prefix != "" && strings.HasPrefix(data, r.prefix) {
		return r.name
	}
	name, _ := classNameAt(data)
	return name
}

// recordAt reports whether a record starts after pos bytes, with no entry to say so. Any run of
// letters is a class name, so that takes more.
func (r *SplitReader) recordAt(pos int) bool {
	name := r.nameAt(pos)
	return name != "" && (name == r.name || strings.Contains(name, ".") || strings.HasSuffix(name, "Split"))
}

// cutName reports whether rest, which the file ends with, is the start of a class name.
func (r *SplitReader) cutName(rest string) bool {
	n, size := ParseVLong(rest)
	return rest != "" && strings.HasPrefix(r.prefix, rest) ||
		size > 0 && n > int64(len(rest)-size) && n <= maxClassName && strings.Contains(rest, ".") && isClassName(rest[size:])
}

// boundary finds the size of a record that its class does not account for.
func (r *SplitReader) boundary(end int64, hint int) (size int, found bool) {
	if hint >= 0 && r.nameAt(hint) != "" {
		return hint, true
	}
	if end == EndOfFile {
		found = !r.w.fill(MaxRecordSize + 1)
		return len(r.w.data), found
	}
	size, found = r.search(len(r.prefix), len(r.prefix)+innerNameOffset+1)
	if found && hint >= 0 && hint < size && strings.HasPrefix(r.w.data[hint:], strings.Repeat("\x00", len(r.prefix))) {
		return hint, true // the next record was zeroed
	}
	return size, found
}

// search returns where the next record seems to start, or where the file ends. It looks for the
// present class from position own, and for any other split class from position other.
func (r *SplitReader) search(own, other int) (pos int, found bool) {
	past := r.history[r.name]
	candidate := -1
	for span := 4096; ; span *= 2 {
		more := r.w.fill(min(span, MaxRecordSize+2*maxClassName))
		data := r.w.data[:min(span, len(r.w.data))]
		if i := strings.Index(data[min(own, len(data)):], r.prefix); i >= 0 && r.prefix != "" {
			if !past.searched && len(r.history) < maxFields {
				past.searched, past.wraps = true, findSplitName(data[:own+i], other) >= 0
				r.history[r.name] = past
			}
			return own + i, own+i <= MaxRecordSize
		}
		if candidate < 0 && !past.wraps {
			candidate = findSplitName(data, other)
		}
		switch {
		case candidate >= 0 && (!more || span > candidate+lookAhead):
			return candidate, true
		case !more:
			return len(data), len(data) <= MaxRecordSize
		case span > MaxRecordSize:
			return len(data), false
		}
	}
}

// findSplitName returns the first position from on at which data holds what looks like the name of
// a split class, or -1.
func findSplitName(data string, from int) int {
	const suffix = "Split"
	for end := from; end < len(data); {
		i := strings.Index(data[end:], suffix)
		if i < 0 {
			break
		}
		end += i + len(suffix)
		// Names of 128 bytes and more, which no size byte can reach, are found only as a record's own.
		for start := end - len(suffix) - 1; start >= max(from, end-128); start-- {
			if name := data[start+1 : end]; int(data[start]) == len(name) && strings.Contains(name, ".") && isClassName(name) {
				return start
			}
		}
	}
	return -1
}

// Skip moves past damage, to the next record or the end of the file. Like Next, it takes the offset
// at which an entry says that a record starts.
func (r *SplitReader) Skip(next int64) error {
	r.headerErr, r.done, r.header.SingleFile = nil, false, false
	if hint := next - r.w.offset; next > r.w.offset && hint <= MaxRecordSize && r.nameAt(int(hint)) != "" {
		r.w.advance(int(hint))
		return nil
	}
	for r.w.fill(1) {
		pos, found := r.search(1, 1)
		if found || r.w.endsAt(pos) {
			r.w.advance(pos)
			break
		}
		r.w.advance(pos - 2*maxClassName)
	}
	return r.w.blame(nil)
}
