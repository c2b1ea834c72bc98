// Package report writes one web page about a job. It draws what check, stats and history work out.
package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"

	"splittool/format"
	"splittool/internal/check"
	"splittool/internal/conf"
	"splittool/internal/history"
	"splittool/internal/job"
	"splittool/internal/render"
	"splittool/internal/secret"
	"splittool/internal/shell"
	"splittool/internal/stats"
)

// maxPage is the most bytes in a page. A page that would be larger shows fewer tasks one by one.
const maxPage = 4_500_000

//go:embed page.html pictures.html page.css page.js
var assets embed.FS

// A Subject is what there is of a job. It has split files, a history, or both.
type Subject struct {
	Job     *job.Job // the split files, or nil
	Config  *conf.Conf
	Listing *job.Listing

	History *history.History // or nil
	Damage  error            // in the history

	Words       render.JobWords
	ShowSecrets bool
}

// A Page has all that is known of a job.
type Page struct {
	Subject
	splits  *job.Job // Job, or what the history shows of it; may be nil
	check   *check.Report
	stats   *stats.Stats // nil if no split can be read
	notices []string
}

// New runs check, stats and history. Damage is no error here: the page tells of it, and Fault returns it.
func New(s Subject) (*Page, error) {
	p := &Page{Subject: s, splits: s.Job}
	if h := s.History; h != nil {
		h.Explain()
		for _, remark := range h.Remarks {
			p.notices = append(p.notices, remark.Text)
		}
	}
	if s.Damage != nil {
		p.notices = append(p.notices, "the history is damaged, and is shown up to there: "+s.Damage.Error())
	}
	var err error
	if s.Job != nil {
		p.check, err = check.Run(s.Job, check.Options{})
	}
	if err != nil {
		return nil, err
	}
	if h := s.History; h != nil && h.Staged() == nil { // any split files are not those that the job ran with
		p.splits, _ = h.Recalled() // without splits, the page says so
		p.stats, p.Listing = h.Stats(), h.Listing()
		return p, nil
	}
	p.stats, _, err = stats.Of(s.Job, stats.Options{Config: s.Config, Listing: s.Listing})
	_, isDamage := errors.AsType[*format.Error](err)
	_, isInvalid := errors.AsType[job.InvalidError](err)
	if err != nil && !isDamage && !isInvalid {
		if len(s.Job.Files()) > 0 {
			return nil, err
		}
		err = job.InvalidError(err.Error())
	}
	if err != nil && p.stats != nil {
		p.notices = append(p.notices, "the figures and pictures are of the splits before the damage")
	}
	p.Damage = cmp.Or(err, p.Damage)
	return p, nil
}

// Fault returns the damage that the page tells of, or nil if there is none.
func (p *Page) Fault() error {
	if p.Damage == nil && p.check != nil && p.check.Count(render.Error) > 0 {
		return job.InvalidError(p.Job.Name + ": " + p.check.Verdict(false))
	}
	return p.Damage
}

// A view is what the templates show.
type view struct {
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
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"text":    p.text,
		"lines":   p.lines,
		"percent": func(x float64) string { return fmt.Sprintf("%.2f%%", 100*x) },
	}).ParseFS(assets, "*.html")
	if err != nil {
		return err
	}
	var page bytes.Buffer
	for most := mostTasks; ; most /= 2 {
		page.Reset()
		if err := t.Execute(&page, p.view(most)); err != nil {
			return err
		}
		if page.Len() <= maxPage || most == 1 {
			_, err = page.WriteTo(w)
			return err
		}
	}
}

func (p *Page) view(most int) view {
	shown := p.chooseTasks(most)
	style, _ := assets.ReadFile("page.css")
	script, _ := assets.ReadFile("page.js")
	return view{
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
	if !p.ShowSecrets {
		s = secret.Hide(s)
	}
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return render.Printable(s)
}

// command spells a command to copy. It is never cut, as the rest could mean something else.
func (p *Page) command(words shell.Command) string {
	if !p.ShowSecrets {
		words = secret.HideWords(words)
	}
	return words.String()
}

// lines is text for a stack trace.
func (p *Page) lines(s string) string {
	const most = 60
	if !p.ShowSecrets {
		s = secret.Hide(s)
	}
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
