package graph

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
)

// Text draws each job's stages in the order of submission, and explains them.
func Text(w io.Writer, p *plan.Plan, style Style) error {
	out := page{bufio.NewWriterSize(w, 64<<10), style}
	out.heading(p.Title+": "+totals(p), style.Paint.Bold)
	if p.Caveat != "" {
		out.sentence("", p.Caveat)
	}
	for _, j := range p.Jobs {
		out.line("")
		out.heading(j.String(), style.Paint.Bold)
		if j.Caveat != "" {
			out.sentence("  ", j.Caveat)
		} else if len(j.Stages) == 0 {
			out.line("  No stages: it has no partitions to compute.")
		}
		for i, s := range j.InOrder() {
			if i > 0 {
				out.line("")
			}
			err := out.describe(s)
			if err == nil && style.Tasks && s.Tasks != nil {
				err = out.table("    ", taskRows(s, p.Logged))
			}
			if err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

func totals(p *plan.Plan) string {
	var stages, skips, tasks int
	for _, j := range p.Jobs {
		stages += len(j.Stages)
		for _, s := range j.Stages {
			if s.Fate == plan.Skipped {
				skips++
			} else if s.NumTasks != plan.Unknown {
				tasks += s.NumTasks
			}
		}
	}
	totals := render.Count(len(p.Jobs), "job") + ", " + render.Count(stages, "stage")
	if skips > 0 {
		totals += " (" + render.Number(skips) + " skipped)"
	}
	return totals + ", " + render.Count(tasks, "task")
}

func (p page) describe(s *plan.Stage) error {
	title, paint := "  "+heading(s), p.Paint.Name
	if idle(s) {
		paint = p.Paint.Dim
	}
	var parents []string
	for _, parent := range s.Parents {
		parents = append(parents, strconv.Itoa(parent.ID))
	}
	if len(parents) == 1 {
		title += ", after stage " + parents[0]
	} else if len(parents) > 1 {
		title += ", after stages " + enumerate(parents)
	}
	p.heading(title, paint)

	err := p.table("    | ", plan.Each(chain(s), func(l link) []string { return []string{l.rdd, l.detail} }))
	for _, why := range whyStarts(s) {
		p.sentence("    starts:  ", why)
	}
	p.sentence("    tasks:   ", whyCount(s))
	for _, tasks := range s.Retries {
		p.sentence("    retried: ", "submitted again with "+render.Count(tasks, "task"))
	}
	if s.Reason != "" {
		p.sentence("    skipped: ", s.Reason)
	}
	return err
}

var unnamedHosts = map[plan.Source]string{
	"":               "unknown",
	plan.Anywhere:    "none",
	plan.FromCache:   "where it is cached",
	plan.FromShuffle: "where its map output is",
}

func taskRows(s *plan.Stage, logged bool) rows {
	header := []string{"PARTITION", "SPLIT", "PREFERRED HOSTS"}
	if s.Phase != nil {
		header[0] = "TASK"
	}
	if logged {
		header = append(header, "RAN ON")
	}
	noSplit := "-"
	if mayReadSplits(s) {
		noSplit = "unknown"
	}
	return func(use func([]string) error) error {
		if err := use(header); err != nil {
			return err
		}
		return s.Tasks(func(t plan.Task) error {
			splits := t.Splits
			if len(splits) == 0 {
				splits = []string{noSplit}
			}
			hosts := cmp.Or(unnamedHosts[t.Source], strings.Join(t.Hosts, " "))
			row := []string{taskName(s, t), splits[0], hosts, t.RanOn}
			err := use(row[:len(header)])
			for _, split := range splits[1:] {
				err = cmp.Or(err, use([]string{"", split, ""}))
			}
			return err
		})
	}
}

// mayReadSplits reports whether a task of s that lists no split may read one all the same.
func mayReadSplits(s *plan.Stage) bool {
	if s.RDDs == nil {
		return len(s.Parents) == 0
	}
	return slices.ContainsFunc(s.RDDs, func(r *plan.RDD) bool {
		return len(r.Deps) == 0 && (len(r.Splits) == 0 || r.Splits[0] == nil)
	})
}

func taskName(s *plan.Stage, t plan.Task) string {
	switch {
	case s.Phase != nil:
		return s.Phase.Name[:1] + render.Task(t.Partition)[1:] // m_000003 or r_000003
	case t.Partition == plan.Unknown:
		return "unknown"
	}
	return strconv.Itoa(t.Partition)
}
