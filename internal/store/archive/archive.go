// Package archive reads a zip or tar file as a file system.
//
// No name from the archive is ever used on disk. Contents are unpacked into one temporary file
// without a name, so that they can be read at any offset.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"splittool/internal/store/backend"
)

// The limits of one archive.
const (
	maxUnpacked = 8 << 30  // bytes of all its files
	maxEntries  = 250_000  // files, links and directories
	maxIndex    = 64 << 20 // bytes of all their names, or of a zip file's directory
	maxDepth    = 100      // directories in one name
)

// Suffix returns the end of a file's name that marks it as an archive, or "".
func Suffix(name string) string {
	for _, suffix := range []string{".zip", ".tar", ".tar.gz", ".tgz"} {
		start := len(name) - len(suffix)
		if start > 0 && strings.EqualFold(name[start:], suffix) {
			return name[start:]
		}
	}
	return ""
}

// An FS is an open archive. Its paths start with "/". It is safe for concurrent use.
type FS struct {
	name string // for messages
	tree

	unpacking sync.Mutex // guards scratch, the source and each node's content
	scratch   scratch
}

// Open reads the list of an archive's files. The source must stay open until Close.
func Open(name string, source io.ReaderAt, size int64) (*FS, error) {
	a := &FS{name: name, tree: tree{nodes: map[string]*node{"/": impliedDir("/", time.Time{})}}}
	if err := a.read(io.NewSectionReader(source, 0, size)); err != nil {
		_ = a.Close()
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return a, nil
}

// read goes by the first bytes, because browsers and mail programs unpack a .tar.gz and keep its name.
func (a *FS) read(whole *io.SectionReader) error {
	head, err := io.ReadAll(io.NewSectionReader(whole, 0, 512))
	switch {
	case err != nil:
		return err
	case len(head) == 0:
		return errors.New("the archive is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		err = a.readZip(whole)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = a.readTarGz(whole)
	default:
		err = a.readTar(whole)
	}
	if err != nil {
		return err
	}
	return a.resolveLinks()
}

// Close frees the temporary file.
func (a *FS) Close() error {
	a.unpacking.Lock()
	defer a.unpacking.Unlock()
	return a.scratch.close()
}

// find returns a file or a directory. Links to files are files by now.
func (a *FS) find(op, name string) (*node, error) {
	n := a.nodes[path.Join("/", name)]
	switch {
	case n == nil:
		return nil, a.failed(op, name, missing("no such file or directory in the archive"))
	case n.FileMode&fs.ModeSymlink != 0:
		return nil, a.failed(op, name,
			missing("it is a link to no file in the archive; pack the files themselves, with tar -h"))
	}
	return n, nil
}

func (a *FS) failed(op, name string, err error) error {
	return &fs.PathError{Op: op, Path: a.name + name, Err: err}
}

// Stat describes a file or directory.
func (a *FS) Stat(name string) (fs.FileInfo, error) {
	n, err := a.find("stat", name)
	if err != nil {
		return nil, err
	}
	return n, nil
}

// ReadDir lists a directory in order of name.
func (a *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	n, err := a.find("open", name)
	if err != nil {
		return nil, err
	}
	if !n.IsDir() {
		return nil, a.failed("open", name, errors.New("not a directory"))
	}
	return backend.Entries(n.children), nil
}

// Open opens a regular file, which also implements [io.ReaderAt] and [io.Seeker].
func (a *FS) Open(name string) (fs.File, error) {
	n, err := a.find("open", name)
	if err != nil {
		return nil, err
	}
	if n.IsDir() {
		return nil, a.failed("open", name, backend.ErrIsDirectory)
	}
	a.unpacking.Lock()
	defer a.unpacking.Unlock()
	data, err := n.content()
	if err != nil {
		return nil, a.failed("open", name, err)
	}
	return file{io.NewSectionReader(data, 0, n.Length), n}, nil
}

type file struct {
	*io.SectionReader
	info fs.FileInfo
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (file) Close() error                 { return nil }

func missing(cause string) error { return &backend.Failure{Kind: fs.ErrNotExist, Cause: cause} }

// overLimit is the error for an archive that may be sound, but is too large.
type overLimit string

func (o overLimit) Error() string {
	return "the archive is over the limit of " + string(o) + "; unpack it, and name the directory"
}

var (
	errTooLarge = overLimit(fmt.Sprintf("%d GiB of unpacked files", maxUnpacked>>30))
	errTooMany  = overLimit(fmt.Sprintf("%d files and directories", maxEntries))
	errIndex    = overLimit(fmt.Sprintf("%d MiB for its list of files", maxIndex>>20))
	errTooDeep  = overLimit(fmt.Sprintf("%d directories in one name", maxDepth))
)

// damaged words an error from a decoder. It wraps nothing, so that it cannot pass for the end of a split file.
// A failure of the disk or the network is no damage, and is passed on.
func damaged(err error, where string) error {
	_, isIO := errors.AsType[*fs.PathError](err)
	_, isLimit := errors.AsType[overLimit](err)
	switch {
	case isIO || isLimit:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("the archive is cut short %s; get it again", where)
	}
	return fmt.Errorf("the archive is damaged %s (%s); get it again", where, err.Error())
}
