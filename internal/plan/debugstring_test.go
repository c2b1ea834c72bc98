package plan_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"splittool/internal/plan"
	"splittool/internal/spark"
)

func TestPastesGiveTheSamePlan(t *testing.T) {
	paste := strings.TrimSpace(fixture("diamond/debug.txt"))
	prefixed := func(prefix string) string { return prefix + strings.ReplaceAll(paste, "\n", "\n"+prefix) }
	escaped := strings.ReplaceAll(paste, "\n", `\n`)
	want := textOf(t, planOf(t, paste))
	for name, variant := range map[string]string{
		"scala shell":      "scala> rdd.toDebugString\nres0: String =\n" + paste + "\n\nscala> ",
		"same line":        "val res0: String = " + paste,
		"logged":           "26/01/02 10:00:00 INFO Main (1) lineage: " + paste + "\n26/01/02 10:00:01 INFO Main: done",
		"indented":         prefixed("    "),
		"tabbed":           prefixed("\t"),
		"trimmed":          strings.TrimSpace(prefixed("    ")),
		"quoted in mail":   prefixed("> "),
		"fenced":           "```\n" + paste + "\n```\n",
		"scala 3":          `val res0: String = "` + paste + `"`,
		"crlf":             strings.ReplaceAll(paste, "\n", "\r\n"),
		"cr":               strings.ReplaceAll(paste, "\n", "\r"),
		"coloured":         "\x1b[1;32m" + paste + "\x1b[0m",
		"python on a page": "b'" + strings.ReplaceAll(escaped, " ", "\u00a0") + "'",
		"double spaced":    strings.ReplaceAll(paste, "\n", "  \n\n"),
		"no-break spaces":  strings.ReplaceAll(paste, " ", "\u00a0"),
		"bom":              "\ufeff" + paste,
		"utf-16":           must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(paste)),
		"python":           ">>> rdd.toDebugString()\nb'" + escaped + "'\n>>> ",
		"python wrapped":   `b"` + escaped[:100] + "\n" + escaped[100:] + `"`,
		"spark 1.1":        strings.ReplaceAll(paste, " []", ""),
	} {
		t.Run(name, func(t *testing.T) { same(t, want, textOf(t, planOf(t, variant))) })
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	eachRecording(t, func(t *testing.T, name string, _ record) {
		paste := strings.TrimRight(fixture(name+"/debug.txt"), "'\n")
		for n := 1; n < len(paste); n += 1 + len(paste)/1100*40 {
			if _, err := spark.Plan(strings.NewReader(paste[:n]), plan.Options{}); err == nil {
				t.Fatalf("no error for:\n%s", paste[:n])
			}
		}
	})
}

func TestBadPastes(t *testing.T) {
	lines := strings.SplitAfter(fixture("two-shuffles/debug.txt"), "\n")
	whole := strings.Join(lines, "")
	for _, c := range [][2]string{
		{strings.Join(lines[:4], ""), "line 4: ShuffledRDD[3] needs 1 parent and has 0: the paste is cut off"},
		{strings.Join(lines[1:], ""), "line 1: the top of the paste is cut off"},
		{
			lines[0] + strings.Join(lines[2:], ""),
			"line 2: MapPartitionsRDD[4] cannot be read this way by MapPartitionsRDD[6]",
		},
		{whole[:len(whole)-9] + "...", "line 7 is cut off"},
		{strings.ReplaceAll(whole, "\n", " "), "line 1 holds several RDDs"},
		{strings.ReplaceAll(whole, "\n", `\n`), "must keep its line breaks"},
		{whole + whole, "line 8: a second debug string"},
		{whole + "       |  HadoopRDD[9] at textFile at A.scala:1 []", "line 8: no RDD above it can have HadoopRDD[9]"},
		{strings.ReplaceAll(whole, "    ", " "), "has lost its spaces"},
		{strings.ReplaceAll(whole, "    |", "     |"), "line 4: its | is under no stage's |"},
		{strings.Replace(whole, "at groupByKey", "at\ngroupByKey", 1), "line 2 is cut off or is no RDD"},
		{
			strings.Replace(whole, "ShuffledRDD[3]", "ShuffledRDD[5]", 1),
			"line 4: RDD 5 has 2 partitions on an earlier line, but 4 here",
		},
		{strings.Replace(whole, "HadoopRDD[0]", "HadoopRDD[1]", 1), "line 7: HadoopRDD[1] was MapPartitionsRDD[1]"},
		{"(1) MappedRDD[1] at a []\n |  MappedRDD[1] at a []\n |  HadoopRDD[0] at b []", "cycle: RDD 1"},
		{"MappedRDD[1] at textFile at <console>:12 (2 partitions)\n", "Spark 1.0"},
		{"hello", "not a staging directory"},
	} {
		t.Run(c[1], func(t *testing.T) { refused(t, c[0], c[1]) })
	}
}

func TestUnusualLineages(t *testing.T) {
	for name, c := range map[string]struct{ paste, want string }{
		"older RDD last in a nested union": {`(3) UnionRDD[4] at union []
 |  UnionRDD[3] at union []
 |  HadoopRDD[0] at a []
 |  HadoopRDD[1] at b []
 |  HadoopRDD[2] at c []`, "<- [3], [2]"},
		"checkpoint": {`(2) ShuffledRDD[3] at reduceByKey []
 |  ReliableCheckpointRDD[4] at count []`, "1 stage,"},
		"name of several lines": {`(2) MapPartitionsRDD[2] at rdd []
 |  *(1) Project [id#0L]
+- *(1) Range (0, 10, step=1, splits=2)
 MapPartitionsRDD[1] at cache []
 |  ParallelCollectionRDD[0] at cache []`, "Project [id#0L] +- *(1) Range"},
		"name like an RDD": {
			`(2) copy of X[9] at y HadoopRDD[0] at a [b] at c []`,
			"HadoopRDD[0]  a [b] at c  copy of X[9] at y",
		},
		"reused exchange": {`(2) ZippedPartitionsRDD2[3] at rdd []
 |  ShuffledRowRDD[1] at rdd []
 +-(5) FileScanRDD[0] at rdd []
 |  ShuffledRowRDD[2] at rdd []
 +-(5) FileScanRDD[0] at rdd []`, "2 stages"},
		"escapes of Python": {`b"(1) it's caf\xc3\xa9 HadoopRDD[0] at C:\\new.py:1 []"`, `C:\new.py:1  it's café`},
	} {
		t.Run(name, func(t *testing.T) { contains(t, textOf(t, planOf(t, c.paste)), c.want) })
	}
}
