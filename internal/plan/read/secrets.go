package read

import (
	"splittool/internal/plan"
	"splittool/internal/secret"
)

// hideSecrets hides the passwords in a plan. Any name may hold a URL or a query, and any reason an exception.
func hideSecrets(p *plan.Plan) {
	hide(&p.Title)
	for i := range p.Warnings {
		hide(&p.Warnings[i])
	}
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
