// Package sparkrule works out the partitions that Spark makes of input files.
//
// Spark SQL's file sources have rules of their own, which are all here: [ListFiles] chooses the
// files, and [FilePartitions] cuts and packs them. sc.textFile calls getSplits of Hadoop's old
// API, so this package only says what it asks for, and what it does with the answer.
package sparkrule

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
)

// Release is the Spark whose rules these are, and with which they are compared.
const Release = "Spark 4.1"

// A few settings can ask for billions of pieces.
const maxPieces = 50_000_000

// A Partition is what one task reads.
type Partition struct {
	Inputs []format.Range
	Hosts  []string // where the task prefers to run
}

// A piece is a range of one file.
type piece struct {
	file          *hadoop.FileStatus
	start, length int64
}

// FilePartitions cuts files into pieces and packs those into partitions, as Spark SQL's file
// sources do. The rule is one sentence that says why there are this many.
//
// Pieces of the same length keep the order of files. Empty and [Hidden] files are left out.
func FilePartitions(
	files []hadoop.FileStatus, config *conf.Conf, splittable func(path string) bool,
) (partitions []Partition, rule string, err error) {
	return filePartitions(files, config, splittable, oneGroup)
}

func oneGroup(string) string { return "" }

// PartitionsByDirectory is [FilePartitions] for a partitioned table in a source of version 2, which sorts the pieces of
// each directory apart. The files of a directory must lie together.
func PartitionsByDirectory(
	files []hadoop.FileStatus, config *conf.Conf, splittable func(path string) bool,
) (partitions []Partition, rule string, err error) {
	return filePartitions(files, config, splittable, hadoop.Dir)
}

func filePartitions(
	files []hadoop.FileStatus, config *conf.Conf, splittable func(path string) bool, groupOf func(path string) string,
) (partitions []Partition, rule string, err error) {
	p, err := packFiles(files, config, splittable, groupOf)
	if err != nil {
		return nil, "", err
	}
	partitions = make([]Partition, 0, len(p.ends))
	return slices.AppendSeq(partitions, p.partitions), p.rule(len(p.ends)), nil
}

func packFiles(
	files []hadoop.FileStatus, config *conf.Conf, splittable func(path string) bool, groupOf func(path string) string,
) (*packing, error) {
	s, err := readSettings(config)
	if err != nil {
		return nil, err
	}
	p := &packing{settings: s}
	if err := p.measure(files); err != nil {
		return nil, err
	}
	pieces, err := p.cut(splittable)
	if err != nil {
		return nil, err
	}
	for start, end := 0, 1; end <= len(pieces); end++ {
		if end == len(pieces) || groupOf(pieces[end].file.Path) != groupOf(pieces[start].file.Path) {
			slices.SortStableFunc(pieces[start:end], func(a, b piece) int { return cmp.Compare(b.length, a.length) })
			start = end
		}
	}

	ends := p.pack(pieces, p.splitSize)
	if s.maxPartitions > 0 && int64(len(ends)) > s.maxPartitions {
		cost := p.bytes + int64(len(pieces))*s.openCost
		p.firstCount, p.secondSize = len(ends), divideUp(cost, s.maxPartitions)
		ends = p.pack(pieces, p.secondSize)
	}
	p.sorted, p.ends = pieces, ends
	return p, nil
}

func (p *packing) partitions(yield func(Partition) bool) {
	start := 0
	for _, end := range p.ends {
		pieces := p.sorted[start:end]
		ranges := make([]format.Range, len(pieces))
		for i, piece := range pieces {
			ranges[i] = format.Range{Path: piece.file.Path, Start: piece.start, Length: piece.length}
		}
		if !yield(Partition{Inputs: ranges, Hosts: preferredHosts(pieces)}) {
			return
		}
		start = end
	}
}

// A packing holds the numbers that decide the partitions.
type packing struct {
	settings
	files     []*hadoop.FileStatus // those that are read
	bytes     int64                // in those files
	perCore   int64                // bytes and open costs
	splitSize int64
	pieces    int64
	uncut     int // files larger than splitSize that cannot be split

	sorted []piece
	ends   []int // of each partition, in sorted

	// These are set if the pieces were packed again, for maxPartitionNum.
	firstCount int
	secondSize int64
}

// measure chooses the split size.
func (p *packing) measure(files []hadoop.FileStatus) error {
	for i := range files {
		file := &files[i]
		if file.IsDir || file.Size <= 0 || isHidden(nameOf(file.Path)) {
			continue
		}
		if file.Size > maxSize-p.bytes {
			return fmt.Errorf("the files hold more than %s, which is the limit", render.Size(maxSize))
		}
		p.files = append(p.files, file)
		p.bytes += file.Size
	}
	if err := p.checkOpenCost(int64(len(p.files))); err != nil {
		return err
	}
	p.perCore = (p.bytes + int64(len(p.files))*p.openCost) / p.cores.n
	p.splitSize = min(p.maxBytes, max(p.openCost, p.perCore))
	return nil
}

// Two sums of at most this size can be added without overflow.
const maxSize = 1 << 61

func (p *packing) checkOpenCost(times int64) error {
	if times > 0 && p.openCost > maxSize/times {
		return fmt.Errorf("%s is too large: %s times %s is more than %s",
			KeyOpenCost, render.Number(times), render.Size(p.openCost), render.Size(maxSize))
	}
	return nil
}

// cut returns the pieces of all files. It counts them first, so that it can refuse at once.
func (p *packing) cut(splittable func(path string) bool) ([]piece, error) {
	steps := make([]int64, len(p.files))
	for i, file := range p.files {
		steps[i] = p.splitSize
		if file.Size > p.splitSize && !splittable(file.Path) {
			steps[i] = file.Size
			p.uncut++
		}
		if steps[i] == 0 {
			return nil, fmt.Errorf(`%s, so Spark fails with "step cannot be 0"; raise %s or %s`,
				p.sizeRule(), KeyMaxPartitionBytes, KeyOpenCost)
		}
		p.pieces += divideUp(file.Size, steps[i])
	}
	if p.pieces > maxPieces {
		return nil, fmt.Errorf("these settings cut the files into %s, and the limit is %s: %s",
			render.Count(p.pieces, "piece"), render.Number(maxPieces), p.sizeRule())
	}
	if err := p.checkOpenCost(p.pieces); err != nil {
		return nil, err
	}
	pieces := make([]piece, 0, p.pieces)
	for i, file := range p.files {
		for start := int64(0); start < file.Size; start += steps[i] {
			pieces = append(pieces, piece{file, start, min(steps[i], file.Size-start)})
		}
	}
	return pieces, nil
}

// pack fills one partition after another, up to size, and returns the index at which each ends.
func (p *packing) pack(pieces []piece, size int64) (ends []int) {
	var used int64
	for i, piece := range pieces {
		// As in Spark, a piece's own open cost does not count until it is in the partition.
		if i > 0 && used+piece.length > size {
			ends, used = append(ends, i), 0
		}
		used += piece.length + p.openCost
	}
	if len(pieces) > 0 {
		ends = append(ends, len(pieces))
	}
	return ends
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }
