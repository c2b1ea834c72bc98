package s3

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/minio/minio-go/v7/pkg/s3utils"

	"splittool/internal/conf"
)

// isS3N reports whether Hadoop reads a scheme with the client that came before S3A.
func isS3N(scheme string, config *conf.Conf) bool {
	return scheme == "s3n" && !strings.HasSuffix(config.Get("fs.s3n.impl"), ".S3AFileSystem")
}

// BlockSize returns the size of block that Hadoop's client reports for every file of a bucket.
func BlockSize(scheme, bucket string, config *conf.Conf) int64 {
	keys, otherwise := []string{"fs.s3a.bucket." + bucket + ".block.size", "fs.s3a.block.size"}, int64(32<<20)
	if isS3N(scheme, config) {
		keys, otherwise = []string{"fs.s3n.block.size"}, 64<<20
	}
	for _, key := range keys {
		if size, ok := config.Bytes(key); ok && size > 0 {
			return size
		}
	}
	return otherwise
}

// A URL names an object as Hadoop prints it. The path is not percent-encoded.
type URL struct {
	Scheme, Bucket string
	Path           string // absolute
}

// Parse splits a URL. Keys before an "@" are dropped, as S3A drops them.
func Parse(raw string) (URL, error) {
	scheme, rest, _ := strings.Cut(raw, ":")
	u := URL{Scheme: strings.ToLower(scheme)}
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		u.Bucket, rest, _ = strings.Cut(after, "/")
		u.Bucket = u.Bucket[strings.LastIndex(u.Bucket, "@")+1:]
	}
	u.Path = path.Join("/", rest)
	if strings.Contains(u.Bucket, ":") {
		// The text is not quoted, because it may be the start of a secret key that holds a "/".
		return URL{}, errors.New("an S3 URL takes no port and no keys; name the server with --s3-endpoint")
	}
	if s3utils.CheckValidBucketName(u.Bucket) != nil {
		return URL{}, fmt.Errorf("expected %s://BUCKET/PATH, found the bucket name %q", u.Scheme, u.Bucket)
	}
	return u, nil
}

// Root returns what comes before the path: "s3a://logs".
func (u URL) Root() string { return u.Scheme + "://" + u.Bucket }
