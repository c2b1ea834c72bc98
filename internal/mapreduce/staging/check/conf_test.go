package check_test

import (
	"fmt"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/jobtest"
)

var oneFile = jobtest.File("hdfs://nn1/data/a", 0, 1000).On("dn1")

func TestJobXML(t *testing.T) {
	const start, end = "<configuration><property><name>a</name><value>", "</value></property></configuration>"
	const declaration, refused = `<?xml version="1.0"?>`, "error bad-job-xml"
	for name, c := range map[string]struct{ xml, want, word string }{
		"text after the root": {start + "b" + end + "done", refused, ""},
		"blank line first":    {"\n" + declaration + start + "b" + end, refused, ""},
		"two roots":           {start + "b" + end + start + "c" + end, refused, ""},
		"reference to zero":   {start + "&#0;" + end, refused, ""},
		"surrogate":           {start + "&#xD800;" + end, refused, ""},
		"comment at the end":  {start + "b" + end + "<!-- done -->\n", "", "job.xml. Not checked"},
		"Shift JIS":           {`<?xml version="1.0" encoding="Shift_JIS"?>` + start + "\x93\xfa" + end, "", "job.xml. Not checked"},
		"over our limit":      {start + strings.Repeat("b", 65<<20) + end, "warning too-large", "Hadoop has no such limit"},
	} {
		dir := jobtest.Build(t, nil, oneFile)
		jobtest.Write(t, dir, conf.JobFile, c.xml)
		expect(t, name, checkDir(t, dir), c.want, c.word)
	}
}

func TestSettings(t *testing.T) {
	const bad = "error bad-setting"
	for _, c := range []struct {
		settings   []string
		want, word string
	}{
		{[]string{"mapreduce.map.memory.mb=4g"}, bad, "-D mapreduce.map.memory.mb=4096"},
		{[]string{"mapreduce.job.reduces=two"}, bad, `For input string: "two"`},
		{[]string{"mapreduce.task.io.sort.mb=1g", "mapreduce.job.reduces=0"}, "", ""},
		{[]string{"dfs.blocksize=64m", "fs.defaultFS=hdfs://nn1"}, "", ""},
		{[]string{conf.KeyMetaLimit + "=0x1000"}, "", ""},
		{[]string{conf.KeyMetaLimit + "=${limit}", "limit=10"}, "error metainfo-too-large", "exceeded 10."},
		{[]string{conf.KeyMetaLimit + "=${env.LIMIT:-10m}"}, "", "depends on the machine"},
		{[]string{conf.KeyMetaLimit + "=${env.LIMIT:-10}"}, "warning metainfo-too-large", "depends on the machine"},
	} {
		dir := jobtest.Build(t, jobtest.Reading(jobtest.NewText, c.settings...), oneFile)
		expect(t, fmt.Sprint(c.settings), checkDir(t, dir), c.want, c.word)
	}
}

func TestUserNameInTheStagingDir(t *testing.T) {
	for user, want := range map[string]string{"etl": "", "root": "error staging-dir-mismatch"} {
		dir := jobtest.Build(t, jobtest.Settings{
			"mapreduce.framework.name": "yarn", "fs.defaultFS": "hdfs://nn1", conf.KeyUser: "etl",
			"yarn.app.mapreduce.am.staging-dir": "/tmp/${user.name}",
			conf.KeyJobDir:                      "/tmp/" + user + "/etl/.staging/job_1_0001",
		}, oneFile)
		expect(t, user, checkDir(t, dir), want)
	}
}

// Only an uber job with a reducer goes by the property.
func TestMapCount(t *testing.T) {
	const uber = "mapreduce.job.ubertask.enable=true"
	for _, c := range []struct {
		severity string
		settings []string
	}{
		{"error", []string{uber}},
		{"warning", nil},
		{"warning", []string{uber, "mapreduce.job.reduces=0"}},
		{"warning", []string{uber, "mapreduce.job.reduces=2"}},
		{"warning", []string{uber, "mapreduce.job.ubertask.maxbytes=999"}},
		{"warning", []string{uber, "mapreduce.map.memory.mb=4096"}},
		{"warning", []string{uber, "mapreduce.framework.name=local"}},
	} {
		dir := jobtest.Build(t, jobtest.Reading(jobtest.NewText, append(c.settings, conf.KeyMaps+"=2")...), oneFile)
		expect(t, fmt.Sprint(c.settings), checkDir(t, dir), c.severity+" map-count-mismatch", "is 2, but the job has 1 split:")
	}
}

func TestAdviceForHadoop1(t *testing.T) {
	dir := jobtest.Build(t, jobtest.Settings{"mapred.map.tasks": "1", conf.KeyOldMetaLimit: "10"}, jobtest.File("/a", 0, 1))
	expect(t, "limit", checkDir(t, dir), "error metainfo-too-large",
		"raise "+conf.KeyOldMetaLimit, "JobTracker", "!-D ", "!"+conf.KeyMetaLimit, "read from / (1)")
	dir = jobtest.Build(t, jobtest.Settings{"mapred.map.tasks": "3"}, oneFile)
	expect(t, "count", checkDir(t, dir), "warning map-count-mismatch", "mapred.map.tasks is 3")
}

func TestFilesOfOtherKinds(t *testing.T) {
	var staging = jobtest.Testdata + "runs/distcp/staging/job_1798302186441_0008_1"
	for suffix, kind := range map[string]string{".jhist": "history", "_conf.xml": "configuration"} {
		dir := jobtest.Build(t, nil, oneFile)
		jobtest.Write(t, dir, format.MetaFile, jobtest.Read(t, "", staging+suffix))
		expect(t, suffix, checkDir(t, dir), "error bad-header", kind, "!error page")
	}
}

func TestEntriesInAnotherOrder(t *testing.T) {
	dir := jobtest.Build(t, jobtest.Settings{}, jobtest.Cut(jobtest.File, "/a", 300, 100)...)
	s := jobtest.Splits(t, dir)
	jobtest.Replace(t, dir, format.MetaFile, s[0].Entry+s[1].Entry, s[1].Entry+s[0].Entry)
	expect(t, "swapped entries", checkDir(t, dir), "", "Hadoop runs them all the same")
}

func TestEditsBySed(t *testing.T) {
	dir := jobtest.Copy(t, "corpus/multi-block")
	jobtest.Replace(t, dir, format.MetaFile, "example.net", "corp")
	expect(t, "hosts", checkDir(t, dir), "error bad-record", "Host names were changed", "splittool repair")

	// check must not suggest a repair that is then refused.
	dir = jobtest.Copy(t, "corpus/multi-block")
	jobtest.Replace(t, dir, format.SplitFile, "nn1:8020", "prod")
	jobtest.Write(t, dir, format.SplitFile, jobtest.Read(t, dir, format.SplitFile)[:500])
	expect(t, "edited and cut", checkDir(t, dir), "error bad-record", "cannot complete the edit", "!splittool repair")
	dir = jobtest.Build(t, nil, jobtest.Ranges("id", "1", "100", "250")...)
	jobtest.Replace(t, dir, format.SplitFile, "250", "25000")
	expect(t, "last string", checkDir(t, dir), "warning trailing-bytes", "text that was edited", "!splittool repair")
}
