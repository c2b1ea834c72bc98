package graph

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// A notation is a way to write a picture: a frame for each job, a box for each stage, an arrow for each shuffle.
type notation struct {
	begin, end   string
	frame, close string // frame takes a number and a label
	box, idleBox string // these take a name and a label
	arrow        string // takes two names and a label
	newline      string
	escape       func(string) string
}

var dot = notation{
	begin: `digraph plan {
  graph [fontname="Helvetica", labeljust=l, color=gray60];
  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor=aliceblue, margin=0.15];
  edge [fontname="Helvetica", fontsize=10];`,
	frame:   "  subgraph cluster_%d {\n    label=\"%s\";",
	box:     `    %s [label="%s\l"];`,
	idleBox: `    %s [label="%s\l", style="rounded,dashed", fontcolor=gray40];`,
	arrow:   `    %s -> %s [label=" %s"];`,
	close:   "  }",
	end:     "}\n",
	newline: `\l`,
	// Graphviz reads HTML entities even in a plain string.
	escape: strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace,
}

var mermaid = notation{
	begin:   "flowchart TB\n  classDef idle fill:none,stroke-dasharray:4,color:#666",
	frame:   "  subgraph job%d[\"%s\"]\n    direction TB",
	box:     `    %s["%s"]`,
	idleBox: `    %s["%s"]:::idle`,
	arrow:   `    %[1]s -->|%[3]s| %[2]s`,
	close:   "  end",
	newline: "<br>",
	escape:  mermaidText,
}

// DOT writes the plan as a Graphviz graph.
func DOT(w io.Writer, p *plan.Plan, _ Style) error { return dot.draw(w, p) }

// Mermaid writes the plan as a Mermaid flowchart.
func Mermaid(w io.Writer, p *plan.Plan, _ Style) error { return mermaid.draw(w, p) }

func (n notation) draw(w io.Writer, p *plan.Plan) error {
	out := page{Writer: bufio.NewWriter(w)}
	out.line(n.begin)
	for i, j := range p.Jobs {
		// Jobs that run at once share stages, so a stage's id alone would not do.
		name := func(s *plan.Stage) string { return fmt.Sprintf("j%ds%d", i, s.ID) }
		out.line(fmt.Sprintf(n.frame, i, n.text(j.String())))
		if len(j.Stages) == 0 {
			label := "no stages"
			if j.Caveat != "" {
				label = "stages unknown"
			}
			out.line(fmt.Sprintf(n.idleBox, fmt.Sprint("j", i), label))
		}
		for _, s := range unlistedParents(j) {
			out.line(fmt.Sprintf(n.idleBox, name(s), fmt.Sprint("Stage ", s.ID)))
		}
		for _, s := range j.InOrder() {
			box := n.box
			if idle(s) {
				box = n.idleBox
			}
			out.line(fmt.Sprintf(box, name(s), n.label(s)))
			for _, parent := range s.Parents {
				out.line(fmt.Sprintf(n.arrow, name(parent), name(s), shuffleName(parent)))
			}
		}
		out.line(n.close)
	}
	out.raw(n.end)
	return out.Flush()
}

// unlistedParents returns the stages that a log names only as parents of j's stages.
func unlistedParents(j *plan.Job) (unlisted []*plan.Stage) {
	seen := map[int]bool{}
	for _, s := range j.Stages {
		seen[s.ID] = true
	}
	for _, s := range j.Stages {
		for _, parent := range s.Parents {
			if !seen[parent.ID] {
				seen[parent.ID], unlisted = true, append(unlisted, parent)
			}
		}
	}
	return unlisted
}

func shuffleName(s *plan.Stage) string {
	if s.Shuffle == plan.Unknown {
		return "shuffle"
	}
	return fmt.Sprintf("shuffle %d", s.Shuffle)
}

func (n notation) text(s string) string { return n.escape(render.Printable(s)) }

func (n notation) label(s *plan.Stage) string {
	lines := []string{n.text(heading(s))}
	if s.Phase != nil {
		lines = append(lines, n.text(s.Phase.Count))
	}
	for _, l := range chain(s) {
		lines = append(lines, n.text(strings.TrimSpace(l.rdd+"  "+l.detail)))
	}
	return strings.Join(lines, n.newline)
}

// mermaidText writes as entities all that Mermaid could take for HTML, Markdown, maths or a directive.
func mermaidText(s string) string {
	var b strings.Builder
	for _, r := range s {
		if strings.ContainsRune("\"#$%&*:;<>\\_`~", r) {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
