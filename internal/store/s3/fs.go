// Package s3 reads a bucket as a file system, in the way of Hadoop's S3A.
//
// S3 has only keys. A directory is a prefix that ends in "/" and that some key starts with.
package s3

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minio/minio-go/v7"

	"splittool/internal/conf"
	"splittool/internal/store/backend"
)

// An FS is one bucket. Its paths start with "/". It is safe for concurrent use.
type FS struct {
	ctx      context.Context
	url      URL
	settings settings
	server   server
	timeout  time.Duration

	connected func() error
	current   atomic.Pointer[client]
	keysFrom  string // set once connected has returned
}

// Mount is the [backend.Mount] of S3.
func Mount(ctx context.Context, url string, options backend.Options) (fs.FS, string, string, error) {
	u, err := Parse(url)
	if err != nil {
		return nil, "", "", err
	}
	fsys, err := New(ctx, u, options.Site, options.S3Endpoint, options.Timeout)
	if err != nil {
		return nil, "", "", &fs.PathError{Op: "open", Path: u.Root() + u.Path, Err: err}
	}
	return fsys, u.Root(), u.Path, nil
}

// New contacts nothing. An empty endpoint means the one in the user's settings, or else Amazon.
func New(ctx context.Context, u URL, site *conf.Conf, endpoint string, timeout time.Duration) (*FS, error) {
	settings, err := readSettings(u.Bucket, site)
	if err != nil {
		return nil, err
	}
	server, err := settings.server(endpoint)
	if err != nil {
		return nil, err
	}
	f := &FS{ctx: ctx, url: u, settings: settings, server: server, timeout: timeout}
	f.connected = sync.OnceValue(f.connect)
	return f, nil
}

// Stat describes a file or directory. A directory has no time.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	info, err := f.stat(name)
	if err != nil {
		return nil, f.failed("stat", name, err)
	}
	return info, nil
}

func keyOf(name string) string { return path.Join("/", name)[1:] }

func (f *FS) stat(name string) (*object, error) {
	return inRegion(f, func(client *client) (*object, error) { return f.statWith(client, name) })
}

func (f *FS) statWith(client *client, name string) (*object, error) {
	key := keyOf(name)
	if key == "" {
		_, err := f.firstKey(client, "")
		return newDir("/"), err
	}
	head, headErr := client.StatObject(f.ctx, f.url.Bucket, key, minio.StatObjectOptions{})
	if headErr == nil {
		return newObject(path.Base(key), head), nil
	}
	// A reply to HEAD has no text. A listing tells a directory from a missing bucket or wrong keys.
	reply, _ := errors.AsType[minio.ErrorResponse](headErr)
	if reply.StatusCode == 0 || reply.StatusCode >= http.StatusInternalServerError {
		return nil, headErr
	}
	below, err := f.firstKey(client, key+"/")
	switch {
	case err != nil:
		return nil, err
	case below != "":
		return newDir(path.Base(key)), nil
	case reply.StatusCode == http.StatusForbidden:
		// A user who may list only some prefixes is denied a missing file too.
		first, err := f.firstKey(client, key)
		if err == nil && first != key {
			return nil, errNotFound
		}
	}
	return nil, headErr
}

// list yields the keys and directories that start with prefix, a page at a time.
func (f *FS) list(client *client, prefix string, pageSize int) iter.Seq[minio.ObjectInfo] {
	options := minio.ListObjectsOptions{Prefix: prefix, MaxKeys: pageSize, FetchOwner: new(false)}
	return client.ListObjectsIter(f.ctx, f.url.Bucket, options)
}

// firstKey returns "" if no key starts with prefix.
func (f *FS) firstKey(client *client, prefix string) (string, error) {
	for entry := range f.list(client, prefix, 1) {
		return entry.Key, entry.Err
	}
	return "", f.ctx.Err()
}

// ReadDir lists a directory in order of name.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := f.ReadDirAsHadoop(name)
	backend.SortByName(entries)
	return entries, err
}

// ReadDirAsHadoop lists a directory in the order that numbers a job's splits.
// S3A gives each page as it comes: first its files, and then its directories. The old client of s3n: sorts them.
func (f *FS) ReadDirAsHadoop(name string) ([]fs.DirEntry, error) {
	entries, err := inRegion(f, func(client *client) ([]fs.DirEntry, error) { return f.readDir(client, name) })
	if err != nil {
		return nil, f.failed("open", name, err)
	}
	if isS3N(f.url.Scheme, f.settings.site) {
		backend.SortByName(entries)
	}
	return entries, nil
}

func (f *FS) readDir(client *client, dir string) ([]fs.DirEntry, error) {
	prefix := strings.TrimPrefix(keyOf(dir)+"/", "/")
	var entries []fs.DirEntry
	for entry := range f.list(client, prefix, f.settings.pageSize()) {
		if entry.Err != nil {
			return nil, entry.Err
		}
		name, isDir := strings.CutSuffix(strings.TrimPrefix(entry.Key, prefix), "/")
		if isFileName(name) {
			info := newObject(name, entry)
			if isDir {
				info.FileMode = dirMode
			}
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	if err := f.ctx.Err(); err != nil {
		return nil, err // the library ends a cancelled listing as if it were whole
	}
	if entries != nil {
		return entries, nil
	}
	info, err := f.stat(dir)
	if err == nil && !info.IsDir() {
		err = errNotDirectory
	}
	return nil, err
}

// isFileName is false for the markers of directories, and for names that no path can reach.
func isFileName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.Contains(name, "/") &&
		!strings.HasSuffix(name, "_$folder$")
}

// Open opens a file, which also implements [io.ReaderAt] and [io.Seeker].
func (f *FS) Open(name string) (fs.File, error) {
	info, err := f.stat(name)
	if err == nil && info.IsDir() {
		err = backend.ErrIsDirectory
	}
	if err != nil {
		return nil, f.failed("open", name, err)
	}
	return backend.NewFile(info, source{f, name, info.etag}), nil
}

// An object describes a file or a directory. It is private, since a bucket has no modes and a copy takes this one.
type object struct {
	backend.Info
	etag string
}

func newObject(name string, info minio.ObjectInfo) *object {
	// Some servers list a finer time than they can give for one file.
	modified := info.LastModified.Truncate(time.Second)
	return &object{backend.Info{Base: name, Length: info.Size, FileMode: 0o600, Modified: modified}, info.ETag}
}

const dirMode = fs.ModeDir | 0o700

func newDir(name string) *object { return &object{Info: backend.Info{Base: name, FileMode: dirMode}} }
