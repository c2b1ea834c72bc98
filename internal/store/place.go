// Package store gives one way to read files, wherever they are: on disk, on a cluster, in S3 or in an archive.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"splittool/internal/opened"
	"splittool/internal/store/archive"
)

// A Place is a file or directory on some file system.
type Place struct {
	fsys fs.FS
	root string // what is shown before path: "hdfs://nn1:8020", "job.zip", or nothing on disk
	path string // as fsys takes it

	archive *Place // the file that holds this place, if it is in an archive
}

// Local returns the place that a path of this machine names.
func Local(name string) Place {
	name = filepath.ToSlash(name)
	// After a link, ".." is not what Join would make of it.
	if end := strings.LastIndex(name+"/", "/../") + len("/.."); end >= len("/..") {
		if dir, err := filepath.EvalSymlinks(name[:end]); err == nil {
			name = filepath.ToSlash(dir) + name[end:]
		}
	}
	return Place{fsys: disk{}, path: name}
}

// String returns the place as a user would type it.
func (p Place) String() string {
	if p.IsArchive() {
		return p.root
	}
	return p.root + p.path
}

// Path returns the place without its scheme and host.
func (p Place) Path() string { return p.path }

// IsLocal reports whether the place is a file of this machine, so that String is a path that the system takes.
// A place in an archive is not.
func (p Place) IsLocal() bool { return p.root == "" }

// IsArchive reports whether the place is the top directory of an archive.
func (p Place) IsArchive() bool { return p.archive != nil && p.path == "/" }

// DiskPath returns the file of this machine that is p, or the archive that holds p. Otherwise it returns "".
func (p Place) DiskPath() string {
	switch {
	case p.archive != nil:
		return p.archive.DiskPath()
	case p.IsLocal():
		return p.path
	}
	return ""
}

// UsesChecksumFiles reports whether a .crc file beside p counts. Only Hadoop's local file system reads
// those, and that is where an archive would be unpacked.
func (p Place) UsesChecksumFiles() bool { return p.IsLocal() || p.archive != nil }

// Join returns a place below p, or above it with "..".
func (p Place) Join(name string) Place {
	p.path = path.Join(p.path, name)
	return p
}

// Dir returns the directory that holds p, without following links.
func (p Place) Dir() Place { return p.Join("..") }

// Base returns the last element of p's path, even if that was typed as "." or "..".
// For the top of an archive, that is the archive's name without its suffix.
func (p Place) Base() string {
	if p.IsArchive() {
		name := p.archive.Base()
		return name[:len(name)-len(archive.Suffix(name))]
	}
	if p.IsLocal() {
		if abs, err := filepath.Abs(p.path); err == nil {
			return filepath.Base(abs)
		}
	}
	return path.Base(p.path)
}

// Open opens p for reading. A regular file also implements [io.ReaderAt].
func (p Place) Open() (fs.File, error) { return p.fsys.Open(p.path) }

// OpenRegular is Open for a file that the user did not name. A pipe or a device there could block for ever.
// It describes the opened file, which on HDFS can be longer than [Place.Stat] says.
func (p Place) OpenRegular() (fs.File, fs.FileInfo, error) {
	info, err := p.Stat()
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s: expected a file, found a directory or a device", p)
	}
	file, err := p.Open()
	if err != nil {
		return nil, nil, err
	}
	if info, err = file.Stat(); err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// MarkAsInput keeps output from replacing p, even if p is never opened.
func (p Place) MarkAsInput() {
	if info, err := os.Stat(p.DiskPath()); err == nil {
		opened.Add(info)
	}
}

// Stat describes p, following links.
func (p Place) Stat() (fs.FileInfo, error) { return fs.Stat(p.fsys, p.path) }

// ReadDir lists p in order of name.
func (p Place) ReadDir() ([]fs.DirEntry, error) { return fs.ReadDir(p.fsys, p.path) }

// disk is the local file system. Unlike [os.DirFS] it takes any path that the system does.
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return opened.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// IsDir reports whether the place is a directory that can be seen.
func (p Place) IsDir() bool {
	info, err := p.Stat()
	return err == nil && info.IsDir()
}
