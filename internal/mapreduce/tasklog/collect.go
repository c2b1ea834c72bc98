package tasklog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"splittool/internal/mapreduce/jhist"
	"splittool/internal/run"
	"splittool/internal/textfile"
	"splittool/internal/yarn"
)

// maxKept limits all the text that is kept, since compressed logs can hold far more than their size.
const maxKept = 256 << 20

// A container is what has been found for one container. Its files may come in any order.
type container struct {
	Log
	isMaster, failed bool

	// Which attempt ran in it, from the best source to the worst.
	byHistory, byScript, byMaster string
}

func (c *container) attempt() string { return cmp.Or(c.byHistory, c.byScript, c.byMaster) }

// A collector gathers the logs of one job.
type collector struct {
	id yarn.ID

	containers map[string]*container
	uber       map[string]Log    // by attempt, for tasks that ran inside the master
	errors     map[string]string // many attempts fail with the same stack trace
	kept       int
	lines      textfile.Lines
}

func newCollector(job *jhist.History) *collector {
	id, _ := yarn.ParseID(job.ID)
	c := &collector{
		id:         id,
		containers: map[string]*container{},
		uber:       map[string]Log{},
		errors:     map[string]string{},
	}
	for _, task := range job.Tasks {
		for _, attempt := range task.Attempts {
			c.containers[attempt.Container] = &container{byHistory: attempt.ID, failed: attempt.State == run.Failed}
		}
	}
	// In an uber job, every attempt names a master's container.
	for _, master := range job.Masters {
		c.containers[master.Container] = &container{isMaster: true}
	}
	return c
}

func (c *collector) owns(id yarn.ID) bool {
	return id.Cluster == c.id.Cluster && id.Number == c.id.Number
}

// container returns the container of a name, or nil if it is not one of the job's.
func (c *collector) container(name string) *container {
	if !strings.HasPrefix(name, "container_") {
		return nil
	}
	if id, ok := yarn.ParseID(name); !ok || !c.owns(id) {
		return nil
	}
	if c.containers[name] == nil {
		c.containers[strings.Clone(name)] = &container{}
		c.kept += len(name) + 128 // about the size of the entry
	}
	return c.containers[name]
}

// attemptID returns word if it names an attempt of the job, or else "".
func (c *collector) attemptID(word []byte) (id string, isMap bool) {
	parsed, ok := yarn.ParseID(string(word))
	if !ok || parsed.Attempt < 0 || !c.owns(parsed) {
		return "", false
	}
	return string(word), parsed.Type == 'm'
}

func (c *collector) keepSplit(text []byte) string {
	c.kept += len(text)
	return string(text)
}

func (c *collector) keepError(text []byte) string {
	kept, ok := c.errors[string(text)]
	if !ok {
		kept = string(text)
		c.errors[kept] = kept
		c.kept += len(text)
	}
	return kept
}

func (c *collector) full() bool { return c.kept > maxKept }

func (c *collector) logs() map[string]Log {
	logs := c.uber
	// In order, so that logs which contradict each other give the same answer each time.
	for _, name := range slices.Sorted(maps.Keys(c.containers)) {
		found := c.containers[name]
		attempt := found.attempt()
		if found.isMaster || attempt == "" || found.Log == (Log{}) {
			continue
		}
		if _, taken := logs[attempt]; !taken || found.byHistory != "" {
			logs[attempt] = found.Log
		}
	}
	return logs
}
