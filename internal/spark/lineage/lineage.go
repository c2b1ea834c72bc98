// Package lineage reads a lineage document: RDDs and their dependencies, as JSON.
package lineage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/spark/decode"
	"splittool/internal/spark/scheduler"
)

// depKinds has no separators in its keys, so that "one_to_one" may also be written "OneToOne".
var depKinds = map[string]plan.DepKind{
	"": plan.OneToOne, "onetoone": plan.OneToOne, "range": plan.Ranged, "narrow": plan.Mapped, "shuffle": plan.Wide,
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// A lineage is a document's RDDs on their way to being linked and sized.
type lineage struct {
	byID     map[int]*plan.RDD
	docs     map[*plan.RDD]*rddDoc
	shuffles map[int]*plan.Shuffle
	resized  map[*plan.RDD]bool // by [plan.Options.Splits], to another count than the document gives
	warnings []string
}

// Read plans a lineage document. It also returns how much work that took.
func Read(data []byte, opts plan.Options) (*plan.Plan, plan.Cost, error) {
	var doc document
	err := decode.JSON(data, &doc, 1, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
	if err != nil {
		return nil, plan.Cost{}, err
	}
	if len(doc.RDDs) == 0 || len(doc.RDDs) > plan.MaxRDDs {
		return nil, plan.Cost{}, plan.Invalid(`a lineage document needs from 1 to %s "rdds"; this one has %s`,
			render.Number(plan.MaxRDDs), render.Number(len(doc.RDDs)))
	}
	l := lineage{
		byID: map[int]*plan.RDD{}, docs: map[*plan.RDD]*rddDoc{},
		shuffles: map[int]*plan.Shuffle{}, resized: map[*plan.RDD]bool{},
	}
	rdds, err := l.link(doc.RDDs)
	if err != nil {
		return nil, plan.Cost{}, err
	}
	if err := l.size(rdds, opts.Splits); err != nil {
		return nil, plan.Cost{}, err
	}
	requests, err := l.requests(doc, rdds)
	if err != nil {
		return nil, plan.Cost{}, err
	}
	jobs, spent, err := scheduler.Run(rdds, requests, opts.Tasks)
	if err != nil {
		return nil, spent, err
	}
	warnings := append(l.warnings, forgottenKind(rdds)...)
	return &plan.Plan{Title: "Spark lineage", Jobs: jobs, Warnings: warnings}, spent, nil
}

// link makes the RDDs and returns them parents first.
func (l *lineage) link(docs []rddDoc) ([]*plan.RDD, error) {
	rdds := make([]*plan.RDD, len(docs))
	for i := range docs {
		doc := &docs[i]
		if doc.ID == nil || *doc.ID < 0 {
			return nil, plan.Invalid(`.rdds[%d]: expected an "id" of 0 or more`, i)
		}
		if l.byID[*doc.ID] != nil {
			return nil, plan.Invalid("RDD %d is listed twice", *doc.ID)
		}
		r := &plan.RDD{
			ID: *doc.ID, Class: render.ShortClass(doc.Class), Name: doc.Name, CallSite: doc.CallSite,
			Cached: doc.Cached, Hosts: doc.Hosts, Splits: doc.Splits,
		}
		rdds[i], l.byID[r.ID], l.docs[r] = r, r, doc
	}
	for _, r := range rdds {
		for _, doc := range l.docs[r].Deps {
			d, err := l.dep(doc)
			if err != nil {
				return nil, fmt.Errorf("RDD %d: %w", r.ID, err)
			}
			r.Deps = append(r.Deps, d)
		}
	}
	return plan.ParentsFirst(rdds, plan.AnyDep)
}

func (l *lineage) dep(doc depDoc) (plan.Dep, error) {
	kind, ok := depKinds[separators.Replace(strings.ToLower(doc.Kind))]
	switch {
	case !ok:
		return plan.Dep{}, plan.Invalid(
			"unknown dependency kind %q: expected one_to_one, range, narrow or shuffle", doc.Kind)
	case doc.Parent == nil:
		return plan.Dep{}, plan.Invalid(`a dependency has no "parent"`)
	case l.byID[*doc.Parent] == nil:
		return plan.Dep{}, plan.Invalid(`unknown parent: "rdds" has no RDD %d`, *doc.Parent)
	case (doc.Map != nil) != (kind == plan.Mapped):
		return plan.Dep{}, plan.Invalid(`"kind": "narrow" and "map" go together: ` +
			`"map" lists the parent's partitions that each one reads, as in [[0, 1], [2]]. ` +
			`For a map or a filter, leave "kind" out`)
	case kind != plan.Ranged && cmp.Or(doc.InStart, doc.OutStart, doc.Length) != nil:
		return plan.Dep{}, plan.Invalid(`"in_start", "out_start" and "length" need "kind": "range"`)
	case doc.Shuffle != nil && (kind != plan.Wide || *doc.Shuffle < 0):
		return plan.Dep{}, plan.Invalid(`"shuffle_id" needs "kind": "shuffle" and a value of 0 or more`)
	}
	d := plan.Dep{Kind: kind, Parent: l.byID[*doc.Parent], Groups: doc.Map}
	if kind != plan.Wide {
		return d, nil
	}
	d.Shuffle = &plan.Shuffle{ID: valueOr(doc.Shuffle, plan.Unknown), Writer: d.Parent}
	if doc.Shuffle != nil {
		d.Shuffle = cmp.Or(l.shuffles[d.Shuffle.ID], d.Shuffle)
		l.shuffles[d.Shuffle.ID] = d.Shuffle
	}
	if d.Shuffle.Writer != d.Parent {
		return plan.Dep{}, plan.Invalid("shuffle %d is written by RDD %d, so it cannot also come from RDD %d",
			d.Shuffle.ID, d.Shuffle.Writer.ID, d.Parent.ID)
	}
	return d, nil
}

// forgottenKind warns of the first RDD whose class says that a dependency's kind was left out.
func forgottenKind(rdds []*plan.RDD) []string {
	needs := map[string]string{"ShuffledRDD": "shuffle", "ShuffledRowRDD": "shuffle", "UnionRDD": "range"}
	isOneToOne := func(d plan.Dep) bool { return d.Kind == plan.OneToOne }
	for _, r := range rdds {
		if kind := needs[r.Class]; kind != "" && slices.ContainsFunc(r.Deps, isOneToOne) {
			const warning = `%s is planned as one to one, but in Spark its dependencies have "kind": %q`
			return []string{fmt.Sprintf(warning, r, kind)}
		}
	}
	return nil
}
