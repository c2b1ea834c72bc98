// Package backend holds what the file systems share: how one is mounted, a description of a file,
// a failure, and a file that is read over a network.
package backend

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"splittool/internal/conf"
)

// A Mount returns the file system of a URL, what is shown before a path on it, and the URL's own path.
// It contacts nothing. The file system takes absolute paths, works until ctx ends, and must pass storetest.Run.
type Mount func(ctx context.Context, url string, options Options) (fsys fs.FS, root, path string, err error)

// Options are what the user has said about file systems.
type Options struct {
	Site       *conf.Conf    // the configuration of this machine's Hadoop client
	Timeout    time.Duration // how long a server may be silent
	S3Endpoint string
}

// Info is an [fs.FileInfo].
type Info struct {
	Base     string
	User     string // the owner, if there is one
	Length   int64
	FileMode fs.FileMode
	Modified time.Time
}

func (i *Info) Name() string       { return i.Base }
func (i *Info) Owner() string      { return i.User }
func (i *Info) Size() int64        { return i.Length }
func (i *Info) Mode() fs.FileMode  { return i.FileMode }
func (i *Info) ModTime() time.Time { return i.Modified }
func (i *Info) IsDir() bool        { return i.FileMode.IsDir() }
func (i *Info) Sys() any           { return nil }

// Entries returns a directory's files in order of name.
func Entries[T fs.FileInfo](files []T) []fs.DirEntry {
	entries := make([]fs.DirEntry, len(files))
	for i, file := range files {
		entries[i] = fs.FileInfoToDirEntry(file)
	}
	SortByName(entries)
	return entries
}

// SortByName puts a listing in the order that [fs.ReadDirFS] asks for.
func SortByName[T interface{ Name() string }](files []T) {
	slices.SortStableFunc(files, func(a, b T) int { return strings.Compare(a.Name(), b.Name()) })
}

// ErrUnavailable matches an error that concerns a whole cluster or bucket and not one file: no server
// answers, or the login is refused. Trying other files there is pointless.
var ErrUnavailable = errors.New("cluster unavailable")

// A Failure gives the cause and what to do about it. It wraps nothing but its kind, so that a
// connection's EOF can never pass for the end of a file.
type Failure struct {
	Kind          error
	Cause, Remedy string
}

// Fail returns a Failure that has all three parts.
func Fail(kind error, cause, remedy string) *Failure { return &Failure{kind, cause, remedy} }

func (f *Failure) Error() string {
	if f.Remedy == "" {
		return f.Cause
	}
	return f.Cause + ". " + f.Remedy
}

func (f *Failure) Unwrap() error { return f.Kind }

// ErrIsDirectory is the error for reading a directory as a file.
var ErrIsDirectory = &Failure{Cause: "is a directory"}
