package render

import (
	"fmt"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/secret"
	"splittool/internal/shell"
)

// A Severity says how bad a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // Hadoop fails, or silently processes other input than the client computed
	Warning Severity = "warning" // it runs, but something is probably wrong
	Info    Severity = "info"
)

// A Finding is one thing that a command has to say about a job, with what to do about it:
// a finding of check, a cause of stats or history, or a note of list.
type Finding struct {
	Code     format.Code   `json:"code"`
	Severity Severity      `json:"severity,omitempty"`
	Path     string        `json:"path,omitempty"` // the directory that it is about
	Tasks    []int         `json:"tasks,omitzero"` // the maps that it is about
	Message  string        `json:"message"`
	File     string        `json:"file,omitempty"`
	Offset   *int64        `json:"offset,omitzero"`
	Split    *int          `json:"split,omitzero"`
	Settings []Setting     `json:"settings,omitzero"` // the properties that govern it
	Hadoop   string        `json:"hadoop,omitempty"`  // what the user will have seen in the log
	Fix      string        `json:"fix,omitempty"`     // what to do next
	Command  shell.Command `json:"command,omitempty"` // a command that does it

	advice.Offer      // the settings to submit with
	ExpectedMaps *int `json:"expected_maps,omitzero"` // how many maps those give
}

// A Setting is a property with its value in job.xml, which is null if it is not set there.
type Setting struct {
	Key   string  `json:"key"`
	Value *string `json:"value"`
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

// Throws sets what Hadoop prints.
func (f *Finding) Throws(exception string) *Finding {
	f.Hadoop = exception
	return f
}

// Advise sets what to do next.
func (f *Finding) Advise(text string, args ...any) *Finding {
	f.Fix = fmt.Sprintf(text, args...)
	return f
}

// Place returns the finding's file, offset and split, as far as it has them.
func (f *Finding) Place() string {
	var parts []string
	if f.File != "" {
		parts = append(parts, Printable(f.File))
	}
	if f.Offset != nil {
		parts = append(parts, fmt.Sprintf("offset %d", *f.Offset))
	}
	if f.Split != nil {
		parts = append(parts, fmt.Sprintf("split %d", *f.Split))
	}
	return strings.Join(parts, ", ")
}

// Text returns a finding of check as lines for a terminal of the given width, or with 0 for a pipe.
func (f *Finding) Text(width int, paint Palette) string {
	colour := map[Severity]func(string) string{Error: paint.Bad, Warning: paint.Warn, Info: paint.Dim}[f.Severity]
	text := colour(string(f.Severity)) + " " + paint.Bold(string(f.Code))
	if place := f.Place(); place != "" {
		text += " (" + place + ")"
	}
	text += "\n" + Paragraph("  ", f.Message, width)
	if f.Hadoop != "" {
		text += Paragraph(paint.Dim("  Hadoop: "), f.Hadoop, width)
	}
	if f.Fix != "" {
		text += Paragraph(paint.Dim("  Fix:    "), f.Fix, width)
	}
	for _, option := range Options(f.Offer) {
		text += "          " + option + "\n"
	}
	if f.Command != nil {
		text += "          " + f.Command.String() + "\n"
	}
	return text
}

// HideSecrets hides the passwords in what findings quote.
func HideSecrets(findings []Finding) {
	for i := range findings {
		f := &findings[i]
		for _, text := range []*string{&f.Message, &f.Hadoop, &f.Fix} {
			*text = secret.Hide(*text)
		}
		f.Command = secret.HideWords(f.Command)
		HideValues(f.Settings)
	}
}

// HideValues hides the passwords in settings.
func HideValues(settings []Setting) {
	for i, s := range settings {
		if s.Value != nil {
			settings[i].Value = new(secret.Value(s.Key, *s.Value))
		}
	}
}

// Options quotes the words of an offer for a shell, each option with its value.
func Options(offer advice.Offer) (options []string) {
	for pair := range slices.Chunk(offer.Words(), 2) {
		options = append(options, shell.Command(pair).String())
	}
	return options
}

// CauseText returns a cause of stats or history as lines. Without hasConf a setting is unknown, not unset.
func (f *Finding) CauseText(width int, paint Palette, hasConf bool) string {
	text := Paragraph(paint.Warn("Cause:      "), f.Message, width)
	if f.Hadoop != "" {
		text += Paragraph(paint.Dim("Error:      "), f.Hadoop, width)
	}
	for _, s := range f.Settings {
		state := " is not set"
		if s.Value != nil {
			state = "=" + *s.Value
		} else if !hasConf {
			state = " is unknown without job.xml"
		}
		text += Paragraph(paint.Dim("Setting:    "), s.Key+state, 0)
	}
	if f.Fix != "" {
		text += Paragraph(paint.Dim("Fix:        "), f.Fix, width)
	}
	for _, line := range append(Options(f.Offer), f.Command.String()) {
		if line != "" {
			text += "            " + line + "\n"
		}
	}
	return text
}
