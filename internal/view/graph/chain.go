package graph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// A link is one line of a stage's chain of RDDs.
type link struct{ rdd, detail string }

// chain lists the RDDs of s in the order that data flows. An RDD's parents are named unless it
// reads just the one above it, and long runs of such RDDs are folded.
func chain(s *plan.Stage) []link {
	const longRun = 12
	writers := map[int][]string{}
	for _, p := range s.Parents {
		if last := p.Last(); last != nil {
			writers[last.ID] = append(writers[last.ID], "stage "+strconv.Itoa(p.ID))
		}
	}
	var links []link
	plain := 0 // how many of the latest links say nothing but their call site
	fold := func() {
		if n := len(links); plain > longRun {
			more := link{rdd: "... " + render.Number(plain-4) + " more"}
			links = slices.Replace(links, n-plain+2, n-2, more)
		}
		plain = 0
	}
	for i, r := range s.RDDs {
		var notes []string
		follows := i > 0 && len(r.Deps) == 1 && r.Deps[0].Kind != plan.Wide && r.Deps[0].Parent == s.RDDs[i-1]
		if r.Name != "" && (!follows || r.Name != s.RDDs[i-1].Name) {
			notes = append(notes, r.Name)
		}
		if r.Cached {
			notes = append(notes, "(cached)")
		}
		if !follows && len(r.Deps) > 0 {
			notes = append(notes, "<- "+strings.Join(abridge(reads(r, writers)), ", "))
		}
		if len(notes) > 0 || !follows {
			fold()
		} else {
			plain++
		}
		links = append(links, link{r.String(), strings.TrimSpace(r.CallSite + "  " + strings.Join(notes, "  "))})
	}
	fold()
	return links
}

// reads names r's parents: an RDD of the same stage by its id, a shuffle by the stages that end at its RDD.
func reads(r *plan.RDD, writers map[int][]string) []string {
	var names []string
	named := map[int]bool{}
	for _, d := range r.Deps {
		switch id := d.Parent.ID; {
		case d.Kind != plan.Wide || writers[id] == nil:
			names = append(names, fmt.Sprintf("[%d]", id))
		case !named[id]:
			names, named[id] = append(names, strings.Join(abridge(writers[id]), ", ")), true
		}
	}
	return names
}
