package page_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"splittool/internal/cli"
	"splittool/internal/mapreduce/historytest"
)

const testdata = "../../../testdata/"

func pageOf(t *testing.T, args ...string) (page string, status int) {
	t.Helper()
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	var out, errOut bytes.Buffer
	status = cli.Run(t.Context(), append([]string{"report"}, args...), nil, &out, &errOut)
	if status > 1 || !strings.HasSuffix(strings.TrimSpace(out.String()), "</html>") {
		t.Fatalf("%v: status %d: %s", args, status, &errOut)
	}
	return out.String(), status
}

// Every job gets a page whose links lead somewhere, and that has each finding of check.
func TestEveryFixture(t *testing.T) {
	var dirs []string
	for _, group := range []string{"corpus", "broken", "runs", "connectors", "traps", "spark"} {
		entries, _ := os.ReadDir(testdata + group)
		for _, entry := range entries {
			if entry.IsDir() && entry.Name() != "input" {
				dirs = append(dirs, testdata+group+"/"+entry.Name())
			}
		}
	}
	if len(dirs) < 80 {
		t.Errorf("only %d jobs", len(dirs))
	}
	for _, dir := range dirs {
		page, _ := pageOf(t, dir)
		ids := map[string]bool{"none": true}
		for _, id := range regexp.MustCompile(` id="([^"]*)"`).FindAllStringSubmatch(page, -1) {
			if ids[id[1]] {
				t.Errorf("%s: the id %s is there twice", dir, id[1])
			}
			ids[id[1]] = true
		}
		for _, link := range regexp.MustCompile(`<a [^>]*href="#?([^"]*)"`).FindAllStringSubmatch(page, -1) {
			if !ids[link[1]] {
				t.Errorf("%s: the link to %s leads nowhere", dir, link[1])
			}
		}
		if odd := regexp.MustCompile(`NaN|Inf%|ZgotmplZ|%!|(width|height)="-`).FindString(page); odd != "" {
			t.Errorf("%s: the page has %s", dir, odd)
		}
		if !strings.Contains(dir, "/broken/") {
			continue
		}
		var findings bytes.Buffer
		cli.Run(t.Context(), []string{"check", dir, "--json"}, nil, &findings, &findings)
		for _, code := range regexp.MustCompile(`"code": "(.*)"`).FindAllStringSubmatch(findings.String(), -1) {
			if !strings.Contains(page, "<code>"+code[1]+"</code>") {
				t.Errorf("%s: the page lacks %s", dir, code[1])
			}
		}
	}
}

func TestPages(t *testing.T) {
	for _, c := range []struct {
		job       string
		status    int
		has, lack []string
	}{
		{"runs/bad-record", 0, []string{"failed-split", "12O4", "--task 3 --offsets", `<g class="failed">`}, nil},
		{"runs/bad-record", 0, []string{`<g class="killed"><title>m_000007: 0&#43;`}, nil}, // in its file's strip
		{"runs/bad-record/staging/job.split", 0, []string{"failed-split"}, nil},
		{"runs/bad-record-deleted", 0, []string{"failed-split", "From the task logs"}, []string{"sound"}},
		{"runs/slow-map", 0, []string{`<g class="long">`, `<g class="killed speculative">`}, nil},
		{"runs/am-restart", 0, []string{`class="restart"`}, []string{"<article"}},
		{"runs/streaming-small", 0, []string{"short-maps", "-D stream.map.input.ignoreKey=true -inputformat org."},
			[]string{"<code>small-files"}},
		{"runs/metainfo-exceeded", 0, []string{"job-failed", "before it had any task"}, nil},
		{"corpus/skewed-gzip", 0, []string{"<h3>Outliers", "A job history would fill this"}, nil},
		{"corpus/input-listed-twice", 0, []string{"input-overlap", `<g class="overlap">`}, []string{`<g class="gap">`, "4 files"}},
		{"corpus/no-splits", 0, []string{`headline">No splits`, "The job has no splits"}, []string{"<table", "stands out"}},
		{"broken/missing-range", 0, []string{`headline">128 MiB of input is read by no task`, `<g class="gap">`},
			[]string{`<g class="overlap">`, "stands out"}},
		{"broken/no-metainfo", 1, []string{`headline">job.splitmetainfo is missing.<`}, []string{"stands out"}},
		{"broken/stale-crc", 1, []string{`headline">job.split disagrees with`}, []string{"stands out"}},
		{"broken/cut-split-file", 1, []string{"broken</span>", "10 of 11 splits can be read", `<a href="#m_000010">m_000010</a> <span`},
			[]string{"sound", "10 maps for"}},
		{"traps/sed-shorter", 1, []string{"0 of 11 splits can be read", `<aside id="m_000010"`}, []string{"PiB"}},
		{"spark/one-row-group", 0, []string{`<g class="idle">`, "Why this many tasks"}, []string{"maps"}},
	} {
		page, status := pageOf(t, testdata+c.job)
		if status != c.status {
			t.Errorf("%s: status %d", c.job, status)
		}
		for _, text := range c.has {
			if !strings.Contains(page, text) {
				t.Errorf("%s lacks %s", c.job, text)
			}
		}
		for _, text := range c.lack {
			if strings.Contains(page, text) {
				t.Errorf("%s has %s", c.job, text)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	nasty := `"'><img src=x onerror=alert(1)></title></script></pre>` + "\u202e password=hunter2"
	j := historytest.Healthy(4, 2)
	j.Name, j.State, j.Diagnostics = nasty, "FAILED", nasty
	j.Maps[1].Path = "s3a://key:hunter2@bucket/" + nasty
	j.Maps[1].Attempts = []historytest.Attempt{{State: "FAILED", Host: nasty, Error: nasty + "\n" + nasty, Start: 1, Took: 1}}
	page, _ := pageOf(t, j.Write(t))
	if strings.Contains(page, "hunter2") || strings.Contains(page, "\u202e") || !strings.Contains(page, "&lt;img src=x") {
		t.Error("the page has the password or the direction mark, or lacks the text")
	}
	root, _ := html.Parse(strings.NewReader(page))
	scripts := 0
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && node.Data == "img" {
			t.Error("the page has an image")
		}
		if node.Type == html.ElementNode && node.Data == "script" {
			scripts++
		}
	}
	if scripts != 1 {
		t.Errorf("%d scripts", scripts)
	}
}

func TestLargeJobKeepsWhatStandsOut(t *testing.T) {
	j := historytest.Healthy(8000, 60)
	j.Maps[7001].Size *= 50
	longTrace := strings.Repeat("\tat com.example.etl.AMapperWithAVeryLongName.map(AMapperWithAVeryLongName.java:20)\n", 50)
	for i := 0; i < 6000; i += 2 {
		failure := historytest.Attempt{State: "FAILED", Host: fmt.Sprint("dn", i%60), Error: longTrace, Start: 1, Took: 2}
		j.Maps[i].Attempts = append([]historytest.Attempt{failure}, j.Maps[i].Attempts...)
	}
	page, _ := pageOf(t, j.Write(t))
	if len(page) > 5_000_000 || !strings.Contains(page, "Of 8,000 tasks") {
		t.Errorf("the page has %d bytes, or does not say what it left out", len(page))
	}
	named := map[string]bool{}
	for _, id := range regexp.MustCompile(`m_\d{6}`).FindAllString(page, -1) {
		named[id] = true
	}
	for i := 0; i < 6000; i += 2 {
		if id := fmt.Sprintf("m_%06d", i); !named[id] {
			t.Fatalf("%s failed, and is not on the page", id)
		}
	}
	if !strings.Contains(page, `<aside id="m_007001"`) {
		t.Error("the outlier is not shown")
	}
}

func TestOnlyTheLatestAttemptsOfATaskAreShown(t *testing.T) {
	j := historytest.Healthy(4, 2)
	for i := range 3000 {
		j.Maps[1].Attempts = append(j.Maps[1].Attempts, historytest.Attempt{State: "KILLED", Host: "dn1", Start: float64(100 + i), Took: 1})
	}
	page, _ := pageOf(t, j.Write(t))
	if len(page) > 100_000 || !strings.Contains(page, "the latest 40 of 3001 attempts") || !strings.Contains(page, "m_000001_3000:") {
		t.Errorf("the page has %d bytes, or lacks the count or the last attempt", len(page))
	}
}

func TestATaskWithAHugeNumberCostsNoMemory(t *testing.T) {
	const stage = `{"Stage ID":1,"Number of Tasks":2000000000,"Parent IDs":[0],"Submission Time":1000,` +
		`"RDD Info":[{"RDD ID":1,"Name":"ShuffledRDD","Parent IDs":[0],"Number of Partitions":2000000000}]}`
	log := filepath.Join(t.TempDir(), "local-1")
	err := os.WriteFile(log, []byte(`{"Event":"SparkListenerLogStart","Spark Version":"4.1.2"}
{"Event":"SparkListenerStageSubmitted","Stage Info":`+stage+`}
{"Event":"SparkListenerTaskEnd","Stage ID":1,"Task Type":"ResultTask","Task End Reason":{"Reason":"Success"},`+
		`"Task Info":{"Task ID":1,"Index":1999999999,"Launch Time":1000,"Finish Time":2000},`+
		`"Task Metrics":{"Shuffle Read Metrics":{"Total Records Read":5}}}
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	page, _ := pageOf(t, log)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 100<<20 || !strings.Contains(page, `id="stage-1-task-1999999999"`) {
		t.Errorf("%d bytes were allocated, or the task is not on the page", used)
	}
}
