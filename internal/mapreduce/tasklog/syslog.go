package tasklog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/textfile"
)

const (
	launchScript = "launch_container.sh"
	uberThread   = "[uber-SubtaskRunner]"

	maxError  = 64 << 10 // the rest of a stack trace is dropped
	maxPrefix = 256      // of a line's time, level, thread, class and first words
)

var (
	attemptPattern  = textfile.Pattern(`attempt_\w+?_\d+_[mr]_\d+_\d+`)
	launchPattern   = textfile.Pattern(`YarnChild \S+ \d+ (attempt_\w+) `)
	levelPattern    = textfile.Pattern(`(?:^|[\s\[])(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)[\s\]:]`)
	assignedPattern = textfile.Pattern(`Assigned container (container_\w+) to (attempt_\w+)$`)

	// What YarnChild and LocalContainerLauncher log before the exception that ends a task.
	errorPattern = textfile.Pattern(`(?:YarnChild|LocalContainerLauncher)\W.*?` +
		`(?:(?:Exception|Error) running (?:child|local \(uberized\) 'child') : |FSError from child)`)
)

// Wants reports whether a container's file of this name is read.
func (c *collector) Wants(name string) bool {
	number, rolled := strings.CutPrefix(name, "syslog.")
	return !c.full() && (name == "syslog" || name == "stderr" || name == launchScript || rolled && strings.Trim(number, "0123456789") == "")
}

// Visit reads one of a container's files.
func (c *collector) Visit(container, name string, log io.Reader) error {
	if name == "stderr" {
		return c.readStderr(c.container(container), log)
	}
	s := &scanner{collector: c, in: c.container(container), isScript: name == launchScript}
	c.lines.Reset(log)
	for {
		l, err := c.lines.Next()
		if l.Size > 0 {
			s.add(l)
		}
		if err != nil || c.full() {
			s.cut = s.cut || err != io.EOF // a split may have had more lines
			s.endMessage()
			return s.err
		}
	}
}

type messageKind int

const (
	noMessage messageKind = iota
	splitMessage
	errorMessage
)

// A scanner reads the lines of one file of a container.
type scanner struct {
	*collector
	in       *container
	isScript bool
	err      error

	// The message that is being read, which may have more lines.
	kind    messageKind
	text    []byte
	offset  int64
	dated   bool // its first line starts with a date, so the next message's does too
	leveled bool // or else it may have a level, such as INFO
	cut     bool
	inUber  bool

	pending Log // what the uber thread has logged since it last named an attempt
}

func (s *scanner) add(l textfile.Line) {
	if s.isScript {
		s.addScript(l.Text)
		return
	}
	if s.kind != noMessage {
		if s.continues(l.Text) {
			s.text = append(s.text, '\n')
			s.extend(l.Text, l)
			return
		}
		s.endMessage()
	}

	prefix := l.Text[:min(len(l.Text), maxPrefix)]
	uber := bytes.Contains(prefix, []byte(uberThread))
	if before, _, found := bytes.Cut(prefix, []byte(hadoop.SplitLinePrefix)); found {
		if bytes.Contains(before, []byte("MapTask")) {
			s.startMessage(splitMessage, l, len(before)+len(hadoop.SplitLinePrefix), uber)
		}
		return
	}
	if bytes.Contains(prefix, []byte("child")) {
		if match := errorPattern().FindIndex(prefix); match != nil {
			s.startMessage(errorMessage, l, match[1], uber)
			return
		}
	}
	if !uber && bytes.HasSuffix(l.Text, []byte("' done.")) && bytes.Contains(prefix, []byte("Task 'attempt_")) {
		s.in.Done = true
	}
	if uber {
		s.addUber(l)
	} else if s.in.byHistory == "" && l.Whole && bytes.Contains(prefix, []byte("Assigned container ")) {
		s.addAssignment(l.Text)
	}
}

func (s *scanner) addScript(text []byte) {
	if !bytes.Contains(text, []byte("YarnChild ")) {
		return
	}
	if match := launchPattern().FindSubmatch(text); match != nil {
		s.in.byScript, _ = s.attemptID(match[1])
	}
}

// addAssignment reads the line in which the master gives a container to an attempt.
func (s *scanner) addAssignment(text []byte) {
	match := assignedPattern().FindSubmatch(text)
	if match == nil {
		return
	}
	if assigned := s.container(string(match[1])); assigned != nil {
		assigned.byMaster, _ = s.attemptID(match[2])
	}
}

// addUber gives what an uber task has logged to the next attempt that its thread names.
// Other threads name other attempts in between.
func (s *scanner) addUber(l textfile.Line) {
	if s.pending == (Log{}) || !l.Whole {
		return
	}
	if bytes.Contains(l.Text, []byte(" for uber task: ")) { // the next task starts
		s.pending = Log{}
		return
	}
	// Only Hadoop's own lines count: a mapper may print any id, as part of an input path.
	if !bytes.Contains(l.Text[:min(len(l.Text), maxPrefix)], []byte("org.apache.hadoop.mapred.")) {
		return
	}
	attempt, isMap := s.attemptID(attemptPattern().Find(l.Text))
	if attempt == "" || s.pending.Split != "" && !isMap {
		return
	}
	s.uber[attempt] = s.uber[attempt].or(s.pending)
	s.pending = Log{}
}

// or fills in what l lacks. The first message counts: a later one is from the task's own code.
func (l Log) or(later Log) Log {
	return Log{Split: cmp.Or(l.Split, later.Split), Error: cmp.Or(l.Error, later.Error)}
}

func (s *scanner) startMessage(kind messageKind, l textfile.Line, start int, uber bool) {
	s.kind, s.offset, s.dated, s.inUber = kind, l.Offset, startsWithDate(l.Text), uber
	s.text, s.cut, s.leveled = s.text[:0], false, hasLevel(l.Text)
	s.extend(l.Text[start:], l)
}

func (s *scanner) continues(text []byte) bool {
	if s.dated {
		return !startsWithDate(text)
	}
	if s.kind == splitMessage && s.leveled {
		return !hasLevel(text)
	}
	return bytes.HasPrefix(text, []byte("\t")) || bytes.HasPrefix(text, []byte("Caused by: ")) ||
		s.kind == splitMessage && bytes.HasPrefix(text, []byte("/"))
}

func hasLevel(text []byte) bool { return levelPattern().Match(text[:min(len(text), maxPrefix)]) }

// startsWithDate knows "2026-12-26" and "26/12/26", or as much of them as a cut line has.
func startsWithDate(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("["))
	return startsLike(text, "0000-00-00") || startsLike(text, "00/00/00")
}

func startsLike(text []byte, shape string) bool {
	for i, b := range text[:min(len(text), len(shape))] {
		isDigit := '0' <= b && b <= '9'
		if b != shape[i] && (shape[i] != '0' || !isDigit) {
			return false
		}
	}
	return len(text) > 0
}

// extend adds the text of a line to the message.
func (s *scanner) extend(text []byte, l textfile.Line) {
	limit := maxError
	if s.kind == splitMessage {
		limit = textfile.MaxLine
	}
	s.text = append(s.text, text...)
	if s.kind == splitMessage && (len(s.text) > limit || l.Size > textfile.MaxLine) && s.err == nil {
		s.err = fmt.Errorf("offset %d: expected a split of at most 16 MiB, found a longer one", s.offset)
	}
	s.cut = s.cut || !l.Whole || len(s.text) > limit
	s.text = s.text[:min(len(s.text), limit)]
}

// endMessage keeps the message that was being read, if there is one.
func (s *scanner) endMessage() {
	target := &s.in.Log
	if s.inUber {
		target = &s.pending
	}
	text := bytes.TrimSpace(s.text)
	switch {
	case s.kind == errorMessage && target.Error == "":
		target.Error = s.keepError(text)
	case s.kind == splitMessage && target.Split == "" && !s.cut: // a part would be a wrong range
		target.Split = s.keepSplit(text)
	}
	s.kind = noMessage
	if s.full() && s.err == nil {
		s.err = errors.New("stopped after 256 MiB of splits and errors")
	}
}
