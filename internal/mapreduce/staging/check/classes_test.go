package check_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"splittool/internal/mapreduce/staging/jobtest"
)

func jar(t *testing.T, name, content string) string {
	var b strings.Builder
	archive := zip.NewWriter(&b)
	w, err := archive.Create(name)
	jobtest.Must(t, err)
	_, err = io.WriteString(w, content)
	jobtest.Must(t, errors.Join(err, archive.Close()))
	return b.String()
}

func TestClassesInStagedJars(t *testing.T) {
	const folder = "org/apache/hadoop/hive/ql/io/"
	dir := jobtest.Copy(t, "corpus/hive-orc")
	jobtest.Write(t, dir, "job.jar", jar(t, "lib/orc.jar", jar(t, folder+"orc/OrcSplit.class", "")))
	jobtest.Write(t, dir, "libjars/exec.jar", jar(t, folder+"HiveInputFormat$HiveInputSplit.class", ""))
	jobtest.Write(t, dir, "libjars/broken.jar", "PK")
	expect(t, "hive-orc", checkDir(t, dir), "",
		"HiveInputFormat$HiveInputSplit is in libjars/exec.jar.",
		"OrcInputFormat is in no staged jar (3 jars searched), so the cluster's class path must supply it.",
		"Not searched, being damaged or too large: libjars/broken.jar.",
		"OrcSplit is in lib/orc.jar of job.jar.")
}

// jobOfClass builds a job of a class with no layout. With inJar, its job.jar has the class.
func jobOfClass(t *testing.T, class string, inJar bool, settings jobtest.Settings) (dir string) {
	dir = jobtest.Build(t, settings, jobtest.Split{Class: class, RawBody: "0102", Length: new(int64(1))})
	if inJar {
		jobtest.Write(t, dir, "job.jar", jar(t, strings.ReplaceAll(class, ".", "/")+".class", ""))
	}
	return dir
}

func TestMisspelledClasses(t *testing.T) {
	const notFound = "error class-not-found"
	for _, c := range []struct {
		class string
		inJar bool
		want  string
	}{
		{jobtest.NewPackage + "CombinedFileSplit", false, notFound},
		{"org.apache.hadoop.mapred.Filesplit", false, notFound},
		{"org.apache.hadoop.mapred.Filesplit", true, ""},
		{jobtest.NewPackage + "SplitOfALaterRelease", false, ""},
		{"com.example.FileSplit", false, ""},
	} {
		expect(t, c.class, checkDir(t, jobOfClass(t, c.class, c.inJar, nil)), c.want)
	}
	file := jobtest.File("/a", 0, 1)
	inWrapper := jobtest.Tagged(jobtest.NewPackage+"TextInputFormt", "com.example.Clicks", file)
	expect(t, "in a wrapper", checkDir(t, jobtest.Build(t, nil, inWrapper)), notFound, "Did you mean "+jobtest.NewText)
	inSettings := jobtest.Build(t, jobtest.Reading(jobtest.NewPackage+"TxtInputFormat"), file)
	expect(t, "in job.xml", checkDir(t, inSettings), notFound, "ClassNotFoundException")
}

func TestJobClassLoader(t *testing.T) {
	const class = "net.shop.io.OrderSplit"
	for _, c := range []struct{ class, isOn, systemClasses, want string }{
		{class, "true", "java., net.shop.", "error class-hidden"},
		{class + "$Part", "true", class, "error class-hidden"},
		{"org.apache.hadoop.shop.OrderSplit", "true", "", "warning class-hidden"},
		{"org.apache.hadoop.hbase.shop.OrderSplit", "true", "", ""},
		{class, "false", "net.shop.", ""},
		{class, "true", "", ""},
		{class, "true", "net.shop.,-net.shop.io.", ""},
		{class, "true", "net.shop", ""}, // without the dot it names a class
	} {
		dir := jobOfClass(t, c.class, true, jobtest.Settings{
			"mapreduce.job.classloader": c.isOn, "mapreduce.job.classloader.system.classes": c.systemClasses,
		})
		expect(t, fmt.Sprint(c), checkDir(t, dir), c.want)
	}
}

func TestDistributedCache(t *testing.T) {
	const class = "net.shop.io.OrderSplit"
	archive := jobtest.Settings{"mapred.job.classpath.archives": "/apps/shop.zip"}
	expect(t, "archive", checkDir(t, jobOfClass(t, class, false, archive)), "", "/apps/shop.zip", "!must supply")

	// A jar of -libjars is in the cache too, but it was searched.
	dir := jobOfClass(t, class, false, jobtest.Settings{"mapreduce.job.classpath.files": "/job_1/libjars/other.jar"})
	jobtest.Write(t, dir, "libjars/other.jar", jar(t, "Other.class", ""))
	expect(t, "libjars", checkDir(t, dir), "", "1 jar searched", "must supply")
}
