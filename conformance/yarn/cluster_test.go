//go:build conformance && linux

package yarn

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/load/lookup"
	"splittool/internal/mapreduce/jhist"
	"splittool/internal/mapreduce/tasklog"
	"splittool/internal/run"
	"splittool/internal/store"
	"splittool/internal/yarn"
)

const (
	logCompression = "yarn.nodemanager.log-aggregation.compression-type"
	logFormats     = "yarn.log-aggregation.file-formats"
	fixtures       = "../../internal/mapreduce/tasklog/testdata/"
)

func TestCluster(t *testing.T) {
	c := startCluster(t)
	c.putOrders(t, true)

	t.Run("containers", func(t *testing.T) {
		id := c.runFailing(t)
		c.checkLogs(t, id)
		task := findBadRecord(t, id)
		t.Run("rerun", func(t *testing.T) {
			defer c.putOrders(t, true)
			c.rerunAlone(t, id, task)
		})
	})

	t.Run("spark", c.findBadSale)

	t.Run("uber", func(t *testing.T) {
		c.do(t, "node-setting", logCompression, "gz")
		id := c.runFailing(t, uber, uberBytes)
		job, found := c.checkLogs(t, id)
		findBadRecord(t, id)
		logs := c.aggregated(t, found)
		if !job.Uber || bytes.Contains(logs, []byte("Processing split")) {
			t.Error("the job was not an uber job, or its logs are not compressed")
		}
		if *update {
			write(t, fixtures+"uber/logs/node", logs)
			write(t, fixtures+"uber/history/job.jhist", c.get(t, found.Histories[0].String()))
		}
	})

	t.Run("indexed", func(t *testing.T) {
		c.do(t, "node-setting", logCompression, "gz")
		c.do(t, "node-setting", logFormats, "IFile")
		c.do(t, "node-setting", "yarn.log-aggregation.file-controller.IFile.class",
			"org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController")
		id := c.runFailing(t, uber, uberBytes)
		c.checkIndexed(t, id)
	})
}

// find reads the history of a job from its id.
func find(t *testing.T, word string) (*jhist.History, lookup.Found) {
	t.Helper()
	id, _ := yarn.ParseID(word)
	found, err := lookup.Find(t.Context(), id)
	must(t, err)
	if found.Logs == nil || found.Conf == nil {
		t.Fatalf("the logs or the configuration are not in %q", found.Looked)
	}
	file, err := found.Histories[len(found.Histories)-1].Open()
	must(t, err)
	job, err := jhist.Read(file)
	must(t, errors.Join(err, file.Close()))
	return job, found
}

// checkLogs reads a failed job's logs in each form that the cluster gives.
func (c *cluster) checkLogs(t *testing.T, id string) (*jhist.History, lookup.Found) {
	job, found := find(t, id)
	for _, place := range []store.Place{*found.Logs, store.Local(c.dir + "/userlogs"), c.saveLogs(t, id)} {
		checkPlace(t, place, job)
	}
	return job, found
}

func checkPlace(t *testing.T, place store.Place, job *jhist.History) {
	logs, err := tasklog.Read(place, job)
	must(t, err)
	for i, split := range splits {
		for _, attempt := range job.Tasks[i].Attempts {
			log := logs[attempt.ID]
			if log.Split == "" && attempt.State == run.Killed {
				continue
			}
			failed := strings.Contains(log.Error, "NumberFormatException")
			if !slices.Equal(hadoop.ParseRanges(log.Split), []format.Range{split}) || failed != (i == badMap) {
				t.Errorf("%s: %s logged %+v", place, attempt.ID, log)
			}
		}
	}
	if job.Tasks[badMap].State != run.Failed {
		t.Errorf("map %d is %q", badMap, job.Tasks[badMap].State)
	}
}

// checkIndexed finds and reads logs in the indexed format.
func (c *cluster) checkIndexed(t *testing.T, id string) {
	siteDir := t.TempDir()
	output(t, exec.Command("cp", "-r", "conf/.", siteDir))
	write(t, siteDir+"/yarn-site.xml",
		[]byte("<configuration><property><name>"+logFormats+"</name><value>IFile</value></property></configuration>"))
	t.Setenv("HADOOP_CONF_DIR", siteDir)

	job, found := find(t, id)
	checkPlace(t, *found.Logs, job)
	checkPlace(t, c.saveLogs(t, id), job)
	if *update {
		write(t, fixtures+"indexed/logs/node", c.aggregated(t, found))
		write(t, fixtures+"indexed/history/job.jhist", c.get(t, found.Histories[0].String()))
	}
}

func (c *cluster) saveLogs(t *testing.T, id string) store.Place {
	file := filepath.Join(t.TempDir(), "saved.log")
	c.do(t, "save-logs", strings.Replace(id, "job", "application", 1), file)
	return store.Local(file)
}

// aggregated returns the log file of the cluster's one node.
func (c *cluster) aggregated(t *testing.T, found lookup.Found) []byte {
	return c.get(t, found.Logs.String()+"/*")
}

func (c *cluster) get(t *testing.T, pattern string) []byte {
	file := filepath.Join(t.TempDir(), "copy")
	c.do(t, "dfs", "-get", pattern, file)
	return read(t, file)
}
