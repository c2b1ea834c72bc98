//go:build conformance && linux

// Package yarn holds splittool's history to Hadoop's own parser, and to jobs on a real YARN cluster.
// It needs Java 17, Maven and unshare(1).
package yarn

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// toolsVariable names the directory with the splittool binary. It is set only inside the namespaces.
const toolsVariable = "SPLITTOOL_TEST_TOOLS"

// TestMain builds everything, and then runs the tests again in namespaces of their own. There the
// only network is loopback, and no container outlives the tests.
func TestMain(m *testing.M) {
	if os.Getenv(toolsVariable) == "" {
		if err := buildAndIsolate(); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := startLoopback(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func buildAndIsolate() error {
	tools, err := os.MkdirTemp("", "yarn")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(tools) }()
	for _, args := range [][]string{
		{"go", "build", "-o", tools, "splittool"},
		{"mvn", "-B", "-q", "compile"},
		{"mvn", "-B", "-q", "-f", "spark", "compile"},
		{"mvn", "-B", "-q", "-f", "../../replay", "package"},
	} {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", args, err, out)
		}
	}
	// The shell stays as process 1, to collect the processes that lose their parent.
	args := strings.Fields("--map-root-user --net --uts --pid --kill-child --mount-proc sh -c")
	cmd := exec.Command("unshare", append(append(args, `"$@"; exit $?`, "sh"), os.Args...)...)
	cmd.Env = append(os.Environ(), toolsVariable+"="+tools, "PATH="+tools+":"+os.Getenv("PATH"))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func startLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up, so this is not a new network namespace", i.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	request, _ := unix.NewIfreq("lo")
	request.SetUint16(unix.IFF_UP)
	err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	return errors.Join(err, unix.Close(socket), unix.Sethostname([]byte("localhost")))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func absolute(t *testing.T, name string) string {
	t.Helper()
	name, err := filepath.Abs(name)
	must(t, err)
	return name
}

// java returns the command that runs a class of src/main/java.
func java(classPath, class string, args ...string) *exec.Cmd {
	flags := []string{"-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8",
		"--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", classPath, "splittool.yarn." + class}
	return exec.Command("java", append(flags, args...)...)
}

// output runs a command that has to succeed.
func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// A cluster is a running splittool.yarn.Cluster.
type cluster struct {
	dir      string
	commands io.Writer
	answers  *bufio.Scanner
}

// startCluster also makes the cluster's configuration that of this process and its children.
func startCluster(t *testing.T) *cluster {
	t.Helper()
	dir := t.TempDir()
	// The logs show the class path, and some become fixtures. The link keeps this checkout's path out.
	must(t, os.Symlink(absolute(t, "."), dir+"/yarn"))
	classPath := fmt.Sprintf("%[1]s/conf:%[1]s/target/classes:%[1]s/target/lib/hadoop/*", dir+"/yarn")
	launcher, err := exec.LookPath("java")
	must(t, err)
	launcher, err = filepath.EvalSymlinks(launcher)
	must(t, err)
	t.Setenv("JAVA_HOME", filepath.Dir(filepath.Dir(launcher)))
	t.Setenv("HADOOP_CONF_DIR", absolute(t, "conf"))
	t.Setenv("HADOOP_USER_NAME", "etl")
	t.Setenv("CLUSTER_DIR", dir)
	t.Setenv("CLUSTER_CLASSPATH", classPath)

	cmd := java(classPath, "Cluster")
	var logged bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &logged
	cmd.Env = append(cmd.Environ(), "PATH=/usr/bin:/bin")
	commands, err := cmd.StdinPipe()
	must(t, err)
	answers, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		if err := errors.Join(commands.Close(), cmd.Wait()); err != nil || t.Failed() {
			t.Errorf("java: %v; the end of its log:\n%s", err, logged.Bytes()[max(0, logged.Len()-4000):])
		}
	})
	return &cluster{dir, commands, bufio.NewScanner(answers)}
}

func (c *cluster) do(t *testing.T, command ...string) string {
	t.Helper()
	_, err := fmt.Fprintln(c.commands, strings.Join(command, "\t"))
	must(t, err)
	if !c.answers.Scan() {
		t.Fatalf("the cluster ended during %q", command)
	}
	return c.answers.Text()
}
