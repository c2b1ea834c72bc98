//go:build conformance && linux

package yarn

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"splittool/format"
)

const (
	sales     = "hdfs://localhost:9820/sales"
	salesSeed = 24
)

// partitions are those that Spark's rule makes of the sales, with the settings in spark/conf. It cuts
// the files at 4096 bytes, and packs the pieces from the largest.
var partitions = [][]format.Range{
	{{Path: sales + "/a.csv", Start: 0, Length: 4096}},
	{{Path: sales + "/b.csv", Start: 0, Length: 3000}},
	{{Path: sales + "/a.csv", Start: 4096, Length: 2004}, {Path: sales + "/c.csv", Start: 0, Length: 1500}},
	{{Path: sales + "/d.csv", Start: 0, Length: 1000}, {Path: sales + "/e.csv", Start: 0, Length: 500}},
}

// putSales writes the input of Totals.java, in lines of 10 bytes. It returns the task that gets the
// bad record, and the line that cat --offsets must print for it.
func (c *cluster) putSales(t *testing.T) (task int, line string) {
	random := rand.New(rand.NewPCG(salesSeed, 0))
	// The last range of a task with two is the hardest to find.
	task = 2 + random.IntN(2)
	bad := partitions[task][1]
	offset := 10 * random.Int64N(bad.Length/10)

	dir := filepath.Join(t.TempDir(), "sales")
	for name, lines := range map[string]int{"a": 610, "b": 300, "c": 150, "d": 100, "e": 50} {
		var data bytes.Buffer
		for i := range lines {
			fmt.Fprintf(&data, "%s%04d,104\n", name, i)
		}
		if bad.Path == sales+"/"+name+".csv" {
			copy(data.Bytes()[offset:], badRecord)
		}
		write(t, filepath.Join(dir, name+".csv"), data.Bytes())
	}
	c.do(t, "dfs", "-put", dir, "/")
	return task, fmt.Sprintf("%s\t%d\t%s\n", bad.Path, offset, badRecord)
}

// failInSpark returns the id of a Spark application that has failed, once its logs are aggregated.
func (c *cluster) failInSpark(t *testing.T) string {
	c.do(t, "dfs", "-mkdir", "/spark-events")
	jars := absolute(t, "spark/target/lib") + "/*"
	submit := exec.Command("java", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
		"--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "--add-opens=java.base/java.nio=ALL-UNNAMED",
		"--add-opens=java.base/java.lang.invoke=ALL-UNNAMED", "--add-opens=java.base/java.util=ALL-UNNAMED",
		"-cp", absolute(t, "conf")+":"+absolute(t, "spark/target/classes")+":"+jars,
		"org.apache.spark.deploy.SparkSubmit", "--conf", "spark.yarn.jars=local:"+jars,
		"--class", "splittool.spark.Totals", "spark-internal", sales)
	var logged bytes.Buffer
	submit.Dir, submit.Stderr = t.TempDir(), &logged
	submit.Env = append(submit.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	out, err := submit.Output()
	if err == nil || !strings.Contains(logged.String(), "MALFORMED_RECORD_IN_PARSING") {
		t.Fatalf("Spark did not fail on the record: %v\n%s", err, logged.Bytes()[max(0, logged.Len()-8000):])
	}
	id := strings.TrimSpace(string(out))
	c.do(t, "wait-logs", id)
	return id
}

// findBadSale goes from the id of a failed Spark application to its bad record.
func (c *cluster) findBadSale(t *testing.T) {
	t.Setenv("SPARK_CONF_DIR", absolute(t, "spark/conf"))
	bad, want := c.putSales(t)
	id := c.failInSpark(t)

	answer := askHistory(t, id)
	if len(answer.Causes) != 1 || answer.Causes[0].Code != "failed-split" || len(answer.Tasks) != len(partitions) {
		t.Fatalf("the history is %+v", answer)
	}
	cause := answer.Causes[0]
	if cause.Stage != "0" || !slices.Equal(cause.Tasks, []int{bad}) {
		t.Errorf("the cause is %+v, want task %d of stage 0", cause, bad)
	}
	for i, task := range answer.Tasks {
		if !slices.Equal(task.Inputs, partitions[i]) {
			t.Errorf("task %d is %+v, want the input %v", i, task, partitions[i])
		}
	}
	checkBlame(t, cause.Command, bad, want)
	checkBlame(t, "splittool blame "+id, bad, want)
	checkCat(t, fmt.Sprintf("splittool cat %s --stage 0 --task %d --offsets", id, bad), want)

	// With the files gone, only the aggregated logs can tell what the task read.
	c.do(t, "dfs", "-rm", "-r", sales)
	task := askHistory(t, id).Tasks[bad]
	if task.Source != "logs" || !slices.Equal(task.Inputs, partitions[bad]) {
		t.Errorf("without the files, the failed task is %+v", task)
	}
}
