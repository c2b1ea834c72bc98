package cluster

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"splittool/internal/store/backend"
)

// patient is a timeout that no test reaches, and brief is one for servers that never answer.
const patient, brief = time.Minute, 50 * time.Millisecond

// wantError also holds every error to the package's promises: no token and no EOF.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error lacks %q: %v", part, err)
		}
	}
	if strings.Contains(err.Error(), "SECRET") {
		t.Errorf("error shows a token: %v", err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("error passes for the end of a file: %v", err)
	}
}

func mount(ctx context.Context, t *testing.T, raw string, site map[string]string, timeout time.Duration) *FS {
	t.Helper()
	t.Setenv("HADOOP_USER_NAME", "etl")
	t.Setenv("HADOOP_TOKEN_FILE_LOCATION", "")
	u, err := Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	fsys, err := New(ctx, u, siteOf(site), timeout)
	if err != nil {
		t.Fatal(err)
	}
	return fsys
}

// listen serves raw connections on loopback. With no handler it returns a port that is closed.
func listen(t *testing.T, handle func(net.Conn)) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if handle == nil {
		_ = l.Close()
		return l.Addr().String()
	}
	t.Cleanup(func() { _ = l.Close() })
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			go func() {
				handle(c)
				_ = c.Close()
			}()
		}
	}()
	return l.Addr().String()
}

func staySilent(c net.Conn) { _, _ = io.Copy(io.Discard, c) }

func TestUnusableNameNode(t *testing.T) {
	for _, scheme := range []string{"hdfs", "webhdfs", "swebhdfs"} {
		for _, c := range []struct {
			handle  func(net.Conn)
			timeout time.Duration
			want    []string
		}{
			{nil, patient, []string{"connection refused", "name node is running"}},
			{staySilent, brief, []string{"no answer in 50ms", "--timeout"}},
			{func(c net.Conn) { _, _ = c.Read(make([]byte, 1)) }, patient, []string{"connection closed early"}},
		} {
			t.Run(scheme+"/"+c.want[0], func(t *testing.T) {
				address := listen(t, c.handle)
				_, err := mount(t.Context(), t, scheme+"://"+address, nil, c.timeout).Stat("/job")
				wantError(t, err, append(c.want, scheme+"://"+address+"/job")...)
				if !errors.Is(err, backend.ErrUnavailable) {
					t.Errorf("%v is not ErrUnavailable", err)
				}
			})
		}
	}
}

func TestCancelEndsACall(t *testing.T) {
	for _, scheme := range []string{"hdfs", "webhdfs"} {
		ctx, cancel := context.WithCancel(t.Context())
		closed := make(chan struct{})
		address := listen(t, func(c net.Conn) {
			_, _ = c.Read(make([]byte, 1))
			cancel()
			staySilent(c)
			close(closed)
		})
		if _, err := mount(ctx, t, scheme+"://"+address, nil, time.Hour).Stat("/"); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want context.Canceled", scheme, err)
		}
		<-closed
	}
}

func TestARefusalIsHeardAfterTheHangUp(t *testing.T) {
	address := listen(t, func(c net.Conn) { _, _ = io.WriteString(c, "no") })
	raw, err := dialer{t.Context(), patient}.dial(t.Context(), "tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	c := &nameNodeConn{Conn: raw}
	defer func() { _ = c.Close() }()
	// More than the socket holds, so the write lasts until the server has gone.
	if _, err := c.Write(make([]byte, 32<<20)); err != nil {
		t.Errorf("the write failed: %v", err)
	}
	if answer, _ := io.ReadAll(raw); string(answer) != "no" {
		t.Errorf("the answer is %q", answer)
	}
}
