package page

import (
	"html"
	"html/template"
	"strings"

	"splittool/internal/render"
	"splittool/internal/textfile"
)

// text prepares one line that comes from a file. The template then escapes it for HTML.
func (p *Page) text(s string) string {
	const longest = 4000
	s = p.view.Screen.Text(s)
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return render.Printable(s)
}

var rangeNumbers = textfile.Pattern(`:\d{1,19}\+\d{1,19}`)

// ranges is text that may be broken anywhere but inside the numbers of a range.
func (p *Page) ranges(s string) template.HTML {
	return template.HTML(rangeNumbers().ReplaceAllString(html.EscapeString(p.text(s)), "<data>$0</data>"))
}

// lines is text for a stack trace.
func (p *Page) lines(s string) string {
	const most = 60
	s = p.view.Screen.Text(s)
	lines := strings.Split(strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(s)), "\n")
	if extra := len(lines) - most; extra > 0 { // the root cause is at the end
		lines = append(append(lines[:most/2:most/2], "    … "+render.Count(extra, "line")+" left out"),
			lines[len(lines)-most/2:]...)
	}
	for i, line := range lines {
		lines[i] = p.text(line)
	}
	return strings.Join(lines, "\n")
}
