package list

import (
	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/run"
)

// Messages words the notes for standard error. Those with one cause become one, because a user who is not the
// superuser cannot read any other user's directory.
func (sum Summary) Messages() []run.Finding {
	type cause struct {
		code    format.Code
		message string
	}
	var messages []run.Finding
	var causes []cause
	paths := map[cause][]string{}
	for _, note := range sum.Notes {
		if note.Code == WrongOwner {
			text := note.Path + ": " + note.Message + " Hadoop says: " + note.Error + ". " + note.Fix
			messages = append(messages, run.Finding{Severity: run.Warning, Message: text, Command: note.Command})
			continue
		}
		c := cause{note.Code, note.Message}
		if paths[c] == nil {
			causes = append(causes, c)
		}
		paths[c] = append(paths[c], note.Path)
	}
	for _, c := range causes {
		all := paths[c]
		m := run.Finding{Message: render.Some(all[:min(2, len(all))], len(all)) + ": " + c.message}
		if c.code == Unreadable {
			m.Severity, m.Message = run.Warning, "cannot read "+m.Message
		}
		messages = append(messages, m)
	}
	if n := sum.Totals.Others; n > 0 {
		messages = append(messages,
			run.Finding{Message: "left out " + render.Count(n, "entry") + " of .staging not named for a job"})
	}
	if sum.Totals.Jobs == 0 {
		messages = append(messages, run.Finding{Message: "found no matching job in " + sum.root})
	}
	return messages
}
