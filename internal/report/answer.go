package report

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/history"
	"splittool/internal/history/jhist"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// An answer is the top of the page: the job, how it went, and why.
type answer struct {
	Title, Name string
	State       string // a word for the badge
	Tone        string // "good", "bad" or "plain"
	Summary     []string
	Facts       []fact
	Notices     []string
	Cards       []card
	Quiet       string // what to say if there is no card
	Rule        string
	Settings    []string
	Scope       string
}

type fact struct{ Label, Value string }

// A card is a cause or a finding.
type card struct {
	render.Finding
	Tone, Label string
	Settings    []string
	Copy        []string // settings and commands
	Links       []*task
}

func (p *Page) answer(shown *tasks) answer {
	a := answer{Title: "Staged job", Tone: "plain", Cards: p.cards(shown), Facts: p.facts()}
	for _, notice := range p.notices {
		a.Notices = append(a.Notices, "Note: "+notice+".")
	}
	if p.Job != nil {
		a.Title, a.Name = p.Job.Name, p.Config.Get(conf.KeyJobName)
		if id, ok := hadoop.ParseID(path.Base(p.Config.Get(conf.KeyJobDir))); ok {
			a.Title = id.Job()
		}
		a.State = "no history"
		a.Scope = "Split files: " + p.check.Verdict(false) + "."
		if p.check.Count(render.Error) > 0 {
			a.State, a.Tone = "broken", "bad"
		} else {
			a.Scope += " " + p.check.Scope()
		}
	} else {
		a.Scope = "The split files are gone, so they were not checked."
	}
	a.Quiet = "Nothing stands out in the splits. How the job went is not known without its history."
	if h := p.History; h != nil {
		a.Title, a.Name, a.State = h.ID, h.Name, history.StateWord(h.State)
		a.Tone = cmp.Or(map[string]string{jhist.Succeeded: "good", "": "plain"}[h.State], "bad")
		a.Summary = append(a.Summary, h.Outcome())
		a.Scope += " " + h.Evidence()
		a.Quiet = "No split or host stands out for its failures, its size or its time."
	}
	if p.stats != nil {
		a.Rule, a.Settings = p.stats.Rule.Message, p.settings(p.stats.Rule.Settings)
		if p.History == nil {
			a.Summary = append(a.Summary, p.stats.Headline())
		}
	}
	return a
}

func (p *Page) facts() (facts []fact) {
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, fact{label, value})
		}
	}
	user := p.Config.Get(conf.KeyUser)
	if h := p.History; h != nil {
		user = h.User
		if h.SubmitMS > 0 {
			add("Submitted", time.UnixMilli(h.SubmitMS).UTC().Format("2006-01-02 15:04 UTC"))
		}
		add("Queue", h.Queue)
	}
	add("User", user)
	if st := p.stats; st != nil && p.Damage == nil {
		add("Maps", render.Number(st.Splits))
		if st.InputBytes != nil && st.Files != nil && (st.Splits == 0 || st.Sizes.Splits == st.Splits) {
			add("Input", render.Size(*st.InputBytes))
			add("Files", render.Number(*st.Files))
		}
	}
	return facts
}

// cards puts the worst first.
func (p *Page) cards(shown *tasks) (cards []card) {
	add := func(f render.Finding, tone, label string) {
		c := card{Finding: f, Tone: tone, Label: label, Settings: p.settings(f.Settings)}
		c.Copy = slices.DeleteFunc([]string{strings.Join(render.Options(f.Offer), " "), p.command(f.Command)}, func(s string) bool {
			return s == ""
		})
		for _, index := range f.Tasks[:min(len(f.Tasks), mostNamed)] {
			if t := shown.maps[index]; t != nil {
				c.Links = append(c.Links, t)
			}
		}
		cards = append(cards, c)
	}
	var small *render.Finding // history gives this cause of stats as its own
	if p.History != nil {
		for _, f := range p.History.Causes {
			switch f.Code {
			case history.FailedSplit, history.JobFailed:
				add(f, "bad", "cause")
			case history.ShortMaps:
				if p.stats != nil {
					small = p.stats.SmallMaps()
				}
				fallthrough
			default:
				add(f, "warn", "cause")
			}
		}
	}
	if p.stats != nil {
		for _, f := range p.stats.Causes {
			sameCode := func(other render.Finding) bool { return other.Code == f.Code }
			checkHasIt := p.check != nil && slices.ContainsFunc(p.check.Findings, sameCode)
			if !checkHasIt && (small == nil || !sameCode(*small)) {
				add(f, "warn", "cause")
			}
		}
	}
	if p.check != nil {
		tones := map[render.Severity]string{render.Error: "bad", render.Warning: "warn", render.Info: "plain"}
		for _, f := range p.check.Findings {
			add(f, tones[f.Severity], string(f.Severity))
		}
	}
	order := []string{"bad", "warn", "plain"}
	slices.SortStableFunc(cards, func(a, b card) int { return slices.Index(order, a.Tone) - slices.Index(order, b.Tone) })
	return cards
}

// settings spells those that job.xml sets.
func (p *Page) settings(list []render.Setting) (lines []string) {
	for _, s := range list {
		if s.Value == nil {
			continue
		}
		value := *s.Value
		if !p.ShowSecrets {
			value = secret.Value(s.Key, value)
		}
		lines = append(lines, s.Key+"="+value)
	}
	return lines
}
