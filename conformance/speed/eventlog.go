//go:build conformance && unix

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// The model is a real application that succeeded. Its stage 0 reads CSV, in 9 tasks.
const (
	modelApp    = "application_1798583569749_0006"
	modelEvents = "../../testdata/spark/gzip-straggler/eventlog/eventlog_v2_" + modelApp + "/events_1_" + modelApp + ".zstd"
)

var (
	taskNumbers = regexp.MustCompile(`"Task ID":\d+,"Index":\d+,"Attempt":0,"Partition ID":\d+`)
	taskCount   = regexp.MustCompile(`("Number of (?:Tasks|Partitions)"):9\b`)
)

// makeEventLog writes the model's log, not compressed, with copies of one task in stage 0. It leaves
// out the later job.
func makeEventLog(path string, tasks int) error {
	events, err := readModelEvents()
	if err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 1<<20) // Flush gives any error
	var task [][]string                // its start and its end, each cut at its numbers
	jobs := 0
	for line := range strings.Lines(events) {
		is := func(kind string) bool { return strings.HasPrefix(line, `{"Event":"SparkListener`+kind) }
		if is("JobStart") {
			jobs++
		}
		switch {
		case jobs > 1 && !is("ApplicationEnd"):
			continue
		case is("Task"):
			if strings.Contains(line, `"Task ID":2,`) {
				task = append(task, taskNumbers.Split(line, 2))
			}
			continue
		case is("StageCompleted"):
			writeTasks(w, task, tasks)
		}
		_, _ = w.WriteString(taskCount.ReplaceAllString(line, "$1:"+strconv.Itoa(tasks)))
	}
	return cmp.Or(w.Flush(), f.Close())
}

func writeTasks(w *bufio.Writer, task [][]string, count int) {
	for i := range count {
		for _, event := range task {
			_, _ = fmt.Fprintf(w, `%s"Task ID":%d,"Index":%[2]d,"Attempt":0,"Partition ID":%[2]d%s`, event[0], i, event[1])
		}
	}
}

func readModelEvents() (string, error) {
	f, err := os.Open(filepath.Join(*target, modelEvents))
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	r, err := zstd.NewReader(f)
	if err != nil {
		return "", err
	}
	defer r.Close()
	events, err := io.ReadAll(r)
	return string(events), err
}
