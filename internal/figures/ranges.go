package figures

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	"splittool/internal/hadoop"
)

// Files numbers the files that a job reads, in the order that they are met. A million fit in little
// memory: each directory is kept once, and the names lie end to end. The zero value is empty.
type Files struct {
	seed   maphash.Seed
	table  []int32 // a file's number plus one, at or after its hash; a map would take four times the memory
	dirIDs map[directory]int32
	dirs   []directory
	names  []byte
	files  []file

	lastPath, lastReader string // the next range is often in the same file
	lastID               int32
}

type directory struct{ path, reader string }

type file struct {
	nameEnd int
	dir     int32
	hash    uint32
}

// Reserve makes room for n files, so that the lists are not copied as they fill. It must come before ID.
// Room that stays unused is never touched, and so takes no real memory.
func (f *Files) Reserve(n int) {
	const usualName = 32
	f.files, f.names = make([]file, 0, n), make([]byte, 0, n*usualName)
}

// ID returns the number of a file. The same path under another reader counts as another file.
func (f *Files) ID(path, reader string) int32 {
	if f.table == nil {
		f.seed, f.table, f.dirIDs = maphash.MakeSeed(), make([]int32, 16), map[directory]int32{}
	} else if len(f.files) > 0 && path == f.lastPath && reader == f.lastReader {
		return f.lastID
	}
	f.lastPath, f.lastReader, f.lastID = path, reader, f.findOrAdd(path, reader)
	return f.lastID
}

func (f *Files) findOrAdd(path, reader string) int32 {
	cut := strings.LastIndexByte(path, '/') + 1
	dir, name := directory{path[:cut], reader}, path[cut:]
	hash := uint32(maphash.String(f.seed, path))
	mask := uint32(len(f.table) - 1)
	for at := hash & mask; f.table[at] != 0; at = (at + 1) & mask {
		id := f.table[at] - 1
		if f.files[id].hash == hash && f.dirs[f.files[id].dir] == dir && string(f.Name(id)) == name {
			return id
		}
	}
	id := int32(len(f.files))
	f.names = append(f.names, name...)
	f.files = append(f.files, file{len(f.names), f.dirID(dir), hash})
	f.enter(id)
	if 2*len(f.files) > len(f.table) {
		f.table = make([]int32, 2*len(f.table))
		for each := range id + 1 {
			f.enter(each)
		}
	}
	return id
}

// enter puts a file in the first free place of the table.
func (f *Files) enter(id int32) {
	mask := uint32(len(f.table) - 1)
	at := f.files[id].hash & mask
	for f.table[at] != 0 {
		at = (at + 1) & mask
	}
	f.table[at] = id + 1
}

func (f *Files) dirID(dir directory) int32 {
	id, known := f.dirIDs[dir]
	if !known {
		id, dir = int32(len(f.dirs)), directory{strings.Clone(dir.path), strings.Clone(dir.reader)}
		f.dirs, f.dirIDs[dir] = append(f.dirs, dir), id
	}
	return id
}

// Len returns how many files there are.
func (f *Files) Len() int { return len(f.files) }

// Path returns the path of a file.
func (f *Files) Path(id int32) string { return f.dir(id) + string(f.Name(id)) }

// Name returns the last part of a file's path. The caller must not change it.
func (f *Files) Name(id int32) []byte {
	start := 0
	if id > 0 {
		start = f.files[id-1].nameEnd
	}
	return f.names[start:f.files[id].nameEnd]
}

// Compare orders two files by their paths.
func (f *Files) Compare(x, y int32) int {
	dirX, dirY := f.dir(x), f.dir(y)
	if dirX == dirY {
		return bytes.Compare(f.Name(x), f.Name(y))
	}
	common := min(len(dirX), len(dirY))
	if order := strings.Compare(dirX[:common], dirY[:common]); order != 0 {
		return order
	}
	return strings.Compare(f.Path(x), f.Path(y)) // one directory is inside the other
}

func (f *Files) dir(id int32) string { return f.dirs[f.files[id].dir].path }

func (f *Files) reader(id int32) string { return f.dirs[f.files[id].dir].reader }

// empty forgets the files, and keeps the memory.
func (f *Files) empty() {
	clear(f.table)
	clear(f.dirIDs)
	f.dirs, f.names, f.files = f.dirs[:0], f.names[:0], f.files[:0]
}

// A Span is a range of a numbered file, with the split that reads it.
type Span struct {
	File, Split   int32
	Start, Length int64
}

// End returns where the span ends. It never overflows.
func (s Span) End() int64 { return hadoop.Sum(max(s.Start, 0), s.Length) }

// Spans is the index of all the ranges of a job.
type Spans []Span

// Sort puts the spans in order of file and start.
func (spans Spans) Sort() {
	slices.SortFunc(spans, func(a, b Span) int {
		if a.File != b.File {
			return int(a.File - b.File)
		}
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Length, b.Length), int(a.Split-b.Split))
	})
}

// ByFile yields the spans of each file. They must be sorted.
func (spans Spans) ByFile() iter.Seq2[int32, Spans] {
	return func(yield func(int32, Spans) bool) {
		for rest := spans; len(rest) > 0; {
			id := rest[0].File
			if !yield(id, rest.Take(id)) {
				return
			}
		}
	}
}

// Take removes the spans of one file from the front, and returns them.
func (spans *Spans) Take(id int32) Spans {
	n := 0
	for n < len(*spans) && (*spans)[n].File == id {
		n++
	}
	taken := (*spans)[:n]
	*spans = (*spans)[n:]
	return taken
}

// Bytes returns the sum of the lengths.
func (spans Spans) Bytes() (sum int64) {
	for _, s := range spans {
		sum = hadoop.Sum(sum, s.Length)
	}
	return sum
}

// End returns where the furthest span ends: the file's size, if all of it is read.
func (spans Spans) End() (end int64) {
	for _, s := range spans {
		end = max(end, s.End())
	}
	return end
}

// Starts returns how many spans start at the file's first byte.
func (spans Spans) Starts() (n int) {
	for _, s := range spans {
		if s.Start == 0 {
			n++
		}
	}
	return n
}

// A Break is bytes of a file that two splits read, or that lie before a split and that none reads.
type Break struct {
	Span            // the bytes, and the split that starts at or after them
	Before    int32 // the split that reaches furthest before that one
	IsOverlap bool
}

// Breaks yields the gaps and overlaps among the spans of one file. They must be sorted.
func (spans Spans) Breaks() iter.Seq[Break] {
	return func(yield func(Break) bool) {
		reach := Span{Split: -1}
		for _, s := range spans {
			if s.Length <= 0 {
				continue
			}
			if reach.Split < 0 {
				reach.Split = s.Split
			}
			start, end := reach.End(), s.Start
			if s.Start < reach.End() {
				start, end = s.Start, min(s.End(), reach.End())
			}
			if s.Start != reach.End() &&
				!yield(Break{Span{s.File, s.Split, start, end - start}, reach.Split, s.Start < reach.End()}) {
				return
			}
			if s.End() > reach.End() {
				reach = s
			}
		}
	}
}
