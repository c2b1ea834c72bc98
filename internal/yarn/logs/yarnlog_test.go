package logs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/store"
	"splittool/internal/yarn"
)

// logFiles holds the text of each log that could be read whole, by "container/name".
type logFiles map[string]string

func (logFiles) Wants(string) bool { return true }

func (f logFiles) Visit(container, name string, log io.Reader) error {
	text, err := io.ReadAll(log)
	if err == nil {
		f[container+"/"+name] += string(text)
	}
	return err
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func walk(name, application string) (logFiles, error) {
	id, _ := yarn.ParseID(application)
	logs := logFiles{}
	return logs, Walk(store.Local(name), Application{ID: id, Owner: "o'neil"}, logs)
}

// walkData reads data as a file with the logs of application_1_0001.
func walkData(t *testing.T, data []byte) (logFiles, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "saved")
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return walk(name, "application_1_0001")
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func wantLogs(t *testing.T, got, want logFiles) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPrintedLogsHaveTheBytesOfTheTFile(t *testing.T) {
	const run = "../../../testdata/runs/combine-bad/"
	const application = "application_1798302186441_0006"
	want, err1 := walk(run+"logs", application)
	got, err2 := walk(run+"yarn-logs.txt.gz", application)
	if err := errors.Join(err1, err2); err != nil || len(want) == 0 {
		t.Fatalf("got %v and %d logs", err, len(want))
	}
	wantLogs(t, got, want)
}

func TestEndsOfPrintedLogs(t *testing.T) {
	const container = "container_1_0001_01_000002"
	long := strings.Repeat("x", 3*bufferSize)
	for name, c := range map[string]struct {
		length        int
		printed, want string
	}{
		"empty":           {0, "\nEnd of LogType:stderr\n", ""},
		"no last newline": {2, "ab\nEnd of LogType:stderr\n", "ab"},
		"with -size":      {9, "ab\nEnd of LogType:stderr\n", "ab"},
		"Hadoop 2":        {3, "ab\nEnd of LogType:stderr\n", "ab\n"},
		"Hadoop 2, cut":   {2, "abEnd of LogType:stderr\n", "ab"},
		"progress bar":    {4, "a\rb\n\nEnd of LogType:stderr\n", "a\rb\n"},
		"quoted heading":  {10, "LogType:x\n\nEnd of LogType:stderr\n", "LogType:x\n"},
		"long line":       {len(long), long + "\nEnd of LogType:stderr\n", long},
	} {
		text := fmt.Appendf(nil, "Container: %s\nLogType:stderr\nLogLength:%d\nLogContents:\n%s", container, c.length, c.printed)
		logs, err := walkData(t, text)
		if got, ok := logs[container+"/stderr"]; err != nil || !ok || got != c.want {
			t.Errorf("%s: got %.50q and %v", name, got, err)
		}
	}
}

// TestIndexedLogs in conformance/yarn wrote testdata/*.ifile. indexedLogs returns what they hold of some containers.
func indexedLogs(numbers ...int) logFiles {
	logs := logFiles{}
	for _, n := range numbers {
		container := fmt.Sprintf("container_e07_1_0001_01_%06d", n)
		logs[container+"/stdout"] = ""
		logs[container+"/syslog"] = strings.Repeat("a line of "+container+"\n", 3)
	}
	return logs
}

func TestIFile(t *testing.T) {
	for _, name := range []string{"plain", "gz", "rolled", "rolled-gz"} {
		logs, err := walk("testdata/"+name+".ifile", "application_1_0001")
		if err != nil {
			t.Error(err)
		}
		wantLogs(t, logs, indexedLogs(1, 2, 3))
	}
}

func TestIFileOfAnotherApplication(t *testing.T) {
	for _, name := range []string{"plain", "rolled"} {
		_, err := walk("testdata/"+name+".ifile", "application_1_0002")
		wantError(t, err, "has no logs of application_1_0002; it has those of application_1_0001")
	}
}

func TestCutIFileGivesItsWholeUploads(t *testing.T) {
	data := readFile(t, "testdata/rolled.ifile")
	marker := data[:markerSize]
	for size := markerSize; size < len(data); size += 29 {
		cut := data[:size]
		uploads, end := bytes.Count(cut, marker)-1, bytes.LastIndex(cut, marker)+markerSize
		logs, err := walkData(t, cut)
		wantLogs(t, logs, indexedLogs([]int{1, 2}[:uploads]...))
		if uploads == 0 || end < size {
			wantError(t, err, fmt.Sprintf("offset %d: expected an upload that ends with its index (IFile)", end))
		}
	}
}

func TestDamagedIFile(t *testing.T) {
	const javaMagic, zlibHeader = "\xac\xed\x00\x05", "\x78\x9c"
	for name, c := range map[string]struct {
		file   string
		offset func(data string) int // of the byte that is changed
		want   string
		left   int
	}{
		"last index": {"rolled", func(data string) int { return strings.LastIndex(data, javaMagic) },
			"expected an index (IFile), found other bytes", 4},
		"its length": {"rolled", func(data string) int { return len(data) - ifileTrailer },
			"expected the length of an index", 4},
		"first log": {"gz", func(data string) int { return strings.Index(data, zlibHeader) },
			"offset 32: expected a compressed block, found damaged data", 5},
	} {
		data := readFile(t, "testdata/"+c.file+".ifile")
		data[c.offset(string(data))] ^= 0xff
		logs, err := walkData(t, data)
		wantError(t, err, c.want)
		if len(logs) != c.left {
			t.Errorf("%s: got %d logs, want %d", name, len(logs), c.left)
		}
	}
}

func TestIFileWithLZO(t *testing.T) {
	_, err := walkData(t, bytes.ReplaceAll(readFile(t, "testdata/plain.ifile"), []byte("none"), []byte("lzop")))
	wantError(t, err, `an IFile with the compression "lzop". Save them as text`)
	wantError(t, err, `yarn logs -applicationId application_1_0001 -appOwner USER`) // the owner's name needs quotes
}
