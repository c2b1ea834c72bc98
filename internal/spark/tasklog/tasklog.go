// Package tasklog finds, in the logs of Spark's executors and driver, which tasks ran and which ranges were read.
package tasklog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"splittool/format"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// Logs are what some logs of one application say.
type Logs struct {
	Application string           // its id, if a log gives it
	AppAttempt  int              // if set, the containers of the application's other attempts are passed over
	Attempts    map[int]*Attempt // by TID
	Sightings   []Sighting       // in the order of each log
	GaveUp      *Attempt         // the stage and index of the first task that made its job fail

	kept int
}

// An Attempt is one try at a task.
type Attempt struct {
	Stage, Index int
	Partition    int  // run.Unknown without the driver's log
	Rerun        bool // of a later attempt of its stage, in which the index is not the partition
	State, Error string
	Host         string
	Whole        bool // one log has both its start and its end, and so all that it logged
}

// A Sighting is a line that names some input.
//
// Most such lines name no task, and those of tasks that run together are mixed. So all that the line shows is that
// one of the tasks which were running on its executor read that input.
type Sighting struct {
	Ranges  []format.Range
	Text    string // if it is no range of a file
	IsSplit bool   // of a Hadoop RDD, and not of Spark SQL
	Running []int  // their TIDs; nil if the log lacks its start, so that any task may have run
}

const (
	maxKept    = 256 << 20
	maxError   = 64 << 10
	maxRunning = 512 // with more, the log must have lost the ends of tasks
)

var (
	taskName = textfile.Pattern(`^(\d{1,9})\.\d+ in stage (\d{1,9})\.\d+ \(TID (\d{1,9})(?:\) \(|, |\))([^,) ]*)(?:.*?, partition (\d{1,9}))?`)
	anyTID   = textfile.Pattern(`\(TID (\d{1,9})\)|worker for task (\d{1,9})\]`)
	aborting = textfile.Pattern(`Task (\d{1,9}) in stage (\d{1,9})\.0 failed \d+ times; aborting job`)
	appID    = textfile.Pattern(`\b(?:application_\d+_\d+|app-\d{14}-\d+|local-\d{13}|spark-[0-9a-f]{32})\b`)

	// The start of a message, which ends the trace before it. A database's error may say ERROR anywhere.
	newMessage = textfile.Pattern(`^\W?(?:\d\d/\d\d/\d\d|\d{4}-\d\d-\d\d|(?:TRACE|DEBUG|INFO|WARN|ERROR)\b)|` +
		`^\S.*(?:\b(?:DEBUG|INFO|WARN)\b|Exception in task )`)

	// What kubectl logs puts before every line with --prefix and --timestamps, also before those of a trace.
	podPrefix = textfile.Pattern(`^(?:\[pod/\S+\] )?(?:\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}(?:Z|[+-][\d:]{5}) )?`)
)

// taskEvents are the words before a task's name, with what they say of it.
var taskEvents = []struct {
	words, state string
	byExecutor   bool
}{
	{"Running task ", "", true}, {"Starting task ", "", false},
	{"Finished task ", run.Succeeded, true}, {"Exception in task ", run.Failed, true}, {"Lost task ", run.Failed, false},
	{"Executor killed task ", run.Killed, true}, {"Executor interrupted and killed task ", run.Killed, true},
}

// A scanner reads the lines of one log.
type scanner struct {
	*Logs
	running  []int
	hasStart bool     // the log is there from its executor's start
	failing  *Attempt // whose error goes on in the next line
	trace    []byte
}

// Scan adds what one log says. It may be plain text, or structured as JSON.
func (l *Logs) Scan(log io.Reader) error {
	if l.Attempts == nil {
		l.Attempts = map[int]*Attempt{}
	}
	s := &scanner{Logs: l}
	defer s.endError()
	var lines textfile.Lines
	for lines.Reset(log); l.kept <= maxKept; {
		line, err := lines.Next()
		if line.Whole { // a part would be a wrong range
			s.addLine(line.Text)
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return errors.New("stopped after 256 MiB of ranges and errors")
}

func (s *scanner) addLine(line []byte) {
	if bytes.HasPrefix(line, []byte("[pod/")) || len(line) > 30 && line[10] == 'T' {
		line = line[len(podPrefix().Find(line)):]
	}
	if at := bytes.Index(line[:min(len(line), 64)], []byte(`{"ts":`)); at >= 0 {
		s.addStructured(line[at:])
		return
	}
	if s.failing != nil && !newMessage().Match(line[:min(len(line), 200)]) {
		if len(s.trace) < maxError {
			s.trace = append(append(s.trace, line...), '\n')
		}
		return
	}
	s.endError()
	s.add(line, nil)
}

func (s *scanner) addStructured(line []byte) {
	var entry struct {
		Message string `json:"msg"`
		Context struct {
			Task string `json:"task_name"`
		} `json:"context"`
		Exception struct {
			Class   string `json:"class"`
			Message string `json:"msg"`
		} `json:"exception"`
	}
	if json.Unmarshal(line, &entry, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) != nil {
		return
	}
	s.add([]byte(entry.Message), []byte(entry.Context.Task))
	if s.failing != nil && entry.Exception.Class != "" {
		s.trace = fmt.Appendf(nil, "%s: %.*s", entry.Exception.Class, maxError, entry.Exception.Message)
	}
	s.endError()
}

func (s *scanner) endError() {
	if s.failing != nil {
		s.failing.Error = cmp.Or(s.failing.Error, strings.TrimSpace(string(s.trace)))
		s.kept += len(s.trace)
	}
	s.failing, s.trace = nil, s.trace[:0]
}

// add takes in one message, with whatever comes before it on its line. context may name its task.
func (s *scanner) add(line, context []byte) {
	head := line[:min(len(line), 400)] // the time, level, thread and class come first
	if seen, at, ok := sightingIn(line, head); ok {
		seen.Running = s.whoRead(slices.Concat(context, head[:at]))
		s.Sightings, s.kept = append(s.Sightings, seen), s.kept+len(line)
		return
	}
	s.hasStart = s.hasStart || bytes.Contains(head, []byte("Starting executor ID "))
	if s.Application == "" && bytes.Contains(head, []byte("pp")) {
		s.Application = string(appID().Find(head))
	}
	if bytes.Contains(head, []byte(" in stage ")) {
		s.addTaskEvent(line, head)
		if s.GaveUp == nil && bytes.Contains(head, []byte("; aborting job")) {
			if m := aborting().FindSubmatch(head); m != nil {
				s.GaveUp = &Attempt{Stage: number(m[2]), Index: number(m[1])}
			}
		}
	}
}

// whoRead returns the tasks that may have logged a line, given what comes before its input.
func (s *scanner) whoRead(before []byte) []int {
	if m := anyTID().FindSubmatch(before); m != nil {
		return []int{number(slices.Concat(m[1], m[2]))}
	}
	if !s.hasStart || len(s.running) == 0 || len(s.running) > maxRunning {
		return nil
	}
	s.kept += 8 * len(s.running)
	return slices.Clone(s.running)
}

func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return n
}

func (s *scanner) addTaskEvent(line, head []byte) {
	for _, kind := range taskEvents {
		before, _, found := bytes.Cut(head, []byte(kind.words))
		if !found || bytes.Contains(before, []byte(" failed ")) || bytes.Contains(before, []byte("reason: ")) {
			continue // it only quotes another line
		}
		rest := line[len(before)+len(kind.words):]
		m := taskName().FindSubmatch(rest[:min(len(rest), 300)])
		if m == nil {
			return
		}
		tid := number(m[3])
		if s.Attempts[tid] == nil {
			s.Attempts[tid], s.kept = &Attempt{Stage: number(m[2]), Index: number(m[1]), Partition: run.Unknown}, s.kept+128
		}
		a := s.Attempts[tid]
		a.Rerun = !bytes.Contains(m[0], []byte(".0 (TID "))
		if len(m[5]) > 0 && kind.state == "" { // an error may speak of any partition
			a.Partition, a.Host = number(m[5]), string(m[4])
		}
		// In local mode the driver's lines are in the same log. It says "Finished" later than the executor does.
		if at := slices.Index(s.running, tid); kind.state == "" && kind.byExecutor {
			s.running = append(s.running, tid)
		} else if at >= 0 && kind.byExecutor {
			s.running, a.Whole = slices.Delete(s.running, at, at+1), s.hasStart
		}
		state := kind.state
		if _, reason, _ := bytes.Cut(rest, []byte(": ")); bytes.HasPrefix(reason, []byte("TaskKilled")) {
			state = run.Killed
		} else if state == run.Failed {
			s.failing, s.trace = a, append(append(s.trace, reason...), '\n')
		}
		a.State = cmp.Or(a.State, state)
		return
	}
}
