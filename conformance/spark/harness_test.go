//go:build conformance

// Package spark compares splittool with a real Spark in local mode. It needs Java 17 and Maven.
package spark

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	// Imported so that a change to splittool discards go test's cached results.
	_ "splittool/internal/cli"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "spark")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "splittool")
	err = errors.Join(build("go", "build", "-o", binary, "splittool"), build("mvn", "-B", "-q", "compile"))
	if err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func build(tool string, args ...string) error {
	cmd := exec.Command(tool, args...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", cmd, err, out)
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// splittool runs the command with no Hadoop configuration. The error is its exit status, if not 0.
func splittool(args ...string) (stdout []byte, stderr string, err error) {
	cmd := exec.Command(binary, args...)
	var messages bytes.Buffer
	cmd.Env, cmd.Stderr = []string{"TZ=UTC"}, &messages
	stdout, err = cmd.Output()
	return stdout, messages.String(), err
}

// A request is what splittool.spark.Main reads.
type request struct {
	Op        string            `json:"op"`
	Settings  map[string]string `json:"settings"`
	Paths     []string          `json:"paths"`
	Words     []string          `json:"words"`
	Options   map[string]string `json:"options,omitempty"`
	Source    string            `json:"source,omitempty"`
	Recursive bool              `json:"recursive"`
	Codec     string            `json:"codec"`
	From      string            `json:"from"`
	To        string            `json:"to"`
}

// A jvm is a running splittool.spark.Main.
type jvm struct {
	requests *json.Encoder
	answers  *json.Decoder
}

func startSpark(t *testing.T) *jvm {
	t.Helper()
	dir := t.TempDir()
	jars, err := os.ReadFile("target/classpath")
	must(t, err)
	classes, err := filepath.Abs("target/classes")
	must(t, err)
	// Given its own hosts file, Java finds this machine on loopback and asks no name server.
	machine, err := os.Hostname()
	must(t, err)
	hosts := filepath.Join(dir, "hosts")
	must(t, os.WriteFile(hosts, fmt.Appendln(nil, "127.0.0.1 localhost", machine), 0o600))

	java := exec.Command("java", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8",
		"--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "--add-opens=java.base/java.nio=ALL-UNNAMED",
		"--add-opens=java.base/java.lang.invoke=ALL-UNNAMED", "--add-opens=java.base/java.util=ALL-UNNAMED",
		"-Djdk.net.hosts.file="+hosts, "-Djava.io.tmpdir="+dir,
		"-cp", classes+string(os.PathListSeparator)+string(jars), "splittool.spark.Main")
	var logged bytes.Buffer
	java.Dir, java.Env, java.Stderr = dir, []string{"SPARK_LOCAL_IP=127.0.0.1", "PATH=" + os.Getenv("PATH")}, &logged
	requests, err := java.StdinPipe()
	must(t, err)
	answers, err := java.StdoutPipe()
	must(t, err)
	must(t, java.Start())
	t.Cleanup(func() {
		if err := errors.Join(requests.Close(), java.Wait()); err != nil {
			t.Errorf("java: %v; the end of its log:\n%s", err, logged.Bytes()[max(0, logged.Len()-8000):])
		}
	})
	return &jvm{json.NewEncoder(requests), json.NewDecoder(bufio.NewReader(answers))}
}

// ask decodes Spark's answer into result. The error is the exception that Spark threw.
func (j *jvm) ask(t *testing.T, r request, result any) error {
	t.Helper()
	must(t, j.requests.Encode(r))
	answer := struct {
		Result any
		Error  string
	}{Result: result}
	must(t, j.answers.Decode(&answer))
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	return nil
}
