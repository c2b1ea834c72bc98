// Package check says what is wrong with a staging directory, what Hadoop does about it, and what to
// do next. Each cause is one finding, however many splits it touches.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/store"
)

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
	APIMismatch        format.Code = "api-mismatch"
	localStagingDir    format.Code = "local-staging-dir"
	stagingDirMismatch format.Code = "staging-dir-mismatch"
	inputOverlap       format.Code = "input-overlap"
	inputGap           format.Code = "input-gap"
	negativeLength     format.Code = "negative-length"
	classStaged        format.Code = "class-staged"
	classNotStaged     format.Code = "class-not-staged"
	classNotFound      format.Code = "class-not-found"
	classHidden        format.Code = "class-hidden"
	badSetting         format.Code = "bad-setting"
	settingsNotChecked format.Code = "settings-not-checked"
	impossibleRange    format.Code = "impossible-range"
	cutCompressedFile  format.Code = "split-in-compressed-file"
	inputFileCount     format.Code = "input-file-count"
	inputTwoVersions   format.Code = "input-two-versions"
	textBounds         format.Code = "text-bounds"
	inputMissing       format.Code = "input-missing"
	inputChanged       format.Code = "input-changed"
	inputUnread        format.Code = "input-unread"
	inputsNotChecked   format.Code = "inputs-not-checked"
)

// A Report is a verdict, with the settings that it rests on.
type Report struct {
	run.Verdict
	Conf *conf.Conf // nil if job.xml is missing or unreadable
}

// Options adjust a check.
type Options struct {
	SkipJars bool          // look into the staged jars only to rule out an error
	Inputs   *store.Chosen // if set, the input files are looked at too
}

type checker struct {
	*survey.Survey
	config *conf.Conf
	opts   Options
	report *Report

	hasRanges     bool // something tells what the splits read
	missing       int  // how many splits nothing tells of
	submitted     time.Time
	malformedConf bool
	sawInputs     bool // the input files were looked at
}

// Run checks a job. It fails only if a file cannot be read.
func Run(j *staging.Job, opts Options) (*Report, error) {
	c := &checker{opts: opts, report: &Report{Verdict: run.Verdict{Input: j.Name}}}
	c.hasRanges, c.submitted = j.Split != nil, j.SubmittedAt()
	var err error
	c.Survey, err = survey.Run(j, survey.Options{Contents: true})
	if err != nil {
		return nil, err
	}
	c.config, err = j.Conf()
	badConf, _ := errors.AsType[*conf.Error](err)
	if err != nil && badConf == nil {
		return nil, err
	}
	c.malformedConf = badConf != nil && badConf.Fault == conf.Malformed
	c.report.Splits, c.report.Conf = c.Counted, c.config
	if j.Meta == nil || c.Meta.Err != nil {
		c.report.Splits = len(c.Records)
	}

	c.checkPresence(badConf != nil)
	if err := c.checkStructure(); err != nil {
		return nil, err
	}
	whole := c.report.Count(run.Error) == 0 // or some checks would only repeat the damage
	c.checkOddities()
	c.checkConfFile(badConf)
	c.checkSettings()
	c.checkSize()
	c.checkAPI()
	c.checkStagingDir()
	if whole {
		c.checkMapCount()
		c.checkLocations()
	}
	err = cmp.Or(c.checkChecksums(), c.checkClasses(whole))
	if whole && err == nil {
		c.checkLengths()
		c.checkRanges()
		c.checkMeaning()
		err = c.checkInputs()
	}
	c.note(format.SplitFile, j.Split != nil)
	if !c.Split.Header.SingleFile {
		c.note(format.MetaFile, j.Meta != nil)
	}
	c.note(conf.JobFile, c.config != nil && badConf == nil)
	if !opts.SkipJars {
		c.report.Outcome = j.Outcome()
	}
	c.finish()
	return c.report, err
}

// note records that something was checked, or was not.
func (c *checker) note(what string, checked bool) {
	if checked {
		c.report.Checked = append(c.report.Checked, what)
	} else {
		c.report.NotChecked = append(c.report.NotChecked, what)
	}
}

// finish notes what any check may leave out, and puts the worst first.
func (c *checker) finish() {
	if c.opts.Inputs == nil {
		c.note("inputs (--inputs)", false)
	} else {
		c.note("input files", c.sawInputs)
	}
	c.note("your code", false)
	order := []run.Severity{run.Error, run.Warning, run.Info}
	slices.SortStableFunc(c.report.Findings, func(a, b run.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
}

// add records a finding, and returns it to be completed.
func (c *checker) add(severity run.Severity, code format.Code, file, message string, args ...any) *run.Finding {
	finding := run.Finding{Code: code, Severity: severity, File: file, Message: fmt.Sprintf(message, args...)}
	c.report.Findings = append(c.report.Findings, finding)
	return &c.report.Findings[len(c.report.Findings)-1]
}

// repair completes a finding with the command that repairs it.
func (c *checker) repair(f *run.Finding, advice string, flags ...string) {
	f.Fix = advice
	if c.Job.Split == nil {
		return
	}
	if why := c.Unrepairable(); why != "" {
		f.Fix = "repair cannot help: " + why + "."
		if !strings.Contains(why, "fetch the files again") {
			f.Fix = fetchAgain + " " + f.Fix
		}
		return
	}
	switch limit := c.config.MetaLimit(); {
	case c.malformedConf:
		f.Fix += " First correct job.xml, or repair refuses the job."
	case c.config != nil && limit > 0 && c.LeastMetaSize() > limit:
		f.Fix += " First raise " + c.config.Name(conf.KeyMetaLimit) +
			" in job.xml: even without hosts, the splits do not fit."
	case c.Job.Dir != nil:
		f.Command = c.report.command("repair", "-o", "repaired").With(flags...)
	}
}

// command returns another command for the same input.
func (r *Report) command(name string, options ...string) shell.Command {
	return shell.Splittool(name, shell.Operand(r.Input)).With(options...)
}

// expected words a reader's complaint without its place, which the finding has.
func expected(e *format.Error) string {
	if e.Field == "" {
		return "Expected " + e.Expected + ", found " + e.Found + "."
	}
	return "In field " + e.Field + ": expected " + e.Expected + ", found " + e.Found + "."
}

func tasks(indexes []int) string { return render.Tasks(indexes, 4) }

const (
	eofException = "java.io.EOFException"
	ioException  = "java.io.IOException: "
	fetchAgain   = "Fetch the file again with hdfs dfs -get, or submit the job again."
	rebuildMeta  = "Rebuild job.splitmetainfo from job.split."
)
