package s3

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"splittool/internal/store/backend"
)

// A client signs for one region.
type client struct {
	*minio.Core
	options minio.Options
}

func (f *FS) connect() error {
	caBundle := cmp.Or(os.Getenv("AWS_CA_BUNDLE"), f.settings.aws("ca_bundle"))
	forKeys, err := newTransport(f.timeout, caBundle)
	if err != nil {
		return err
	}
	forData := &transport{Transport: forKeys.Clone()}
	context.AfterFunc(f.ctx, forKeys.CloseIdleConnections)
	context.AfterFunc(f.ctx, forData.CloseIdleConnections)
	if f.server.proxy != nil {
		forData.Proxy = http.ProxyURL(f.server.proxy) // it is for S3 alone, and must not see a role's keys
	}
	source, err := f.findKeys(&credentials.CredContext{Client: &http.Client{Transport: forKeys}})
	if err != nil {
		return err
	}
	f.keysFrom = source.name
	return f.use(minio.Options{
		Creds:        credentials.New(renewer{source.keys, &http.Client{Transport: forKeys}}),
		Secure:       f.server.url.Scheme == "https",
		Region:       f.server.region,
		BucketLookup: f.server.lookup,
		Transport:    forData,
		MaxRetries:   backend.MaxAttempts,
	})
}

func (f *FS) use(options minio.Options) error {
	core, err := minio.NewCore(f.server.url.Host, &options)
	if err != nil {
		return err
	}
	core.SetS3EnableDualstack(false) // like the AWS tools; a private network may have no route to those names
	f.current.Store(&client{core, options})
	return nil
}

// inRegion asks once more if the server refuses the request and names another region.
func inRegion[T any](f *FS, ask func(*client) (T, error)) (answer T, err error) {
	if err := f.connected(); err != nil {
		return answer, unavailable("%v", err)
	}
	c := f.current.Load()
	answer, err = ask(c)
	reply, _ := errors.AsType[minio.ErrorResponse](err)
	if reply.Region == "" || reply.Region == c.options.Region || reply.StatusCode == http.StatusNotFound {
		return answer, err
	}
	options := c.options
	options.Region = reply.Region
	if err := f.use(options); err != nil {
		return answer, err
	}
	return ask(f.current.Load())
}

// A renewer gets fresh keys over its own connections. The library would use those to S3.
type renewer struct {
	*credentials.Credentials
	over *http.Client
}

func (r renewer) Retrieve() (credentials.Value, error) {
	return r.GetWithContext(&credentials.CredContext{Client: r.over})
}

func (r renewer) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	return r.Retrieve()
}
