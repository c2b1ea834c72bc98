//go:build conformance

package cluster

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"testing"
)

// leaveOpen writes a file, flushes it at the given offsets, and does not close it.
func (c *cluster) leaveOpen(t *testing.T, name string, content []byte, blockSize int, flushes ...int) {
	t.Helper()
	local := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(local, content, 0o600))
	command := []string{"leave-open", local, name, strconv.Itoa(blockSize)}
	for _, offset := range flushes {
		command = append(command, strconv.Itoa(offset))
	}
	c.do(t, command...)
}

// numberedLines returns size bytes, in lines of 10 that never repeat.
func numberedLines(size int) (lines []byte) {
	for i := range size / 10 {
		lines = fmt.Appendf(lines, "%9d\n", i)
	}
	return lines
}

func openFiles(t *testing.T, c *cluster, _ string) {
	t.Run("Plain", func(t *testing.T) { c.wantOpenFilesRead(t, c.client(), "/open", nameService...) })
	t.Run("Encrypted", func(t *testing.T) {
		c.do(t, "key", "create", "open")
		c.do(t, "dfs", "-mkdir", "/openzone")
		c.do(t, "crypto", "-createZone", "-keyName", "open", "-path", "/openzone")
		c.wantOpenFilesRead(t, c.client(), "/openzone", nameService...)
	})
}

// wantOpenFilesRead compares history and cat with what Hadoop's client reads, on files that are
// longer than the name node lists them.
func (c *cluster) wantOpenFilesRead(t *testing.T, env client, dir string, roots ...string) {
	const block = 1 << 20
	const jhist = "job_1798302186441_0005_1.jhist"
	events := readFile(t, "../../testdata/runs/killed-by-yarn/staging", jhist)
	for _, file := range []struct {
		name    string
		content []byte
		flushes []int
		listed  int // the name node learns a block's length at its first flush, and when it is full
	}{
		{jhist, events, []int{10_000, len(events)}, 10_000},
		{"flushed-twice", numberedLines(5000), []int{1005, 5000}, 1005},
		{"first-block-new", numberedLines(100_000), nil, 0},
		{"last-block-new", numberedLines(block + 100_000), nil, block},
	} {
		t.Run(file.name, func(t *testing.T) {
			name := path.Join(dir, file.name)
			c.leaveOpen(t, name, file.content, block, file.flushes...)
			local := filepath.Join(t.TempDir(), file.name)
			c.do(t, "dfs", "-get", name, local)
			read := readFile(t, filepath.Dir(local), file.name)
			listed := c.do(t, "dfs", "-stat", "%b", name)
			if listed != strconv.Itoa(file.listed) || len(read) <= file.listed || !bytes.HasPrefix(file.content, read) {
				t.Fatalf("Hadoop lists %s bytes and reads %d; want %d, and more", listed, len(read), file.listed)
			}
			for _, root := range roots {
				if file.name == jhist {
					env.wantAsLocal(t, root+name, local, 0, "history", "--json")
					continue
				}
				// All of it, the listed part with the line that crosses its end, and the unlisted part.
				for _, r := range [][2]int{{0, len(read)}, {0, file.listed + 1}, {file.listed + 100, len(read)}} {
					part := fmt.Sprintf(":%d+%d", r[0], r[1]-r[0])
					env.wantAsLocal(t, root+name+part, local+part, 0, "cat")
				}
			}
		})
	}
}
