package view

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/diagnose"
	"splittool/internal/render"
	"splittool/internal/run"
)

// An application may have thousands of stages. A terminal gets only so many of them, and of their causes.
const terminalStages, terminalCauses = 8, 12

// StageName names a stage with what it does.
func StageName(s *run.Stage) string {
	if s.Name == "" {
		return "Stage " + s.ID
	}
	return fmt.Sprintf("Stage %s (%s)", s.ID, s.Name)
}

// otherStages writes a row for each stage but the one whose tasks were shown.
func (v View) otherStages(d *diagnose.Diagnosis, shown *run.Stage) error {
	others := slices.DeleteFunc(d.ByCost(), func(s *run.Stage) bool { return s == shown })
	if len(others) == 0 {
		return nil
	}
	intro := "The other stages, by the time that their tasks took. --stage shows one."
	if v.Width > 0 && len(others) > terminalStages {
		intro = fmt.Sprintf("Of %s, these took most time. --stage shows one.", render.Count(len(others), "other stage"))
		others = others[:terminalStages]
	}
	if err := v.Print("\n" + v.Paragraph("", intro)); err != nil {
		return err
	}
	table := render.NewTable(v.Out, 6, 2, 3)
	titles := []string{"STAGE", "STATE", "TASKS", "TIME", "READS", "NAME"}
	for i, title := range titles {
		titles[i] = v.Paint.Bold(title)
	}
	_ = table.Row(titles...) // Flush returns any error
	for _, s := range others {
		reads, name := "-", v.cell(cmp.Or(s.Name, "-"))
		if s.Splits != nil {
			reads = "input"
		} else if len(s.Parents) > 0 {
			reads = "shuffle"
		}
		if v.Width > 0 {
			name = render.Elide(name, max(v.Width-50, 20))
		}
		_ = table.Row(s.ID, run.StateWord(s.State), render.Number(len(s.Ran)), render.Duration(d.Cost(s)), reads, name)
	}
	return table.Flush()
}
