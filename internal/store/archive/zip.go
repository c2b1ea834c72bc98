package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"sync"

	"splittool/internal/store/backend"
)

// readZip reads only the directory. Each file is unpacked when it is first opened.
func (a *FS) readZip(source *io.SectionReader) error {
	in := &rationedAt{source, maxIndex}
	r, err := zip.NewReader(in, source.Size())
	in.left = math.MaxInt64 // the files have a limit of their own
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("the zip file has no valid list of files at its end, so it is probably cut short; get it again")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err, "in its list of files")
	}
	for _, entry := range r.File {
		if err := a.addZipEntry(entry); err != nil {
			return err
		}
	}
	return nil
}

func (a *FS) addZipEntry(entry *zip.File) error {
	name := strings.ReplaceAll(entry.Name, `\`, "/") // as Windows PowerShell writes them
	size := int64(entry.UncompressedSize64)
	if err := a.count(name, size); err != nil {
		return err
	}
	n := node{Info: backend.Info{FileMode: entry.Mode().Perm(), Modified: entry.Modified}}
	switch {
	case entry.Mode().IsDir() || strings.HasSuffix(name, "/"):
		n.FileMode |= fs.ModeDir
	case entry.Mode()&fs.ModeSymlink != 0:
		n.FileMode |= fs.ModeSymlink
		n.target = linkTarget(entry)
		if err := a.count(n.target, 0); err != nil {
			return err
		}
	default:
		n.Length = size
		n.content = sync.OnceValues(func() (io.ReaderAt, error) { return a.unzip(entry) })
	}
	return a.add(name, n)
}

// linkTarget returns "", which leads nowhere, if the link cannot be read.
func linkTarget(entry *zip.File) string {
	const longest = 4096
	r, err := entry.Open()
	if err != nil {
		return ""
	}
	target, err := io.ReadAll(io.LimitReader(r, longest))
	if err != nil {
		return ""
	}
	return string(target)
}

// unzip reads a file to its end, where package zip compares its size and checksum with the stated ones.
func (a *FS) unzip(entry *zip.File) (io.ReaderAt, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("it has a password; unpack the archive, and name the directory")
	}
	r, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("it is packed with zip method %d, and only deflate can be read; "+
			"unpack the archive, and name the directory", entry.Method)
	} else if err != nil {
		return nil, damaged(err, "in this file")
	}
	defer func() { _ = r.Close() }()
	data, err := a.scratch.keep(r)
	if err != nil {
		return nil, damaged(err, "in this file")
	}
	return data, nil
}

// rationedAt stops a directory that is too long.
type rationedAt struct {
	r    io.ReaderAt
	left int64
}

func (r *rationedAt) ReadAt(p []byte, offset int64) (int, error) {
	r.left -= int64(len(p))
	if r.left < 0 {
		return 0, errIndex
	}
	return r.r.ReadAt(p, offset)
}
