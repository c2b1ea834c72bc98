package repair

import (
	"strings"

	"splittool/internal/render"
)

// Text lists the changes, for a terminal of the given width. Each passes through hide.
func (p *Plan) Text(width int, paint render.Palette, hide func(string) string) string {
	var b strings.Builder
	list := func(title string, items []string) {
		if len(items) > 0 {
			b.WriteString(title + "\n")
		}
		for _, item := range items {
			b.WriteString(render.Paragraph("  - ", hide(item), width))
		}
	}
	list(paint.Bold("Changes:"), p.Changes)
	list(paint.Bad("Changes that lose or could alter input (--force):"), p.Forced)
	list(paint.Warn("Cannot be recovered:"), p.Lost)
	if b.Len() == 0 {
		b.WriteString("There is nothing to change.\n")
	}
	list(paint.Warn("Warnings that remain:"), p.Warnings)
	return b.String()
}
