package s3

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"splittool/internal/store/backend"
)

// A transport gives up on a server that is silent for too long, and then does not wait for it again.
type transport struct {
	*http.Transport
	silent atomic.Bool
}

// newTransport trusts the certificates in the file caBundle, or the system's if that is "".
func newTransport(timeout time.Duration, caBundle string) (*transport, error) {
	t := &transport{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment}}
	t.DisableCompression = true // a file stored with Content-Encoding: gzip must arrive as it is
	t.MaxIdleConnsPerHost = 16
	t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		// ctx is that of one request, and the connection serves later ones too.
		return backend.Dial(context.WithoutCancel(ctx), network, address, timeout)
	}
	if caBundle == "" {
		return t, nil
	}
	pem, err := os.ReadFile(caBundle)
	if err != nil {
		return nil, unreadableFile(caBundle, err)
	}
	t.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
	if !t.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("the CA bundle %s holds no certificate in PEM form", caBundle)
	}
	return t, nil
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if t.silent.Load() {
		return nil, os.ErrDeadlineExceeded
	}
	response, err := t.Transport.RoundTrip(request)
	if isTimeout(err) {
		t.silent.Store(true)
	}
	return response, err
}
