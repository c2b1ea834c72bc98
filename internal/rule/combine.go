package rule

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
)

// combineLimits are the sizes that govern combining. 0 means that one is not set.
type combineLimits struct{ max, minPerNode, minPerRack int64 }

func (c *Client) combineLimits() (limits combineLimits, err error) {
	var err1, err2, err3 error
	limits.minPerNode, err1 = c.Config.Long(conf.KeyMinPerNode, 0)
	limits.minPerRack, err2 = c.Config.Long(conf.KeyMinPerRack, 0)
	limits.max, err3 = c.Config.Long(conf.KeyMaxSize, 0)
	return limits, cmp.Or(err1, err2, err3, limits.check())
}

func (l combineLimits) check() error {
	var message string
	switch {
	case l.minPerNode != 0 && l.max != 0 && l.minPerNode > l.max:
		message = fmt.Sprintf("Minimum split size pernode %d cannot be larger than maximum split size %d",
			l.minPerNode, l.max)
	case l.minPerRack != 0 && l.max != 0 && l.minPerRack > l.max:
		message = fmt.Sprintf("Minimum split size per rack %d cannot be larger than maximum split size %d",
			l.minPerRack, l.max)
	case l.minPerRack != 0 && l.minPerNode > l.minPerRack:
		message = fmt.Sprintf("Minimum split size per node %d cannot be larger than minimum split size per rack %d",
			l.minPerNode, l.minPerRack)
	case l.max < 0:
		return fmt.Errorf("%s is %d, and with a negative size Hadoop's client runs out of memory", conf.KeyMaxSize, l.max)
	default:
		return nil
	}
	return &ClientError{"IOException", message,
		"The sizes must rise from minsize.per.node to minsize.per.rack to maxsize"}
}

// A piece is a block, or a part of one that is no larger than the maximum.
type piece struct {
	format.Range
	racks []string
	taken bool
}

// A place is a node or a rack, with the pieces on it that have not been looked at.
type place struct {
	name    string
	pieces  []*piece
	hosts   []string // of a rack
	hasMade bool     // a split of its own
}

// places keeps nodes or racks in the order in which they were met.
type places struct {
	names  []string
	byName map[string]*place
}

func (ps *places) get(name string) *place {
	if ps.byName == nil {
		ps.byName = map[string]*place{}
	}
	if ps.byName[name] == nil {
		ps.byName[name] = &place{name: name}
		ps.names = append(ps.names, name)
	}
	return ps.byName[name]
}

// inTurn visits the places round and round, for as long as visit says that one has more to give.
// It also stops after a round if done says so.
func (ps *places) inTurn(visit func(*place) (more bool), done func() bool) {
	names := inHashOrder(ps.names)
	for len(names) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return !visit(ps.byName[name]) })
		if done() {
			return
		}
	}
}

// A combiner is CombineFileInputFormat.getSplits. It fills splits from one node where it can,
// then from one rack, and at last from anywhere.
type combiner struct {
	combineLimits
	nodes, racks places
	bytesLeft    int64
	overflow     []*piece
	emit         func(Split)
}

func (c *Client) combine(files Files, emit func(Split)) error {
	limits, err := c.combineLimits()
	if err != nil {
		return err
	}
	var splittable int64
	for file := range files {
		if !file.IsDir && c.CanSplit(file.Path) {
			splittable = hadoop.Sum(splittable, file.Size)
		}
	}
	if limits.max > 0 && splittable/limits.max > MaxSplits {
		return &TooManyError{splittable / limits.max, "split"}
	}
	cb := &combiner{combineLimits: limits, emit: emit}
	for file := range files {
		cb.addFile(file, c.CanSplit(file.Path))
	}
	cb.nodes.inTurn(cb.fillFromNode, func() bool { return cb.bytesLeft == 0 })
	cb.racks.inTurn(cb.fillFromRack, func() bool { return false })
	cb.fillFromAnywhere()
	return nil
}

func (cb *combiner) addFile(file hadoop.FileStatus, canSplit bool) {
	if file.IsDir {
		return // Hadoop passes over it without a word
	}
	blocks := file.Blocks
	if len(blocks) == 0 {
		blocks = []hadoop.Block{{Length: file.Size}}
	}
	if !canSplit || file.Size == 0 {
		cb.addPiece(format.Range{Path: file.Path, Length: file.Size}, blocks[0])
		return
	}
	for _, block := range blocks {
		for start, left := block.Offset, block.Length; left > 0; {
			length := left
			if cb.max > 0 && left > cb.max {
				length = min(cb.max, left/2) // halves, where the maximum would leave a small rest
			}
			cb.addPiece(format.Range{Path: file.Path, Start: start, Length: length}, block)
			start += length
			left -= length
		}
	}
}

func (cb *combiner) addPiece(r format.Range, block hadoop.Block) {
	p := &piece{Range: r, racks: block.Racks}
	cb.bytesLeft += r.Length
	if len(block.Hosts) == 0 {
		rack := cb.racks.get(defaultRack)
		rack.pieces = append(rack.pieces, p)
	}
	for i, host := range block.Hosts {
		node, rack := cb.nodes.get(host), cb.racks.get(ofReplica(block.Racks, i, defaultRack))
		node.pieces = append(node.pieces, p)
		rack.pieces = append(rack.pieces, p)
		if rack.name != defaultRack && !slices.Contains(rack.hosts, host) {
			rack.hosts = append(rack.hosts, host)
		}
	}
}

// take takes free pieces from a place until they fill a split, or it has no more.
func (cb *combiner) take(from *place) (taken []*piece, size int64, full bool) {
	for len(from.pieces) > 0 && !full {
		p := from.pieces[0]
		from.pieces = from.pieces[1:]
		if !p.taken {
			p.taken = true
			taken = append(taken, p)
			size += p.Length
			full = cb.max != 0 && size >= cb.max
		}
	}
	return taken, size, full
}

func (cb *combiner) fillFromNode(node *place) (more bool) {
	taken, size, full := cb.take(node)
	// What is left on a node becomes a split only if the node has none yet.
	if full || taken != nil && cb.minPerNode != 0 && size >= cb.minPerNode && !node.hasMade {
		cb.makeSplit(taken, []string{node.name})
		cb.bytesLeft -= size
		node.hasMade = true
		return full
	}
	for _, p := range taken {
		p.taken = false
	}
	return false
}

func (cb *combiner) fillFromRack(rack *place) (more bool) {
	taken, size, full := cb.take(rack)
	if full || taken != nil && cb.minPerRack != 0 && size >= cb.minPerRack {
		cb.makeSplit(taken, cb.hostsIn([]string{rack.name}))
	} else {
		cb.overflow = append(cb.overflow, taken...)
	}
	return full
}

func (cb *combiner) fillFromAnywhere() {
	anywhere := &place{pieces: cb.overflow}
	for _, p := range cb.overflow {
		p.taken = false
	}
	for len(anywhere.pieces) > 0 {
		taken, _, _ := cb.take(anywhere)
		var racks places
		for _, p := range taken {
			for _, rack := range p.racks {
				racks.get(rack)
			}
		}
		cb.makeSplit(taken, cb.hostsIn(racks.names))
	}
}

// hostsIn returns every host of some racks that holds any of the job's input.
func (cb *combiner) hostsIn(racks []string) []string {
	var hosts []string
	for _, rack := range inHashOrder(racks) {
		hosts = append(hosts, inHashOrder(cb.racks.get(rack).hosts)...)
	}
	return inHashOrder(hosts)
}

func (cb *combiner) makeSplit(pieces []*piece, hosts []string) {
	inputs := make([]format.Range, len(pieces))
	for i, p := range pieces {
		inputs[i] = p.Range
	}
	cb.emit(Split{inputs, hosts})
}
