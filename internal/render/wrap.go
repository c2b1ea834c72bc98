package render

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Width returns the columns that s takes in a terminal, colours aside.
func Width(s string) int {
	if plain(s) {
		return len(s)
	}
	return twwidth.WidthNoCache(s)
}

// Paragraph returns label and s as whole lines, with the later ones indented as far as the label
// reaches. It breaks only between words, and not at all if width is 0.
func Paragraph(label, s string, width int) string {
	indent := Width(label)
	var b strings.Builder
	b.WriteString(label)
	column := indent
	for i, word := range strings.Split(Printable(s), " ") {
		if i > 0 && width > 0 && column+1+Width(word) > width {
			b.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		} else if i > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += Width(word)
	}
	return b.String() + "\n"
}

// Chop cuts s into pieces of at most width columns.
func Chop(s string, width int) []string {
	var pieces []string
	start, used := 0, 0
	for i, r := range s {
		w := Width(string(r))
		if used+w > width && i > start {
			pieces, start, used = append(pieces, s[start:i]), i, 0
		}
		used += w
	}
	return append(pieces, s[start:])
}

// Elide shortens s to width columns by dropping its middle, keeping more of the end than the start.
func Elide(s string, width int) string {
	if Width(s) <= width {
		return s
	}
	head := Chop(s, width/3)[0]
	runes := []rune(s)
	tail, room := len(runes), width-Width(head)-1
	for ; tail > 0 && Width(string(runes[tail-1])) <= room; tail-- {
		room -= Width(string(runes[tail-1]))
	}
	return head + "…" + string(runes[tail:])
}

// ElidePath is Elide for a path. It keeps both ends of the file's name and of its directory, since
// any of the four may be what tells it from its neighbours.
func ElidePath(s string, width int) string {
	cut := strings.LastIndex(s, "/") + 1
	dir, name := s[:cut], s[cut:]
	name = Elide(name, max(width-Width(dir), width*2/3))
	return Elide(dir, width-Width(name)) + name
}

// Some joins the first few of total items, and counts the rest: "a, b and 7 more".
func Some(items []string, total int) string {
	switch {
	case total > len(items):
		return strings.Join(items, ", ") + " and " + Number(total-len(items)) + " more"
	case len(items) > 1:
		return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
	}
	return strings.Join(items, "")
}
