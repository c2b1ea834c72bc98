package s3

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// proxyTo returns the settings that make a test's server the proxy.
func proxyTo(address string) string {
	host, port, _ := strings.Cut(strings.TrimPrefix(address, "http://"), ":")
	return " proxy.host=" + host + " proxy.port=" + port + " "
}

func TestTheRegionIsLearntFromARefusal(t *testing.T) {
	for name, refuse := range map[string]http.HandlerFunc{
		"in a header": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Amz-Bucket-Region", "far")
			w.WriteHeader(http.StatusMovedPermanently)
		},
		"in the text": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>far</Region></Error>")
		},
	} {
		endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Query().Has("location"):
				t.Errorf("%s: the bucket's location was asked for", name)
			case signer(r) != "env far":
				refuse(w, r)
			case r.URL.Query().Has("prefix"):
				_, _ = io.WriteString(w, "<ListBucketResult><Contents><Key>a</Key></Contents></ListBucketResult>")
			default:
				sendObject(w, r, "1")
			}
		})
		site := setUp(t, envKeys)
		if data, err := fs.ReadFile(bucket(t, endpoint, site, time.Minute), "/a"); err != nil || len(data) != len(content) {
			t.Errorf("%s: %d bytes, %v", name, len(data), err)
		}
		if entries, err := bucket(t, endpoint, site, time.Minute).ReadDir("/"); err != nil || len(entries) != 1 {
			t.Errorf("%s: %v, %v", name, entries, err)
		}
	}
}

// The server is its own proxy, so that no name has to resolve.
func TestWhereTheBucketsNameGoes(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { sendObject(w, r, r.RequestURI) })
	named := strings.Replace(address, "127.0.0.1", "localhost", 1)
	inPath, inHost := named+"/logs/a", strings.Replace(named, "//", "//logs.", 1)+"/a"
	for settings, want := range map[string]string{
		"endpoint=" + named:                                         inHost,
		"endpoint=" + named + " path.style.access=true":             inPath,
		"endpoint=" + named + " bucket.logs.path.style.access=TRUE": inPath,
		"endpoint=" + address + " path.style.access=false":          address + "/logs/a",
		"AWS_ENDPOINT_URL=" + named:                                 inPath,
		"AWS_ENDPOINT_URL=" + named + " path.style.access=false":    inHost,
	} {
		expectETag(t, bucket(t, "", setUp(t, proxyTo(address)+settings), time.Minute), want)
	}
	site := setUp(t, proxyTo(address))
	write(t, os.Getenv("AWS_CONFIG_FILE"), "[default]\ns3 =\n  addressing_style = virtual\n")
	expectETag(t, bucket(t, named, site, time.Minute), inHost)
}

func TestProxy(t *testing.T) {
	direct := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the proxy was passed by") })
	proxy := proxyTo(serve(t, func(w http.ResponseWriter, r *http.Request) {
		sendObject(w, r, r.Header.Get("Proxy-Authorization"))
	}))
	site := setUp(t, proxy+"proxy.username=me proxy.password=hunter2")
	expectETag(t, bucket(t, direct, site, time.Minute), "Basic bWU6aHVudGVyMg==")

	for settings, want := range map[string]string{
		"proxy.port=3128":                 "without fs.s3a.proxy.host",
		proxy + "proxy.port=many":         "expected a number",
		"proxy.host=me:hunter2@127.0.0.1": "only a host's name",
		proxy + "proxy.password=hunter2":  "set both",
		proxy + "proxy.domain=CORP":       "NTLM",
		proxy + "proxy.ssl.enabled=true proxy.username=me proxy.password=hunter2": "the proxy",
	} {
		fsys, err := New(t.Context(), URL{Scheme: "s3a", Bucket: "logs"}, setUp(t, settings), direct, time.Minute)
		if err == nil {
			_, err = fsys.Stat("/a")
		}
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %s, want %q", settings, got, want)
		}
	}
}
