package tasklog

import (
	"bytes"
	"io"

	"splittool/internal/textfile"
)

// What the JVM and Hadoop write to any container's stderr.
var chatter = textfile.Pattern(`^(?:log4j:|SLF4J:|WARNING: |Picked up |reporter:|(?:OpenJDK|Java HotSpot).* VM warning|\s*$)`)

// readStderr keeps the last lines of a container that failed. A Streaming mapper's own error is there.
func (c *collector) readStderr(in *container, log io.Reader) error {
	const most, longest = 20, 1000
	var last [][]byte
	for c.lines.Reset(log); in.failed; {
		line, err := c.lines.Next()
		if !chatter().Match(line.Text) {
			last = append(last[max(len(last)-most+1, 0):], bytes.Clone(line.Text[:min(len(line.Text), longest)]))
		}
		if err != nil { // the walk reports any damage
			in.Stderr = c.keepError(bytes.Join(last, []byte("\n")))
			break
		}
	}
	return nil
}
