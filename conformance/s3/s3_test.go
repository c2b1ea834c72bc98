//go:build conformance

package s3

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/minio/minio-go/v7"

	"splittool/internal/cli"
	"splittool/internal/hadoop"
	"splittool/internal/store"
)

const testdata = "../../testdata/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// upload copies a file or directory of testdata.
func upload(t *testing.T, from, to string) {
	t.Helper()
	must(t, filepath.WalkDir(testdata+from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		return errors.Join(err, put(t.Context(), path.Join(to, strings.TrimPrefix(name, testdata+from)), data))
	}))
}

// splittool returns both outputs together.
func splittool(t *testing.T, wantStatus int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if status := cli.Run(t.Context(), args, nil, &out, &out); status != wantStatus {
		t.Errorf("%v: exit status %d, want %d\n%s", args, status, wantStatus, &out)
	}
	return out.String()
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
		t.Errorf("want %q in\n%s", want, got)
	}
}

func locate(t *testing.T, url string) store.Place {
	t.Helper()
	place, err := store.LocateFile(t.Context(), url)
	must(t, err)
	return place
}

func TestCommandsAgreeWithTheDisk(t *testing.T) {
	const local, odd = testdata + "corpus/multi-block", "jobs/dt=1 a+b%20é#?"
	upload(t, "corpus/multi-block", odd)
	upload(t, "archives", "tickets")
	want := splittool(t, 0, "convert", local)
	for _, url := range []string{
		"s3://lake/" + odd, "s3a://lake/" + odd + "/", "s3n://KEY:hunter2@lake/" + odd + "/job.split",
		"s3://lake/tickets/job.zip", "s3://lake/tickets/job.tar.gz",
	} {
		if got := splittool(t, 0, "convert", url); got != want {
			t.Errorf("%s: %s", url, cmp.Diff(want, got))
		}
	}
	url := "s3a://lake/" + odd
	contains(t, splittool(t, 0, "check", url), "sound")
	splittool(t, 0, "diff", local, url)
	for _, command := range []string{"dump", "stats", "plan"} {
		splittool(t, 0, command, url)
	}
	out := filepath.Join(t.TempDir(), "copy")
	splittool(t, 0, "repair", url, "-o", out)
	splittool(t, 0, "diff", local, out)
}

func TestList(t *testing.T) {
	upload(t, "corpus/multi-block", "user/etl/.staging/job_1766620800000_0001")
	upload(t, "broken/cut-metainfo", "user/etl/.staging/job_1766620800000_0002")
	got := splittool(t, 0, "list", "s3a://lake/user", "--newer-than", "1h", "--format", "csv")
	contains(t, got, ",11,ok,,maybe-running,")
	contains(t, got, ",error,truncated")
	// A directory has no time here. That must not make a running job look old enough to delete.
	contains(t, splittool(t, 0, "list", "s3a://lake/user", "--older-than", "1h"), "found no matching job")
}

// S3A gives each page's files before its directories.
func TestListingsOfSeveralPages(t *testing.T) {
	const pageSize = 400
	useSite(t, "fs.s3a.paging.maximum", fmt.Sprint(pageSize))
	var want, dirs []string
	for i := range 1010 {
		key := fmt.Sprintf("many/part-%05d", i)
		if i%pageSize == 0 {
			want, dirs = append(want, dirs...), nil
		}
		if i%100 == 0 {
			dirs = append(dirs, "s3a://lake/"+key+" true")
			key += "/below"
		} else {
			want = append(want, "s3a://lake/"+key+" false")
		}
		must(t, put(t.Context(), key, nil))
	}
	list, err := locate(t, "s3a://lake/many").List()
	must(t, err)
	var got []string
	for _, status := range list {
		got = append(got, fmt.Sprint(status.Path, " ", status.IsDir))
	}
	if diff := cmp.Diff(append(want, dirs...), got); diff != "" {
		t.Error(diff)
	}
}

// useSite writes a site file from names and values.
func useSite(t *testing.T, pairs ...string) {
	t.Helper()
	text := "<configuration>"
	for pair := range slices.Chunk(pairs, 2) {
		text += "<property><name>" + pair[0] + "</name><value>" + pair[1] + "</value></property>"
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte(text+"</configuration>"), 0o600))
	t.Setenv("HADOOP_CONF_DIR", dir)
}

func TestTheSitesServerGetsTheSitesKeys(t *testing.T) {
	upload(t, "corpus/single-file", "site")
	t.Setenv("AWS_ENDPOINT_URL", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "stranger")
	useSite(t, "fs.s3a.bucket.lake.endpoint", endpoint,
		"fs.s3a.bucket.lake.access.key", "reader", "fs.s3a.bucket.lake.secret.key", "hunter2")
	contains(t, splittool(t, 0, "check", "s3a://lake/site"), "sound")
}

func TestStatus(t *testing.T) {
	must(t, errors.Join(put(t.Context(), "status/file", []byte("hello")), put(t.Context(), "status/marked/", nil)))
	list, err := locate(t, "s3a://lake/status").List()
	must(t, err)
	status, err := locate(t, "s3a://lake/status/file").Status()
	must(t, err)
	want := hadoop.FileStatus{
		Path: "s3a://lake/status/file", Size: 5, BlockSize: 32 << 20, Modified: list[0].Modified,
		Blocks: []hadoop.Block{{Length: 5, Hosts: []string{"localhost"}, Racks: []string{"/default-rack"}}},
	}
	if diff := cmp.Diff(want, status) + cmp.Diff(want, list[0]); diff != "" || status.Modified.IsZero() {
		t.Error(status.Modified, diff)
	}
	for _, dir := range []string{"", "/status", "/status/marked"} {
		if info, err := locate(t, "s3a://lake"+dir).Stat(); err != nil || !info.IsDir() {
			t.Errorf("%q: %v, %v", dir, info, err)
		}
	}
	if entries, err := locate(t, "s3a://lake/status/marked").ReadDir(); err != nil || len(entries) > 0 {
		t.Errorf("an empty directory: %v, %v", entries, err)
	}
	if _, err := locate(t, "s3a://lake/status/fil").ReadDir(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the start of a name: %v", err)
	}
	_, err = locate(t, "s3a://lake/status/file").ReadDir()
	contains(t, fmt.Sprint(err), "not a directory")
}

func TestRangedReads(t *testing.T) {
	data := make([]byte, 20<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	must(t, put(t.Context(), "large", data))
	file, err := locate(t, "s3://lake/large").Open()
	must(t, err)
	defer func() { _ = file.Close() }()
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		start := random.IntN(len(data))
		want := data[start:min(start+random.IntN(1<<20), len(data))]
		got := make([]byte, len(want))
		if _, err := file.(io.ReaderAt).ReadAt(got, int64(start)); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%d+%d: %v", start, len(want), err)
		}
	}
	if got, err := io.ReadAll(file); err != nil || !bytes.Equal(got, data) {
		t.Errorf("the whole file: %d bytes, %v", len(got), err)
	}
	must(t, put(t.Context(), "large", data[1:]))
	_, err = file.(io.ReaderAt).ReadAt(make([]byte, 1), 0)
	contains(t, fmt.Sprint(err), "replaced while it was read")
}

func TestContentEncodingIsNotUndone(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, "text")
	must(t, w.Close())
	want := packed.String()
	_, err := admin.PutObject(t.Context(), bucket, "a.gz", &packed, int64(len(want)),
		minio.PutObjectOptions{ContentEncoding: "gzip"})
	must(t, err)
	file, err := locate(t, "s3://lake/a.gz").Open()
	must(t, err)
	defer func() { _ = file.Close() }()
	if got, err := io.ReadAll(file); err != nil || string(got) != want {
		t.Errorf("%q, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	contains(t, splittool(t, 2, "dump", "s3://lake/nowhere"), "s3://lake/nowhere: no such file or directory")
	contains(t, splittool(t, 2, "dump", "s3://pond/job"), endpoint+" has no bucket pond")
	for _, test := range []struct{ key, secret, want string }{
		{"nobody", "hunter2", "refuses the keys from AWS_ACCESS_KEY_ID (InvalidAccessKeyId)"},
		{"reader", "wrong-hunter2", "refuses the keys from AWS_ACCESS_KEY_ID (SignatureDoesNotMatch)"},
		{"stranger", "hunter2", "access denied to the keys from AWS_ACCESS_KEY_ID"},
	} {
		t.Setenv("AWS_ACCESS_KEY_ID", test.key)
		t.Setenv("AWS_SECRET_ACCESS_KEY", test.secret)
		contains(t, splittool(t, 2, "dump", "s3://lake/ready"), test.want)
	}
}

func TestTheFlagWinsOverTheEnvironment(t *testing.T) {
	upload(t, "corpus/single-file", "flag")
	closed := httptest.NewServer(nil)
	closed.Close()
	t.Setenv("AWS_ENDPOINT_URL", closed.URL)
	contains(t, splittool(t, 2, "check", "s3://lake/flag"), "cannot read from "+closed.URL)
	contains(t, splittool(t, 0, "check", "s3://lake/flag", "--s3-endpoint", endpoint), "sound")
}
