package view

import (
	"io"

	"splittool/internal/plan"
	"splittool/internal/secret"
	"splittool/internal/view/graph"
)

// Plan writes a plan as "text", "json", "dot" or "mermaid".
func (v View) Plan(p *plan.Plan, as string, listTasks bool) error {
	writers := map[string]func(io.Writer, *plan.Plan, graph.Style) error{
		"text": graph.Text, "json": graph.JSON, "dot": graph.DOT, "mermaid": graph.Mermaid,
	}
	if !v.Screen.Open {
		hideSecrets(p)
	}
	return writers[as](v.Out, p, graph.Style{Tasks: listTasks, Paint: v.Paint, Width: v.Width})
}

// hideSecrets comes before any quoting. Any name may hold a URL or a query, and any reason an exception.
func hideSecrets(p *plan.Plan) {
	hide(&p.Title)
	for _, j := range p.Jobs {
		hide(&j.Action, &j.Outcome)
		for _, s := range j.Stages {
			hide(&s.Reason)
			for _, r := range s.RDDs {
				hide(&r.Name, &r.CallSite, &r.CountedBy)
			}
			if s.Phase != nil {
				hide(&s.Phase.Starts, &s.Phase.Count)
			}
			if s.Tasks != nil {
				s.Tasks = withoutSecrets(s.Tasks)
			}
		}
	}
}

func hide(texts ...*string) {
	for _, text := range texts {
		*text = secret.Hide(*text)
	}
}

func withoutSecrets(tasks plan.Tasks) plan.Tasks {
	return func(use func(plan.Task) error) error {
		return tasks(func(t plan.Task) error {
			var splits []string
			for _, split := range t.Splits {
				splits = append(splits, secret.HidePath(split))
			}
			t.Splits = splits
			return use(t)
		})
	}
}
