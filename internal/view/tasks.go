package view

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"splittool/internal/diagnose"
	"splittool/internal/parallel"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// A terminal gets at most this many rows, so that the answer above them stays in sight.
const terminalRows = 20

var (
	titles       = []string{"TASK", "STATE", "TRIES", "HOST", "TIME", "RECORDS", "INPUT"}
	rightAligned = []int{2, 4, 5}
	fileSystem   = textfile.Pattern(`\w+://[^/]*`) // the part of a path that tells least
)

const hostColumn, inputColumn = 3, 6

// tasks writes the table of history, and below it where the inputs are from.
func (v View) tasks(d *diagnose.Diagnosis, rows []Row, of *run.Stage) error {
	notes := ""
	if of.Splits != nil {
		notes = of.Evidence
	}
	if v.Width > 0 && len(rows) > terminalRows {
		notes = fmt.Sprintf("These are the failed and the longest of %s; a pipe gets them all. %s",
			render.Count(len(rows), "task"), notes)
		rows = notable(d, rows, terminalRows)
	}
	table := render.NewTable(v.Out, len(titles), rightAligned...)
	if v.Width > 0 {
		for _, cells := range v.fitted(rows) {
			_ = table.Row(cells...) // Flush returns any error
		}
	} else {
		_ = table.Row(titles...)
		_ = v.addRows(table, rows)
	}
	if err := table.Flush(); err != nil || notes == "" {
		return err
	}
	return v.Print("\n" + v.Paragraph("", notes))
}

// addRows spells the cells on all cores, since a pipe may get a million rows.
func (v View) addRows(table *render.Table, rows []Row) error {
	const together = 256
	spell := func(some []Row) ([][]string, error) {
		all := make([][]string, len(some))
		for i, row := range some {
			all[i] = v.cells(row)
		}
		return all, nil
	}
	workers := runtime.GOMAXPROCS(0)
	return parallel.Stream(slices.Chunk(rows, together), workers, 4*workers, spell, func(_ int, all [][]string) (err error) {
		for _, cells := range all {
			err = table.Row(cells...)
		}
		return err
	})
}

func (v View) cells(t Row) []string {
	host, took, records := "-", "-", "-"
	if a := t.Main(); a != nil {
		host = cmp.Or(a.Host, host)
	}
	if t.Main().Took() >= 0 {
		took = render.Duration(t.Main().Took())
	}
	if t.Records() >= 0 {
		records = render.Number(t.Records())
	}
	input := v.Input(t.Input)
	if t.Input.Evidence == run.Recomputed {
		input += " (inferred)"
	} else if t.Stage.Splits != nil {
		input = cmp.Or(input, "?")
	}
	return []string{t.Name(), v.cell(run.StateWord(t.State)), strconv.Itoa(len(t.Attempts)), v.cell(host), took, records, v.cell(input)}
}

// fitted shortens hosts and inputs, so that each row takes one line of the terminal.
func (v View) fitted(rows []Row) [][]string {
	all := [][]string{slices.Clone(titles)}
	for _, row := range rows {
		all = append(all, v.cells(row))
	}
	var widths [inputColumn]int
	for _, cells := range all {
		cells[hostColumn] = render.Elide(cells[hostColumn], 20)
		for i := range widths {
			widths[i] = max(widths[i], render.Width(cells[i]))
		}
	}
	room := v.Width
	for _, width := range widths {
		room -= width + render.Gap
	}
	tooWide := slices.ContainsFunc(all, func(cells []string) bool { return render.Width(cells[inputColumn]) > room })
	for i, cells := range all {
		if tooWide {
			cells[inputColumn] = render.Elide(fileSystem().ReplaceAllString(cells[inputColumn], ""), max(room, 24))
		}
		for j := range cells {
			if i == 0 {
				cells[j] = v.Paint.Bold(cells[j])
			} else if cells[j] == "failed" {
				cells[j] = v.Paint.Bad(cells[j])
			}
		}
	}
	return all
}
