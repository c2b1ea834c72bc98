// Package conformance puts the same questions to splittool and to real Hadoop. The tests that need
// Java are behind the build tag conformance; README.md says how to run them.
package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	// The tests reach this only through the binary, which go test's cache of results cannot see.
	_ "splittool/internal/cli"
)

const testdata = "../testdata"

// tool is the splittool that TestMain built.
var tool string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		log.Fatal(err)
	}
	tool = filepath.Join(dir, "splittool.exe")
	out, err := exec.Command("go", "build", "-o", tool, "splittool").CombinedOutput()
	if err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
}

type outcome struct {
	status         int
	stdout, stderr []byte
}

func try(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(tool, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.Bytes(), stderr.Bytes()}
}

// splittool returns the output of a command that has to succeed.
func splittool(t *testing.T, args ...string) []byte {
	t.Helper()
	got := try(t, args...)
	if got.status != 0 {
		t.Fatalf("splittool %q: exit status %d\n%s%s", args, got.status, got.stdout, got.stderr)
	}
	return got.stdout
}

// decodeAll reads a series of JSON values, keeping every digit of their numbers.
func decodeAll[T any](t *testing.T, data []byte) []T {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var values []T
	for {
		var value T
		err := decoder.Decode(&value)
		if err == io.EOF {
			return values
		}
		must(t, err)
		values = append(values, value)
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
