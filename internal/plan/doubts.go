package plan

import (
	"fmt"
	"slices"
)

// ends returns the ids of the RDDs that no other reads, as they are listed.
func ends(docs []rddDoc, rdds []*rdd) []int {
	read := map[int]bool{}
	for _, r := range rdds {
		for _, d := range r.deps {
			read[d.parent.id] = true
		}
	}
	var ids []int
	for _, doc := range docs {
		if !read[*doc.ID] {
			ids = append(ids, *doc.ID)
		}
	}
	return ids
}

// misnamed warns of the first RDD whose class says that a dependency's kind was forgotten.
func misnamed(rdds []*rdd) []string {
	needs := map[string]string{"ShuffledRDD": "shuffle", "ShuffledRowRDD": "shuffle", "UnionRDD": "range"}
	for _, r := range rdds {
		if kind := needs[r.class]; kind != "" && slices.ContainsFunc(r.deps, func(d dep) bool { return d.kind == oneToOne }) {
			return []string{fmt.Sprintf(`%s is planned as one to one, but in Spark its dependencies have "kind": %q`, r, kind)}
		}
	}
	return nil
}
