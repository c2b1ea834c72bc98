package s3

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"splittool/internal/conf"
	"splittool/internal/store/backend"
)

// The tests here are of faults that a real server will not show on demand. conformance/s3 has the real one.

// isolate hides this machine's AWS settings, and returns the home directory.
func isolate(t *testing.T) string {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(home, "config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(home, "credentials"))
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", "from-env")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
	t.Setenv("AWS_REGION", "us-east-1")
	return home
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func bucket(t *testing.T, endpoint string, site *conf.Conf, timeout time.Duration) *FS {
	fsys, err := New(t.Context(), URL{Scheme: "s3a", Bucket: "logs"}, site, endpoint, timeout)
	must(t, err)
	return fsys
}

var content = func() []byte {
	b := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}()

func sendObject(w http.ResponseWriter, r *http.Request, etag string) {
	w.Header().Set("ETag", `"`+etag+`"`)
	http.ServeContent(w, r, "", time.Unix(1766620800, 0), bytes.NewReader(content))
}

func open(t *testing.T, handler http.HandlerFunc) *backend.File {
	isolate(t)
	f, err := bucket(t, serve(t, handler), conf.New(), time.Minute).Open("/a")
	must(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f.(*backend.File)
}

// cutAfter breaks the connection once it has sent some bytes.
type cutAfter struct {
	http.ResponseWriter
	left int
}

func (c *cutAfter) Write(p []byte) (int, error) {
	n, _ := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	c.left -= n
	if c.left == 0 {
		_ = http.NewResponseController(c.ResponseWriter).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, nil
}

func TestABrokenDownloadGoesOn(t *testing.T) {
	f := open(t, func(w http.ResponseWriter, r *http.Request) { sendObject(&cutAfter{w, 100_001}, r, "1") })
	got, err := io.ReadAll(f)
	if err != nil || !bytes.Equal(got, content) {
		t.Errorf("%d bytes, %v", len(got), err)
	}
}

func TestReadsAskForLittleMoreThanTheyNeed(t *testing.T) {
	ranges := make(chan string, 100)
	f := open(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			ranges <- r.Header.Get("Range")
		}
		sendObject(w, r, "1")
	})
	// A jump, a step within the range, a read across its end, a jump back, and the last bytes.
	for _, offset := range []int{1_000_000, 1_100_000, 1_262_140, 0, len(content) - 10} {
		got := make([]byte, 10)
		_, err := f.ReadAt(got, int64(offset))
		if err != nil || !bytes.Equal(got, content[offset:offset+10]) {
			t.Errorf("at %d: %x, %v", offset, got, err)
		}
	}
	for _, want := range []string{"1000000-1262143", "1262144-2310719", "0-262143", "3145718-3145727"} {
		if len(ranges) == 0 {
			t.Fatalf("no request for %s", want)
		}
		if got := <-ranges; got != "bytes="+want {
			t.Errorf("asked for %s, want %s", got, want)
		}
	}
}

func TestWrongBytesAreNeverReturned(t *testing.T) {
	for name, test := range map[string]struct {
		get  http.HandlerFunc
		want string
	}{
		"replaced": {func(w http.ResponseWriter, r *http.Request) { sendObject(w, r, "2") }, "was replaced"},
		"replaced, and If-Match ignored": {func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("If-Match")
			sendObject(w, r, "2")
		}, "was replaced"},
		"range ignored": {func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			sendObject(w, r, "1")
		}, "other bytes than those asked for"},
		"always cut": {func(w http.ResponseWriter, r *http.Request) { sendObject(&cutAfter{w, 0}, r, "1") }, "cannot read from"},
	} {
		f := open(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodHead {
				sendObject(w, r, "1")
			} else {
				test.get(w, r)
			}
		})
		n, err := f.ReadAt(make([]byte, 10), 100)
		isEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if n != 0 || isEnd || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: %d bytes, %v", name, n, err)
		}
	}
}

func TestServersThatCannotBeUsed(t *testing.T) {
	isolate(t)
	var asked atomic.Int32
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		<-r.Context().Done()
	})
	plain := serve(t, http.NotFound)
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	for endpoint, want := range map[string]string{
		silent:                               "was silent for 100ms",
		closed.URL:                           "cannot read from " + closed.URL,
		strings.TrimPrefix(plain, "http://"): "Write --s3-endpoint " + plain,
		untrusted.URL:                        "AWS_CA_BUNDLE",
	} {
		timeout := time.Minute
		if endpoint == silent {
			timeout = 100 * time.Millisecond
		}
		_, err := bucket(t, endpoint, conf.New(), timeout).Stat("/a")
		if !errors.Is(err, backend.ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if asked.Load() > 1 {
		t.Errorf("waited %d times for the silent server", asked.Load())
	}
}

// Amazon answers 403 for a missing key to a user who may list only some prefixes.
func TestDeniedIsToldFromMissing(t *testing.T) {
	isolate(t)
	fsys := bucket(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		found := ""
		for _, key := range []string{"dir/a", "locked", "missing-not"} {
			if strings.HasPrefix(key, r.URL.Query().Get("prefix")) {
				found = "<Contents><Key>" + key + "</Key></Contents>"
			}
		}
		_, _ = io.WriteString(w, "<ListBucketResult>"+found+"</ListBucketResult>")
	}), conf.New(), time.Minute)
	for name, want := range map[string]error{"/dir": nil, "/locked": fs.ErrPermission, "/missing": fs.ErrNotExist} {
		if _, err := fsys.Stat(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestListingLeavesOutWhatNoPathReaches(t *testing.T) {
	isolate(t)
	entries, err := bucket(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		page := "<ListBucketResult>"
		for _, key := range []string{"", "..", "b", "old_$folder$"} {
			page += "<Contents><Key>d/" + key + "</Key></Contents>"
		}
		for _, key := range []string{"/", "./", "../", "a/"} {
			page += "<CommonPrefixes><Prefix>d/" + key + "</Prefix></CommonPrefixes>"
		}
		_, _ = io.WriteString(w, page+"</ListBucketResult>")
	}), conf.New(), time.Minute).ReadDir("/d")
	if got := fmt.Sprint(entries); err != nil || got != "[d a/ - b]" {
		t.Errorf("%s, %v", got, err)
	}
}

func TestParse(t *testing.T) {
	for raw, want := range map[string]string{
		"s3a://logs/dt=1/a%20b?#":   "s3a://logs/dt=1/a%20b?#",
		"S3://logs":                 "s3://logs/",
		"s3n://KEY:hunter2@logs/a/": "s3n://logs/a",
		"s3n://KEY:hunter2/x@logs":  "takes no port and no keys",
		"s3a:///a":                  "expected s3a://BUCKET/PATH",
	} {
		u, err := Parse(raw)
		got := u.Root() + u.Path
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %s, want %s", raw, got, want)
		}
	}
}
