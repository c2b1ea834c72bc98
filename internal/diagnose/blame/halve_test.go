//go:build unix

package blame_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestRun(t *testing.T) {
	for name, c := range map[string]struct {
		command, outcome string
		want             []string
	}{
		"several":     {"! grep -Eq '^(0|31|63),'", "passes without 3 records", []string{"0", "31", "63"}},
		"two records": {`[ "$(grep -Ec '^(5|50),')" != 2 ]`, "needs more than one record", nil},
		"never":       {"true", "does not repeat", nil},
		"once":        {`[ -e "$MARK" ] || { : >"$MARK"; false; }`, "does not repeat", nil},
		"by chance":   {`echo >>"$MARK"; n=$(($(wc -l <"$MARK"))); [ $n != 1 ] && [ $n != 9 ]`, "does not repeat", nil},
		"no input":    {"echo no module >&2; exit 3", "no input at all it ends with exit status 3: no module", nil},
	} {
		t.Setenv("MARK", filepath.Join(t.TempDir(), "mark"))
		got := search(t, write(t, t.TempDir(), "a.csv", orders(0, 64)), "--run", c.command)
		var ids []string
		for _, s := range got.Suspects {
			id, _, _ := strings.Cut(string(*s.Record), ",")
			ids = append(ids, id)
		}
		if !slices.Equal(ids, c.want) || !strings.Contains(got.Tried[1], c.outcome) {
			t.Errorf("%s: got %s", name, shown(got))
		}
	}
}

func TestRunsForAMillionRecords(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("MARK", filepath.Join(dir, "mark"))
	path := write(t, dir, "a.txt", strings.Repeat("a\n", 765_432)+"b\n"+strings.Repeat("a\n", 234_567))
	got := search(t, path, "--run", `echo >>"$MARK"; ! grep -q b`)
	runs, err := os.ReadFile(os.Getenv("MARK"))
	must(t, err)
	if len(got.Suspects) != 1 || *got.Suspects[0].Offset != 2*765_432 || len(runs) > 25 {
		t.Errorf("%d runs: %s", len(runs), shown(got))
	}
}

func TestHangIsEndedWithItsChildren(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	t.Setenv("PIPE", pipe)
	must(t, syscall.Mkfifo(pipe, 0o600))
	children, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer func() { _ = children.Close() }()
	const hang = `if grep -q b; then (echo up; sleep 60) >"$PIPE" & wait; fi`
	got := search(t, write(t, dir, "a.txt", "a\nb\n"), "--run-limit", "1s", "--run", hang)
	if len(got.Suspects) != 1 || *got.Suspects[0].Record != "b" || !strings.Contains(got.Suspects[0].Message, "does not end") {
		t.Errorf("got %s", shown(got))
	}
	// The pipe ends only when no child has it open.
	_ = children.SetReadDeadline(time.Now().Add(5 * time.Second)) // where there are no deadlines, the read fails at once
	if text, err := io.ReadAll(children); err != nil || len(text) == 0 {
		t.Errorf("the children wrote %q: %v", text, err)
	}
}
