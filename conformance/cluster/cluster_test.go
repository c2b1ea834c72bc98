//go:build conformance

package cluster

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	stagingRoot = "/tmp/hadoop-yarn/staging"
	inputFormat = "mapreduce.job.inputformat.class=org.apache.hadoop.mapreduce.lib.input."
	inputDir    = "mapreduce.input.fileinputformat.inputdir="
)

// put writes a file into the cluster.
func (c *cluster) put(t *testing.T, name, content string) {
	t.Helper()
	local := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(local, []byte(content), 0o600))
	c.do(t, "dfs", "-mkdir", "-p", path.Dir(name))
	c.do(t, "dfs", "-put", "-f", local, name)
}

// get returns a local copy that Hadoop made.
func (c *cluster) get(t *testing.T, name string) string {
	t.Helper()
	local := filepath.Join(t.TempDir(), "copy")
	c.do(t, "dfs", "-get", name, local)
	return local
}

// prepare makes the staging root, and three blocks of input.
func (c *cluster) prepare(t *testing.T) {
	t.Helper()
	c.do(t, "dfs", "-mkdir", "-p", stagingRoot)
	c.do(t, "dfs", "-chmod", "1777", stagingRoot)
	c.put(t, "/data/words", strings.Repeat("a word\n", 3<<20/7))
}

// submit has Hadoop stage a job, and returns the path of its directory.
func (c *cluster) submit(t *testing.T, user string, settings ...string) string {
	t.Helper()
	return c.do(t, append([]string{"submit", user, inputDir + "/data"}, settings...)...)
}

// wantAsLocal runs a command on a URL and on a copy, and allows only their names to differ.
func (env client) wantAsLocal(t *testing.T, url, local string, status int, args ...string) {
	t.Helper()
	got, want := env.run(t, append(args, url)...), env.run(t, append(args, local)...)
	url, _, _ = strings.Cut(url, "?delegation=")
	want.Stdout, want.Stderr = strings.ReplaceAll(want.Stdout, local, url), strings.ReplaceAll(want.Stderr, local, url)
	if diff := cmp.Diff(want, got); diff != "" || got.Status != status || got.Stdout == "" {
		t.Errorf("%s %s: status %d, want %d (-local +remote):\n%s", args, url, got.Status, status, diff)
	}
}

// A listing is list's JSON, less the paths and times that a copy does not keep.
type listing struct {
	Jobs []struct {
		ID, User, Name, Health, Reason string
		Size, Files                    int
		Splits                         *int
		Findings                       []string
	}
	Notes  []struct{ Code, Path, Message, Hadoop, Command string }
	Totals map[string]any
}

func (env client) list(t *testing.T, args ...string) (found listing) {
	t.Helper()
	o := env.run(t, append([]string{"list", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(o.Stdout), &found); o.Status != 0 || err != nil {
		t.Fatalf("list %q: status %d, %v\n%s", args, o.Status, err, o.Stderr)
	}
	return found
}

func (env client) wantListAsLocal(t *testing.T, url, local string) listing {
	t.Helper()
	got, want := env.list(t, url), env.list(t, local)
	want.Notes = nil // the copy has lost its owners, and the original should have no note
	if len(got.Notes) == 0 {
		got.Notes = nil
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("list %s (-local +remote):\n%s", url, diff)
	}
	return got
}

var nameService = []string{"hdfs://warehouse", "webhdfs://warehouse"}

// TestHighAvailability runs on two name nodes and two data nodes. Failover is last, as it stops one.
func TestHighAvailability(t *testing.T) {
	c := startCluster(t, "ha")
	c.prepare(t)
	job := c.submit(t, "etl", "mapreduce.job.name=count words")
	for _, part := range []struct {
		name string
		run  func(*testing.T, *cluster, string)
	}{
		{"SameAsLocal", sameAsLocal}, {"OddPath", oddPath}, {"PermissionDenied", permissionDenied},
		{"WrongOwner", wrongOwner}, {"ErasureCoded", erasureCoded}, {"DataNodeStopped", dataNodeStopped},
		{"NameServiceWithPort", nameServiceWithPort}, {"PathThroughFile", pathThroughFile},
		{"AccessList", accessList}, {"LocalStaging", localStaging}, {"Observer", observer},
		{"EncryptionZone", encryptionZone}, {"OpenFiles", openFiles}, {"Failover", failover},
	} {
		t.Run(part.name, func(t *testing.T) { part.run(t, c, job) })
	}
}

func sameAsLocal(t *testing.T, c *cluster, job string) {
	committed := c.submit(t, "etl", inputFormat+"CombineTextInputFormat", "tmpjars=hdfs:///data/words")
	c.put(t, committed+"/COMMIT_SUCCESS", "")
	damaged := c.submit(t, "etl")
	c.put(t, damaged+"/job.splitmetainfo", "META-SPL\x01\x03")
	c.do(t, "dfs", "-rm", c.submit(t, "etl")+"/job.xml")
	preserved := c.submit(t, "reports", "mapreduce.task.files.preserve.failedtasks=true")
	local := c.get(t, stagingRoot)
	env := c.client()

	for _, root := range nameService {
		for dir, status := range map[string]int{job: 0, committed: 0, damaged: 1} {
			copied := local + strings.TrimPrefix(dir, stagingRoot)
			env.wantAsLocal(t, root+dir, copied, status, "check", "--json")
			env.wantAsLocal(t, root+dir, copied, status, "dump", "--format", "hex")
			env.wantAsLocal(t, root+dir+"/job.split", copied+"/job.split", status, "dump")
		}

		var states []string
		for _, row := range env.wantListAsLocal(t, root+stagingRoot, local).Jobs {
			states = append(states, row.User+" "+row.Reason)
		}
		want := []string{"etl maybe-running", "etl committed", "etl maybe-running", "etl interrupted", "reports preserved"}
		if diff := cmp.Diff(want, states); diff != "" {
			t.Error(diff)
		}
		application := strings.Replace(path.Base(preserved), "job", "application", 1)
		if found := env.list(t, root+stagingRoot, "--job", application).Jobs; len(found) != 1 || *found[0].Splits != 3 {
			t.Errorf("%s: found %+v", application, found)
		}
		env.run(t, "dump", root+"/nowhere").wantFailure(t, "File does not exist: /nowhere")
	}

	c.do(t, "dfs", "-touch", "-m", "-t", "20200102:030405", job)
	modified := strings.Replace(c.do(t, "dfs", "-stat", "%y", job), " ", "T", 1) + "Z"
	for _, root := range append(nameService, "hdfs://") {
		rows := env.run(t, "list", root+stagingRoot, "--older-than", "30d", "--format", "csv").Stdout
		if strings.Count(rows, "\n") != 2 || !strings.Contains(rows, ",count words,"+modified+",") {
			t.Errorf("%s: want one job, of %s:\n%s", root, modified, rows)
		}
	}
}

func oddPath(t *testing.T, c *cluster, _ string) {
	c.do(t, "dfs", "-mkdir", "/odd")
	c.do(t, "dfs", "-chmod", "1777", "/odd")
	job := c.submit(t, "etl", "yarn.app.mapreduce.am.staging-dir=/odd/a b+c%20d#e?f;g&h=é")
	local := c.get(t, "/odd/*/etl/.staging/"+path.Base(job))
	for _, root := range nameService {
		c.client().wantAsLocal(t, root+job, local, 0, "dump", "--json")
	}
}

func permissionDenied(t *testing.T, c *cluster, job string) {
	env := c.client("HADOOP_USER_NAME=reports")
	for _, root := range nameService {
		env.run(t, "check", root+job).wantFailure(t, "permission denied to reports", "HADOOP_USER_NAME")
		found := env.list(t, root+stagingRoot)
		if len(found.Notes) != 1 || found.Notes[0].Code != "unreadable" || found.Notes[0].Path != root+stagingRoot+"/etl" {
			t.Errorf("%s: notes %+v", root, found.Notes)
		}
	}
}

func wrongOwner(t *testing.T, c *cluster, _ string) {
	dir := path.Dir(c.submit(t, "audit"))
	for _, root := range nameService {
		c.do(t, "dfs", "-chown", "hdfs", dir)
		thrown, accepted := c.try(t, "submit", "audit", inputDir+"/data")
		notes := c.client().list(t, root+stagingRoot).Notes
		// Hadoop goes on to name the account that runs the cluster, which submits on audit's behalf.
		if accepted || len(notes) != 1 || !strings.HasPrefix(thrown, notes[0].Hadoop+" or ") {
			t.Fatalf("Hadoop said: %s\nlist said: %+v", thrown, notes)
		}
		c.do(t, strings.Fields(strings.TrimPrefix(notes[0].Command, "hdfs "))...)
		c.submit(t, "audit")
	}
}

func erasureCoded(t *testing.T, c *cluster, job string) {
	c.do(t, "dfs", "-mkdir", "/coded")
	c.do(t, "ec", "-enablePolicy", "-policy", "XOR-2-1-1024k")
	c.do(t, "ec", "-setPolicy", "-path", "/coded", "-policy", "XOR-2-1-1024k")
	c.do(t, "dfs", "-cp", job, "/coded/job")
	c.client().run(t, "check", "hdfs://warehouse/coded/job").wantFailure(t, "erasure-coded", "webhdfs://")
	c.client().wantAsLocal(t, "webhdfs://warehouse/coded/job", c.get(t, job), 0, "dump")
}

// bigJob stages a job.split of some 40 MB, far more than the buffers between a data node and a pipe hold.
func bigJob(t *testing.T, c *cluster) (dir string, want outcome) {
	t.Helper()
	input := strings.Repeat("/"+strings.Repeat("x", 239), 16)
	c.put(t, input, strings.Repeat("line\n", 10_000))
	dir = c.submit(t, "etl", inputFormat+"NLineInputFormat", inputDir+input)
	return dir, c.client().run(t, "dump", "--format", "jsonl", c.get(t, dir))
}

func dataNodeStopped(t *testing.T, c *cluster, _ string) {
	job, want := bigJob(t, c)
	env := c.client()
	for _, root := range nameService {
		// With node 1 down, the read has to begin on node 0.
		c.do(t, "stop-datanode", "1")
		got := env.pause(t, func() {
			c.do(t, "start-datanode", "1")
			c.do(t, "stop-datanode", "0")
		}, "dump", "--format", "jsonl", root+job)
		if got != want {
			t.Errorf("%s: status %d after %d of %d bytes\n%s", root, got.Status, len(got.Stdout), len(want.Stdout), got.Stderr)
		}

		got = env.pause(t, func() { c.do(t, "stop-datanode", "1") }, "dump", "--format", "jsonl", root+job)
		got.wantFailure(t, "a block is missing", "hdfs fsck")
		if got.Stdout == "" || !strings.HasPrefix(want.Stdout, got.Stdout) {
			t.Errorf("%s: the %d bytes before the failure are not the start of the dump", root, len(got.Stdout))
		}
		env.run(t, "check", root+job).wantFailure(t, "a block is missing")
		c.do(t, "start-datanode", "0")
		c.do(t, "start-datanode", "1")
	}
}

func failover(t *testing.T, c *cluster, job string) {
	env, local := c.client(), c.get(t, job)
	rpc, web := c.addresses(t, "0")
	first := []string{"hdfs://" + rpc, "webhdfs://" + web}

	c.do(t, "make-standby", "0")
	for i, root := range nameService {
		env.run(t, "dump", first[i]+job).wantFailure(t, "in standby", "name service")
		env.run(t, "dump", "--timeout", "5s", root+job).wantFailure(t, "in standby", "hdfs haadmin")
	}

	// These start while neither name node is active.
	var waiting [2]strings.Builder
	var done []func() error
	for i, root := range nameService {
		cmd := env.command("dump", root+job)
		cmd.Stdout, cmd.Stderr = &waiting[i], &waiting[i]
		must(t, cmd.Start())
		done = append(done, cmd.Wait)
	}
	time.Sleep(time.Second)
	c.do(t, "make-active", "1")
	for i, wait := range done {
		if err := wait(); err != nil || waiting[i].String() != env.run(t, "dump", local).Stdout {
			t.Errorf("%s: %v\n%s", nameService[i], err, &waiting[i])
		}
	}

	c.do(t, "stop-namenode", "0")
	for i, root := range nameService {
		env.run(t, "dump", first[i]+job).wantFailure(t, "connection refused")
		env.wantAsLocal(t, root+job, local, 0, "check")
	}

	c.do(t, "make-standby", "1")
	for _, root := range nameService {
		env.run(t, "dump", "--timeout", "2s", root+job).wantFailure(t,
			"connection refused. Check that the name node is running", "in standby. No name node became active")
	}
}
