package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"splittool/internal/diagnose"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/view"
)

// An answer is the top of the page: the job, how it went, and why.
type answer struct {
	Title, Name string
	State       string // a word for the badge
	Tone        string // "good", "warn", "bad" or "plain"
	Headline    string // the worst that is wrong with the job's files
	Summary     []string
	Facts       []fact
	Notices     []string
	Cards       []card
	Quiet       string // what to say if there is no card
	Scope       string
}

type fact struct{ Label, Value string }

type link struct{ Anchor, Name string }

// A card is a cause or a finding.
type card struct {
	run.Finding
	Tone, Label string
	Settings    []string
	Copy        []string // settings and commands
	Links       []link
}

func (p *Page) answer(shown *tasks) answer {
	a := answer{
		Title: cmp.Or(p.ID, p.Given), Name: p.Name, State: "no history", Tone: "plain",
		Cards: p.cards(shown), Facts: p.facts(), Notices: p.notices,
	}
	if p.lead.hasSplitFiles() {
		a.Scope = "Split files: " + view.Tally(p.verdict, false) + ". "
	}
	if p.verdict != nil && p.verdict.Count(run.Error) > 0 {
		a.State, a.Tone = "broken", "bad"
	} else if p.verdict != nil {
		a.Scope += view.Scope(p.verdict)
	}
	a.Quiet = "Nothing stands out in the splits. How the job went is not known without its history."
	if p.Started {
		a.State = run.StateWord(p.State)
		a.Tone = cmp.Or(map[string]string{run.Succeeded: "good", run.Ended: "warn", "": "plain"}[p.State], "bad")
		a.Summary = append(a.Summary, view.Outcome(p.Run))
		a.Quiet = "No split or host stands out. " + p.Scope()
	}
	st := p.lead.stats
	switch before, all := p.readable(); {
	case before < all:
		a.Summary = append(a.Summary, fmt.Sprintf("%s of %s can be read.", render.Number(before), render.Count(all, "split")))
	case st == nil:
	case st.Splits == 0:
		a.Headline, a.Quiet = view.Headline(st), "No task will read anything. Look at the job's input paths."
	case !p.Started:
		a.Summary = append(a.Summary, view.Headline(st))
	}
	// What went wrong in a run is in its first card, and its outcome is the headline.
	if at := slices.IndexFunc(a.Cards, func(c card) bool { return c.Tone != "plain" && (!p.Started || c.Severity != "") }); at >= 0 {
		sentence, _, _ := strings.Cut(a.Cards[at].Message, ". ")
		a.Headline = strings.TrimSuffix(sentence, ".") + "."
	}
	return a
}

func (p *Page) facts() (facts []fact) {
	if p.Started && p.SubmitMS > 0 {
		facts = append(facts, fact{"Submitted", time.UnixMilli(p.SubmitMS).UTC().Format("2006-01-02 15:04 UTC")})
	}
	facts = append(facts, fact{"Queue", p.Queue}, fact{"User", p.User})
	if st := p.lead.stats; st != nil && p.damage == nil && (!p.HasNumberedStages() || len(p.Stages) == 1) {
		facts = append(facts, fact{strings.ToUpper(p.lead.Noun[:1]) + p.lead.Noun[1:] + "s", render.Number(st.Splits)})
		if st.InputBytes != nil && st.Files != nil && (st.Splits == 0 || st.Sizes.Splits == st.Splits) {
			facts = append(facts, fact{"Input", render.Size(*st.InputBytes)}, fact{"Files", render.Number(*st.Files)})
		}
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

// cards puts the worst first.
func (p *Page) cards(shown *tasks) (cards []card) {
	for _, f := range p.findings {
		c := card{Finding: f, Tone: "warn", Label: cmp.Or(string(f.Severity), "cause"), Settings: p.settings(f.Settings)}
		if f.Severity == run.Error || f.Code == diagnose.FailedSplit || f.Code == diagnose.JobFailed {
			c.Tone = "bad"
		} else if f.Severity == run.Info {
			c.Tone = "plain"
		}
		c.Copy = []string{strings.Join(p.view.Options(f.Offer), " "), p.view.Command(f.Command)}
		c.Copy = slices.DeleteFunc(c.Copy, func(s string) bool { return s == "" })
		if f.Tasks == nil && f.Split != nil {
			f.Tasks = []int{*f.Split}
		}
		for _, index := range f.Tasks[:min(len(f.Tasks), mostNamed)] {
			if t := shown.at[key{p.stageOf(f), index}]; t != nil {
				c.Links = append(c.Links, link{t.Anchor, p.stageOf(f).FullName(index)})
			}
		}
		cards = append(cards, c)
	}
	order := []string{"bad", "warn", "plain"}
	slices.SortStableFunc(cards, func(a, b card) int { return slices.Index(order, a.Tone) - slices.Index(order, b.Tone) })
	return cards
}

// settings spells those that job.xml sets.
func (p *Page) settings(list []run.Setting) (lines []string) {
	for _, s := range list {
		if s.Value != nil {
			lines = append(lines, s.Key+"="+p.view.Screen.Value(s.Key, *s.Value))
		}
	}
	return lines
}
