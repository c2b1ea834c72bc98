package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"splittool/internal/store/backend"
	"splittool/internal/store/storetest"
)

// The bodies in this file have the shape and wording of Hadoop 3.4.2's.

var content = storetest.Content

func serve(t *testing.T, handle http.HandlerFunc) (address string) {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func exception(status int, class, message string) http.HandlerFunc {
	return answer(status, fmt.Sprintf(`{"RemoteException":{"exception":%q,"message":%q}}`, class, message))
}

var inStandby = exception(403, "StandbyException", "Operation category READ is not supported in state standby.")

func statusJSON(name string) string {
	return fmt.Sprintf(`{"length":%d,"modificationTime":1798216325703,"owner":"etl","pathSuffix":%q,`+
		`"blockSize":10000,"permission":"644","replication":2,"type":"FILE"}`, len(content), name)
}

// withFile is a name node that has content at every path, and leaves OPEN to open.
func withFile(open http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.FormValue("op") {
		case "OPEN":
			open(w, r)
		case "GET_BLOCK_LOCATIONS":
			answer(200, fmt.Sprintf(`{"LocatedBlocks":{"fileLength":%d,"isUnderConstruction":false}}`, len(content)))(w, r)
		default:
			answer(200, `{"FileStatus":`+statusJSON("")+`}`)(w, r)
		}
	}
}

func redirectTo(dataNode string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+dataNode+r.URL.RequestURI(), http.StatusTemporaryRedirect)
	}
}

// sendUpTo is a data node that hangs up when it has sent limit bytes, or reached byte end.
func sendUpTo(limit, end int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		w.Header().Set("Content-Length", strconv.Itoa(len(content)-offset))
		_, _ = w.Write(content[offset:min(offset+limit, end)])
	}
}

var sendAll = sendUpTo(len(content), len(content))

func mountWeb(t *testing.T, nameNode http.HandlerFunc) *FS {
	t.Helper()
	return mount(t.Context(), t, "webhdfs://"+serve(t, nameNode)+"?delegation=SECRET", nil, patient)
}

func wantContent(t *testing.T, fsys *FS) {
	t.Helper()
	if got, err := fs.ReadFile(fsys, "/job.split"); err != nil || !bytes.Equal(got, content) {
		t.Errorf("read %d of %d bytes: %v", len(got), len(content), err)
	}
}

func TestFileReadsSeeksAndEnds(t *testing.T) {
	f, err := mountWeb(t, withFile(redirectTo(serve(t, sendAll)))).Open("/job.split")
	if err != nil {
		t.Fatal(err)
	}
	info, _ := f.Stat()
	got := fmt.Sprint(info.Name(), " ", info.(*status).Owner(), " ", info.Mode(), " ", info.ModTime().UnixMilli())
	if want := "job.split etl -rw-r--r-- 1798216325703"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := iotest.TestReader(f, content); err != nil {
		t.Error(err)
	}
	_ = f.Close()
	if _, err := f.(io.ReaderAt).ReadAt(make([]byte, 1), 0); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("read after Close: %v", err)
	}
}

func TestForwardReadsShareOneRequest(t *testing.T) {
	offsets := make(chan string, len(content))
	wantForwardReads(t, mountWeb(t, withFile(func(w http.ResponseWriter, r *http.Request) {
		offsets <- r.FormValue("offset")
		sendAll(w, r)
	})))
	if requests, first := len(offsets), <-offsets; requests != 1 || first != "5003" {
		t.Errorf("%d requests, the first from byte %s", requests, first)
	}
}

func TestGatewayServesBytesItself(t *testing.T) { wantContent(t, mountWeb(t, withFile(sendAll))) }

func TestRequestIsEscapedAndNamesTheUser(t *testing.T) {
	requests := make(chan string, 1)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests <- r.RequestURI
		withFile(nil)(w, r)
	})
	for query, credentials := range map[string]string{
		"":                   "op=GETFILESTATUS&user.name=etl",
		"?user.name=a%26b":   "op=GETFILESTATUS&user.name=a%26b",
		"?delegation=SECRET": "delegation=SECRET&op=GETFILESTATUS",
	} {
		if _, err := mount(t.Context(), t, "webhdfs://"+address+query, nil, patient).Stat("/a b+c/%20#?;é"); err != nil {
			t.Fatal(err)
		}
		if got, want := <-requests, "/webhdfs/v1/a%20b%2Bc/%2520%23%3F%3B%C3%A9?"+credentials; got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestBrokenReadGoesOnFromTheSameByte(t *testing.T) {
	wantContent(t, mountWeb(t, withFile(redirectTo(serve(t, sendUpTo(3001, len(content)))))))
}

func TestDeadDataNodeIsExcluded(t *testing.T) {
	dead, live := listen(t, nil), serve(t, sendAll)
	wantContent(t, mountWeb(t, withFile(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("excludedatanodes") == "127.0.0.1" {
			redirectTo(live)(w, r)
		} else {
			redirectTo(dead)(w, r)
		}
	})))
}

func TestFailedReadIsNeverTheEndOfTheFile(t *testing.T) {
	for want, open := range map[string]http.HandlerFunc{
		"connection closed early":    redirectTo(serve(t, sendUpTo(len(content), 5000))),
		"a block is missing":         redirectTo(serve(t, answer(200, ""))),
		"connection refused":         redirectTo(listen(t, nil)),
		"HTTP 502 Bad Gateway":       redirectTo(serve(t, answer(502, "no route for ?delegation=SECRET"))),
		"bad value REDACTED":         redirectTo(serve(t, exception(403, "IOException", "bad value SECRET"))),
		"no live data node has it":   exception(403, "IOException", "No active nodes contain this block"),
		"redirect that is malformed": redirectTo("[bad"),
	} {
		t.Run(want, func(t *testing.T) {
			_, err := fs.ReadFile(mountWeb(t, withFile(open)), "/job.split")
			wantError(t, err, want)
		})
	}
}

func TestCancelEndsARead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	address := serve(t, withFile(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(content[:100])
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	f, err := mount(ctx, t, "webhdfs://"+address, nil, patient).Open("/job.split")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Read(make([]byte, 100)); err != nil {
		t.Fatal(err)
	}
	go cancel()
	if _, err := io.ReadAll(f); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func TestRefusals(t *testing.T) {
	const invalid = "Failed to obtain user group information: org.apache.hadoop.security.token.SecretManager$InvalidToken"
	for _, c := range []struct {
		nameNode http.HandlerFunc
		kind     error
		want     string
	}{
		{exception(404, "FileNotFoundException", "File does not exist: /job"), fs.ErrNotExist, "File does not exist: /job"},
		{exception(403, "AccessControlException", "Permission denied: user=x"), fs.ErrPermission, "superuser"},
		{exception(403, "SecurityException", invalid), backend.ErrUnavailable, "hdfs fetchdt"},
		{exception(400, "IllegalArgumentException", "bad SECRET"), errBadRequest, "bad REDACTED"},
		{inStandby, backend.ErrUnavailable, "Name the active name node"},
		{answer(404, "It looks like you are making an HTTP request to a Hadoop IPC port."), backend.ErrUnavailable, "9870"},
		{answer(200, "<html>Sign in</html>"), backend.ErrUnavailable, "other than its JSON"},
		{answer(200, "{}"), backend.ErrUnavailable, "without a FileStatus"},
		{answer(500, "/job?delegation=SECRET"), backend.ErrUnavailable, "HTTP 500"},
	} {
		_, err := mountWeb(t, c.nameNode).Stat("/job")
		wantError(t, err, c.want)
		if !errors.Is(err, c.kind) {
			t.Errorf("%v is not %v", err, c.kind)
		}
	}
}

func TestListing(t *testing.T) {
	statuses := func(names ...string) string {
		for i, name := range names {
			names[i] = statusJSON(name)
		}
		return `{"FileStatuses":{"FileStatus":[` + strings.Join(names, ",") + `]}}`
	}
	page := func(remaining int, names ...string) http.HandlerFunc {
		return answer(200, fmt.Sprintf(`{"DirectoryListing":{"partialListing":%s,"remainingEntries":%d}}`,
			statuses(names...), remaining))
	}
	by := func(parameter string, handlers map[string]http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { handlers[r.FormValue(parameter)](w, r) }
	}
	for name, nameNode := range map[string]http.HandlerFunc{
		"paged": by("startafter", map[string]http.HandlerFunc{"": page(1, "a", "b +&"), "b +&": page(0, "c")}),
		"unpaged": by("op", map[string]http.HandlerFunc{
			"LISTSTATUS_BATCH": exception(400, "IllegalArgumentException", `Invalid value for webhdfs parameter "op"`),
			"LISTSTATUS":       answer(200, statuses("c", "a", "b +&")),
		}),
	} {
		entries, err := mountWeb(t, nameNode).ReadDir("/")
		var got []string
		for _, e := range entries {
			got = append(got, e.Name())
		}
		if !slices.Equal(got, []string{"a", "b +&", "c"}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	_, err := mountWeb(t, page(1, "a")).ReadDir("/")
	wantError(t, err, "same page")
	_, err = mountWeb(t, page(0, "")).ReadDir("/job.xml")
	wantError(t, err, "not a directory")
}

func pair(first, second string) map[string]string {
	return map[string]string{
		"dfs.nameservices": "warehouse", "dfs.ha.namenodes.warehouse": "a,b",
		"dfs.namenode.http-address.warehouse.a": first, "dfs.namenode.http-address.warehouse.b": second,
	}
}

func TestFailoverIsWaitedFor(t *testing.T) {
	var calls atomic.Int32
	elected := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 1 {
			inStandby(w, r)
		} else {
			withFile(sendAll)(w, r)
		}
	})
	wantContent(t, mount(t.Context(), t, "webhdfs://warehouse", pair(listen(t, nil), elected), patient))
}

func TestObserverIsPassedOver(t *testing.T) {
	refusal, err := os.ReadFile("testdata/observer-403.json")
	if err != nil {
		t.Fatal(err)
	}
	observer, active := serve(t, withFile(answer(403, string(refusal)))), serve(t, withFile(sendAll))
	wantContent(t, mount(t.Context(), t, "webhdfs://warehouse", pair(observer, active), patient))

	_, err = fs.ReadFile(mount(t.Context(), t, "webhdfs://"+observer, nil, patient), "/job.split")
	wantError(t, err, "is an observer", "Name the active name node")
}

func TestEachNameNodeGetsItsOwnRemedy(t *testing.T) {
	down, other := listen(t, nil), serve(t, answer(200, "<html>"))
	_, err := mount(t.Context(), t, "webhdfs://warehouse", pair(down, other), patient).Stat("/")
	wantError(t, err, down+": connection refused. Check that the name node is running",
		other+": answered with something other than its JSON. Check that this is WebHDFS's port")
}

func TestNoActiveNameNodeIsAskedAboutOnce(t *testing.T) {
	var calls atomic.Int32
	down, waiting := listen(t, nil), serve(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		inStandby(w, r)
	})
	fsys := mount(t.Context(), t, "webhdfs://warehouse", pair(down, waiting), 2*electionPause)
	_, err := fsys.Stat("/a")
	wantError(t, err, down+": connection refused", waiting+": in standby", "hdfs haadmin")

	before := calls.Load()
	if _, err := fsys.Stat("/b"); !errors.Is(err, backend.ErrUnavailable) || calls.Load() != before {
		t.Errorf("second call: %v, after %d more requests", err, calls.Load()-before)
	}
}

func TestTLS(t *testing.T) {
	server := httptest.NewTLSServer(withFile(redirectTo(serve(t, sendAll))))
	defer server.Close()
	root := "swebhdfs://" + server.Listener.Addr().String() + "?delegation=SECRET"

	_, err := mount(t.Context(), t, root, nil, patient).Stat("/")
	wantError(t, err, "untrusted certificate", "SSL_CERT_FILE")

	fsys := mount(t.Context(), t, root, nil, patient)
	fsys.nodes[0].(webNode).transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	_, err = fs.ReadFile(fsys, "/job.split")
	wantError(t, err, "leaves HTTPS")
}
