package lookup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/store"
)

const (
	job          = "job_1798302186441_1234"
	otherJob     = "job_1798302186441_1235"
	finishedName = job + "-1-etl-orders%2Dsum-2-8-1-FAILED-default-1.jhist"
)

// submitted returns a history with one event.
func submitted(id, user, confPath string) string {
	return fmt.Sprintf(`Avro-Json
{"type":"record","name":"Event","fields":[{"name":"type","type":"string"},{"name":"jobid","type":"string"},`+
		`{"name":"userName","type":"string"},{"name":"jobConfPath","type":"string"}]}
{"type":"JOB_SUBMITTED","jobid":%q,"userName":%q,"jobConfPath":%q}
`, id, user, confPath)
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.ToSlash(dir)
}

// A summary is a Found with its places as text.
type summary struct {
	Histories           []string
	Conf, Logs, Staging string
}

func wantFound(t *testing.T, found Found, err error, root string, want summary) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	text := func(place *store.Place) string {
		if place == nil {
			return ""
		}
		return strings.TrimPrefix(place.String(), root)
	}
	got := summary{Conf: text(found.Conf), Logs: text(found.Logs), Staging: text(found.Staging)}
	for _, place := range found.Histories {
		got.Histories = append(got.Histories, text(&place))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNear(t *testing.T) {
	const first, second, tenth = job + "_1.jhist", job + "_2.jhist", job + "_10.jhist"
	history := submitted(job, "etl", "")
	for _, test := range []struct {
		name, given string
		files       []string
		want        summary
	}{
		{
			"masters are in the order of their numbers", "/s",
			[]string{"/s/" + first, "/s/" + tenth, "/s/" + second, "/s/job.xml", "/s/." + first + ".crc"},
			summary{Histories: []string{"/s/" + first, "/s/" + second, "/s/" + tenth}, Conf: "/s/job.xml", Staging: "/s"},
		},
		{
			"a file brings the other masters", "/s/" + second,
			[]string{"/s/" + first, "/s/" + second, "/s/" + job + "_2_conf.xml"},
			summary{Histories: []string{"/s/" + first, "/s/" + second}, Conf: "/s/" + job + "_2_conf.xml"},
		},
		{
			"the finished copy is not a further master", "/",
			[]string{"/staging/" + first, "/staging/job.split", "/history/" + finishedName, "/logs/dn1"},
			summary{Histories: []string{"/history/" + finishedName}, Logs: "/logs", Staging: "/staging"},
		},
		{
			"a renamed file is known by its id", "/d/mine.jhist",
			[]string{"/d/mine.jhist", "/d/" + job + "_conf.xml", "/d/" + otherJob + "_conf.xml"},
			summary{Histories: []string{"/d/mine.jhist"}, Conf: "/d/" + job + "_conf.xml"},
		},
		{
			"the splits beside two jobs are of neither", "/d/" + finishedName,
			[]string{"/d/" + finishedName, "/d/" + otherJob + "_1.jhist", "/d/job.split", "/d/job.xml"},
			summary{Histories: []string{"/d/" + finishedName}},
		},
		{
			"a directory with another job's name is not its staging", "/" + otherJob,
			[]string{"/" + otherJob + "/" + first, "/" + otherJob + "/job.split"},
			summary{Histories: []string{"/" + otherJob + "/" + first}},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := map[string]string{}
			for _, name := range test.files {
				files[name] = history
			}
			dir := writeFiles(t, files)
			found, err := Near(store.Local(dir).Join(test.given))
			wantFound(t, found, err, dir, test.want)
		})
	}
}

func TestNearNeedsExactlyOneJob(t *testing.T) {
	dir := writeFiles(t, map[string]string{finishedName: "", otherJob + "_1.jhist": ""})
	_, err := Near(store.Local(dir))
	if !strings.Contains(fmt.Sprint(err), "histories of 2 jobs: "+job+" and "+otherJob) {
		t.Errorf("got %v", err)
	}

	found, err := Near(store.Local(writeFiles(t, map[string]string{"job.split": ""})))
	if !errors.As(err, new(*NotFoundError)) || found.Staging == nil {
		t.Errorf("got %v and %+v", err, found)
	}
}
