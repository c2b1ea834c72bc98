package figures

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// A list's start is kept for one split in this many. The others are found from there.
const listsPerMark = 8

// HostLists keeps the hosts of many splits. A cluster has few names, and a job repeats them.
// The zero value is empty.
type HostLists struct {
	names  []string
	ids    map[string]uint64 // from 1
	lists  []byte            // those of all splits, end to end: ids as varints, and then a zero
	marks  []int
	splits int

	movedAs []uint64 // the id that each name has where the lists are moved to
}

// Reserve makes room for the hosts of n splits, which nearly always have three each. It must come before Add.
func (h *HostLists) Reserve(n int) {
	h.marks, h.lists = make([]int, 0, n/listsPerMark+1), make([]byte, 0, 7*n)
}

// Add keeps the hosts of the next split.
func (h *HostLists) Add(hosts []string) {
	h.startList()
	for _, host := range hosts {
		h.lists = binary.AppendUvarint(h.lists, h.id(host))
	}
	h.lists = append(h.lists, 0)
}

func (h *HostLists) startList() {
	if h.splits%listsPerMark == 0 {
		h.marks = append(h.marks, len(h.lists))
	}
	h.splits++
}

func (h *HostLists) id(host string) uint64 {
	id, known := h.ids[host]
	if !known {
		if h.ids == nil {
			h.ids = map[string]uint64{}
		}
		h.names = append(h.names, strings.Clone(host))
		id = uint64(len(h.names))
		h.ids[h.names[id-1]] = id
	}
	return id
}

// idsOf yields the ids of the list that *lists starts with, and moves past it.
func idsOf(lists *[]byte) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for {
			id, size := binary.Uvarint(*lists)
			if *lists = (*lists)[size:]; id == 0 || !yield(id) {
				return
			}
		}
	}
}

// moveTo moves the lists to the end of all, which must be the same each time.
func (h *HostLists) moveTo(all *HostLists) {
	for _, name := range h.names[len(h.movedAs):] {
		h.movedAs = append(h.movedAs, all.id(name))
	}
	for rest := h.lists; len(rest) > 0; {
		all.startList()
		for id := range idsOf(&rest) {
			all.lists = binary.AppendUvarint(all.lists, h.movedAs[id-1])
		}
		all.lists = append(all.lists, 0)
	}
	h.lists, h.marks, h.splits = h.lists[:0], h.marks[:0], 0
}

// Append appends the hosts of a split to dst. A split that was not added has none.
func (h *HostLists) Append(dst []string, split int) []string {
	if split >= h.splits {
		return dst
	}
	rest := h.lists[h.marks[split/listsPerMark]:]
	for range split % listsPerMark {
		rest = rest[bytes.IndexByte(rest, 0)+1:]
	}
	for id := range idsOf(&rest) {
		dst = append(dst, h.names[id-1])
	}
	return dst
}

// tally puts the hosts with most bytes first. It also returns how many splits have no host.
func (h *HostLists) tally(bytesOf func(split int) int64) (hosts []*Count, without int) {
	for _, name := range h.names {
		hosts = append(hosts, &Count{Name: name, latest: -1})
	}
	rest := h.lists
	for split := range h.splits {
		hasHost := false
		for id := range idsOf(&rest) {
			host := hosts[id-1]
			host.add(split, bytesOf(split))
			hasHost = hasHost || host.Name != ""
		}
		if !hasHost {
			without++
		}
	}
	hosts = slices.DeleteFunc(hosts, func(host *Count) bool { return host.Name == "" })
	slices.SortFunc(hosts, func(a, b *Count) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), bySplits(a, b)) })
	return hosts, without
}
