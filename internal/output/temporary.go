package output

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"splittool/internal/store"
)

// Work in progress has this prefix. It marks what a killed run leaves behind.
const partialPrefix = ".splittool-partial-"

// temporary lists what Cleanup removes. Its lock is also held while output is moved into place.
var temporary struct {
	sync.Mutex
	paths []string
	stop  func() // ends a child process
}

// TempDir makes a directory that [Cleanup] will remove, in parent or the system's usual place.
func TempDir(parent string) (string, error) {
	temporary.Lock()
	defer temporary.Unlock()
	dir, err := os.MkdirTemp(parent, partialPrefix)
	if err == nil {
		temporary.paths = append(temporary.paths, dir)
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Op, pathErr.Path = "write in", cmp.Or(parent, os.TempDir())
	}
	return dir, err
}

// OnCleanup has [Cleanup] first call stop, until forget is called.
func OnCleanup(stop func()) (forget func()) {
	temporary.Lock()
	defer temporary.Unlock()
	temporary.stop = stop
	return func() { OnCleanup(nil) }
}

// Cleanup removes all temporary files. It waits for output that is being moved into place, and
// calls then before any more can be.
func Cleanup(then func()) {
	temporary.Lock()
	defer temporary.Unlock()
	if temporary.stop != nil {
		temporary.stop()
	}
	for _, path := range temporary.paths {
		_ = os.RemoveAll(path)
	}
	temporary.paths = nil
	then()
}

// CleanupOnInterrupt arranges for Cleanup(exit) when the process is told to end. Catching signals
// starts two threads. Only work that needs a temporary file waits for that.
func CleanupOnInterrupt(exit func()) {
	temporary.Lock()
	go func() {
		interrupted := make(chan os.Signal, 1)
		for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
			// Under nohup, or in the background of a script, a signal is ignored and must stay so.
			if !signal.Ignored(sig) {
				signal.Notify(interrupted, sig)
			}
		}
		temporary.Unlock()
		<-interrupted
		Cleanup(exit)
	}()
}

// IsPartial reports whether a directory entry is what an interrupted convert or repair left.
func IsPartial(name string) bool { return strings.HasPrefix(name, partialPrefix) }

// Leftover returns what an interrupted convert or repair left in a local directory, or "".
func Leftover(dir *store.Place) string {
	if dir == nil || !dir.IsLocal() {
		return ""
	}
	entries, _ := dir.ReadDir()
	temporary.Lock()
	defer temporary.Unlock()
	for _, entry := range entries {
		path := filepath.Join(dir.String(), entry.Name())
		if IsPartial(entry.Name()) && entry.Name() != lockName && !slices.Contains(temporary.paths, path) {
			return path
		}
	}
	return ""
}

// Leftover returns what an interrupted run left in the output or beside it, or "".
func (o Output) Leftover() string {
	if o.Path == "" {
		return ""
	}
	place := store.Local(o.Path)
	return cmp.Or(Leftover(&place), Leftover(new(place.Dir())))
}
