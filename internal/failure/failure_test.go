package failure

import (
	"strings"
	"testing"
)

const (
	inMap   = "\n\tat M.map(M.java:9)\n\tat org.apache.hadoop.mapreduce.Mapper.run(Mapper.java:146)"
	inSetup = "\n\tat M.setup(M.java:5)\n\tat org.apache.hadoop.mapreduce.Mapper.run(Mapper.java:142)"
	number  = `java.lang.NumberFormatException: For input string: "x"`
)

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		text string
		kind Kind
		says string
	}{
		{number + inMap, Record, ""},
		{number + inSetup, Setup, "before it read a record"},
		{"PythonException: Traceback (most recent call last):\n  File \"a.py\"\n    int(x)\nValueError: bad\n\n\tat a.B", Record, ""},
		{"PythonException: Traceback (most recent call last):\n  File \"a.py\"\nModuleNotFoundError: No module named 'x'", Setup, "lacks"},
		{"java.lang.NullPointerException" + inMap, Unknown, ""},
		{"java.io.IOException: Connection reset" + inMap + "\nContainer killed on request. Exit code is 143", Unknown, ""},
		{"java.lang.OutOfMemoryError: Java heap space" + inMap, Memory, "heap was full"},
		{"java.lang.OutOfMemoryError: Java heap space\n\tat org.apache.hadoop.util.LineReader.readLine(L.java:1)", Memory, "line"},
		{"java.lang.OutOfMemoryError: Metaspace", Memory, "not its heap"},
		{"Container [pid=1] is running 4096B beyond the 'PHYSICAL' memory limit. Killing container.", Memory, "physical"},
		{"Container [pid=1] is running beyond virtual memory limits.", Memory, "virtual"},
		{"AttemptID:attempt_1_0001_m_000000_0 Timed out after 600 secs", Timeout, "no progress"},
		{"ExecutorLostFailure: Executor heartbeat timed out after 130001 ms", Timeout, "stopped answering"},
		{"java.net.SocketTimeoutException: Read timed out" + inMap, Unknown, ""},
		{"java.lang.ClassCastException: a.TaggedInputSplit cannot be cast to a.FileSplit" + inMap, Setup, "MultipleInputs"},
		{"java.lang.ClassCastException: a.CombineFileSplit cannot be cast to a.FileSplit", Setup, "refuses"},
		{"java.lang.ClassCastException: a.LongWritable cannot be cast to a.Text" + inMap, Unknown, ""},
		{"java.io.IOException: Split class a.B not found\nCaused by: java.lang.ClassNotFoundException: a.B", Setup, "class of its split"},
		{"java.io.FileNotFoundException: File does not exist: /s/job.splitmetainfo", Setup, "job.splitmetainfo"},
		{"java.io.IOException: Resource s3a://b/a.jar changed on src filesystem (expected 1, was 2", Setup, "clocks"},
		{"java.io.EOFException: Unexpected end of input stream", Damaged, "cut short"},
		{"java.io.EOFException" + inMap, Unknown, ""},
		{"[2025-12-25 00:02:15.037]Exception from container-launch.\nExit code: 1\nError: Could not create the Java Virtual Machine.",
			Container, "JVM"},
		{"[2025-12-25 00:02:15.037]Exception from container-launch.\nExit code: 1", Container, "did not start"},
	} {
		if got := Of(c.text); got.Kind != c.kind || !strings.Contains(got.Cause, c.says) {
			t.Errorf("%q is %s (%s), want %s (%s)", c.text, got.Kind, got.Cause, c.kind, c.says)
		}
	}
}

func TestGist(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		alike bool
	}{
		{"AttemptID:attempt_1_0001_m_000000_0 Timed out", "AttemptID:attempt_1_0001_m_000003_1 Timed out", true},
		{"[2025-12-25 00:02:15.037]Container [pid=4047,containerID=container_1_0007_01_000024] is running 4096B beyond",
			"[2025-12-25 00:03:10.003]Container [pid=4003,containerID=container_1_0007_01_000005] is running 8192B beyond", true},
		{"Struct: a.B@57abec5", "Struct: a.B@1f00", true},
		{`For input string: "12"`, `For input string: "13"`, false},
		{"subprocess failed with code 1", "subprocess failed with code 137", false},
	} {
		if (Gist(c.a) == Gist(c.b)) != c.alike {
			t.Errorf("%q and %q", Gist(c.a), Gist(c.b))
		}
	}
}
