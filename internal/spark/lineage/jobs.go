package lineage

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/plan"
	"splittool/internal/spark/scheduler"
)

// requests returns the document's jobs or, without any, one over all of its final RDD.
func (l *lineage) requests(doc document, rdds []*plan.RDD) ([]scheduler.Request, error) {
	read := map[int]bool{}
	for _, r := range rdds {
		for _, d := range r.Deps {
			read[d.Parent.ID] = true
		}
	}
	ends := slices.DeleteFunc(slices.Clone(doc.RDDs), func(r rddDoc) bool { return read[*r.ID] })
	final := valueOr(doc.Final, *ends[len(ends)-1].ID)
	if len(ends) > 1 && doc.Final == nil && len(doc.Jobs) == 0 {
		l.warnings = append(l.warnings, fmt.Sprintf(`nothing reads RDD %d, and it is not planned: `+
			`the job ends at RDD %d unless "final" says otherwise`, *ends[0].ID, final))
	}
	if l.byID[final] == nil {
		return nil, plan.Invalid(`"final": "rdds" has no RDD %d`, final)
	}
	if len(doc.Jobs) == 0 {
		doc.Jobs = []jobDoc{{}}
	}
	var requests []scheduler.Request
	listed := map[int]bool{}
	for i, j := range doc.Jobs {
		id := valueOr(j.ID, i)
		if id < 0 || listed[id] {
			return nil, plan.Invalid(`.jobs[%d]: expected an "id" of 0 or more that no other job has`, i)
		}
		listed[id] = true
		req, err := l.request(j, id, final)
		if err != nil {
			return nil, err
		}
		requests = append(requests, req)
	}
	return requests, nil
}

func (l *lineage) request(j jobDoc, id, final int) (scheduler.Request, error) {
	last := l.byID[valueOr(j.RDD, final)]
	req := scheduler.Request{ID: id, RDD: last, Partitions: j.Partitions}
	if last == nil {
		return req, plan.Invalid(`job %d: "rdds" has no RDD %d`, id, *j.RDD)
	}
	if j.Shuffle != nil {
		// A job that only runs a map stage may write a shuffle that nothing reads.
		req.Shuffle = cmp.Or(l.shuffles[*j.Shuffle], &plan.Shuffle{ID: *j.Shuffle, Writer: last})
		l.shuffles[*j.Shuffle] = req.Shuffle
		if req.Shuffle.Writer != last || *j.Shuffle < 0 {
			return req, plan.Invalid("job %d: RDD %d does not write shuffle %d", id, last.ID, *j.Shuffle)
		}
	}
	if l.resized[last] && len(req.Partitions) == *l.docs[last].Partitions {
		req.Partitions = nil // it asked for all of them
	}
	asked := slices.Sorted(slices.Values(req.Partitions))
	for i, p := range asked {
		if p < 0 || p >= last.Partitions {
			return req, plan.Invalid("job %d asks for partition %d, but %s", id, p, last.Has())
		}
		if i > 0 && p == asked[i-1] {
			return req, plan.Invalid("job %d asks for partition %d of RDD %d twice", id, p, last.ID)
		}
	}
	return req, nil
}
