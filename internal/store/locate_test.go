package store

import (
	"errors"
	"os"
	"os/user"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"splittool/internal/conf"
)

// withSite makes a HADOOP_HOME whose two files hold the given properties.
func withSite(t *testing.T, core, hdfs string) {
	t.Helper()
	home := t.TempDir()
	if err := os.CopyFS(home, fstest.MapFS{
		"etc/hadoop/core-site.xml": {Data: []byte("<configuration>" + core + "</configuration>")},
		"etc/hadoop/hdfs-site.xml": {Data: []byte("<configuration>" + hdfs + "</configuration>")},
	}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_HOME", home)
	t.Setenv("HADOOP_CONF_DIR", "")
	t.Setenv("HADOOP_TOKEN_FILE_LOCATION", "")
}

// Locate connects to nothing, so the hosts here are only names.
func TestLocate(t *testing.T) {
	withSite(t, `<property name="fs.default.name" value="hdfs://${host}:9000" final="true"/>`,
		`<property name="host" value="nn1"/><property name="fs.defaultFS" value="hdfs://overruled"/>`)
	t.Setenv("HADOOP_USER_NAME", "etl")
	for operand, want := range map[string]string{
		"a/job_1":                              "hdfs://nn1:9000/user/etl/a/job_1",
		".":                                    ".",
		"odd:name":                             "hdfs://nn1:9000/user/etl/odd:name",
		"file:/tmp/a%20b":                      "/tmp/a%20b",
		"file:///tmp/a b":                      "/tmp/a b",
		"file://localhost/tmp":                 "/tmp",
		"hdfs:///tmp/":                         "hdfs://nn1:9000/tmp",
		"webhdfs://nn2/tmp?delegation=SECRET":  "webhdfs://nn2/tmp",
		"swebhdfs://etl:SECRET@nn2:1/../a/./b": "swebhdfs://nn2:1/a/b",
	} {
		place, err := Locate(t.Context(), operand)
		if err != nil || place.String() != want || place.IsLocal() == strings.Contains(want, "://") {
			t.Errorf("Locate(%q) = %v (local: %t), %v; want %s", operand, place, place.IsLocal(), err, want)
		}
	}
	for operand, want := range map[string]string{
		"http://nn1/a?delegation=SECRET": "write webhdfs://",
		"viewfs://all/tmp":               "mount table",
		"gs://key:SECRET@bucket/a":       "only hdfs, s3, s3a, s3n, swebhdfs, webhdfs and file. Copy",
		"file://tmp/a":                   "one slash or three",
		"hdfs://nn1/a?delegation=SECRET": "hdfs://nn1/a: an hdfs:// URL cannot carry a token",
	} {
		_, err := Locate(t.Context(), operand)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("Locate(%q): got %v, want %q", operand, err, want)
		}
	}
}

func TestConfDirGoesBeforeHome(t *testing.T) {
	withSite(t, `<property name="fs.defaultFS" value="hdfs://nn1"/>`, "")
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	if _, err := Locate(t.Context(), "hdfs:///tmp"); err == nil || !strings.Contains(err.Error(), "fs.defaultFS is not set") {
		t.Errorf("got %v", err)
	}
}

func TestBrokenSiteIsNotTheInputsFault(t *testing.T) {
	withSite(t, "<property>", "")
	_, err := Locate(t.Context(), "hdfs://nn1/tmp")
	if _, blamed := errors.AsType[*conf.Error](err); blamed || err == nil || !strings.Contains(err.Error(), "core-site.xml") {
		t.Errorf("got %#v", err)
	}
}

func TestLocalOwner(t *testing.T) {
	want := ""
	if me, err := user.Current(); err == nil && runtime.GOOS != "windows" {
		want = me.Username
	}
	info, err := os.Stat(t.TempDir())
	if err != nil || Owner(info) != want {
		t.Errorf("got %q, %v; want %q", Owner(info), err, want)
	}
}
