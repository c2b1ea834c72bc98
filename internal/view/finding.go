package view

import (
	"fmt"
	"slices"
	"strings"

	"splittool/internal/advice"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
	"splittool/internal/shell"
)

// Place returns a finding's file, offset and split, as far as it has them.
func Place(f run.Finding) string {
	var parts []string
	if f.File != "" {
		parts = append(parts, f.File)
	}
	if f.Offset != nil {
		parts = append(parts, fmt.Sprintf("offset %d", *f.Offset))
	}
	if f.Split != nil {
		parts = append(parts, fmt.Sprintf("split %d", *f.Split))
	}
	return strings.Join(parts, ", ")
}

// Options spells the words of an offer, each option with its value.
func (v View) Options(offer advice.Offer) (options []string) {
	for pair := range slices.Chunk(offer.Words(), 2) {
		options = append(options, v.Command(pair))
	}
	return options
}

// labelled returns a paragraph below a dim label, or "" for no text.
func (v View) labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return v.Paragraph(v.Paint.Dim(label), text)
}

// toPaste returns a finding's settings and its command, each on a line.
func (v View) toPaste(indent int, f run.Finding) (text string) {
	for _, line := range append(v.Options(f.Offer), v.Command(f.Command)) {
		if line != "" {
			text += strings.Repeat(" ", indent) + line + "\n"
		}
	}
	return text
}

// finding returns a finding of check as lines.
func (v View) finding(f run.Finding) string {
	colours := map[run.Severity]func(string) string{run.Error: v.Paint.Bad, run.Warning: v.Paint.Warn, run.Info: v.Paint.Dim}
	text := colours[f.Severity](string(f.Severity)) + " " + v.Paint.Bold(string(f.Code))
	if place := Place(f); place != "" {
		text += " (" + v.cell(place) + ")"
	}
	return text + "\n" + v.Paragraph("  ", f.Message) +
		v.labelled("  Hadoop: ", f.Error) + v.labelled("  Fix:    ", f.Fix) + v.toPaste(10, f)
}

// cause returns a cause of stats or history as lines. Without the job's settings, one is unknown and not unset.
func (v View) cause(f run.Finding, hasSettings bool) string {
	text := v.Paragraph(v.Paint.Warn("Cause:      "), f.Message) + v.labelled("Error:      ", f.Error)
	for _, s := range f.Settings {
		state := " is not set"
		if s.Value != nil {
			state = "=" + v.Screen.Value(s.Key, *s.Value)
		} else if !hasSettings {
			state = " is unknown without job.xml"
		}
		text += v.line(v.Paint.Dim("Setting:    "), s.Key+state)
	}
	return text + v.labelled("Fix:        ", f.Fix) + v.toPaste(12, f)
}

// Verdict writes what check found in one run.
func (v View) Verdict(verdict *run.Verdict, words run.Words) error {
	text := v.Paint.Bold(v.cell(verdict.Input)+": ") + Tally(verdict, v.Paint) + "\n"
	if verdict.Count(run.Error)+verdict.Count(run.Warning) == 0 {
		text += v.Paragraph("  ", Scope(verdict))
	}
	if verdict.Outcome != "" {
		went := "By its history, the job ended as " + verdict.Outcome + "."
		if verdict.Outcome == run.NoEnd {
			went = "The job's history has no end: it is still running, or was killed."
		}
		command := words.Command("history")
		if command == nil {
			command = shell.Splittool("history", "FILE")
		}
		text += v.Paragraph("  ", went+" For its tasks, run:") + "    " + v.Command(command) + "\n"
	}
	for _, f := range verdict.Findings {
		text += "\n" + v.finding(f)
	}
	return v.Print(text)
}

// Scope says what was checked, and what was not.
func Scope(verdict *run.Verdict) string {
	checked := strings.Join(verdict.Checked, ", ")
	if checked == "" {
		checked = "nothing"
	}
	return "Checked: " + checked + ". Not checked: " + strings.Join(verdict.NotChecked, ", ") + "."
}

// Tally counts the errors and warnings, or says "sound".
func Tally(verdict *run.Verdict, paint render.Palette) string {
	var counts []string
	if n := verdict.Count(run.Error); n > 0 {
		counts = append(counts, paint.Bad(render.Count(n, "error")))
	}
	if n := verdict.Count(run.Warning); n > 0 {
		counts = append(counts, paint.Warn(render.Count(n, "warning")))
	}
	if counts == nil && verdict.Partial {
		return "no fault in what is left of the job"
	} else if counts == nil {
		return paint.Good("sound") + ", " + render.Count(verdict.Splits, "split")
	}
	return strings.Join(counts, ", ")
}

// Advice writes the settings that were found for a number of tasks.
func (v View) Advice(title string, found *rule.Advice) error {
	text := v.Paint.Bold(title+" with these settings:") + "\n\n" + v.toPaste(2, run.Finding{Offer: found.Offer})
	if found.Caution != "" {
		text += "\n" + v.Paragraph(v.Paint.Warn("Note: "), found.Caution)
	}
	return v.Print(text + "\n")
}
