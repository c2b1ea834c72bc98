package figures

import (
	"strings"

	"splittool/internal/hadoop"
)

// HostLists keeps the hosts of many splits. A cluster has few names, and a job repeats them.
// The zero value is empty.
type HostLists struct {
	names []string
	ids   map[string]int32
	lists []int32 // those of all splits, end to end
	ends  []int
}

// Add keeps the hosts of the next split.
func (h *HostLists) Add(hosts []string) {
	if h.ids == nil {
		h.ids = map[string]int32{}
	}
	for _, host := range hosts {
		id, known := h.ids[host]
		if !known {
			id = int32(len(h.names))
			h.names = append(h.names, strings.Clone(host))
			h.ids[h.names[id]] = id
		}
		h.lists = append(h.lists, id)
	}
	h.ends = append(h.ends, len(h.lists))
}

// Append appends the hosts of a split to dst. A split that was not added has none.
func (h *HostLists) Append(dst []string, split int) []string {
	if split >= len(h.ends) {
		return dst
	}
	start := 0
	if split > 0 {
		start = h.ends[split-1]
	}
	for _, id := range h.lists[start:h.ends[split]] {
		dst = append(dst, h.names[id])
	}
	return dst
}

// Reserve makes room for the hosts of n splits, which nearly always have three each. It must come before Add.
func (h *HostLists) Reserve(n int) {
	h.ends, h.lists = make([]int, 0, n), make([]int32, 0, 3*n)
}

// Tally returns how many splits and bytes each host has, and how many splits have no host.
func (h *HostLists) Tally(bytesOf func(split int) int64) (hosts Tally, without int) {
	counts := make([]Count, len(h.names))
	start := 0
	for split, end := range h.ends {
		located := false
		for _, id := range h.lists[start:end] {
			c := &counts[id]
			if c.Splits == 0 || c.latest != split { // a split may name a host twice
				c.Splits, c.latest = c.Splits+1, split
			}
			c.Bytes = hadoop.Sum(c.Bytes, bytesOf(split))
			located = located || h.names[id] != ""
		}
		if !located {
			without++
		}
		start = end
	}
	hosts.counts = map[string]*Count{}
	for id, name := range h.names {
		if name != "" && len(hosts.counts) < maxNames {
			counts[id].Name, hosts.counts[name] = name, &counts[id]
		}
	}
	return hosts, without
}
