// Package page writes one web page about a job. It draws what diagnose works out.
package page

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"runtime/debug"
	"strings"

	"splittool/internal/diagnose"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/view"
)

// maxPage is the most bytes in a page. A page that would be larger shows fewer tasks one by one.
const maxPage = 4_500_000

//go:embed page.html pictures.html page.css page.js
var assets embed.FS

// A Page has all that is known of a run.
type Page struct {
	*diagnose.Diagnosis
	view    view.View
	lead    *run.Stage      // whose splits are shown
	verdict *run.Verdict    // nil if the engine has nothing to check
	stats   *diagnose.Stats // nil if no split can be read
	damage  error
	notices []string
}

// New works out what the page shows. Damage is no error here: the page tells of it, and Fault returns it.
// It shows the splits of lead or, if that is nil, of the stage that matters most.
func New(v view.View, r *run.Run, lead *run.Stage) (p *Page, err error) {
	p = &Page{Diagnosis: diagnose.Of(r, v.Input), view: v, lead: lead, damage: r.Damage}
	if lead == nil {
		p.lead = cmp.Or(p.Lead(true), p.Lead(false), &run.Stage{Noun: "task", Count: run.Unknown})
	}
	for _, remark := range r.Remarks {
		p.notices = append(p.notices, remark.Text)
	}
	if r.Damage != nil {
		p.notices = append(p.notices, "the history is damaged, and is shown up to there: "+r.Damage.Error())
	}
	if r.Check != nil {
		if p.verdict, err = r.Check(nil); err != nil {
			return nil, err
		}
		debug.FreeOSMemory() // or the figures would be put on top of what the check kept of each split
	}
	if p.lead.Splits != nil {
		p.stats, err = p.Stats(p.lead)
	}
	if err == nil || !p.hasSplitFiles() { // without splits, the page says so
		return p, nil
	}
	if p.stats != nil {
		p.notices = append(p.notices, "the figures and pictures are of the splits before the damage")
	}
	p.damage = run.Invalid{Err: err}
	return p, nil
}

func (p *Page) hasSplitFiles() bool { return p.lead.Splits != nil && p.lead.Title == "" }

// Fault returns the damage that the page tells of, or nil if there is none.
func (p *Page) Fault() error {
	if p.damage == nil && p.hasSplitFiles() && p.verdict.Count(run.Error) > 0 {
		return run.Invalidf("%s: %s", p.Given, view.Tally(p.verdict, false))
	}
	return p.damage
}

// content is what the templates show.
type content struct {
	Answer   answer
	Sizes    sizes
	Timeline timeline
	Scatter  scatter
	Files    files
	Tasks    *tasks

	Style  template.CSS
	Script template.JS
	Policy string
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t := template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text":    p.text,
		"place":   view.Place,
		"height":  height,
		"lines":   p.lines,
		"percent": func(x float64) string { return fmt.Sprintf("%.2f%%", 100*x) },
	}).ParseFS(assets, "*.html"))
	var page bytes.Buffer
	for most := mostTasks; ; most /= 2 {
		page.Reset()
		if err := t.Execute(&page, p.content(most)); err != nil {
			return err
		}
		if page.Len() <= maxPage || most == 1 {
			_, err := page.WriteTo(w)
			return err
		}
	}
}

func (p *Page) content(most int) content {
	shown := p.chooseTasks(most)
	style, _ := assets.ReadFile("page.css")
	script, _ := assets.ReadFile("page.js")
	return content{
		Answer: p.answer(shown), Sizes: p.sizes(shown), Files: p.files(shown), Tasks: shown,
		Timeline: p.timeline(shown), Scatter: p.scatter(shown),
		Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; "+
			"form-action 'none'",
			hashSource(style), hashSource(script)),
	}
}

func hashSource(content []byte) string {
	sum := sha256.Sum256(content)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// text prepares one line that comes from a file. The template then escapes it for HTML.
func (p *Page) text(s string) string {
	const longest = 4000
	s = p.view.Screen.Text(s)
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return render.Printable(s)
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
