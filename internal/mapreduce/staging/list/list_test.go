package list

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"splittool/internal/store"

	"github.com/google/go-cmp/cmp"
)

const wordcount = "../../../../testdata/corpus/wordcount"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSurvey(filter Filter) *Survey {
	return &Survey{Filter: filter, Now: time.Now(), Parallel: 16, Progress: func(string, int, int) {}}
}

// stage makes a directory of a given age from NAME=CONTENT pairs.
func stage(t *testing.T, dir string, age time.Duration, files ...string) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	must(t, os.Chtimes(dir, time.Time{}, time.Now().Add(-age)))
}

func collect(t *testing.T, s *Survey, root store.Place) (rows []Row, sum Summary) {
	t.Helper()
	sum, err := s.Run(root, func(row Row) error {
		rows = append(rows, row)
		return nil
	})
	must(t, err)
	return rows, sum
}

func TestReasons(t *testing.T) {
	conf := func(name, value string) string {
		return fmt.Sprintf(`job.xml=<configuration><property name=%q value=%q/></configuration>`, name, value)
	}
	const plain, pattern = "job.xml=<configuration/>", "mapreduce.task.files.preserve.filepattern"
	for _, c := range []struct {
		want  Reason
		age   time.Duration
		files []string
	}{
		{Interrupted, 30 * day, nil},
		{Interrupted, 0, []string{"job.jar", "job.split"}},
		{Running, 6 * day, []string{plain, "COMMIT_STARTED"}},
		{Abandoned, 8 * day, []string{plain}},
		{Abandoned, 8 * day, []string{"job_1_0007_1.jhist"}},
		{Committed, 0, []string{plain, "COMMIT_STARTED", "COMMIT_SUCCESS"}},
		{CommitFailed, 0, []string{plain, "COMMIT_STARTED", "COMMIT_FAIL"}},
		{Preserved, 0, []string{conf("keep.failed.task.files", "true"), "COMMIT_SUCCESS"}},
		{Preserved, 0, []string{conf(pattern, "_000[67]")}},
		{Preserved, 0, []string{conf(pattern, "(?=job)")}},
		{Running, 0, []string{conf(pattern, "_m_000007")}},
	} {
		dir := filepath.Join(t.TempDir(), "job_1_0007")
		stage(t, dir, c.age, c.files...)
		if rows, _ := collect(t, newSurvey(Filter{}), store.Local(dir)); rows[0].Reason != c.want {
			t.Errorf("%q after %v: got %s, want %s", c.files, c.age, rows[0].Reason, c.want)
		}
	}
}

func TestRootsFiltersAndOrder(t *testing.T) {
	root := t.TempDir()
	stage(t, root+"/etl/.staging/job_1_10000", time.Hour)
	stage(t, root+"/etl/.staging/job_1_9999", 3*day)
	stage(t, root+"/etl/.staging/_distcp42", 0)
	stage(t, root+"/bi/.staging/job_2_0001", 9*day)
	stage(t, root+"/dev1234567890/.staging/job_local7_0001", 0)
	stage(t, root+"/history/done", 0)
	for _, c := range []struct {
		below  string
		filter Filter
		want   string
	}{
		{"", Filter{}, "bi:job_2_0001 dev:job_local7_0001 etl:job_1_9999 etl:job_1_10000"},
		{"etl", Filter{}, "etl:job_1_9999 etl:job_1_10000"},
		{"etl/.staging", Filter{}, "etl:job_1_9999 etl:job_1_10000"},
		{"etl/.staging/job_1_9999", Filter{}, "etl:job_1_9999"},
		{"history", Filter{}, ""},
		{"", Filter{Users: []string{"dev", "bi"}}, "bi:job_2_0001 dev:job_local7_0001"},
		{"", Filter{IDs: []string{"job_1_9999", "job_3_0001", "job_1_9999"}}, "etl:job_1_9999"},
		{"", Filter{OlderThan: 2 * day}, "bi:job_2_0001 etl:job_1_9999"},
		{"", Filter{OlderThan: time.Minute, NewerThan: 2 * day}, "etl:job_1_10000"},
	} {
		rows, _ := collect(t, newSurvey(c.filter), store.Local(root).Join(c.below))
		var got []string
		for _, row := range rows {
			got = append(got, row.User+":"+row.ID)
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%q with %+v: got %q, want %s", c.below, c.filter, got, c.want)
		}
	}
}

func TestSizeCountsEveryFile(t *testing.T) {
	root := filepath.Join(t.TempDir(), ".staging")
	stage(t, root+"/job_1_0001", 0, "job.jar=123", "libjars/a.jar=12345")
	stage(t, root+"/job_1_0002", 0, "files/deep/b=12")
	stage(t, root, 0, "job_1_0003=not a directory")
	_, sum := collect(t, newSurvey(Filter{}), store.Local(root))
	all := Tally{Jobs: 2, Files: 3, Size: 10}
	want := Totals{Tally: all, Damaged: 2, ByReason: map[Reason]Tally{Interrupted: all}, Others: 1}
	if diff := cmp.Diff(want, sum.Totals); diff != "" {
		t.Error(diff)
	}
}

// fakeCluster serves /USER/.staging/job_1_000N over WebHDFS: jobs 1 to 3, all empty, for the users
// etl and "s*", and every directory owned by etl. intercept may answer for a path with an exception.
func fakeCluster(t *testing.T, intercept func(path string) (exception string)) store.Place {
	t.Helper()
	const dir = `{"pathSuffix":%q,"type":"DIRECTORY","owner":"etl","permission":"700"}`
	children := [][]string{{"etl", "s*"}, {".staging"}, {"job_1_0001", "job_1_0002", "job_1_0003"}, nil}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/webhdfs/v1"), "/")
		depth, exception := strings.Count(name, "/"), intercept(name)
		if depth > 3 || depth > 0 && !slices.Contains(children[depth-1], path.Base(name)) {
			exception = "FileNotFoundException"
		}
		var entries []string
		for _, child := range children[min(depth, 3)] {
			entries = append(entries, fmt.Sprintf(dir, child))
		}
		body := fmt.Sprintf(`{"FileStatus":`+dir+`,"FileStatuses":{"FileStatus":[%s]}}`, "", strings.Join(entries, ","))
		if exception != "" {
			w.WriteHeader(http.StatusForbidden)
			body = fmt.Sprintf(`{"RemoteException":{"exception":%q}}`, exception)
		}
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	t.Setenv("HADOOP_TOKEN_FILE_LOCATION", "")
	root, err := store.Locate(t.Context(), "webhdfs://"+server.Listener.Addr().String()+"/")
	must(t, err)
	return root
}

func TestUnreadableAndVanishedDoNotEndTheRun(t *testing.T) {
	root := fakeCluster(t, func(path string) string {
		return map[string]string{
			"/etl/.staging/job_1_0001": "AccessControlException",
			"/etl/.staging/job_1_0002": "FileNotFoundException",
			"/s*/.staging":             "AccessControlException",
		}[path]
	})
	rows, sum := collect(t, newSurvey(Filter{}), root)
	var got []string
	for _, row := range rows {
		got = append(got, row.ID+" "+row.Health+" "+string(row.Reason))
	}
	for _, note := range sum.Notes {
		got = append(got, string(note.Code)+" "+strings.TrimPrefix(note.Path, root.String()))
	}
	want := []string{
		"job_1_0001 unreadable unknown", "job_1_0003 error interrupted",
		"unreadable s*", "unreadable etl/.staging/job_1_0001", "vanished etl/.staging/job_1_0002",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLosingTheClusterEndsTheRun(t *testing.T) {
	var lost atomic.Bool
	root := fakeCluster(t, func(string) string {
		if lost.Load() {
			return "StandbyException"
		}
		return ""
	})
	s := newSurvey(Filter{})
	s.Progress = func(_ string, done, total int) { lost.CompareAndSwap(false, done == total) }
	sum, err := s.Run(root, func(Row) error { return nil })
	if !errors.Is(err, store.ErrUnavailable) || sum.Totals.Jobs != 0 {
		t.Errorf("got %d rows and %v", sum.Totals.Jobs, err)
	}
}

func TestWrongOwnersCommandIsNoGlob(t *testing.T) {
	root := fakeCluster(t, func(string) string { return "" })
	_, sum := collect(t, newSurvey(Filter{}), root)
	want := `hdfs dfs -chown -R 's*' '` + root.String() + `s\*/.staging'`
	if len(sum.Notes) != 1 || sum.Notes[0].Command.String() != want {
		t.Errorf("got %+v, want one note with %s", sum.Notes, want)
	}
}

func TestJobID(t *testing.T) {
	for id, want := range map[string]string{
		"application_1766620800000_0002":             "job_1766620800000_0002",
		"application_1766620800000_2":                "job_1766620800000_0002",
		"appattempt_1766620800000_12345_000001":      "job_1766620800000_12345",
		"attempt_local42_0001_m_000003_0":            "job_local42_0001",
		"container_e17_1766620800000_0002_01_000001": "job_1766620800000_0002",
		"job_1_0001/../x":                            "",
		"0002":                                       "",
	} {
		if got, err := JobID(id); got != want || (err != nil) != (want == "") {
			t.Errorf("JobID(%q) = %q, %v; want %q", id, got, err, want)
		}
	}
}

func TestAgeInCapitals(t *testing.T) {
	for s, want := range map[string]time.Duration{"7D": 7 * day, "12H": 12 * time.Hour, " 2 W": 14 * day, "6M": 0} {
		if got, err := ParseAge(s); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseAge(%q) = %v, %v; want %v", s, got, err, want)
		}
	}
}

func TestParseAge(t *testing.T) {
	for s, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2w": 14 * day,
		"7": 0, "0d": 0, "-1d": 0, "1ms": 0, "NaNd": 0, "1e30d": 0,
	} {
		if got, err := ParseAge(s); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseAge(%q) = %v, %v; want %v", s, got, err, want)
		}
	}
}

// BenchmarkTenThousandJobs prints the table of jobs that each have a job.xml of the full 168 KiB.
func BenchmarkTenThousandJobs(b *testing.B) {
	const jobs = 10_000
	original, root := b.TempDir(), b.TempDir()
	must(b, os.CopyFS(original, os.DirFS(wordcount)))
	for i := range jobs {
		dir := fmt.Sprintf("%s/user%d/.staging/job_1766620800000_%04d", root, i%20, i)
		must(b, os.MkdirAll(dir, 0o700))
		for _, name := range []string{"job.split", "job.splitmetainfo", "job.xml"} {
			must(b, os.Link(filepath.Join(original, name), filepath.Join(dir, name)))
		}
	}
	for b.Loop() {
		sum, err := newSurvey(Filter{}).Write(io.Discard, store.Local(root), Options{Format: "table"})
		must(b, err)
		if sum.Totals.Jobs != jobs || sum.Totals.Damaged != 0 {
			b.Fatalf("%+v", sum.Totals)
		}
	}
}
