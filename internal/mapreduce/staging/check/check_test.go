package check_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"splittool/internal/hadoop"
	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/run"
	"splittool/internal/view"
)

func checkDir(t *testing.T, dir string) *check.Report {
	t.Helper()
	report, err := check.Run(jobtest.Open(t, dir), check.Options{})
	jobtest.Must(t, err)
	return report
}

// problems returns the codes of the errors and warnings.
func problems(report *check.Report) (codes []string) {
	for _, f := range report.Findings {
		if f.Severity != run.Info {
			codes = append(codes, string(f.Code))
		}
	}
	return codes
}

func text(t *testing.T, report *check.Report) string {
	var b strings.Builder
	jobtest.Must(t, view.View{Out: &b}.Verdict(&report.Verdict, run.Words{report.Input}))
	return b.String()
}

// expect compares the errors and warnings with a list such as "error truncated, warning input-gap".
// The report must have each of the words, or not have it if it starts with "!".
func expect(t *testing.T, name string, report *check.Report, want string, words ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		if f.Severity != run.Info {
			got = append(got, string(f.Severity)+" "+string(f.Code))
		}
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("%s: want %q, got\n%s", name, want, text(t, report))
		return
	}
	jobtest.Says(t, name, text(t, report), words...)
}

func TestBrokenJobs(t *testing.T) {
	for _, c := range jobtest.Cases(t, "broken") {
		name, fails, code, reaction := c[0], c[1] == "1", c[2], c[4]
		dir := jobtest.Testdata + "broken/" + name
		report := checkDir(t, dir)
		codes := problems(report)
		if len(codes) == 0 || codes[0] != code || len(codes) > 4 || (report.Count(run.Error) > 0) != fails {
			t.Fatalf("%s: got %v with %d errors, want %s", name, codes, report.Count(run.Error), code)
		}
		first := report.Findings[0]
		if first.Fix == "" {
			t.Errorf("%s: no advice", name)
		}
		// The job id is that of the run that was recorded.
		exception, threw := strings.CutPrefix(strings.ReplaceAll(reaction, "file:DIR", dir), "fails ")
		exception, _, _ = strings.Cut(exception, "job_1766620800000_0001")
		if threw && !strings.HasPrefix(first.Error, exception) {
			t.Errorf("%s: Hadoop says\n%s\nnot\n%s", name, exception, first.Error)
		}
	}
}

func TestTraps(t *testing.T) {
	wanted := map[string][]string{
		"sed-shorter":           {"error bad-record", "4 bytes shorter", "keeps every split"},
		"sed-longer-many":       {"error bad-record", "m_000000 to m_000399", "4 bytes longer"},
		"class-typo":            {"error class-not-found", "Did you mean " + hadoop.NewFileSplit + "?"},
		"limit-10m":             {"error bad-setting", "maxsize=10485760"},
		"xml-log-line-first":    {"error bad-job-xml", "line 1:"},
		"xml-control-reference": {"error bad-job-xml", "&#1;"},
		"xml-latin1":            {"", "Checked: job.split, job.splitmetainfo, job.xml."},
		"xml-1.1":               {"", "Checked: job.split, job.splitmetainfo, job.xml."},
	}
	for _, c := range jobtest.Cases(t, "traps") {
		name, reaction := c[0], c[3]
		report := checkDir(t, jobtest.Testdata+"traps/"+name)
		expect(t, name, report, wanted[name][0], wanted[name][1:]...)
		exception, fails := strings.CutPrefix(reaction, "fails ")
		switch {
		case !fails && reaction != fmt.Sprintf("ok %d splits", report.Splits), fails != (report.Count(run.Error) > 0):
			t.Errorf("%s: Hadoop %s, but\n%s", name, reaction, text(t, report))
		case fails && !strings.Contains(exception, "Wstx") && report.Findings[0].Error != exception:
			t.Errorf("%s: Hadoop says\n%s\nnot\n%s", name, exception, report.Findings[0].Error)
		}
	}
}

func TestReports(t *testing.T) {
	wanted := map[string]string{
		"gzip-cut":          "warning split-in-compressed-file",
		"sqoop-text":        "warning text-bounds",
		"hudi-two-versions": "warning input-two-versions",
		"classloader":       "error class-hidden",
	}
	for _, c := range jobtest.Cases(t, "reports") {
		var words []string
		if c[1] == "check" {
			words = strings.Split(c[4], ",")
		}
		expect(t, c[0], checkDir(t, jobtest.Testdata+"reports/"+c[0]), wanted[c[0]], words...)
	}
	cached := checkDir(t, jobtest.Testdata+"reports/classloader-cache")
	expect(t, "classloader-cache", cached, "", "!must supply")
}

func TestSoundJobs(t *testing.T) {
	odd := map[string]string{
		"input-listed-twice": "warning input-overlap",
		"extreme-numbers":    "warning negative-length, warning impossible-range",
	}
	for _, pattern := range []string{"corpus/*", "connectors/*", "runs/*/staging"} {
		dirs, _ := filepath.Glob(jobtest.Testdata + pattern)
		if len(dirs) == 0 {
			t.Fatal("no fixtures in", pattern)
		}
		for _, dir := range dirs {
			expect(t, dir, checkDir(t, dir), odd[filepath.Base(dir)])
		}
	}
}
