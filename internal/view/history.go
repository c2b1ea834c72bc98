package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
)

// A Row is a task with its stage.
type Row struct {
	Stage *run.Stage
	*run.Task
}

// Name names the task.
func (r Row) Name() string { return r.Stage.TaskName(r.Index) }

// Rows returns the chosen tasks that ran, in order.
func Rows(r *run.Run, chosen run.Selection) (rows []Row) {
	for _, s := range r.Stages {
		for _, t := range s.Ran {
			if chosen.Has(s, t.Index) {
				rows = append(rows, Row{s, t})
			}
		}
	}
	return rows
}

// Outcome says in a sentence or two how a run went.
func Outcome(r *run.Run) string {
	endings := map[string]string{run.Succeeded: "It succeeded", run.Failed: "It failed", run.Killed: "It was killed", run.Ended: "It ended"}
	text := cmp.Or(endings[r.State], "It ended as "+r.State)
	if r.SubmitMS > 0 && r.FinishMS >= r.SubmitMS {
		text += " after " + render.Duration(run.Milliseconds(r.FinishMS-r.SubmitMS))
	}
	if r.State == run.Ended {
		text += ". A job failed on the way, but the driver went on, and its last job succeeded"
	} else if r.OnlyLogs {
		text = "There are only logs, which do not tell how the job ended or how long its tasks took"
	} else if r.State == "" {
		text = "The history has no end: the job is still running, or was killed from outside"
	}
	if r.HasNumberedStages() {
		tasks := 0
		for _, s := range r.Stages {
			tasks += len(s.Ran)
		}
		text += ". It ran " + render.Count(tasks, "task") + " in " + render.Count(len(r.Stages), "stage")
	}
	for _, s := range r.Stages {
		if s.Prefix != "" && (s.Count > 0 || s.Count == 0 && s.Splits != nil) {
			text += ". " + states(s)
		}
	}
	if len(r.MasterStarts) > 1 {
		text += fmt.Sprintf(". The application master was started %d times", len(r.MasterStarts))
	}
	return text + "."
}

func states(s *run.Stage) string {
	counts := map[string]int{}
	if s.Prefix != "" {
		counts[""] = s.Count - len(s.Ran)
	}
	for _, t := range s.Ran {
		counts[t.State]++
	}
	var parts []string
	for _, state := range []string{run.Succeeded, run.Failed, run.Killed, ""} {
		if counts[state] > 0 {
			parts = append(parts, render.Number(counts[state])+" "+run.StateWord(state))
		}
	}
	if left := s.Count - len(s.Ran); left > 0 && s.Prefix == "" {
		parts = append(parts, render.Number(left)+" not started")
	}
	return strings.TrimSuffix(s.CountOf(max(s.Count, len(s.Ran)))+": "+strings.Join(parts, ", "), ": ")
}

// History writes the answer, and then the tasks. Chosen tasks are shown in full.
// Of many stages, only one has its tasks shown: the given one, or else the one that matters most.
func (v View) History(d *diagnose.Diagnosis, chosen run.Selection, stage *run.Stage) error {
	about := ""
	if !d.OnlyLogs {
		about = fmt.Sprintf(" %q of %s", v.Screen.Text(d.Name), d.User)
	}
	var text strings.Builder
	text.WriteString(render.Paragraph(v.Paint.Bold(v.cell(d.ID)), about, 0) + v.Paragraph("", Outcome(d.Run)))
	rows := Rows(d.Run, chosen)
	if chosen != nil {
		for _, row := range rows {
			text.WriteString("\n" + v.inFull(d.Run, row))
		}
		return v.Print(text.String())
	}
	causes := slices.DeleteFunc(slices.Clone(d.Causes), func(f run.Finding) bool { return stage != nil && f.Stage != stage.ID })
	for i, cause := range causes {
		if i == terminalCauses && v.Width > 0 {
			text.WriteString("\n" + v.Paragraph("", "A pipe also gets "+render.Count(len(causes)-i, "more cause")+"."))
			break
		}
		text.WriteString("\n" + v.cause(cause, d.Settings != nil))
	}
	if len(d.Causes) == 0 && d.State == run.Succeeded {
		text.WriteString(v.Paragraph("", "No split or host stands out. "+d.Scope()))
	}
	if len(causes) == 0 && d.State == "" && !d.OnlyLogs {
		text.WriteString(v.Paragraph("", d.Unfinished()))
	}
	if len(rows) == 0 {
		return v.Print(text.String())
	}
	if stage == nil && !d.HasNumberedStages() {
		return cmp.Or(v.Print(text.String()+"\n"), v.tasks(d, rows, d.InputStage()))
	}
	if stage == nil {
		stage = d.Lead(false)
	}
	text.WriteString("\n" + v.Paragraph("", StageName(stage)+" has "+states(stage)+"."))
	rows = slices.DeleteFunc(rows, func(row Row) bool { return row.Stage != stage })
	return cmp.Or(v.Print(text.String()), v.tasks(d, rows, stage), v.otherStages(d, stage))
}

// inFull shows one task with all its ranges, attempts and errors.
func (v View) inFull(r *run.Run, t Row) string {
	var text strings.Builder
	label := func(name string) string { return v.Paint.Dim(fmt.Sprintf("  %-10s", name)) }
	ranges := func(name string, list []format.Range) {
		for _, in := range list {
			text.WriteString(v.line(label(name), hadoop.RangeText(in)))
			name = ""
		}
	}
	text.WriteString(v.line(v.Paint.Bold(v.cell(t.ID))+" ", run.StateWord(t.State)))
	ranges("Input:", t.Input.Ranges)
	ranges("Began:", t.Input.Begun)
	ranges("Copies:", t.Input.Copies)
	if v.words(t.Input) != "" {
		text.WriteString(v.Paragraph(label("Input:"), v.Input(t.Input)))
	}
	if t.Input.Evidence != "" {
		text.WriteString(v.Paragraph(label("From:"), t.Input.Evidence.Words()))
	} else if t.Stage.Splits != nil {
		text.WriteString(v.Paragraph(label("Input:"), "not known"))
	}
	if command := r.CatCommand(t.Stage, t.Task); command != nil {
		text.WriteString(label("Records:") + v.Command(command) + "\n")
	}
	previous := ""
	for _, a := range t.Attempts {
		id := a.ID
		if t.Stage.Prefix == "" {
			id = "TID " + id
		}
		text.WriteString("\n" + v.line("  "+v.Paint.Bold(v.cell(id))+" ", run.StateWord(a.State)))
		text.WriteString(v.Paragraph(label("Ran:"), Ran(a)))
		trace, name := strings.TrimSpace(v.Screen.Text(a.Error)), "Error:"
		if trace != "" && trace == previous {
			trace = "the same"
		} else {
			previous = trace
		}
		for one := range strings.Lines(trace) {
			text.WriteString(v.line(label(name), strings.ReplaceAll(strings.TrimRight(one, "\r\n"), "\t", "  ")))
			name = ""
		}
	}
	return text.String()
}

// Ran says where and when an attempt ran, and how many records it read.
func Ran(a *run.Attempt) string {
	parts := []string{"on " + cmp.Or(a.Host, "an unknown host")}
	if a.StartMS > 0 {
		parts = append(parts, "from "+time.UnixMilli(a.StartMS).UTC().Format("2006-01-02 15:04:05 UTC"))
	}
	if a.Took() >= 0 {
		parts = append(parts, "for "+render.Duration(a.Took()))
	}
	if a.Records >= 0 {
		parts = append(parts, render.Count(a.Records, "record"))
	}
	if a.Speculative {
		parts = append(parts, "speculative")
	}
	if a.OutputLost {
		parts = append(parts, "its output was lost after it had succeeded")
	}
	return strings.Join(parts, ", ")
}

// notable returns at most n rows, in order: those that a cause names, then those with a failure, then the longest.
func notable(d *diagnose.Diagnosis, rows []Row, n int) []Row {
	named := map[*run.Task]bool{}
	for _, cause := range d.Causes {
		for _, index := range cause.Tasks {
			named[d.Stage(cause.Stage).Task(index)] = true
		}
	}
	type ranked struct {
		at, rank int
		took     time.Duration
	}
	list := make([]ranked, len(rows))
	for i, t := range rows {
		list[i] = ranked{at: i, took: t.Main().Took()}
		if named[t.Task] {
			list[i].rank = 2
		} else if t.HasFailure() {
			list[i].rank = 1
		}
	}
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Or(b.rank-a.rank, cmp.Compare(b.took, a.took)) })
	list = list[:min(n, len(list))]
	slices.SortFunc(list, func(a, b ranked) int { return a.at - b.at })
	kept := make([]Row, len(list))
	for i, r := range list {
		kept[i] = rows[r.at]
	}
	return kept
}
