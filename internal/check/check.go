// Package check says what is wrong with a staging directory, what Hadoop does about it, and what to
// do next. Each cause is one finding, however many splits it touches.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/staging"
	"splittool/internal/survey"
	"splittool/internal/text"
)

// A Severity says how bad a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // Hadoop fails, or silently processes other input than the client computed
	Warning Severity = "warning" // it runs, but something is probably wrong
	Info    Severity = "info"
)

// A Finding is one thing that is wrong, or worth knowing.
type Finding struct {
	Code     format.Code `json:"code"`
	Severity Severity    `json:"severity"`
	Message  string      `json:"message"`
	File     string      `json:"file,omitempty"`
	Offset   *int64      `json:"offset,omitzero"`
	Split    *int        `json:"split,omitzero"`
	Hadoop   string      `json:"hadoop,omitempty"`  // what the user will have seen in the log
	Fix      string      `json:"fix,omitempty"`     // what to do next
	Command  string      `json:"command,omitempty"` // that does it
}

// The codes beyond those of package format.
const (
	missingFile        format.Code = "missing-file"
	checkedAlone       format.Code = "checked-alone"
	unreadableInput    format.Code = "unreadable"
	trailingBytes      format.Code = "trailing-bytes"
	staleCRC           format.Code = "stale-crc"
	interruptedWrite   format.Code = "interrupted-write"
	badJobXML          format.Code = "bad-job-xml"
	missingJobXML      format.Code = "missing-job-xml"
	metainfoTooLarge   format.Code = "metainfo-too-large"
	mapCountMismatch   format.Code = "map-count-mismatch"
	locationsCapped    format.Code = "locations-capped"
	apiMismatch        format.Code = "api-mismatch"
	localStagingDir    format.Code = "local-staging-dir"
	stagingDirMismatch format.Code = "staging-dir-mismatch"
	inputOverlap       format.Code = "input-overlap"
	inputGap           format.Code = "input-gap"
	negativeLength     format.Code = "negative-length"
	classStaged        format.Code = "class-staged"
	classNotStaged     format.Code = "class-not-staged"
)

// A Report is the findings on one job, worst first.
type Report struct {
	Input    string    `json:"input"`
	Splits   int       `json:"splits"`
	Findings []Finding `json:"findings"`

	Conf *staging.Conf `json:"-"` // nil if job.xml is missing or unreadable
}

// Unreadable returns the report on an input that could not be checked.
func Unreadable(input, why string) *Report {
	return &Report{Input: staging.Redact(input), Findings: []Finding{{Code: unreadableInput, Severity: Error, Message: staging.Redact(why)}}}
}

// Count returns how many findings have a severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Options adjust a check.
type Options struct {
	SkipJars bool // do not look for classes in the staged jars, which yields only info
}

type checker struct {
	*survey.Survey
	job    *staging.Job
	conf   *staging.Conf
	seen   *inputs
	report *Report
}

// Run checks a job. It fails only if a file cannot be read.
func Run(job *staging.Job, opts Options) (*Report, error) {
	if err := cmp.Or(job.Split.Spool(false), job.Meta.Spool(false)); err != nil {
		return nil, err
	}
	c := &checker{job: job, seen: newInputs(job), report: &Report{Input: staging.Redact(job.Name)}}
	var err error
	if c.Survey, err = survey.Run(job, survey.Options{Visit: c.seen.add}); err != nil {
		return nil, err
	}
	c.conf, err = job.Conf()
	bad, unreadable := errors.AsType[*staging.ConfError](err)
	if err != nil && !unreadable {
		return nil, err
	}
	if c.report.Splits, c.report.Conf = c.Counted, c.conf; job.Meta == nil || c.Meta.Err != nil {
		c.report.Splits = len(c.Records)
	}

	c.checkPresence(bad)
	if err := c.checkStructure(); err != nil {
		return nil, err
	}
	sound := c.report.Count(Error) == 0 // or what follows would only repeat the damage
	c.checkOddities()
	c.checkConf(sound)
	err = cmp.Or(c.checkChecksums(), c.checkClasses(opts))
	if sound && err == nil {
		c.checkLengths()
		err = c.checkRanges()
	}
	order := []Severity{Error, Warning, Info}
	slices.SortStableFunc(c.report.Findings, func(a, b Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	return c.report, err
}

// add records a finding, and returns it to be completed.
func (c *checker) add(severity Severity, code format.Code, file, message string, args ...any) *Finding {
	c.report.Findings = append(c.report.Findings, Finding{Code: code, Severity: severity, File: file, Message: fmt.Sprintf(message, args...)})
	return &c.report.Findings[len(c.report.Findings)-1]
}

// at places a finding. A negative offset or split is left out.
func (f *Finding) at(offset int64, split int) *Finding {
	if offset >= 0 {
		f.Offset = &offset
	}
	if split >= 0 {
		f.Split = &split
	}
	return f
}

func (f *Finding) hadoop(exception string) *Finding {
	f.Hadoop = exception
	return f
}

func (f *Finding) fix(advice string, args ...any) *Finding {
	f.Fix = fmt.Sprintf(advice, args...)
	return f
}

// repair completes a finding with the command that mends it.
func (c *checker) repair(f *Finding, advice string, flags ...string) {
	f.Fix = advice
	if c.job.Dir != nil && c.job.Split != nil {
		f.Command = "splittool repair " + text.ShellWord(c.report.Input) + " -o mended"
		for _, flag := range flags {
			f.Command += " " + flag
		}
	}
}

// expected words a reader's complaint without its place, which the finding has.
func expected(e *format.Error) string {
	if e.Field == "" {
		return "Expected " + e.Expected + ", found " + e.Found + "."
	}
	return "In field " + e.Field + ": expected " + e.Expected + ", found " + e.Found + "."
}

func tasks(indexes []int) string { return text.Tasks(indexes, 4) }

const (
	eofException = "java.io.EOFException"
	ioException  = "java.io.IOException: "
	fetchAgain   = "Fetch the file again with hdfs dfs -get, or submit the job again."
	rebuildMeta  = "Rebuild job.splitmetainfo from job.split."
)
