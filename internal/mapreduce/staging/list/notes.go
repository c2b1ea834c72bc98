package list

import (
	"splittool/format"
	"splittool/internal/render"
	"splittool/internal/shell"
)

// A Message is something for standard error.
type Message struct {
	Warning bool // otherwise it is only a note
	Text    string
	Command shell.Command // to try next, or nil
}

// Messages words the notes. Those with one cause become one message, because a user who is not the
// superuser cannot read any other user's directory.
func (sum Summary) Messages() []Message {
	type cause struct {
		code    format.Code
		message string
	}
	var messages []Message
	var causes []cause
	paths := map[cause][]string{}
	for _, note := range sum.Notes {
		if note.Code == WrongOwner {
			text := note.Path + ": " + note.Message + " Hadoop says: " + note.Error + ". " + note.Fix
			messages = append(messages, Message{Warning: true, Text: text, Command: note.Command})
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
		text := render.Some(all[:min(2, len(all))], len(all)) + ": " + c.message
		if c.code == Unreadable {
			text = "cannot read " + text
		}
		messages = append(messages, Message{Warning: c.code == Unreadable, Text: text})
	}
	if n := sum.Totals.Others; n > 0 {
		messages = append(messages,
			Message{Text: "left out " + render.Count(n, "entry") + " of .staging not named for a job"})
	}
	if sum.Totals.Jobs == 0 {
		messages = append(messages, Message{Text: "found no matching job in " + sum.root})
	}
	return messages
}
