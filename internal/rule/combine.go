package rule

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"splittool/internal/conf"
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

// onlyMaxDecides reports whether there is a maximum, and no minimum lets a smaller split be made.
func (l combineLimits) onlyMaxDecides() bool {
	return l.max > 0 && cmp.Or(l.minPerNode, l.max) == l.max && cmp.Or(l.minPerRack, l.max) == l.max
}

// A queue is the pieces of a place that have not been looked at.
type queue struct {
	name    string
	pieces  []int32
	bytes   int64 // of all the pieces that it began with
	hasMade bool  // a split of its own
}

// inTurn visits the places round and round, for as long as visit says that one has more to give.
// It also stops after a round if done says so.
func (ps *places) inTurn(visit func(*queue) (more bool), done func() bool) {
	var queues []*queue
	for _, name := range inHashOrder(ps.names) {
		p := ps.byName[name]
		queues = append(queues, &queue{name: name, pieces: p.pieces, bytes: p.bytes})
	}
	for len(queues) > 0 {
		queues = slices.DeleteFunc(queues, func(q *queue) bool { return !visit(q) })
		if done() {
			return
		}
	}
}

// A combiner is CombineFileInputFormat.getSplits. It fills splits from one node where it can,
// then from one rack, and at last from anywhere.
type combiner struct {
	combineLimits
	input     *layout
	isTaken   []bool  // of each piece
	taken     []int32 // for the split that is being filled
	overflow  []int32
	bytesLeft int64
	plateau   // narrows with each size that is compared with the maximum
	emit      func(Split)
}

// combine returns the number of splits. If emit is nil, it does not build them.
func (c *Client) combine(files Files, emit func(Split)) (int64, error) {
	limits, err := c.combineLimits()
	if err != nil {
		return 0, err
	}
	input, err := c.layOut(files, limits.max)
	if err != nil {
		return 0, err
	}
	if count, known := input.knownCount(limits.max); known && emit == nil && limits.onlyMaxDecides() {
		return count, nil
	}
	cb := &combiner{combineLimits: limits, input: input, emit: emit, plateau: plateau{high: math.MaxInt64},
		isTaken: make([]bool, len(input.lengths)), bytesLeft: input.bytes}
	input.nodes.inTurn(cb.fillFromNode, func() bool { return cb.bytesLeft == 0 })
	input.racks.inTurn(cb.fillFromRack, func() bool { return false })
	cb.fillFromAnywhere()
	if limits.onlyMaxDecides() {
		input.plateaus = append(input.plateaus, cb.plateau)
	}
	return cb.count, nil
}

// take takes free pieces from a place until they fill a split, or it has no more.
func (cb *combiner) take(from *queue) (size int64, full bool) {
	taken, rest := cb.taken[:0], from.pieces
	isTaken, lengths := cb.isTaken, cb.input.lengths
	var notFull int64 // the largest size that did not fill the split
	for len(rest) > 0 && !full {
		p := rest[0]
		rest = rest[1:]
		if !isTaken[p] {
			isTaken[p] = true
			taken = append(taken, p)
			size += lengths[p]
			if full = cb.max != 0 && size >= cb.max; !full {
				notFull = max(notFull, size)
			}
		}
	}
	if cb.low = max(cb.low, notFull+1); full {
		cb.high = min(cb.high, size)
	}
	cb.taken, from.pieces = taken, rest
	return size, full
}

func (cb *combiner) giveBack(pieces []int32) {
	for _, p := range pieces {
		cb.isTaken[p] = false
	}
}

func (cb *combiner) fillFromNode(node *queue) (more bool) {
	if cb.onlyMaxDecides() && node.bytes < cb.max { // it would give back all that it takes
		cb.low = max(cb.low, node.bytes+1)
		return false
	}
	size, full := cb.take(node)
	// What is left on a node becomes a split only if the node has none yet.
	if full || len(cb.taken) > 0 && cb.minPerNode != 0 && size >= cb.minPerNode && !node.hasMade {
		cb.makeSplit(func() []string { return []string{node.name} })
		cb.bytesLeft -= size
		node.hasMade = true
		return full
	}
	cb.giveBack(cb.taken)
	return false
}

func (cb *combiner) fillFromRack(rack *queue) (more bool) {
	size, full := cb.take(rack)
	if full || len(cb.taken) > 0 && cb.minPerRack != 0 && size >= cb.minPerRack {
		cb.makeSplit(func() []string { return cb.input.hostsIn([]string{rack.name}) })
	} else {
		cb.overflow = append(cb.overflow, cb.taken...)
	}
	return full
}

func (cb *combiner) fillFromAnywhere() {
	cb.giveBack(cb.overflow)
	for anywhere := (&queue{pieces: cb.overflow}); len(anywhere.pieces) > 0; {
		cb.take(anywhere)
		cb.makeSplit(func() []string { return cb.input.hostsIn(cb.input.racksOf(cb.taken)) })
	}
}

// makeSplit makes one of the pieces that were last taken.
func (cb *combiner) makeSplit(hosts func() []string) {
	cb.count++
	if cb.emit != nil {
		cb.emit(Split{cb.input.ranges(cb.taken), hosts()})
	}
}
