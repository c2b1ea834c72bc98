package store

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"splittool/internal/secret"
	"splittool/internal/store/backend"
	"splittool/internal/store/cluster"
	"splittool/internal/store/s3"
)

// schemes has a row for each kind of URL that can be read, beside "file".
var schemes = map[string]backend.Mount{
	"hdfs": cluster.Mount, "webhdfs": cluster.Mount, "swebhdfs": cluster.Mount,
	"s3a": s3.Mount, "s3": s3.Mount, "s3n": s3.Mount,
}

// unknownScheme gives the way out for a scheme that has no row.
func unknownScheme(scheme string) error {
	switch scheme {
	case "http", "https":
		return backend.Fail(nil, "cannot read HTTP URLs",
			"For WebHDFS, write webhdfs://HOST:PORT/PATH (swebhdfs:// for HTTPS) without /webhdfs/v1.")
	case "viewfs":
		return backend.Fail(nil, "cannot read viewfs: URLs",
			"Give the hdfs:// URL that the mount table (fs.viewfs.mounttable.*) maps this path to.")
	}
	known := strings.Join(slices.Sorted(maps.Keys(schemes)), ", ")
	return backend.Fail(nil, "cannot read "+scheme+": URLs, only "+known+" and file",
		"Copy the directory here with hadoop fs -get, and give the copy.")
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
