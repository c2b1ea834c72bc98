//go:build conformance && linux

package yarn

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/store"
	"splittool/internal/yarn"
	"splittool/internal/yarn/logs"
)

// logFiles holds the text of each log, by "container/name".
type logFiles map[string]string

func (logFiles) Wants(string) bool { return true }

func (f logFiles) Visit(container, name string, log io.Reader) error {
	text, err := io.ReadAll(log)
	f[container+"/"+name] += string(text)
	return err
}

// TestIndexedLogs gives logs to YARN's writer of the indexed format, and reads the same bytes back.
func TestIndexedLogs(t *testing.T) {
	from, want := t.TempDir(), logFiles{}
	var containers []string
	for i := range 3 {
		container := fmt.Sprintf("container_e07_1_0001_01_%06d", i+1)
		containers = append(containers, container)
		want[container+"/stdout"] = ""
		want[container+"/syslog"] = strings.Repeat("a line of "+container+"\n", 3)
	}
	for name, text := range want {
		write(t, filepath.Join(from, "application_1_0001", name), []byte(text))
	}
	id, _ := yarn.ParseID("application_1_0001")
	all := strings.Join(containers, ",")
	for name, args := range map[string][]string{
		"plain":     {"none", all},
		"gz":        {"gz", all},
		"rolled":    {"none", containers[0], containers[1], containers[2]},
		"rolled-gz": {"gz", containers[0], containers[1], containers[2]},
	} {
		to, got := t.TempDir(), logFiles{}
		output(t, java("target/classes:target/lib/hadoop/*", "IndexedLogs", append([]string{from, to}, args...)...))
		must(t, logs.Walk(store.Local(to), logs.Application{ID: id}, got))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
		files, _ := filepath.Glob(to + "/dn1_*")
		if len(files) != 1 {
			t.Fatalf("%s: YARN wrote %q", name, files)
		}
		if *update {
			write(t, "../../internal/yarn/logs/testdata/"+name+".ifile", read(t, files[0]))
		}
	}
}
