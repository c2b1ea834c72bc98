package plan

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"splittool/internal/text"
)

// Both kinds of picture have a frame for each job, a box for each stage and an arrow for each
// shuffle. Boxes are named by their job's position, since jobs that run at once share stages.

// WriteDOT writes the plan as a Graphviz graph.
func (p *Plan) WriteDOT(w io.Writer, _ Style) error {
	out := page{Writer: bufio.NewWriter(w)}
	out.line("digraph plan {")
	out.line(`  graph [fontname="Helvetica", labeljust=l, color=gray60];`)
	out.line(`  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor=aliceblue, margin=0.15];`)
	out.line(`  edge [fontname="Helvetica", fontsize=10];`)
	for i, j := range p.jobs {
		out.raw("  subgraph cluster_%d {\n    label=\"%s\";\n", i, dotText(j.heading()))
		if len(j.stages) == 0 {
			out.raw("    j%d [label=\"no stages\", shape=plaintext, style=\"\"];\n", i)
		}
		for _, s := range j.inOrder() {
			look := ""
			if s.idle() {
				look = `, style="rounded,dashed", fontcolor=gray40`
			}
			out.raw("    j%ds%d [label=\"%s\\l\"%s];\n", i, s.id, s.label(dotText, `\l`), look)
			for _, parent := range s.parents {
				out.raw("    j%ds%d -> j%ds%d [label=\" %s\"];\n", i, parent.id, i, s.id, parent.output())
			}
		}
		out.line("  }")
	}
	out.line("}")
	return out.Flush()
}

// WriteMermaid writes the plan as a Mermaid flowchart.
func (p *Plan) WriteMermaid(w io.Writer, _ Style) error {
	out := page{Writer: bufio.NewWriter(w)}
	out.line("flowchart TB")
	out.line("  classDef idle fill:none,stroke-dasharray:4,color:#666")
	for i, j := range p.jobs {
		out.raw("  subgraph job%d[\"%s\"]\n    direction TB\n", i, mermaidText(j.heading()))
		if len(j.stages) == 0 {
			out.raw("    j%d[\"no stages\"]:::idle\n", i)
		}
		for _, s := range j.inOrder() {
			look := ""
			if s.idle() {
				look = ":::idle"
			}
			out.raw("    j%ds%d[\"%s\"]%s\n", i, s.id, s.label(mermaidText, "<br>"), look)
			for _, parent := range s.parents {
				out.raw("    j%ds%d -->|%s| j%ds%d\n", i, parent.id, parent.output(), i, s.id)
			}
		}
		out.line("  end")
	}
	return out.Flush()
}

func (s *stage) idle() bool { return s.fate == skipped || s.fate == unreached }

func (s *stage) output() string {
	if s.shuffle == unknown {
		return "shuffle"
	}
	return fmt.Sprintf("shuffle %d", s.shuffle)
}

func (s *stage) label(escape func(string) string, newline string) string {
	lines := []string{escape(s.heading())}
	if s.phase != nil {
		lines = append(lines, escape(s.phase.count))
	}
	for _, l := range s.chain() {
		lines = append(lines, escape(strings.TrimSpace(l.rdd+"  "+l.detail)))
	}
	return strings.Join(lines, newline)
}

// Graphviz reads HTML entities even in a plain string.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(s string) string { return dotEscapes.Replace(text.Printable(s)) }

// mermaidText spells as entities all that Mermaid could take for HTML, Markdown, maths or a directive.
func mermaidText(s string) string {
	var b strings.Builder
	for _, r := range text.Printable(s) {
		if strings.ContainsRune("\"#$%&*:;<>\\_`~", r) {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
