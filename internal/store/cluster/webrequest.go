package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"splittool/internal/store/backend"
)

// get returns the name node's answer if that is a success or a redirect.
func (n webNode) get(name string, query url.Values) (*http.Response, error) {
	for {
		as := n.identity()
		target := &url.URL{
			Scheme: n.scheme, Host: n.address, RawQuery: escapeQuery(query, as),
			Path: "/webhdfs/v1" + name, RawPath: "/webhdfs/v1" + escapePath(name),
		}
		req := n.request(target)
		if err := as.negotiate(req); err != nil {
			return nil, err
		}
		resp, err := n.transport.RoundTrip(req)
		switch {
		case err != nil:
			return nil, redact(n.explain(err), target)
		case resp.StatusCode == http.StatusOK, resp.StatusCode == http.StatusTemporaryRedirect:
			return resp, nil
		case !asksForKerberos(resp) || as.kerberos != nil || as.delegation != "":
			return nil, redact(n.refusal(resp), target)
		}
		discard(resp)
		if err := n.switchToKerberos(); err != nil {
			return nil, err
		}
	}
}

func (s *webSession) request(target *url.URL) *http.Request {
	req := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{"User-Agent": {"splittool"}}}
	return req.WithContext(s.ctx)
}

func asksForKerberos(resp *http.Response) bool {
	return resp.StatusCode == http.StatusUnauthorized &&
		strings.Contains(strings.Join(resp.Header.Values("WWW-Authenticate"), ","), "Negotiate")
}

func (s *webSession) identity() identity {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.as
}

func (s *webSession) switchToKerberos() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.as.kerberos == nil {
		s.as, err = s.as.withKerberos()
	}
	return err
}

// adoptToken keeps the token that a name node made for a redirect. Left to Kerberos, it would
// make and log another for every file that is opened.
func (s *webSession) adoptToken(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.as.delegation == "" {
		s.as.delegation = token
	}
}

// escapePath leaves no byte that a server might give a meaning: Jetty cuts a segment at ";", and
// some releases read "+" as a space.
func escapePath(name string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(name))
}

func escapeQuery(query url.Values, as identity) string {
	query = maps.Clone(query)
	if as.delegation != "" {
		query.Set("delegation", as.delegation)
	} else if as.kerberos == nil {
		query.Set("user.name", as.user)
	}
	return query.Encode()
}

// errBadRequest is the kind of an operation that the server does not know.
var errBadRequest = errors.New("bad request")

// A remoteException is how Hadoop's servers report an error.
type remoteException struct {
	Exception string `json:"exception"`
	Message   string `json:"message"`
}

// refusal explains an answer that is not a success. It quotes no body but a RemoteException's.
func (n webNode) refusal(resp *http.Response) error {
	defer discard(resp)
	var answer struct{ RemoteException remoteException }
	_ = json.UnmarshalRead(io.LimitReader(resp.Body, 1<<20), &answer) // other bodies are judged by status
	remote, as := answer.RemoteException, n.identity()
	switch {
	case remote.Exception == "AuthorizationException":
		return explainException(remote.Exception, remote.Message, as)
	case resp.StatusCode == http.StatusUnauthorized, resp.StatusCode == http.StatusForbidden && remote.Exception == "":
		return as.refused(statusLine(resp))
	case remote.Exception == "" && resp.StatusCode >= http.StatusInternalServerError:
		return backend.Fail(errNameNode, "answered with "+statusLine(resp),
			"Its log has the cause. Try again, or use hdfs://.")
	case remote.Exception == "":
		return notWebHDFS(statusLine(resp))
	case resp.StatusCode == http.StatusBadRequest:
		return &backend.Failure{Kind: errBadRequest, Cause: "the cluster refused the request: " + remote.Message}
	}
	return explainException(remote.Exception, remote.Message, as)
}

func (n webNode) explain(err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return backend.Fail(errNameNode, "untrusted certificate: "+untrusted.Err.Error(),
			"Use the host name on the certificate, and set SSL_CERT_FILE to its authority's PEM file.")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return backend.Fail(errNameNode, "does not speak HTTPS", "Use webhdfs://, or the HTTPS port (usually 9871).")
	}
	if strings.Contains(err.Error(), "malformed HTTP") {
		return notWebHDFS("something other than HTTP")
	}
	if n.scheme == "https" {
		return n.dialer.explain(err, "HTTPS port (usually 9871)")
	}
	return n.dialer.explain(err, "HTTP port (usually 9870)")
}

func notWebHDFS(answer string) error {
	return backend.Fail(errNameNode, "answered with "+answer,
		"Check that this is WebHDFS's port: usually 9870 for webhdfs:// and 9871 for swebhdfs://.")
}

// statusLine leaves out the server's own reason phrase, which may quote the request.
func statusLine(resp *http.Response) string {
	return fmt.Sprintf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
}

// redact takes the request's token out of an error that quotes the server.
func redact(err error, request *url.URL) error {
	f, ok := errors.AsType[*backend.Failure](err)
	if token := request.Query().Get("delegation"); ok && token != "" {
		return backend.Fail(f.Kind, strings.ReplaceAll(f.Cause, token, hidden), f.Remedy)
	}
	return err
}

// discard finishes with a short answer, so that its connection can be used again.
func discard(resp *http.Response) {
	_, _ = io.CopyN(io.Discard, resp.Body, 1<<16)
	_ = resp.Body.Close()
}
