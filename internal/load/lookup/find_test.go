package lookup

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/store"
	"splittool/internal/yarn"
)

const (
	done         = "/tmp/hadoop-yarn/staging/history/done/"
	intermediate = "/tmp/hadoop-yarn/staging/history/done_intermediate/"
	staging      = "/tmp/hadoop-yarn/staging/etl/.staging/" + job + "/"
	application  = "application_1798302186441_1234"
	bucket       = "/tmp/logs/etl/bucket-logs-tfile/1234/" + application
)

// A nameNode serves a directory by WebHDFS, on loopback.
type nameNode struct {
	dir, url string
	denied   string // a directory that may not be read

	mu    sync.Mutex
	asked []string
}

func startNameNode(t *testing.T, files map[string]string) *nameNode {
	n := &nameNode{dir: writeFiles(t, files)}
	server := httptest.NewServer(n)
	t.Cleanup(server.Close)
	n.url = strings.Replace(server.URL, "http", "webhdfs", 1)
	return n
}

func (n *nameNode) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/webhdfs/v1")
	n.mu.Lock()
	defer n.mu.Unlock()
	n.asked = append(n.asked, name)
	type object = map[string]any
	answer := func(code int, value object) {
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(value)
	}
	describe := func(info os.FileInfo) object {
		kind := map[bool]string{true: "DIRECTORY", false: "FILE"}[info.IsDir()]
		return object{"pathSuffix": info.Name(), "type": kind, "length": info.Size(), "permission": "755"}
	}
	info, err := os.Stat(n.dir + name)
	switch op := r.FormValue("op"); {
	case n.denied != "" && strings.HasPrefix(name+"/", n.denied):
		answer(http.StatusForbidden, object{"RemoteException": object{
			"exception": "AccessControlException", "message": "Permission denied"}})
	case err != nil:
		answer(http.StatusNotFound, object{"RemoteException": object{"exception": "FileNotFoundException"}})
	case op == "GETFILESTATUS":
		answer(http.StatusOK, object{"FileStatus": describe(info)})
	case op == "OPEN":
		data, _ := os.ReadFile(n.dir + name)
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		_, _ = w.Write(data[offset:])
	default:
		entries, _ := os.ReadDir(n.dir + name)
		list := []object{}
		for _, entry := range entries {
			info, _ := entry.Info()
			list = append(list, describe(info))
		}
		answer(http.StatusOK, object{"DirectoryListing": object{
			"partialListing": object{"FileStatuses": object{"FileStatus": list}}}})
	}
}

// find looks for the job as the user "ann", with the given keys and values in the site files.
func find(t *testing.T, defaultFS string, settings ...string) (Found, error) {
	site := "<configuration>"
	for pair := range slices.Chunk(append(settings, "fs.defaultFS", defaultFS), 2) {
		site += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", pair[0], pair[1])
	}
	t.Setenv("HADOOP_CONF_DIR", writeFiles(t, map[string]string{"core-site.xml": site + "</configuration>"}))
	t.Setenv("HADOOP_USER_NAME", "ann")
	id, _ := yarn.ParseID("attempt_1798302186441_1234_m_000003_1")
	return Find(t.Context(), id)
}

func TestFindListsOnlyTheJobsThousand(t *testing.T) {
	node := startNameNode(t, map[string]string{
		done + "2025/12/31/000001/other.jhist":          "",
		done + "2026/11/30/000001/other.jhist":          "",
		done + "2026/12/01/000001/other.jhist":          "",
		done + "2026/12/26/000000/other.jhist":          "",
		done + "2026/12/27/000000/other.jhist":          "",
		done + "2026/12/27/000001/" + finishedName:      submitted(job, "etl", ""),
		done + "2026/12/27/000001/" + job + "5-1.jhist": "",
		done + "2026/12/27/000001/" + job + "_conf.xml": "",
		done + "2027/01/02/000002/other.jhist":          "",
		staging + "job.split":                           "",
		bucket + "/dn1_45454":                           "",
		"/tmp/logs/bob/logs/x":                          "",
	})
	found, err := find(t, node.url)
	wantFound(t, found, err, node.url, summary{
		Histories: []string{done + "2026/12/27/000001/" + finishedName},
		Conf:      done + "2026/12/27/000001/" + job + "_conf.xml",
		Logs:      bucket,
		Staging:   strings.TrimSuffix(staging, "/"),
	})

	node.asked = nil
	if err := os.RemoveAll(node.dir + done + "2026/12/27/000001"); err != nil {
		t.Fatal(err)
	}
	if _, err = find(t, node.url); !errors.As(err, new(*NotFoundError)) {
		t.Fatal(err)
	}
	for _, name := range node.asked {
		for _, needless := range []string{"/2025", "/2026/11", "/2026/12/01", "/000000", "/000002"} {
			if strings.Contains(name, needless) {
				t.Errorf("asked for %s", name)
			}
		}
	}
}

func TestFindJobOfAnotherUser(t *testing.T) {
	for name, history := range map[string]string{
		"running":                        staging + job + "_1.jhist",
		"waiting for the history server": intermediate + "etl/" + finishedName,
	} {
		t.Run(name, func(t *testing.T) {
			node := startNameNode(t, map[string]string{
				history: submitted(job, "etl", ""), intermediate + "bob/x": "", bucket + "/dn1_45454": "",
			})
			found, err := find(t, node.url)
			wantFound(t, found, err, node.url, summary{Histories: []string{history}, Logs: bucket})
		})
	}
}

func TestFindLogsOfEachRelease(t *testing.T) {
	const indexed = "yarn.log-aggregation.file-formats IFile,TFile"
	const named = "yarn.log-aggregation.file-formats IndexedFormat,TFile yarn.log-aggregation.file-controller.IndexedFormat.class " +
		"org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController"
	for dir, settings := range map[string]string{
		"/tmp/logs/etl/logs/":                           "",
		"/tmp/logs/etl/logs-tfile/":                     "",
		"/tmp/logs/etl/bucket-logs-ifile/1234/":         indexed,
		"/own/etl/logs-ifile/":                          indexed + " yarn.log-aggregation.IFile.remote-app-log-dir /own",
		"/tmp/logs/etl/logs-ifile/":                     named,
		"/tmp/logs/etl/bucket-logs-indexedformat/1234/": named,
		"/app-logs/etl/all/": "yarn.nodemanager.remote-app-log-dir /app-logs " +
			"yarn.nodemanager.remote-app-log-dir-suffix all",
	} {
		history := intermediate + "etl/" + finishedName
		node := startNameNode(t, map[string]string{history: submitted(job, "etl", ""), dir + application + "/dn1": ""})
		found, err := find(t, node.url, strings.Fields(settings)...)
		wantFound(t, found, err, node.url, summary{Histories: []string{history}, Logs: dir + application})
	}
}

func TestFindOnLocalDisk(t *testing.T) {
	history := "/s/history/done/2026/12/26/000001/" + finishedName
	dir := writeFiles(t, map[string]string{
		history: submitted(job, "etl", ""), "/disk2/" + application + "/container/syslog": "",
	})
	found, err := find(t, "file:///",
		"yarn.app.mapreduce.am.staging-dir", dir+"/s",
		"yarn.nodemanager.remote-app-log-dir", dir+"/none",
		"yarn.nodemanager.log-dirs", dir+"/disk1, "+dir+"/disk2")
	wantFound(t, found, err, dir, summary{Histories: []string{history}, Logs: "/disk2/" + application})
}

func TestFindFollowsAHistoryOnlyOnTheConfiguredFileSystem(t *testing.T) {
	const own = "/user/etl/.staging/" + job
	history := intermediate + "etl/" + finishedName
	other := startNameNode(t, map[string]string{own + "/job.split": ""})
	node := startNameNode(t, map[string]string{own + "/job.split": "", history: ""})
	for system, want := range map[string]string{other.url: "", node.url: own} {
		if err := os.WriteFile(node.dir+history, []byte(submitted(job, "etl", system+own+"/job.xml")), 0o600); err != nil {
			t.Fatal(err)
		}
		found, err := find(t, node.url)
		wantFound(t, found, err, node.url, summary{Histories: []string{history}, Staging: want})
	}
	if len(other.asked) > 0 {
		t.Errorf("the other file system was asked for %q", other.asked)
	}
}

func TestFindSaysWhereItLooked(t *testing.T) {
	node := startNameNode(t, nil)
	node.denied = done
	_, err := find(t, node.url)
	looked := []string{
		"/tmp/hadoop-yarn/staging/history/done_intermediate/*",
		"/tmp/hadoop-yarn/staging/history/done/*/*/*/000001 (permission denied)",
		"/tmp/hadoop-yarn/staging/*/.staging/" + job,
		"/tmp/logs/*/bucket-logs-tfile/1234/" + application,
		"/tmp/logs/*/logs-tfile/" + application,
		"/tmp/logs/*/logs/" + application,
	}
	want := "found no history of " + job + ". Looked in: " + strings.Join(looked, ", ") +
		". Often only the history server's user and group may read finished histories. " +
		"Ask one of them for a copy of the job's .jhist and _conf.xml files."
	if diff := cmp.Diff(want, strings.ReplaceAll(fmt.Sprint(err), node.url, "")); diff != "" {
		t.Error(diff)
	}
}

func TestWhyThereIsNoHistory(t *testing.T) {
	const maxAge, century = "mapreduce.jobhistory.max-age-ms", "3155760000000"
	for name, c := range map[string]struct {
		file, denied string
		settings     []string
		want         string
	}{
		"waiting":              {staging + "job.xml", done, []string{maxAge, "1000"}, "waiting in its queue, or it may have ended before that."},
		"another user's":       {staging + "job.xml", staging, []string{maxAge, century}, "only its owner may read its files."},
		"too young to be gone": {"/x", "", []string{maxAge, century}, "before its application master started."},
		"never deleted":        {"/x", "", []string{maxAge, "1000", "mapreduce.jobhistory.cleaner.enable", "false"}, "may not be MapReduce"},
		"old enough":           {"/x", "", []string{maxAge, "1000"}, "deletes a history after 1s."},
	} {
		node := startNameNode(t, map[string]string{c.file: ""})
		node.denied = c.denied
		_, err := find(t, node.url, c.settings...)
		got := fmt.Sprint(err)
		if !strings.Contains(got, c.want) || strings.Contains(got, "deletes") != (name == "old enough") {
			t.Errorf("%s: got %s", name, got)
		}
	}

	dir := writeFiles(t, map[string]string{job + "/job.xml": ""})
	if _, err := Near(store.Local(dir).Join(job)); !strings.Contains(fmt.Sprint(err), "waiting in its queue") {
		t.Errorf("from its staging directory: got %v", err)
	}
}

func TestFindDoesNotCallAClusterThatIsDownEmpty(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	if _, err := find(t, strings.Replace(server.URL, "http", "webhdfs", 1)); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestFindRefusesIDsWithNoHistory(t *testing.T) {
	for word, want := range map[string]string{"m_000003": "give the whole id", "job_local12_0001": "local mode"} {
		id, _ := yarn.ParseID(word)
		if _, err := Find(t.Context(), id); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", word, err)
		}
	}
}
