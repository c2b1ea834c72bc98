package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/secret"
	"splittool/internal/store/cluster"
	"splittool/internal/store/s3"
	"splittool/internal/textfile"
)

// ErrUnavailable matches an error that concerns a whole cluster or bucket and not one file: no server
// answers, or the login is refused. Trying other files there is pointless.
var ErrUnavailable = cluster.ErrUnavailable

// DefaultTimeout is how long a cluster may be silent before a call fails.
const DefaultTimeout = 30 * time.Second

type (
	timeoutKey  struct{}
	endpointKey struct{}
)

// WithTimeout returns a context under which [Locate] allows a cluster another silence than
// [DefaultTimeout].
func WithTimeout(ctx context.Context, timeout time.Duration) context.Context {
	return context.WithValue(ctx, timeoutKey{}, timeout)
}

func timeoutOf(ctx context.Context) time.Duration {
	timeout, _ := ctx.Value(timeoutKey{}).(time.Duration)
	return cmp.Or(timeout, DefaultTimeout)
}

// WithS3Endpoint returns a context under which [Locate] finds every bucket on that server.
func WithS3Endpoint(ctx context.Context, endpoint string) (context.Context, error) {
	_, err := s3.ParseEndpoint(endpoint)
	return context.WithValue(ctx, endpointKey{}, endpoint), err
}

// Locate is [LocateFile], but takes an archive as a directory: "job.zip" or "job.zip/inner/dir".
func Locate(ctx context.Context, operand string) (Place, error) {
	place, err := LocateFile(ctx, Complete(operand))
	if err != nil {
		return Place{}, err
	}
	return enterArchive(ctx, place)
}

// Complete decides where a path with no scheme is: on the local disk if it exists there, and otherwise on
// the default file system of this machine's Hadoop client. Every path that a user types goes through it.
func Complete(path string) string {
	_, err := os.Stat(path)
	if IsURL(path) || !errors.Is(err, fs.ErrNotExist) { // a path into an archive gives another error
		return path
	}
	return OnDefaultFS(path)
}

// OnDefaultFS returns the URL that Hadoop's client makes of a path with no scheme.
// It returns the path itself if the default file system is the local one.
func OnDefaultFS(name string) string {
	site, _ := conf.Site() // whoever needs the cluster reports a bad configuration
	if site.Qualify("/") == "/" {
		return name
	}
	if !strings.HasPrefix(name, "/") {
		name = path.Join("/user", cluster.UserName(), name)
	}
	return site.Qualify(name)
}

// LocateFile resolves a path, or a URL as Hadoop prints it. It contacts nothing, so it does not say
// whether anything is there. The place can be read until ctx ends.
func LocateFile(ctx context.Context, operand string) (Place, error) {
	if !IsURL(operand) {
		return Local(operand), nil
	}
	scheme, rest, _ := strings.Cut(operand, ":")
	switch {
	case strings.EqualFold(scheme, "file"):
		return locateOnDisk(rest)
	case s3.IsScheme(scheme):
		return locateInS3(ctx, operand)
	}
	return locateOnCluster(ctx, operand)
}

func locateOnCluster(ctx context.Context, operand string) (Place, error) {
	u, err := cluster.Parse(operand)
	if err != nil {
		return Place{}, err
	}
	site, err := conf.Site()
	if err != nil {
		return Place{}, err
	}
	fsys, err := cluster.New(ctx, u, site.Get, timeoutOf(ctx))
	if err != nil {
		return Place{}, &fs.PathError{Op: "open", Path: u.Root() + u.Path, Err: err}
	}
	return Place{fsys: fsys, root: fsys.Root(), path: u.Path}, nil
}

func locateInS3(ctx context.Context, operand string) (Place, error) {
	u, err := s3.Parse(operand)
	if err != nil {
		return Place{}, err
	}
	site, err := conf.Site()
	if err != nil {
		return Place{}, err
	}
	endpoint, _ := ctx.Value(endpointKey{}).(string)
	fsys, err := s3.New(ctx, u, site, endpoint, timeoutOf(ctx))
	if err != nil {
		return Place{}, &fs.PathError{Op: "open", Path: u.Root() + u.Path, Err: err}
	}
	return Place{fsys: fsys, root: u.Root(), path: u.Path}, nil
}

var schemePattern = textfile.Pattern(`^[a-zA-Z][a-zA-Z0-9+.-]+:/`)

// IsURL reports whether an operand starts with a scheme. A single letter is a Windows drive.
func IsURL(operand string) bool {
	return strings.Contains(operand, ":/") && schemePattern().MatchString(operand)
}

// locateOnDisk takes what follows "file:", which is "/path", "///path" or "//localhost/path".
func locateOnDisk(name string) (Place, error) {
	if rest, ok := strings.CutPrefix(name, "//"); ok {
		host, below, _ := strings.Cut(rest, "/")
		if host != "" && host != "localhost" {
			return Place{}, fmt.Errorf("a file: URL cannot name a host (%s): a path takes one slash or three",
				secret.Hide(host))
		}
		name = "/" + below
	}
	if filepath.VolumeName(name[1:]) != "" { // file:/C:/staging
		name = name[1:]
	}
	return Local(name), nil
}
