package s3

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/minio/minio-go/v7"
)

// A source is the [backend.Source] of one version of an object.
type source struct {
	fsys       *FS
	name, etag string
}

func (s source) Fetch(offset, end int64) (io.ReadCloser, int64, error) {
	client := s.fsys.current.Load() // Open has connected, and found the region
	var options minio.GetObjectOptions
	if err := options.SetRange(offset, end-1); err != nil {
		return nil, 0, err
	}
	if s.etag != "" {
		_ = options.SetMatchETag(s.etag) // it refuses only ""
	}
	body, info, header, err := client.GetObject(s.fsys.ctx, s.fsys.url.Bucket, keyOf(s.name), options)
	if err != nil {
		return nil, 0, err
	}
	// Not every server obeys those two headers.
	sent := cmp.Or(header.Get("Content-Range"), "bytes 0-")
	switch {
	case info.ETag != "" && s.etag != "" && info.ETag != s.etag:
		err = errChanged
	case !strings.HasPrefix(sent, fmt.Sprintf("bytes %d-", offset)):
		err = errNoRanges
	default:
		return body, end, nil
	}
	_ = body.Close()
	return nil, 0, err
}

// MayPass is false for a request, because the library has repeated that already.
func (source) MayPass(err error, inBody bool) bool { return inBody && !isTimeout(err) }

func (s source) Explain(err error) error { return s.fsys.failed("read", s.name, err) }
