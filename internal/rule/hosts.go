package rule

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf16"

	"splittool/format"
	"splittool/internal/hadoop"
)

const defaultRack = "/default-rack"

// ofReplica returns a replica's entry in one of its block's lists, which may be too short.
func ofReplica(list []string, replica int, fallback string) string {
	if replica < len(list) {
		return list[replica]
	}
	return fallback
}

// hostsOf returns where a range's map prefers to run. The new API looks only at the first block.
func (c *Client) hostsOf(file hadoop.FileStatus, r format.Range) []string {
	blocks := file.Blocks
	first := sort.Search(len(blocks), func(i int) bool { return blocks[i].Offset+blocks[i].Length > r.Start })
	if first == len(blocks) || r.Length == 0 {
		return nil
	}
	end := sort.Search(len(blocks), func(i int) bool { return blocks[i].Offset >= r.Start+r.Length })
	if !c.OldAPI || end <= first+1 {
		return blocks[first].Hosts
	}
	return richestHosts(blocks[first:end], r)
}

// richestHosts ranks racks by how much of a range they hold, and hosts within each rack likewise.
// It gives IP addresses, because Hadoop takes these hosts from the topology paths.
// Hadoop breaks ties by identity hash codes, so its result can differ from run to run.
func richestHosts(blocks []hadoop.Block, r format.Range) []string {
	var hosts []string
	rackOfHost, hostBytes, rackBytes := map[string]string{}, map[string]int64{}, map[string]int64{}
	for _, block := range blocks {
		bytes := min(block.Offset+block.Length, r.Start+r.Length) - max(block.Offset, r.Start)
		counted := map[string]bool{}
		for i, name := range block.Hosts {
			host, rack := ofReplica(block.Addresses, i, name), ofReplica(block.Racks, i, defaultRack)
			if _, seen := rackOfHost[host]; !seen {
				hosts, rackOfHost[host] = append(hosts, host), rack
			}
			hostBytes[host] += bytes
			if !counted[rack] {
				counted[rack] = true
				rackBytes[rack] += bytes
			}
		}
	}
	slices.SortStableFunc(hosts, func(a, b string) int {
		rackA, rackB := rackOfHost[a], rackOfHost[b]
		return cmp.Or(cmp.Compare(rackBytes[rackB], rackBytes[rackA]), cmp.Compare(rackA, rackB),
			cmp.Compare(hostBytes[b], hostBytes[a]))
	})
	replication := len(blocks[len(blocks)-1].Hosts)
	return hosts[:min(len(hosts), replication)]
}

// inHashOrder returns distinct names in the order in which Java's HashMap gives them back,
// if they were put in as given. Which blocks are combined depends on it.
func inHashOrder(names []string) []string {
	buckets := uint32(16)
	for uint32(len(names)) > buckets/4*3 {
		buckets *= 2
	}
	bucketOf := make(map[string]uint32, len(names))
	for _, name := range names {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(name)) {
			hash = 31*hash + uint32(unit)
		}
		bucketOf[name] = (hash ^ hash>>16) % buckets
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int {
		return cmp.Compare(bucketOf[a], bucketOf[b])
	})
}
