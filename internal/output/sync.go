package output

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// synced calls write, and gets the files of a directory onto the disk, so that a crash cannot leave them renamed but empty.
// The disk starts on large ones while they are still being written.
func synced(dir string, write func() error) error {
	if runtime.GOOS == "windows" { // write could not remove a file that is open here
		return cmp.Or(write(), syncAll(dir))
	}
	stop, failed := make(chan struct{}), make(chan error)
	go func() {
		var first error // the system tells of a lost write only once
		for {
			select {
			case <-stop:
				failed <- first
				return
			case <-time.After(100 * time.Millisecond):
				if err := syncAll(dir); !os.IsNotExist(err) { // write may remove its own files
					first = cmp.Or(first, err)
				}
			}
		}
	}()
	err := write()
	close(stop)
	return cmp.Or(err, <-failed, syncAll(dir))
}

func syncAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(f.Sync(), f.Close())
	})
}
