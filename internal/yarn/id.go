// Package yarn reads the ids of applications, jobs and tasks. Its folder logs reads their containers' logs.
package yarn

import (
	"fmt"
	"strconv"
	"strings"

	"splittool/internal/textfile"
)

// An ID names a job, and perhaps one of its tasks and attempts.
type ID struct {
	Cluster string // the resource manager's start time, or "local123"; empty for a bare "m_000007"
	Number  int    // of the job on that cluster
	Type    byte   // 'm' or 'r'; 0 if the id names no task
	Task    int
	Attempt int // -1 if the id names none
}

var idPattern = textfile.Pattern(`^(?:` +
	`(?:job|application|appattempt|container(?:_e\d+)?)_([a-z]*\d+)_(\d{1,9})(?:_\d+){0,2}|` +
	`(?:(?:task|attempt)_([a-z]*\d+)_(\d{1,9})_)?([mr])_(\d{1,9})(?:_(\d{1,9}))?)$`)

// TrimPasted removes the quotes and punctuation that come along when a word is copied from a log.
func TrimPasted(word string) string { return strings.Trim(word, " \t\r\n,:;.[]()'\"") }

// ParseID reads the id of a job, application, container, task or attempt, in any letter case,
// or the short form "m_000007".
func ParseID(word string) (id ID, ok bool) {
	m := idPattern().FindStringSubmatch(strings.ToLower(TrimPasted(word)))
	if m == nil {
		return ID{}, false
	}
	id = ID{Cluster: m[1] + m[3], Attempt: -1}
	id.Number, _ = strconv.Atoi(m[2] + m[4])
	if m[5] != "" {
		id.Type = m[5][0]
		id.Task, _ = strconv.Atoi(m[6])
	}
	if m[7] != "" {
		id.Attempt, _ = strconv.Atoi(m[7])
	}
	return id, true
}

// Job returns the id of the job: "job_1766620800000_0002".
func (id ID) Job() string { return fmt.Sprintf("job_%s_%04d", id.Cluster, id.Number) }

// Application returns the id by which YARN knows the job.
func (id ID) Application() string { return fmt.Sprintf("application_%s_%04d", id.Cluster, id.Number) }

// parseMapTask reads the index of a map task, from a number or from any id that names the task.
func parseMapTask(word string) (int, error) {
	word = strings.ReplaceAll(TrimPasted(word), " ", "")
	if index, err := strconv.Atoi(word); err == nil && index >= 0 {
		return index, nil
	}
	id, ok := ParseID(word)
	switch {
	case !ok || id.Type == 0:
		return 0, fmt.Errorf("expected an index, a range such as 3-9, or a map task's or attempt's id, found %q", word)
	case id.Type == 'r':
		return 0, fmt.Errorf("%s is a reduce task, and only map tasks read splits", word)
	}
	return id.Task, nil
}
