package cluster

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"splittool/internal/store/backend"
)

// The schemes that can be read.
const (
	schemeRPC = "hdfs"
	schemeWeb = "webhdfs"
	schemeTLS = "swebhdfs"
)

// protocols has a row for each scheme.
var protocols = map[string]struct{ addressKey, port, web string }{
	schemeRPC: {"dfs.namenode.rpc-address", "8020", ""},
	schemeWeb: {"dfs.namenode.http-address", "9870", "http"},
	schemeTLS: {"dfs.namenode.https-address", "9871", "https"},
}

// A URL names a file as Hadoop prints it. The path is not percent-encoded, so "%", "?" and "#"
// stand for themselves.
type URL struct {
	Scheme    string
	Authority string // host:port, a name service, or nothing for fs.defaultFS
	Path      string // absolute

	user, token string // from the query
}

// Parse splits a URL. What follows "?" is a query only if it has one of WebHDFS's parameters.
func Parse(raw string) (URL, error) {
	scheme, rest, _ := strings.Cut(raw, ":")
	u := URL{Scheme: strings.ToLower(scheme)}
	var rawQuery string
	webQuery := regexp.MustCompile(`(?is)\?((?:[^?/]*&)?(?:delegation|user\.name|op)=.*)`)
	if m := webQuery.FindStringSubmatchIndex(rest); m != nil {
		rest, rawQuery = rest[:m[0]], rest[m[2]:]
	}
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return URL{}, errors.New(`the URL's query, after "?", is malformed`)
	}
	u.user, u.token = query.Get("user.name"), query.Get("delegation")

	if after, ok := strings.CutPrefix(rest, "//"); ok {
		u.Authority, rest, _ = strings.Cut(after, "/")
		u.Authority = u.Authority[strings.LastIndex(u.Authority, "@")+1:] // no password is shown
	}
	u.Path = path.Join("/", rest)
	return u, nil
}

// Root returns what precedes the path: "hdfs://nn1:8020".
func (u URL) Root() string { return u.Scheme + "://" + u.Authority }

// hidden stands where a token was.
const hidden = "REDACTED"

// qualify fills in a missing authority from the default file system, as Hadoop does.
func (u URL) qualify(site Site) (URL, error) {
	if u.Authority != "" {
		return u, nil
	}
	base, err := Parse(site("fs.defaultFS"))
	if err != nil || base.Scheme != u.Scheme || base.Authority == "" {
		return URL{}, &backend.Failure{
			Cause:  fmt.Sprintf("the URL has no host, and fs.defaultFS is not set to a %s:// URL", u.Scheme),
			Remedy: fmt.Sprintf("Write %s://HOST:PORT/PATH, or %s.", u.Scheme, setConfDir),
		}
	}
	u.Authority = base.Authority
	return u, nil
}
