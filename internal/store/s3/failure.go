package s3

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/minio/minio-go/v7"

	"splittool/internal/store/backend"
)

var (
	errNotFound     = &backend.Failure{Kind: fs.ErrNotExist, Cause: "no such file or directory"}
	errNotDirectory = &backend.Failure{Cause: "not a directory"}
	errChanged      = &backend.Failure{Cause: "the file was replaced while it was read. Try again."}
	errNoRanges     = &backend.Failure{Cause: "the server sent other bytes than those asked for. " +
		"Check for a proxy in front of it."}
)

// unavailable is a failure that every other file of the bucket would meet too.
func unavailable(format string, args ...any) error {
	return &backend.Failure{Kind: backend.ErrUnavailable, Cause: fmt.Sprintf(format, args...)}
}

func (f *FS) failed(op, name string, err error) error {
	return &fs.PathError{Op: op, Path: f.url.Root() + name, Err: f.explain(err)}
}

// explain gives the cause and the way out.
func (f *FS) explain(err error) error {
	if _, ok := errors.AsType[*backend.Failure](err); ok || errors.Is(err, context.Canceled) || errors.Is(err, fs.ErrClosed) {
		return err
	}
	if reply, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return f.explainReply(reply)
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	at := f.server.url
	netErr, _ := errors.AsType[*net.OpError](err)
	switch {
	case netErr != nil && netErr.Op == "proxyconnect":
		return unavailable("cannot reach the proxy (%v). Check fs.s3a.proxy.host, or HTTPS_PROXY and HTTP_PROXY.", netErr.Err)
	case isTimeout(err):
		return unavailable("%s was silent for %s. Check the endpoint, or raise --timeout.", at, f.timeout)
	case untrusted:
		return unavailable("%s is not trusted (%v). Set AWS_CA_BUNDLE to a file with its authority's certificate.",
			at, err)
	case notTLS, errors.Is(err, http.ErrSchemeMismatch):
		return unavailable("%s does not use HTTPS. Write --s3-endpoint http://%s.", at, at.Host)
	}
	return unavailable("cannot read from %s (%v). Check that it is an S3 server, or name one with --s3-endpoint.",
		at, err)
}

func (f *FS) explainReply(reply minio.ErrorResponse) error {
	at, keys := f.server.url, f.keysFrom
	switch reply.Code {
	case minio.NoSuchKey:
		return errNotFound
	case minio.NoSuchBucket:
		return unavailable("%s has no bucket %s. If it is on another server, name that with --s3-endpoint.",
			at, f.url.Bucket)
	case minio.PreconditionFailed:
		return errChanged
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken":
		return unavailable("%s refuses the keys from %s (%s). Correct or renew them.", at, keys, reply.Code)
	case "RequestTimeTooSkewed":
		return unavailable("%s refuses the time of the request (%s). Set this machine's clock.", at, reply.Code)
	case "AuthorizationHeaderMalformed", "InvalidRegion", "PermanentRedirect":
		setting := "AWS_REGION"
		if f.server.namedBySite {
			setting = "fs.s3a.endpoint.region"
		}
		return unavailable("the bucket is in another region (%s). Set %s and the endpoint for %s.",
			reply.Code, setting, cmp.Or(reply.Region, "that region"))
	case "InvalidObjectState":
		return &backend.Failure{Cause: "the file is in archive storage (InvalidObjectState). Restore it first."}
	}
	switch {
	case reply.StatusCode == http.StatusForbidden && keys == "":
		return unavailable("access denied, and no keys were found for %s. %s", at, f.howToGiveKeys())
	case reply.StatusCode == http.StatusForbidden:
		return backend.Fail(fs.ErrPermission,
			"access denied to the keys from "+keys, "They need s3:ListBucket and s3:GetObject.")
	}
	return &backend.Failure{Cause: fmt.Sprintf("%s answered %d: %.200s", at, reply.StatusCode, reply.Error())}
}

func (f *FS) howToGiveKeys() string {
	switch {
	case !slices.Contains(f.settings.keyOrder(f.server), fromEnvironment):
		return "fs.s3a.aws.credentials.provider says where to look for them."
	case f.server.namedBySite:
		return "Set fs.s3a.access.key and fs.s3a.secret.key, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
	}
	return "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
}

func isTimeout(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}
