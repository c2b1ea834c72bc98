package run

import (
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/failure"
	"splittool/internal/shell"
)

// A Finding is one thing that a command has to say about a run, with what to do about it:
// a finding of check, a cause of stats or history, or a note of list.
type Finding struct {
	Code     format.Code   `json:"code"`
	Severity Severity      `json:"severity,omitempty"`
	Path     string        `json:"path,omitempty"` // the directory that it is about
	Kind     failure.Kind  `json:"kind,omitempty"` // why attempts failed
	Stage    string        `json:"stage,omitempty"`
	Tasks    []int         `json:"tasks,omitzero"` // of that stage
	Message  string        `json:"message"`
	File     string        `json:"file,omitempty"`
	Offset   *int64        `json:"offset,omitzero"`
	Split    *int          `json:"split,omitzero"`
	Settings []Setting     `json:"settings,omitzero"` // the properties that govern it
	Error    string        `json:"hadoop,omitempty"`  // what the user will have seen in the log
	Fix      string        `json:"fix,omitempty"`     // what to do next
	Command  shell.Command `json:"command,omitempty"` // a command that does it

	advice.Offer      // the settings to submit with
	ExpectedMaps *int `json:"expected_maps,omitzero"` // how many tasks those give
}

// A Severity says how bad a finding of check is.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the job fails, or silently processes other input than its client computed
	Warning Severity = "warning" // it runs, but something is probably wrong
	Info    Severity = "info"
)

// A Setting is a property with its value in the job, which is null if it is not set there.
type Setting struct {
	Key   string  `json:"key"`
	Value *string `json:"value"`
}

// SettingsOf returns properties with their values. Scripts look them up, so the keys are always the present
// ones. Only messages use the names of the job's own release.
func SettingsOf(config *conf.Conf, keys ...string) []Setting {
	settings := []Setting{}
	for _, key := range keys {
		setting := Setting{Key: key}
		if value := config.Get(config.Name(key)); value != "" {
			setting.Value = &value
		}
		settings = append(settings, setting)
	}
	return settings
}

// At gives the finding its place. A negative offset or split is left out.
func (f *Finding) At(offset int64, split int) *Finding {
	if offset >= 0 {
		f.Offset = &offset
	}
	if split >= 0 {
		f.Split = &split
	}
	return f
}

// Throws sets what the engine prints.
func (f *Finding) Throws(exception string) *Finding {
	f.Error = exception
	return f
}

// Advise sets what to do next.
func (f *Finding) Advise(advice string, args ...any) *Finding {
	f.Fix = fmt.Sprintf(advice, args...)
	return f
}

// A Verdict is what check finds in one run, worst first.
type Verdict struct {
	Input    string    `json:"input"`
	Splits   int       `json:"splits"`
	Findings []Finding `json:"findings"`
	Outcome  string    `json:"outcome,omitempty"` // how the job went, if its history is there

	Checked    []string `json:"checked"`
	NotChecked []string `json:"not_checked"`
	Partial    bool     `json:"-"` // the split files are gone, so a job with no finding is not shown to be sound
}

// NoEnd is the outcome of a job that is still running, or was killed from outside.
const NoEnd = "UNKNOWN"

// Count returns how many findings have a severity.
func (v *Verdict) Count(severity Severity) (n int) {
	for _, f := range v.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// A Remark is something for standard error.
type Remark struct {
	Text      string
	IsWarning bool
}

// Warn adds a warning to the run's remarks.
func (r *Run) Warn(text string, args ...any) { r.remark(Remark{fmt.Sprintf(text, args...), true}) }

// Note adds a note to the run's remarks.
func (r *Run) Note(text string, args ...any) { r.remark(Remark{fmt.Sprintf(text, args...), false}) }

func (r *Run) remark(remark Remark) {
	if !slices.Contains(r.Remarks, remark) {
		r.Remarks = append(r.Remarks, remark)
	}
}

// Invalid marks an error as the fault of the input, and not of the way to it.
type Invalid struct{ Err error }

func (e Invalid) Error() string { return e.Err.Error() }
func (e Invalid) Unwrap() error { return e.Err }

// Invalidf makes an [Invalid].
func Invalidf(text string, args ...any) error { return Invalid{fmt.Errorf(text, args...)} }

// Hinted is an error with a command to try next.
type Hinted struct {
	Err     error
	Command shell.Command
}

func (e Hinted) Error() string { return e.Err.Error() }
func (e Hinted) Unwrap() error { return e.Err }

// Hint adds a command to an error.
func Hint(err error, command shell.Command) error { return Hinted{err, command} }
