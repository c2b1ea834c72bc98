// Package debugstring reads the text of rdd.toDebugString, as people paste it.
package debugstring

import (
	"cmp"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/scheduler"
)

// A mention is a line whose parents may still follow.
type mention struct {
	shape
	line    int
	rdd     *plan.RDD
	first   bool // an RDD reached twice is printed twice, but gets its dependencies once
	parents int
	waiting bool // an earlier mention in the path still needs a parent
}

// A drawnStage is a stage whose lines may still follow.
type drawnStage struct {
	bar  int        // the column of its |
	path []*mention // from its head to its latest line
}

// A debugTree rebuilds a lineage from the lines of a debug string.
type debugTree struct {
	byID      map[int]*plan.RDD
	stages    []*drawnStage
	exchanges map[*plan.RDD]*plan.Shuffle // Spark SQL lets several RDDs read one shuffle
}

// Read plans an action on all partitions of the RDD that paste describes.
func Read(paste string, opts plan.Options) (*plan.Plan, error) {
	lines, err := debugLines(paste)
	if err != nil {
		return nil, err
	}
	t := debugTree{byID: map[int]*plan.RDD{}, exchanges: map[*plan.RDD]*plan.Shuffle{}}
	for i := range lines {
		if err := t.add(lines, i); err != nil {
			return nil, err
		}
	}
	if err := t.leave(plan.Unknown); err != nil {
		return nil, err
	}
	final := t.byID[lines[0].rdd.ID]
	rdds, err := plan.ParentsFirst([]*plan.RDD{final}, plan.AnyDep)
	if err != nil {
		return nil, err
	}
	jobs, _, err := scheduler.Run(rdds, []scheduler.Request{{ID: plan.Unknown, RDD: final}}, opts.Tasks)
	if err != nil {
		return nil, err
	}
	for _, s := range jobs[0].Submitted {
		if s.Kind == plan.ShuffleMap {
			s.Fate, s.Reason = plan.MayRun, "only if an earlier job wrote its shuffle output, which is unknown"
		}
	}
	return &plan.Plan{
		Title: "Spark debug string", Jobs: jobs,
		Caveat: "Planned for an action on all partitions. Hosts, splits and Spark's own stage ids are unknown.",
	}, nil
}

func (t *debugTree) add(lines []debugLine, i int) error {
	l := &lines[i]
	m, err := t.mention(l)
	if err != nil {
		return err
	}
	var below string // the next line's margin
	if i+1 < len(lines) {
		below = lines[i+1].margin
	}
	if i == 0 { // a prompt may have pushed the first line aside
		t.stages = []*drawnStage{{bar: len(below) - 1, path: []*mention{m}}}
		return nil
	}
	column := len(l.margin) - 1
	if column < t.stages[0].bar {
		return misaligned(l)
	}
	if err := t.leave(column); err != nil {
		return err
	}
	s := t.stages[len(t.stages)-1]
	if s.bar != column {
		return misaligned(l)
	}
	child, err := s.childOf(l)
	if err != nil {
		return err
	}
	if err := t.link(child, m, l.head != ""); err != nil {
		return err
	}
	if l.head == "" {
		m.waiting = child.waiting || child.parents < child.least
		s.path = append(s.path, m)
		return nil
	}
	t.stages = append(t.stages, &drawnStage{bar: column + len("+-") + (len(l.head)-1)/2, path: []*mention{m}})
	// The reading stage's bar goes on beside this one only if the child has another parent.
	if len(below) > len(l.margin) {
		if below[column] == '|' {
			child.least = child.parents + 1
		} else {
			child.least, child.most = child.parents, child.parents
		}
	}
	return nil
}

func misaligned(l *debugLine) error {
	return plan.Invalid("line %d: its %s is under no stage's |; the paste must keep its spaces",
		l.number, l.margin[len(l.margin)-1:])
}

func (t *debugTree) mention(l *debugLine) (*mention, error) {
	r := cmp.Or(t.byID[l.rdd.ID], &l.rdd)
	t.byID[r.ID] = r
	switch {
	case r.Class != l.rdd.Class:
		return nil, plan.Invalid("line %d: %s was %s on an earlier line", l.number, &l.rdd, r)
	case l.rdd.Partitions > plan.MaxPartitions:
		return nil, plan.Invalid("line %d: %s, which is more than Spark allows", l.number, l.rdd.Has())
	case len(t.byID) > plan.MaxRDDs:
		return nil, plan.Invalid("line %d: more than %s", l.number, render.Count(plan.MaxRDDs, "RDD"))
	}
	r.Cached = r.Cached || r.Stored > 0
	m := &mention{shape: shapeOf(r.Class), line: l.number, rdd: r, first: r == &l.rdd}
	return m, m.learnCount(l.rdd.Partitions)
}

// learnCount notes that m's RDD has n partitions, if n is known.
func (m *mention) learnCount(n int) error {
	if n != plan.Unknown && m.rdd.Partitions != plan.Unknown && n != m.rdd.Partitions {
		return plan.Invalid("line %d: %s on an earlier line, but %d here", m.line, m.rdd.Has(), n)
	}
	m.rdd.Partitions = max(m.rdd.Partitions, n)
	return nil
}

func (t *debugTree) link(child, parent *mention, shuffled bool) error {
	child.parents++
	d := plan.Dep{Kind: child.narrow, Parent: parent.rdd}
	switch {
	case shuffled:
		d.Kind, d.Shuffle = plan.Wide, &plan.Shuffle{ID: plan.Unknown, Writer: d.Parent}
		if child.rdd.Class == "ShuffledRowRDD" {
			d.Shuffle = cmp.Or(t.exchanges[d.Parent], d.Shuffle)
			t.exchanges[d.Parent] = d.Shuffle
		}
	case isCheckpoint(d.Parent): // it stands for all the parents there were
		d.Kind, child.least, child.most = plan.OneToOne, 1, 1
	}
	if child.first {
		child.rdd.Deps = append(child.rdd.Deps, d)
	}
	if d.Kind == plan.OneToOne {
		return parent.learnCount(child.rdd.Partitions)
	}
	return nil
}

func isCheckpoint(r *plan.RDD) bool { return strings.HasSuffix(r.Class, "CheckpointRDD") }

// childOf finds the RDD that has l as its next parent: the latest that can, unless an earlier
// one is still short of parents.
func (s *drawnStage) childOf(l *debugLine) (*mention, error) {
	for ; len(s.path) > 0; s.path = s.path[:len(s.path)-1] {
		m := s.path[len(s.path)-1]
		fits := m.shuffles
		if l.head == "" {
			fits = m.narrow != plan.Wide || isCheckpoint(&l.rdd)
		}
		older := l.rdd.ID < m.rdd.ID || isCheckpoint(&l.rdd)
		free := !m.waiting || l.head != "" && m.parents == 0
		switch {
		case m.parents < m.least && !fits:
			return nil, plan.Invalid("line %d: %s cannot be read this way by %s on line %d; is a line missing?",
				l.number, &l.rdd, m.rdd, m.line)
		case m.parents < m.least, fits && older && m.parents < m.most && free:
			return m, nil
		}
	}
	return nil, plan.Invalid("line %d: no RDD above it can have %s as a parent; is a line missing?", l.number, &l.rdd)
}

// leave ends the stages that are drawn to the right of column.
func (t *debugTree) leave(column int) error {
	for n := len(t.stages); n > 0 && (t.stages[n-1].bar > column || column == plan.Unknown); n-- {
		path := t.stages[n-1].path
		for i := len(path) - 1; i >= 0; i-- {
			if m := path[i]; m.parents < m.least {
				return plan.Invalid("line %d: %s needs %s and has %d: the paste is cut off, or has lost its spaces",
					m.line, m.rdd, render.Count(m.least, "parent"), m.parents)
			}
		}
		t.stages = t.stages[:n-1]
	}
	return nil
}
