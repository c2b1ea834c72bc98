package figures

import (
	"bytes"
	"hash/maphash"
	"strings"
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
