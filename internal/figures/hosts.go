package figures

import "strings"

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
