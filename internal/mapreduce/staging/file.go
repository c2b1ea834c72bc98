package staging

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"splittool/format"
	"splittool/internal/crcfile"
	"splittool/internal/output"
	"splittool/internal/store"
)

// A File is an input file or a stream.
type File struct {
	Name  string       // fit for a message
	Place *store.Place // nil for a stream
	Info  fs.FileInfo  // nil for a stream
	Head  []byte       // the first bytes

	stream  io.Reader // all of a stream, which can be read once
	unknown bool      // it starts as neither a split file nor a document
}

const (
	headSize = 2048

	// maxUnknownStream bounds the copy of a stream that does not start as a split file. It may never end.
	maxUnknownStream = 16 << 20
)

// FindFile returns the file at a place, or nil if there is none.
func FindFile(place store.Place) (*File, error) {
	info, err := place.Stat()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", place)
	}
	return openFile(place, info)
}

func openFile(place store.Place, info fs.FileInfo) (*File, error) {
	r, err := place.Open()
	if err != nil {
		return nil, err
	}
	file := &File{Name: place.String()}
	if err := file.peek(r); err != nil || !info.Mode().IsRegular() {
		return file, err
	}
	file.Place, file.stream = &place, nil
	file.Info, err = r.Stat() // on HDFS, only the opened file has the size of one that is being written
	return file, cmp.Or(err, r.Close())
}

func (f *File) peek(r io.Reader) (err error) {
	f.Head, err = io.ReadAll(io.LimitReader(r, headSize))
	f.stream = bytes.NewReader(f.Head)
	if len(f.Head) == headSize {
		f.stream = io.MultiReader(f.stream, r)
	}
	return err
}

func (f *File) kind() string { return format.Identify(f.Head) }

// Size returns the file's size, or -1 for a stream or for no file.
func (f *File) Size() int64 {
	if f == nil || f.Info == nil {
		return -1
	}
	return f.Info.Size()
}

// Open returns the file from its start. A stream can be opened once, unless it is spooled.
func (f *File) Open() (io.ReadCloser, error) {
	switch {
	case f.Place == nil:
		return io.NopCloser(f.stream), nil
	case f.Size() <= int64(len(f.Head)) && len(f.Head) < headSize:
		return io.NopCloser(bytes.NewReader(f.Head)), nil // spares a cluster the round trips
	}
	return f.Place.Open()
}

// Spool copies a stream to a temporary file, so that it can be read again. With local, it does so
// for a file on a cluster too.
func (f *File) Spool(local bool) error { return f.spool(local, true) }

func (f *File) spool(local, bounded bool) error {
	if f == nil || f.Place != nil && (f.Place.IsLocal() || !local) {
		return nil
	}
	endless := bounded && f.unknown && f.Place == nil
	if endless {
		f.stream = io.LimitReader(f.stream, maxUnknownStream)
	}
	dir, err := output.TempDir("")
	if err != nil {
		return err
	}
	place := store.Local(dir).Join("input")
	out, err := os.Create(place.String())
	if err != nil {
		return err
	}
	if err := cmp.Or(f.CopyTo(out), out.Close()); err != nil {
		return err
	}
	f.Place = &place
	f.Info, err = place.Stat()
	if err == nil && endless && f.Size() == maxUnknownStream {
		return &format.Error{Code: format.BadHeader, File: f.Name, Split: -1, Field: "header",
			Expected: `"SPL" or "META-SPL"`, Found: "other bytes, and more than 16 MiB of them"}
	}
	return err
}

// Keep is Spool for a stream that is of another known kind, and so may be of any length.
func (f *File) Keep() error { return f.spool(false, false) }

// CopyTo writes all of the file to w.
func (f *File) CopyTo(w io.Writer) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return cmp.Or(err, r.Close())
}

// VerifyChecksums compares a file with its .crc sidecar, if it has one. Only Hadoop's local file
// system reads those.
func (f *File) VerifyChecksums(bad func(format.ChecksumError)) error {
	if f.Place == nil || !f.Place.UsesChecksumFiles() {
		return nil
	}
	sums, _, err := f.Place.Dir().Join(crcfile.Name(f.Place.Base())).OpenRegular()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return format.ErrNoChecksums
	}
	defer func() { _ = sums.Close() }()
	data, err := f.Open()
	if err != nil {
		return err
	}
	return cmp.Or(format.VerifyChecksums(data, sums, bad), data.Close())
}
