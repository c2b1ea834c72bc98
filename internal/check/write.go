package check

import (
	"fmt"
	"io"
	"strings"

	"splittool/internal/text"
)

// WriteText prints a report for a terminal of the given width, or with 0 for a pipe.
func (r *Report) WriteText(w io.Writer, width int, paint text.Palette) error {
	var b strings.Builder
	b.WriteString(paint.Bold(text.Printable(r.Input)+": ") + r.verdict(paint) + "\n")
	for _, f := range r.Findings {
		colour := map[Severity]func(string) string{Error: paint.Bad, Warning: paint.Warn, Info: paint.Dim}[f.Severity]
		fmt.Fprintf(&b, "\n%s %s%s\n", colour(string(f.Severity)), paint.Bold(string(f.Code)), f.place())
		b.WriteString(text.Paragraph("  ", f.Message, width))
		if f.Hadoop != "" {
			b.WriteString(text.Paragraph(paint.Dim("  Hadoop: "), f.Hadoop, width))
		}
		if f.Fix != "" {
			b.WriteString(text.Paragraph(paint.Dim("  Fix:    "), f.Fix, width))
		}
		if f.Command != "" {
			b.WriteString(text.Paragraph("          ", f.Command, 0))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Report) verdict(paint text.Palette) string {
	var counts []string
	if n := r.Count(Error); n > 0 {
		counts = append(counts, paint.Bad(text.Count(n, "error")))
	}
	if n := r.Count(Warning); n > 0 {
		counts = append(counts, paint.Warn(text.Count(n, "warning")))
	}
	if counts == nil {
		return paint.Good("sound") + ", " + text.Count(r.Splits, "split")
	}
	return strings.Join(counts, ", ")
}

func (f Finding) place() string {
	var parts []string
	if f.File != "" {
		parts = append(parts, text.Printable(f.File))
	}
	if f.Offset != nil {
		parts = append(parts, fmt.Sprintf("offset %d", *f.Offset))
	}
	if f.Split != nil {
		parts = append(parts, fmt.Sprintf("split %d", *f.Split))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
