package list

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/store"
)

// Options say how a survey is written.
type Options struct {
	Format string // "table", "json" or "csv"
	Width  int    // names in a table are shortened to fit it, unless it is 0
	Paint  render.Palette
}

// Write runs the survey and writes each row as it comes. If the survey fails before the first row,
// nothing is written. If it fails later, the output is still complete for the rows so far.
func (s *Survey) Write(w io.Writer, root store.Place, opts Options) (Summary, error) {
	var sum Summary
	var stopped error
	rows := func(add func(Row) error) error {
		var err error
		sum, err = s.Run(root, add)
		if err != nil && sum.Totals.Jobs > 0 {
			stopped = fmt.Errorf("stopped after %s: %w", render.Count(sum.Totals.Jobs, "job"), err)
			return nil
		}
		return err
	}
	var err error
	switch opts.Format {
	case "json":
		err = writeJSON(w, rows, &sum)
	case "csv":
		err = writeCSV(w, rows)
	default:
		err = writeTable(w, rows, &sum, opts)
	}
	return sum, cmp.Or(stopped, err)
}

// A rowSource calls add with each row. The summary is filled in once it returns.
type rowSource = render.JSONList[Row]

func writeJSON(w io.Writer, rows rowSource, sum *Summary) error {
	out := &struct{ io.Writer }{w}
	jobs := func(add func(Row) error) error {
		err := rows(add)
		if err != nil {
			out.Writer = io.Discard // drops the start of the document, which is still in a buffer
		}
		return err
	}
	return render.WriteJSON(out, struct {
		Jobs rowSource `json:"jobs"`
		*Summary
	}{jobs, sum})
}

// writeCSV writes a heading with the same names as JSON has, and the rows.
func writeCSV(w io.Writer, rows rowSource) error {
	const heading = "id user name modified age_seconds size files splits health finding_codes reason path"
	out := csv.NewWriter(w)
	add := func(row Row) error { return out.Write(csvCells(row)) }
	if err := cmp.Or(out.Write(strings.Fields(heading)), rows(add)); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func csvCells(row Row) []string {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	splits := ""
	if row.Splits != nil {
		splits = number(*row.Splits)
	}
	return []string{
		render.Cell(row.ID), render.Cell(row.User), render.Cell(row.Name), row.Modified.Format(time.RFC3339),
		number(row.AgeSeconds), number(row.Size), number(row.Files), splits,
		row.Health, strings.Join(row.Findings, " "), string(row.Reason), render.Cell(row.Path),
	}
}

func writeTable(w io.Writer, rows rowSource, sum *Summary, opts Options) error {
	p := &tablePrinter{w: w, Options: opts, table: render.NewTable(w, 8, 2, 3, 4)}
	if err := rows(p.row); err != nil {
		return err
	}
	return p.finish(sum.Totals)
}

type tablePrinter struct {
	Options
	w      io.Writer
	table  *render.Table
	headed bool
}

const (
	beforeName   = 80 // the usual width of the other columns
	shortestName = 16
)

func (p *tablePrinter) row(row Row) error {
	if !p.headed {
		p.headed = true
		heading := strings.Fields("JOB USER AGE SIZE SPLITS HEALTH REASON NAME")
		for i := range heading {
			heading[i] = p.Paint.Bold(heading[i])
		}
		if err := p.table.Row(heading...); err != nil {
			return err
		}
	}
	name, size, splits := render.Printable(cmp.Or(row.Name, "-")), "-", "-"
	if p.Width > 0 {
		name = render.Elide(name, max(p.Width-beforeName, shortestName))
	}
	if row.Reason != Unknown {
		size = render.Size(row.Size)
	}
	if row.Splits != nil {
		splits = render.Number(*row.Splits)
	}
	health := p.health(row.Health) + p.outcome(row.Outcome)
	return p.table.Row(p.Paint.Name(render.Printable(row.ID)), render.Printable(cmp.Or(row.User, "-")),
		formatAge(row.AgeSeconds), size, splits, health, string(row.Reason), name)
}

func (p *tablePrinter) health(health string) string {
	switch health {
	case healthOK:
		return p.Paint.Good(health)
	case healthError:
		return p.Paint.Bad(health)
	}
	return p.Paint.Warn(health)
}

// outcome follows the health of the files, so that "ok" is not read as "the job succeeded".
func (p *tablePrinter) outcome(state string) string {
	switch state {
	case "":
		return ""
	case run.NoEnd:
		return " (job has no end)"
	case "SUCCEEDED":
		return " (job " + state + ")"
	}
	return " (job " + p.Paint.Bad(render.Printable(state)) + ")"
}

func (p *tablePrinter) finish(totals Totals) error {
	if err := p.table.Flush(); err != nil || !p.headed {
		return err
	}
	line := fmt.Sprintf("%s, %s in %s, %s", render.Count(totals.Jobs, "job"), render.Size(totals.Size),
		render.Count(totals.Files, "file"), render.Count(totals.Splits, "split"))
	if totals.Damaged > 0 {
		line += "; " + render.Number(totals.Damaged) + " with errors"
	}
	if _, err := fmt.Fprintf(p.w, "\n%s\n", p.Paint.Bold(line)); err != nil {
		return err
	}
	legend := render.NewTable(p.w, 4, 0, 1)
	for _, reason := range reasons {
		if tally, ok := totals.ByReason[reason.Reason]; ok {
			jobs, meaning := "  "+render.Number(tally.Jobs), p.Paint.Dim(reason.meaning)
			_ = legend.Row(jobs, render.Size(tally.Size), string(reason.Reason), meaning) // Flush returns any error
		}
	}
	return legend.Flush()
}
