package s3

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"splittool/internal/conf"
)

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.WriteFile(name, []byte(text), 0o600))
}

// Keys that the user meant and that cannot be had are an error, although later sources have some.
func TestNoSilentChangeOfIdentity(t *testing.T) {
	endpoint := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	site := conf.New()
	site.Set("fs.s3a.access.key", "from-hadoop")
	site.Set("fs.s3a.secret.key", "hunter2")
	for _, test := range []struct{ variable, file, text, want string }{
		{"AWS_ACCESS_KEY_ID", "config", "", "set both"},
		{"AWS_PROFILE", "config", "[default]\n", "no such profile"},
		{"AWS_PROFILE", "config", "[profile x]\nrole_arn = arn:aws:iam::1:role/a\n", "export-credentials"},
		{"AWS_PROFILE", "credentials", "[x]\nrole_arn = arn:aws:iam::1:role/a\n", "export-credentials"},
		{"AWS_PROFILE", "config", "[profile x]\nservices = gone\n", "[services gone]"},
		{"AWS_PROFILE", "config", "[profile x]\ncredential_process = echo hunter2\n", "must print JSON"},
		{"AWS_PROFILE", "config", "[profile x]\ncredential_process = echo hunter2 && exit 3\n", "exit status 3"},
		{"AWS_PROFILE", "credentials", "[x]\nhunter2\n", "KEY = VALUE"},
		{"AWS_PROFILE", "config", "[profile x]\nhunter2\n", "KEY = VALUE"},
	} {
		write(t, filepath.Join(isolate(t), test.file), test.text)
		t.Setenv("AWS_ACCESS_KEY_ID", "")
		t.Setenv("AWS_SECRET_ACCESS_KEY", "")
		t.Setenv(test.variable, "x")
		fsys, err := New(t.Context(), URL{Scheme: "s3", Bucket: "logs"}, site, endpoint, time.Minute)
		if err == nil {
			_, err = fsys.Stat("/a")
		}
		if got := fmt.Sprint(err); !strings.Contains(got, test.want) || strings.Contains(got, "hunter2") {
			t.Errorf("got %s, want %q", got, test.want)
		}
	}
}

// This only reads settings. Nothing is contacted.
func TestOrderOfEndpoints(t *testing.T) {
	home := isolate(t)
	site := conf.New()
	expect := func(given, want string) {
		t.Helper()
		s, err := readSettings("logs", site)
		must(t, err)
		server, err := s.server(given)
		if err != nil || server.url.String() != want {
			t.Errorf("got %v, %v; want %s", server.url, err, want)
		}
	}
	site.Set("fs.s3a.endpoint", "hadoop.invalid")
	expect("", "https://hadoop.invalid")
	site.Set("fs.s3a.bucket.logs.endpoint", "bucket.invalid:9000")
	site.Set("fs.s3a.connection.ssl.enabled", "false")
	expect("", "http://bucket.invalid:9000")
	write(t, filepath.Join(home, "config"),
		"[default]\nendpoint_url = http://profile.invalid/\ns3 =\n  endpoint_url = http://nested.invalid\n")
	expect("", "http://profile.invalid")
	write(t, filepath.Join(home, "config"), "[default]\nendpoint_url = http://profile.invalid\nservices = own\n"+
		"[services own]\nsts =\n  endpoint_url = http://sts.invalid\ns3 =\n  endpoint_url = http://service.invalid\n")
	expect("", "http://service.invalid")
	t.Setenv("AWS_ENDPOINT_URL", "http://all.invalid")
	expect("", "http://all.invalid")
	t.Setenv("AWS_ENDPOINT_URL_S3", "http://s3.invalid")
	expect("", "http://s3.invalid")
	expect("given.invalid", "https://given.invalid")
	t.Setenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true")
	expect("", "http://bucket.invalid:9000")

	for _, bad := range []string{"", "ftp://a.invalid", "http://a.invalid/logs", "http://KEY:hunter2@a.invalid"} {
		if _, err := ParseEndpoint(bad); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestCABundle(t *testing.T) {
	bundle := filepath.Join(isolate(t), "ca.pem")
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sendObject(w, r, "1")
	}))
	defer server.Close()
	write(t, bundle, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	t.Setenv("AWS_CA_BUNDLE", bundle)
	_, err := bucket(t, server.URL, conf.New(), time.Minute).Stat("/a")
	must(t, err)
}
