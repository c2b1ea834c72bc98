package view

import (
	"strconv"
	"strings"

	"splittool/internal/diagnose/blame"
	"splittool/internal/render"
	"splittool/internal/run"
)

// Suspects writes each with its evidence, and then what was tried.
func (v View) Suspects(r *run.Run, report *blame.Report) error {
	const terminalSuspects = 20
	var text strings.Builder
	headline := "No suspect."
	if n := len(report.Suspects); n > 0 {
		headline = render.Count(n, "suspect") + "."
	}
	text.WriteString(v.Paint.Bold(headline) + "\n")
	for i, s := range report.Suspects {
		if i == terminalSuspects && v.Width > 0 {
			text.WriteString("\n" + v.Paragraph("", "A pipe also gets the other "+render.Number(len(report.Suspects)-i)+"."))
			break
		}
		text.WriteString("\n" + v.line(v.Paint.Warn("File:       "), s.Path) + v.labelled("Place:      ", placeOf(r, s)))
		if s.Record != nil {
			record := render.Printable(string(*s.Record))
			if v.Width > 0 {
				record = render.Elide(record, 3*v.Width-len(indent))
			}
			text.WriteString(v.Paint.Dim("Record:     ") + record + "\n")
		}
		text.WriteString(v.labelled("Evidence:   ", string(s.Evidence)+". "+s.Message))
	}
	text.WriteString("\n")
	for _, tried := range report.Tried {
		text.WriteString(v.labelled("Tried:      ", tried+"."))
	}
	for _, left := range report.NotTried {
		text.WriteString(v.labelled("Not tried:  ", strings.TrimSuffix(left, ".")+"."))
	}
	return v.Print(text.String())
}

func placeOf(r *run.Run, s blame.Suspect) string {
	var parts []string
	if s.Row != nil {
		parts = append(parts, "row "+strconv.FormatInt(*s.Row, 10))
	}
	if s.Offset != nil {
		parts = append(parts, "offset "+strconv.FormatInt(*s.Offset, 10))
	}
	if s.Task != nil {
		parts = append(parts, "read by "+r.Stage(*s.Stage).FullName(*s.Task))
	}
	return strings.Join(parts, ", ")
}
