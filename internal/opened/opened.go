// Package opened remembers the local files that the process has read, so that output never replaces one.
//
// A file is known by its identity and not by its name, which covers links and other spellings.
package opened

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

var inputs struct {
	sync.Mutex
	files []fs.FileInfo // nil until Start, since only a command that writes needs them
}

// Start forgets all files, and remembers those that come from now on.
func Start() {
	inputs.Lock()
	defer inputs.Unlock()
	inputs.files = []fs.FileInfo{}
}

// Aside runs read without remembering what it opens. That suits a file that the user asked to have rewritten.
func Aside(read func()) {
	inputs.Lock()
	kept := inputs.files
	inputs.files = nil
	inputs.Unlock()
	read()
	inputs.Lock()
	defer inputs.Unlock()
	inputs.files = kept
}

// Open is [os.Open] for input.
func Open(name string) (*os.File, error) {
	file, err := os.Open(name)
	if err == nil {
		AddFile(file)
	}
	return file, err
}

// AddFile remembers a file that is open already.
func AddFile(file *os.File) {
	if info, err := file.Stat(); err == nil {
		Add(info)
	}
}

// Add remembers a file or directory that is input without being opened, such as one in a listing.
func Add(info fs.FileInfo) {
	inputs.Lock()
	defer inputs.Unlock()
	if inputs.files != nil {
		inputs.files = append(inputs.files, info)
	}
}

// Has reports whether a name leads to a file that was remembered.
func Has(name string) bool {
	info, err := os.Stat(name)
	inputs.Lock()
	defer inputs.Unlock()
	return err == nil && slices.ContainsFunc(inputs.files, func(read fs.FileInfo) bool { return os.SameFile(read, info) })
}
