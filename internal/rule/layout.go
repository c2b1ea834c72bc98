package rule

import (
	"cmp"
	"math"
	"slices"

	"splittool/format"
	"splittool/internal/hadoop"
)

// A layout is the pieces of a job's input, and the nodes and racks that hold them.
// A piece is a block, or a part of one that is no larger than the maximum. It is known by its index.
type layout struct {
	starts, lengths []int64
	originOf        []int32
	origins         []origin
	nodes, racks    places

	max        int64 // the size at which blocks were cut, or 0
	longest    int64 // of the blocks that can be cut
	bytes      int64
	splittable int64 // the bytes in files that can be cut

	plateaus []plateau // of the counts so far
}

// An origin is what some pieces in a row have in common.
type origin struct {
	path  string
	racks []string
}

// A place is a node or a rack.
type place struct {
	name   string
	pieces []int32
	bytes  int64    // of the pieces
	hosts  []string // of a rack
}

// places keeps nodes or racks in the order in which they were met.
type places struct {
	names  []string
	byName map[string]*place
	last   *place // most replicas are in the rack of the one before
}

func (ps *places) get(name string) *place {
	if ps.last != nil && ps.last.name == name {
		return ps.last
	}
	p := ps.byName[name]
	if p == nil {
		if ps.byName == nil {
			ps.byName = map[string]*place{}
		}
		p = &place{name: name}
		ps.byName[name], ps.names = p, append(ps.names, name)
	}
	ps.last = p
	return p
}

func (p *place) add(piece int32, length int64) {
	if n := len(p.pieces); n == 0 || p.pieces[n-1] != piece { // replicas often share a rack
		p.pieces, p.bytes = append(p.pieces, piece), hadoop.Sum(p.bytes, length)
	}
}

// layOut cuts the files into pieces of up to a size. In a search, the last layout serves again if it can.
func (c *Client) layOut(files Files, size int64) (*layout, error) {
	l := &c.Remembering().memo.layout
	known := l.lengths != nil && (size == l.max || l.cutsNoBlock(l.max) && l.cutsNoBlock(size))
	var count, blocks int64
	if !known {
		*l = layout{max: size}
		for file := range files {
			count++
			blocks = hadoop.Sum(blocks, max((file.Size-1)/cmp.Or(max(file.BlockSize, 0), math.MaxInt64)+1, 1))
			if !file.IsDir && c.CanSplit(file.Path) {
				l.splittable = hadoop.Sum(l.splittable, file.Size)
			}
		}
	}
	if size > 0 && l.splittable/size > MaxSplits {
		return nil, &TooManyError{l.splittable / size, "split"}
	}
	if !known {
		room := min(blocks, MaxSplits)
		l.starts, l.lengths, l.originOf = make([]int64, 0, room), make([]int64, 0, room), make([]int32, 0, room)
		l.origins = make([]origin, 0, min(count, room))
		for file := range c.located(files) {
			l.addFile(file, c.CanSplit(file.Path))
		}
	}
	return l, nil
}

func (l *layout) cutsNoBlock(size int64) bool { return size == 0 || size >= l.longest }

func (l *layout) addFile(file hadoop.FileStatus, canSplit bool) {
	if file.IsDir {
		return // Hadoop passes over it without a word
	}
	blocks := file.Blocks
	if len(blocks) == 0 {
		blocks = []hadoop.Block{{Length: file.Size}}
	}
	if !canSplit || file.Size == 0 {
		l.addPiece(format.Range{Path: file.Path, Length: file.Size}, blocks[0])
		return
	}
	for _, block := range blocks {
		l.longest = max(l.longest, block.Length)
		for start, left := block.Offset, block.Length; left > 0; {
			length := left
			if l.max > 0 && left > l.max {
				length = min(l.max, left/2) // halves, where the maximum would leave a small rest
			}
			l.addPiece(format.Range{Path: file.Path, Start: start, Length: length}, block)
			start += length
			left -= length
		}
	}
}

func (l *layout) addPiece(r format.Range, block hadoop.Block) {
	if n := len(l.origins); n == 0 || l.origins[n-1].path != r.Path || !slices.Equal(l.origins[n-1].racks, block.Racks) {
		l.origins = append(l.origins, origin{r.Path, block.Racks})
	}
	piece := int32(len(l.lengths))
	l.starts, l.lengths = append(l.starts, r.Start), append(l.lengths, r.Length)
	l.originOf = append(l.originOf, int32(len(l.origins)-1))
	l.bytes += r.Length
	if len(block.Hosts) == 0 {
		l.racks.get(defaultRack).add(piece, r.Length)
	}
	for i, host := range block.Hosts {
		rack := l.racks.get(ofReplica(block.Racks, i, defaultRack))
		l.nodes.get(host).add(piece, r.Length)
		rack.add(piece, r.Length)
		if rack.name != defaultRack && !slices.Contains(rack.hosts, host) {
			rack.hosts = append(rack.hosts, host)
		}
	}
}

func (l *layout) ranges(pieces []int32) []format.Range {
	ranges := make([]format.Range, len(pieces))
	for i, p := range pieces {
		ranges[i] = format.Range{Path: l.origins[l.originOf[p]].path, Start: l.starts[p], Length: l.lengths[p]}
	}
	return ranges
}

// racksOf returns the racks that hold some pieces.
func (l *layout) racksOf(pieces []int32) []string {
	var racks places
	for _, p := range pieces {
		for _, rack := range l.origins[l.originOf[p]].racks {
			racks.get(rack)
		}
	}
	return racks.names
}

// hostsIn returns every host of some racks that holds any of the job's input.
func (l *layout) hostsIn(racks []string) []string {
	var hosts []string
	for _, name := range inHashOrder(racks) {
		if rack := l.racks.byName[name]; rack != nil {
			hosts = append(hosts, inHashOrder(rack.hosts)...)
		}
	}
	return inHashOrder(hosts)
}
