package tasklog

import (
	"bytes"
	"strings"
	"testing"

	"splittool/internal/mapreduce/jhist"
	"splittool/internal/store"
)

// TestCluster in conformance/yarn wrote the files in testdata. Both jobs are uber jobs, with compressed logs.

func uberJob(t *testing.T, run string) *jhist.History {
	job, err := jhist.Read(bytes.NewReader(readFile(t, "testdata/"+run+"/history/job.jhist")))
	if err != nil || !job.Uber {
		t.Fatalf("got %v, or not an uber job", err)
	}
	return job
}

func TestUberJob(t *testing.T) {
	for _, run := range []string{"uber", "indexed"} {
		job := uberJob(t, run)
		logs := mustRead(t, store.Local("testdata/"+run+"/logs"), job)
		for i, want := range []string{"a.csv:0+4096", "b.csv:0+3000", "a.csv:4096+2004"} {
			log := logs[job.Tasks[i].Attempts[0].ID]
			failed := strings.HasPrefix(log.Error, `java.lang.NumberFormatException: For input string: "1O4"`+"\n\tat ")
			if log.Split != "hdfs://localhost:9820/orders/"+want || failed != (i == 2) {
				t.Errorf("%s: map %d logged %v", run, i, log)
			}
		}
	}
}

func TestUberTaskThatNamesNoAttempt(t *testing.T) {
	const thread = "2026-12-26 16:27:53,001 INFO [uber-SubtaskRunner] "
	syslog := thread + "org.apache.hadoop.mapred.MapTask: Processing split: /a:0+1\n" +
		"2026-12-26 16:27:53,001 INFO [other] org.apache.hadoop.mapred.Task: attempt_1_0001_m_000005_0\n" +
		thread + "com.example.Mapper: reading attempt_1_0001_m_000006_0\n" +
		thread + "org.apache.hadoop.mapred.LocalContainerLauncher: mapreduce.cluster.local.dir for uber task: /d\n" +
		thread + "org.apache.hadoop.mapred.Task: Task:attempt_1_0001_m_000001_0 is done.\n"
	if logs := mustRead(t, writeFiles(t, map[string]string{testContainer + "/syslog": syslog}), testJob); len(logs) > 0 {
		t.Errorf("got %v", logs)
	}
}

func TestDamagedCompressedBlock(t *testing.T) {
	data := readFile(t, "testdata/uber/logs/node")
	_, err := readSaved(t, data[:len(data)/2], uberJob(t, "uber"))
	wantError(t, err, "expected the rest of a container's logs, found the end of the data")

	data[len(tfileMagic)+1] ^= 0xff
	_, err = readSaved(t, data, uberJob(t, "uber"))
	wantError(t, err, "expected a compressed block, found damaged data")
}

// A pipe gives no access to the index, and neither does a file that has lost its last bytes.
func TestTFileWithoutItsIndex(t *testing.T) {
	for name, job := range map[string]*jhist.History{
		"testdata/uber/logs/node":              uberJob(t, "uber"),
		runs + "streaming-small/logs/e1_45454": readRun(t, "streaming-small"),
	} {
		data := readFile(t, name)
		logs, err := readSaved(t, data[:len(data)-1], job)
		if want := mustRead(t, store.Local(name), job); err != nil || len(logs) != len(want) {
			t.Errorf("%s: got %v and %d of %d logs", name, err, len(logs), len(want))
		}
	}
}
