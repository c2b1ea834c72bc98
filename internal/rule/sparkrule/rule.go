package sparkrule

import (
	"fmt"
	"strings"

	"splittool/internal/render"
)

// rule says why there are n partitions.
func (p *packing) rule(n int) string {
	if len(p.files) == 0 {
		return "no file holds data, so there are no partitions"
	}
	parts := []string{render.Count(len(p.files), "file") + " of " + render.Size(p.bytes) + " in all", p.sizeRule()}
	if p.uncut > 0 {
		parts = append(parts, render.Count(p.uncut, "larger file")+" cannot be split")
	}
	count := n
	if p.firstCount > 0 {
		count = p.firstCount
	}
	parts = append(parts, fmt.Sprintf("packing %s up to that size, largest first and each with the open cost, gives %s",
		render.Count(p.pieces, "piece"), render.Count(count, "partition")))
	if p.firstCount > 0 {
		parts = append(parts, fmt.Sprintf("that is over maxPartitionNum %s, so packing again up to %s gives %s",
			render.Number(p.maxPartitions), render.Size(p.secondSize), render.Number(n)))
	}
	return strings.Join(parts, "; ")
}

func (p *packing) sizeRule() string {
	return fmt.Sprintf("split size = min(maxPartitionBytes %s, max(openCostInBytes %s, %s for each of %s)) = %s",
		render.Size(p.maxBytes), render.Size(p.openCost), render.Size(p.perCore), p.cores, render.Size(p.splitSize))
}
