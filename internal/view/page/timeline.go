package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/view"
)

const (
	mostHosts  = 24
	fewHosts   = 6
	mostLanes  = 12 // on one host; further attempts are drawn over others
	laneHeight = 18

	noHistory = "A job history would fill this. " +
		"Give the job's id or its .jhist file as INPUT, with --splits for this directory."
)

// A timeline shows the attempts by host.
type timeline struct {
	Empty, Note string
	Axis        axis
	Hosts       []hostRow
	IsTall      bool      // it has the axis above it too
	Restarts    []float64 // when a later application master started
	Legend      []string
}

type hostRow struct {
	Name, About string
	Height      int
	Busy        []bar // when attempts ran that are not shown one by one
	Bars        []bar

	attempts []ran
	notable  int
}

// A ran is an attempt with its task and its end.
type ran struct {
	*run.Attempt
	of  view.Row
	end int64
}

func (p *Page) timeline(shown *tasks) timeline {
	if !p.Started {
		return timeline{Empty: noHistory}
	}
	hosts, first, last := p.attemptsByHost(shown)
	if len(hosts) == 0 {
		return timeline{Empty: "No attempt started. The history of a job whose tasks ran would fill this."}
	}
	out := timeline{Axis: timeAxis("Time since the job was submitted", last-first)}
	if len(hosts) > mostHosts {
		kept := mostHosts - 1
		for shown.LeftOut != "" && kept > fewHosts && hosts[kept-1].notable == 0 { // it would show only a band
			kept--
		}
		rest := hostRow{Name: render.Count(len(hosts)-kept, "other host")}
		for _, row := range hosts[kept:] {
			rest.attempts = append(rest.attempts, row.attempts...)
		}
		hosts = append(hosts[:kept], rest)
	}
	classes := map[string]bool{}
	for _, row := range hosts {
		row.draw(out.Axis, first, shown, classes)
		out.Hosts = append(out.Hosts, row)
	}
	out.IsTall = len(hosts) > fewHosts
	for _, start := range p.MasterStarts[min(1, len(p.MasterStarts)):] {
		out.Restarts = append(out.Restarts, out.Axis.share(start-first))
	}
	out.Legend = legend(classes, "succeeded", "shuffle", "failed", "killed", "unfinished", "speculative", "others")
	if len(shown.Stages) > 1 {
		out.Note = "A bar's numbers are its stage and its task. "
	}
	if classes["others"] {
		out.Note += "The attempts of the tasks that stand out are drawn one by one. The band shows when any other ran."
	}
	return out
}

// attemptsByHost returns the hosts by name or, if they are too many, those with tasks that stand out first.
func (p *Page) attemptsByHost(shown *tasks) (hosts []hostRow, first, last int64) {
	first, last = p.SubmitMS, p.LastMS()
	byName := map[string]hostRow{}
	for _, t := range view.Rows(p.Run, nil) {
		for _, a := range t.Attempts {
			if a.StartMS <= 0 {
				continue
			}
			name := cmp.Or(a.Host, "unknown host")
			row := byName[name]
			row.Name, row.attempts = name, append(row.attempts, ran{a, t, p.EndMS(a, last)})
			if shown.at[key{t.Stage, t.Index}].StandsOut() {
				row.notable++
			}
			byName[name] = row
			first = min(cmp.Or(first, a.StartMS), a.StartMS)
		}
	}
	hosts = slices.SortedFunc(maps.Values(byName), func(a, b hostRow) int { return strings.Compare(a.Name, b.Name) })
	if len(hosts) > mostHosts {
		slices.SortStableFunc(hosts, func(a, b hostRow) int { return b.notable - a.notable })
	}
	return hosts, first, last
}

// draw gives each attempt the first lane that is free. It notes the classes that it uses.
func (row *hostRow) draw(across axis, first int64, shown *tasks, classes map[string]bool) {
	slices.SortStableFunc(row.attempts, func(a, b ran) int { return cmp.Compare(a.StartMS, b.StartMS) })
	var busy [mostColumns]bool
	var lanes lanes[float64]
	failed := 0
	for _, a := range row.attempts {
		from, to := across.share(a.StartMS-first), across.share(a.end-first)
		if a.State == run.Failed {
			failed++
		}
		t := shown.at[key{a.of.Stage, a.of.Index}]
		if shown.LeftOut != "" && !t.StandsOut() || !slices.Contains(latestAttempts(a.of.Task), a.Attempt) {
			for i := int(from * (mostColumns - 1)); i <= int(to*(mostColumns-1)); i++ {
				busy[i] = true
			}
			continue
		}
		b := a.bar(shown, from, to, classes)
		b.Y = lanes.take(from, b.X+b.Width, mostLanes)*laneHeight + 1
		row.Bars = append(row.Bars, b)
	}
	row.Height = len(lanes) * laneHeight
	row.drawBusy(busy[:])
	classes["others"] = classes["others"] || row.Busy != nil
	row.About = render.Count(len(row.attempts), "attempt")
	if failed > 0 {
		row.About += ", " + render.Number(failed) + " failed"
	}
}

func (a ran) bar(shown *tasks, from, to float64, classes map[string]bool) bar {
	b := bar{X: from, Width: max(to-from, 0.003), Height: laneHeight - 3}
	title := fmt.Sprintf("%s: %s, %s", a.of.Stage.FullName(a.of.Index), run.StateWord(a.State), view.Ran(a.Attempt))
	b.mark = shown.mark(key{a.of.Stage, a.of.Index}, title, stateClass(a.State))
	label := strconv.Itoa(a.of.Index)
	if s := a.of.Stage; len(shown.Stages) > 1 {
		label = s.ID + "." + label
	} else if s.Splits == nil {
		label = strings.TrimSuffix(s.Prefix, "_") + label
	}
	if a.of.Stage.Splits == nil && a.State == run.Succeeded {
		b.Class = "shuffle"
	}
	classes[b.Class] = true
	if a.Speculative {
		b.Class, classes["speculative"] = b.Class+" speculative", true
	}
	b.label(label)
	return b
}

// drawBusy adds a band below the lanes.
func (row *hostRow) drawBusy(busy []bool) {
	const bandHeight = 10
	for i, isBusy := range busy {
		switch {
		case !isBusy:
		case i > 0 && busy[i-1]:
			row.Busy[len(row.Busy)-1].Width += 1.0 / mostColumns
		default:
			band := bar{X: float64(i) / mostColumns, Width: 1.0 / mostColumns, Y: row.Height + 1, Height: bandHeight - 2}
			band.Class = "others"
			row.Busy = append(row.Busy, band)
		}
	}
	if row.Busy != nil {
		row.Height += bandHeight
	}
}
