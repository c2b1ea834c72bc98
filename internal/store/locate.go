package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/store/backend"
	"splittool/internal/store/cluster"
	"splittool/internal/store/s3"
	"splittool/internal/textfile"
)

// ErrUnavailable matches an error that concerns a whole cluster or bucket and not one file: no server
// answers, or the login is refused. Trying other files there is pointless.
var ErrUnavailable = backend.ErrUnavailable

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
	scheme = strings.ToLower(scheme)
	if scheme == "file" {
		return locateOnDisk(rest)
	}
	mount, known := schemes[scheme]
	if !known {
		return Place{}, unknownScheme(scheme)
	}
	site, err := conf.Site()
	if err != nil {
		return Place{}, err
	}
	timeout, _ := ctx.Value(timeoutKey{}).(time.Duration)
	endpoint, _ := ctx.Value(endpointKey{}).(string)
	options := backend.Options{Site: site, Timeout: cmp.Or(timeout, DefaultTimeout), S3Endpoint: endpoint}
	fsys, root, name, err := mount(ctx, operand, options)
	return Place{fsys: fsys, root: root, path: name}, err
}

var schemePattern = textfile.Pattern(`^[a-zA-Z][a-zA-Z0-9+.-]+:/`)

// IsURL reports whether an operand starts with a scheme. A single letter is a Windows drive.
func IsURL(operand string) bool {
	return strings.Contains(operand, ":/") && schemePattern().MatchString(operand)
}
