package check

import (
	"io"
	"strings"

	"splittool/internal/job"
	"splittool/internal/render"
)

// WriteText prints a report for a terminal of the given width, or with 0 for a pipe.
func (r *Report) WriteText(w io.Writer, width int, paint render.Palette) error {
	var b strings.Builder
	b.WriteString(paint.Bold(render.Printable(r.Input)+": ") + r.Verdict(paint) + "\n")
	if r.Count(render.Error)+r.Count(render.Warning) == 0 {
		b.WriteString(render.Paragraph("  ", r.Scope(), width))
	}
	if r.Outcome != "" {
		went := "By its history, the job ended as " + r.Outcome + "."
		if r.Outcome == job.NoEnd {
			went = "The job's history has no end: it is still running, or was killed."
		}
		b.WriteString(render.Paragraph("  ", went+" For its tasks, run:", width))
		b.WriteString("    " + r.command("history").String() + "\n")
	}
	for _, f := range r.Findings {
		b.WriteString("\n" + f.Text(width, paint))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Scope says what was checked, and what was not.
func (r *Report) Scope() string {
	return "Checked: " + strings.Join(r.covered, ", ") + ". Not checked: " + strings.Join(r.notCovered, ", ") + "."
}

// Verdict counts the errors and warnings, or says "sound".
func (r *Report) Verdict(paint render.Palette) string {
	var counts []string
	if n := r.Count(render.Error); n > 0 {
		counts = append(counts, paint.Bad(render.Count(n, "error")))
	}
	if n := r.Count(render.Warning); n > 0 {
		counts = append(counts, paint.Warn(render.Count(n, "warning")))
	}
	if counts == nil {
		return paint.Good("sound") + ", " + render.Count(r.Splits, "split")
	}
	return strings.Join(counts, ", ")
}
