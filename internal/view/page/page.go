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

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/run"
	"splittool/internal/view"
)

// maxPage is the most bytes in a page. A page that would be larger shows fewer tasks one by one.
const maxPage = 4_500_000

//go:embed *.html page.css page.js
var assets embed.FS

// A Page has all that is known of a run.
type Page struct {
	*diagnose.Diagnosis
	view     view.View
	lead     *stage       // the one that matters most
	drawn    []*stage     // that one, and some others
	verdict  *run.Verdict // nil if the engine has nothing to check
	findings []run.Finding
	damage   error
	garbled  int // splits before the damage that were decoded, but that the check does not believe
	notices  []string
}

// New works out what the page shows. Damage is no error here: the page tells of it, and Fault returns it.
// It leads with the given stage or, if that is nil, with the one that matters most.
func New(v view.View, r *run.Run, lead *run.Stage) (p *Page, err error) {
	p = &Page{Diagnosis: diagnose.Of(r, v.Input), view: v, damage: r.Damage}
	if lead == nil {
		lead = cmp.Or(p.Lead(!p.HasNumberedStages()), p.Lead(false), &run.Stage{Noun: "task", Count: run.Unknown})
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
	if p.lead, err = p.measure(lead); err != nil && p.lead.hasSplitFiles() { // without splits, the page says so
		p.noteDamage(err)
	}
	p.findings = p.All(p.lead.stats, p.verdict)
	if p.HasNumberedStages() {
		p.measureOthers()
	}
	for _, s := range p.drawn[1:] {
		p.findings = append(p.findings, p.All(s.stats, nil)[len(p.Causes):]...)
	}
	return p, nil
}

// noteDamage takes account of split files that cannot be read to their end.
func (p *Page) noteDamage(err error) {
	p.damage = run.Invalid{Err: err}
	for _, f := range p.verdict.Findings {
		if f.Code == format.BadRecord && f.Split != nil {
			p.garbled = max(p.garbled, len(p.lead.lengths)-*f.Split)
		}
	}
	if p.garbled == len(p.lead.lengths) {
		p.lead, p.garbled = &stage{Stage: p.lead.Stage}, 0
		p.drawn[0] = p.lead
	} else {
		p.notices = append(p.notices, "the figures and pictures are of the splits before the damage")
	}
}

// readable returns how many splits lie before the damage, and how many there are. Both are 0 if they are not damaged.
func (p *Page) readable() (before, all int) {
	if !p.lead.hasSplitFiles() || p.lead.stats != nil && !p.lead.stats.Damaged {
		return 0, 0
	}
	before = len(p.lead.lengths) - p.garbled
	return before, max(before, p.verdict.Splits)
}

// Fault returns the damage that the page tells of, or nil if there is none.
func (p *Page) Fault() error {
	if p.damage == nil && p.lead.hasSplitFiles() && p.verdict.Count(run.Error) > 0 {
		return run.Invalidf("%s: %s", p.Given, view.Tally(p.verdict, false))
	}
	return p.damage
}

// content is what the templates show.
type content struct {
	Answer   answer
	Lead     chapter
	Others   []chapter
	More     int // stages that are not listed
	Timeline timeline
	Tasks    *tasks

	Style  template.CSS
	Script template.JS
	Policy string
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t := template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text":    p.text,
		"ranges":  p.ranges,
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
	others, more := p.otherChapters(shown)
	return content{
		Answer: p.answer(shown), Lead: p.chapter(p.lead.Stage, shown), Others: others, More: more,
		Timeline: p.timeline(shown), Tasks: shown,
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
