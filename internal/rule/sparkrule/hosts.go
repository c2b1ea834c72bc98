package sparkrule

import (
	"cmp"
	"slices"
	"sort"
)

// Spark takes this name to mean that a file has no location.
const noHost = "localhost"

// preferredHosts returns the three hosts that hold the most of pieces. Spark breaks a tie by hash
// order; here the host that comes first wins.
func preferredHosts(pieces []piece) []string {
	var hosts []string
	bytes := map[string]int64{}
	for _, piece := range pieces {
		for _, host := range piece.hosts() {
			if host == noHost {
				continue
			}
			if bytes[host] == 0 {
				hosts = append(hosts, host)
			}
			bytes[host] += piece.length
		}
	}
	slices.SortStableFunc(hosts, func(a, b string) int { return cmp.Compare(bytes[b], bytes[a]) })
	return hosts[:min(len(hosts), 3)]
}

// hosts returns those of the first block that holds the largest part of p.
func (p piece) hosts() (hosts []string) {
	blocks, end := p.file.Blocks, p.start+p.length
	first := sort.Search(len(blocks), func(i int) bool { return blocks[i].Offset+blocks[i].Length > p.start })
	var most int64
	for _, block := range blocks[first:] {
		if block.Offset >= end {
			break
		}
		shared := min(end, block.Offset+block.Length) - max(p.start, block.Offset)
		if shared > most {
			most, hosts = shared, block.Hosts
		}
	}
	return hosts
}
