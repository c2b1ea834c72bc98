// Package historytest writes made-up finished jobs, for the cases that no real run in testdata shows.
package historytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"splittool/format"
)

const (
	numbers  = "1766620800000_0007"
	submitMS = 1766620800000
)

// A Job is written as a staging directory that holds its history.
type Job struct {
	Name, State, Diagnostics string
	Maps, Reduces            []Task
}

// A Task ends as its last attempt does. A map reads Size bytes of a file of its own.
type Task struct {
	Path     string
	Size     int64
	Attempts []Attempt
}

// An Attempt has its times in seconds from the job's start. With no State it has no end.
type Attempt struct {
	State, Host, Error string
	Start, Took        float64
	Records            int64
	HBaseBytes         int64 // what its scan returned
}

// Healthy returns a job of n maps of 128 MiB, which each take a minute on one of some hosts.
func Healthy(n, hosts int) Job {
	job := Job{Name: "orders", State: "SUCCEEDED"}
	for i := range n {
		a := Attempt{State: "SUCCEEDED", Host: fmt.Sprintf("dn%02d", i%hosts), Records: 1_000_000}
		a.Start, a.Took = float64(5+70*(i/hosts/8)), float64(55+i*7%11)
		job.Maps = append(job.Maps, Task{Size: 128 << 20, Attempts: []Attempt{a}})
	}
	return job
}

// The schema has only the fields that are written. A reader goes by the schema in the file.
const schema = `{"type":"record","name":"Event","fields":[{"name":"type","type":{"type":"enum","name":"EventType","symbols":[` +
	`"JOB_SUBMITTED","JOB_INITED","JOB_FINISHED","JOB_FAILED","JOB_KILLED","TASK_STARTED","TASK_FINISHED","TASK_FAILED",` +
	`"MAP_ATTEMPT_STARTED","MAP_ATTEMPT_FINISHED","MAP_ATTEMPT_FAILED","MAP_ATTEMPT_KILLED",` +
	`"REDUCE_ATTEMPT_STARTED","REDUCE_ATTEMPT_FINISHED","REDUCE_ATTEMPT_FAILED","REDUCE_ATTEMPT_KILLED"]}},` +
	`{"name":"event","type":[{"type":"record","name":"Job","fields":[` +
	`{"name":"jobid","type":"string"},{"name":"jobName","type":"string"},{"name":"userName","type":"string"},` +
	`{"name":"submitTime","type":"long"},{"name":"finishTime","type":"long"},{"name":"totalMaps","type":"int"},` +
	`{"name":"totalReduces","type":"int"},{"name":"jobStatus","type":"string"},{"name":"diagnostics","type":"string"}]},` +
	`{"type":"record","name":"Task","fields":[{"name":"taskid","type":"string"},{"name":"status","type":"string"}]},` +
	`{"type":"record","name":"Attempt","fields":[{"name":"taskid","type":"string"},{"name":"attemptId","type":"string"},` +
	`{"name":"startTime","type":"long"},{"name":"finishTime","type":"long"},{"name":"trackerName","type":"string"},` +
	`{"name":"hostname","type":"string"},{"name":"status","type":"string"},{"name":"error","type":"string"},` +
	`{"name":"counters","type":{"type":"record","name":"JhCounters","fields":[{"name":"groups","type":{"type":"array","items":` +
	`{"type":"record","name":"JhCounterGroup","fields":[{"name":"name","type":"string"},{"name":"counts","type":{"type":"array","items":` +
	`{"type":"record","name":"JhCounter","fields":[{"name":"name","type":"string"},{"name":"value","type":"long"}]}}}]}}}]}}]}]}]}`

type object = map[string]any

type writer struct {
	bytes.Buffer
	last int64
}

func (w *writer) event(kind, record string, fields any) {
	data, _ := json.Marshal(fields)
	_, _ = fmt.Fprintf(w, `{"type":%q,"event":{%q:%s}}`+"\n", kind, record, data)
}

// Write writes the job into a new directory, and returns that.
func (j Job) Write(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "staging")
	out, err := format.Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	for i, task := range j.Maps {
		path := cmp.Or(task.Path, fmt.Sprintf("hdfs://nn1:8020/data/part-%05d", i))
		err = cmp.Or(err, out.Write(format.NewFileSplit(path, 0, task.Size, "dn00")))
	}
	err = cmp.Or(err, out.Close())
	if err := cmp.Or(err, os.WriteFile(filepath.Join(dir, "job_"+numbers+"_1.jhist"), j.history(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// WriteFinished writes only what outlasts a job: its history, and logs in which each map prints its split.
func (j Job) WriteFinished(t testing.TB, printed []string) (history, logs string) {
	t.Helper()
	var text bytes.Buffer
	for i, split := range printed {
		script := fmt.Sprintf("exec java org.apache.hadoop.mapred.YarnChild dn00 1 attempt_%s_m_%06d_0 2\n", numbers, i)
		syslog := "2025-12-25 00:00:05,000 INFO [main] org.apache.hadoop.mapred.MapTask: Processing split: " + split + "\n"
		for _, file := range [][2]string{{"launch_container.sh", script}, {"syslog", syslog}} {
			fmt.Fprintf(&text, "Container: container_%s_01_%06d on dn00_1\nLogType:%s\nLogLength:%d\nLogContents:\n%s\n"+
				"End of LogType:%[3]s\n\n", numbers, i+2, file[0], len(file[1]), file[1])
		}
	}
	history, logs = filepath.Join(t.TempDir(), "job_"+numbers+"_1.jhist"), filepath.Join(t.TempDir(), "logs.txt")
	if err := cmp.Or(os.WriteFile(history, j.history(), 0o600), os.WriteFile(logs, text.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return history, logs
}

func (j Job) history() []byte {
	w := &writer{last: submitMS}
	w.WriteString("Avro-Json\n" + schema + "\n")
	job := object{
		"jobid": "job_" + numbers, "jobName": j.Name, "userName": "etl", "submitTime": submitMS, "finishTime": 0,
		"totalMaps": len(j.Maps), "totalReduces": len(j.Reduces), "jobStatus": j.State, "diagnostics": j.Diagnostics,
	}
	w.event("JOB_SUBMITTED", "Job", job)
	w.event("JOB_INITED", "Job", job)
	for i, task := range j.Maps {
		w.task("MAP", fmt.Sprintf("%s_m_%06d", numbers, i), task)
	}
	for i, task := range j.Reduces {
		w.task("REDUCE", fmt.Sprintf("%s_r_%06d", numbers, i), task)
	}
	job["finishTime"] = w.last
	if j.State != "" {
		w.event("JOB_"+ending(j.State), "Job", job)
	}
	return w.Bytes()
}

func ending(state string) string {
	if state == "SUCCEEDED" {
		return "FINISHED"
	}
	return state
}

func (w *writer) task(kind, name string, task Task) {
	id, state := "task_"+name, ""
	w.event("TASK_STARTED", "Task", object{"taskid": id, "status": ""})
	for n, a := range task.Attempts {
		start := submitMS + int64(1000*a.Start)
		finish := start + int64(1000*a.Took)
		counts := []object{{"name": kind + "_INPUT_RECORDS", "value": a.Records}}
		groups := []object{{"name": "org.apache.hadoop.mapreduce.TaskCounter", "counts": counts}}
		if a.HBaseBytes > 0 {
			counts = []object{{"name": "BYTES_IN_RESULTS", "value": a.HBaseBytes}}
			groups = append(groups, object{"name": "HBaseCounters", "counts": counts})
		}
		fields := object{
			"taskid": id, "attemptId": fmt.Sprintf("attempt_%s_%d", name, n), "startTime": start, "finishTime": finish,
			"trackerName": a.Host, "hostname": a.Host, "status": a.State, "error": a.Error,
			"counters": object{"groups": groups},
		}
		w.event(kind+"_ATTEMPT_STARTED", "Attempt", fields)
		if a.State != "" {
			w.event(kind+"_ATTEMPT_"+ending(a.State), "Attempt", fields)
		}
		state, w.last = a.State, max(w.last, finish)
	}
	switch state {
	case "SUCCEEDED":
		w.event("TASK_FINISHED", "Task", object{"taskid": id, "status": state})
	case "FAILED", "KILLED":
		w.event("TASK_FAILED", "Task", object{"taskid": id, "status": state})
	}
}
