package rule

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/render"
)

// A Rebuilt is the client and the input files of a submitted job, as far as its splits and settings show them.
// With it, splits can be computed again with no access to the input.
type Rebuilt struct {
	*Client
	Assumed []string // what the splits do not show

	Maps    int64 // how many splits the client gives for the files
	Matches bool  // those are the job's own: the same ranges, or for a combining format as many

	contents     *figures.Contents
	inferBlocks  bool
	spansOfLines map[string]figures.Spans
	sorted       []rebuiltFile
	next         int // in sorted, after the file whose blocks were last found
}

// A rebuiltFile is a file without its blocks, which would take several times the memory.
type rebuiltFile struct {
	id              int32
	path            string
	size, blockSize int64
	spans           figures.Spans
}

func (f rebuiltFile) status() hadoop.FileStatus {
	return hadoop.FileStatus{Path: f.path, Size: f.size, BlockSize: f.blockSize}
}

// Rebuild works out a job's files from its splits, and checks that a client makes the same splits of them.
func Rebuild(f Format, config *conf.Conf, contents *figures.Contents) (*Rebuilt, error) {
	p := &Rebuilt{Client: &Client{Format: f, Config: config.Clone()}, contents: contents}
	p.Lines = p.regroupLines
	p.lineStep, _ = config.Int32(conf.KeyLinesPerMap, 1)
	if p.hasTooManyBlocks() {
		return nil, errors.New("the files have too many blocks for their splits to be computed again")
	}
	if f.Rule == BySize && f.OldAPI {
		p.recoverHint()
	}
	var err error
	if p.Maps, p.Matches, err = p.compare(); err != nil {
		return nil, err
	}
	// The files may have been written with another block size than the job's setting.
	if !p.Matches && f.Rule == BySize {
		p.inferBlocks = true
		if _, p.inferBlocks, _ = p.compare(); p.inferBlocks {
			p.Maps, p.Matches = int64(contents.Splits), true
		}
	}
	p.noteAssumptions()
	return p, nil
}

// hasTooManyBlocks guards memory. A range is only a claim, so a few bytes of job.split could ask for any number.
func (p *Rebuilt) hasTooManyBlocks() bool {
	left := int64(1<<22 + len(p.contents.Spans))
	for file := range p.files {
		if hasBlocks(file.path) {
			left -= file.size / file.blockSize
		}
		if left < 0 {
			return true
		}
	}
	return false
}

// Lend lets another client count lines and find blocks as the splits show them. It returns the files for it.
func (p *Rebuilt) Lend(to *Client) Files {
	to.Lines, to.lineStep, to.blocks = p.Lines, p.lineStep, p.findBlocks
	return statuses(slices.Values(p.inOrder()), nil)
}

// GuessSettings returns the settings of the plainest job that has splits of the same class: one that reads text.
func GuessSettings(contents *figures.Contents) *conf.Conf {
	class := contents.MainClass()
	name := "text"
	if class.Has(format.Combines) {
		name = "combine-text"
	}
	f, _ := Named(name, class.API&format.OldAPI != 0)
	config := conf.New()
	f.setIn(config)
	return config
}

func (p *Rebuilt) noteAssumptions() {
	p.Assumed = append(p.Assumed, "the files are as long as their splits show")
	if p.Rule == ByLines || p.contents.Files.Len() == 0 {
		return
	}
	if p.inferBlocks {
		p.Assumed = append(p.Assumed, "a file's blocks are as large as its splits")
	} else {
		p.Assumed = append(p.Assumed, "blocks are of "+exactSize(blockSizeOf(p.Config, p.contents.Files.Path(0))))
	}
	p.Assumed = append(p.Assumed, "each block is on the hosts of its split, all in one rack")
}

// Inferred returns a sentence for each number in the rule that was worked out from the splits.
func (p *Rebuilt) Inferred() (text string) {
	if p.OldAPI && p.Rule == BySize {
		text += " The hint is inferred, as job.xml shows it overwritten with the result."
	}
	if p.inferBlocks {
		text += " The block size is inferred from the splits."
	}
	return text
}

// recoverHint finds the map count that an old-API job asked for. The client overwrites it with the result.
func (p *Rebuilt) recoverHint() {
	hints := []int64{2, 1}
	for _, spans := range p.contents.Spans.ByFile() {
		if size := spans[0].Length; len(spans) > spans.Starts() && size > 0 {
			hints = append(hints, p.contents.Spans.Bytes()/size)
			break
		}
	}
	for _, hint := range hints {
		p.Config.Set(conf.KeyMaps, strconv.FormatInt(hint, 10))
		if _, matches, _ := p.compare(); matches {
			p.Assumed = append(p.Assumed,
				fmt.Sprintf("the hint was %s, as job.xml no longer shows it", render.Count(hint, "map")))
			return
		}
	}
	p.Config.Unset(conf.KeyMaps)
}

// compare computes the splits again. Sums of hashes compare their ranges in any order, with no memory.
func (p *Rebuilt) compare() (maps int64, matches bool, err error) {
	files := p.Files()
	maps, err = p.Count(files)
	matches = err == nil && maps == int64(p.contents.Splits)
	if !matches || p.Rule != BySize {
		return maps, matches, err
	}
	seed := maphash.MakeSeed()
	var sum uint64
	for file, spans := range p.contents.Spans.ByFile() {
		path := p.contents.Files.Path(file)
		for _, s := range spans {
			sum += maphash.Comparable(seed, format.Range{Path: path, Start: s.Start, Length: s.Length})
		}
	}
	err = p.Each(files, func(s Split) { sum -= maphash.Comparable(seed, s.Inputs[0]) })
	return maps, err == nil && sum == 0, err
}

// Files returns the job's files. For a rule that looks at each file alone, they have no blocks and no order.
func (p *Rebuilt) Files() Files {
	if p.Rule == Combined {
		return p.Located()
	}
	return statuses(p.files, nil)
}

// Located returns the job's files with their blocks, in the order in which HDFS lists them.
func (p *Rebuilt) Located() Files { return statuses(slices.Values(p.inOrder()), p.blocksOf) }

// statuses gives files as a listing does. With a nil blocksOf, they have no blocks.
func statuses(files iter.Seq[rebuiltFile], blocksOf func(rebuiltFile) []hadoop.Block) Files {
	return func(yield func(hadoop.FileStatus) bool) {
		for file := range files {
			status := file.status()
			if blocksOf != nil {
				status.Blocks = blocksOf(file)
			}
			if !yield(status) {
				return
			}
		}
	}
}

func (p *Rebuilt) inOrder() []rebuiltFile {
	if p.sorted != nil {
		return p.sorted
	}
	known := &p.contents.Files
	p.sorted = make([]rebuiltFile, 0, known.Len())
	length := 0
	for file := range p.files {
		length, file.path = length+len(file.path), ""
		p.sorted = append(p.sorted, file)
	}
	slices.SortFunc(p.sorted, func(a, b rebuiltFile) int { return cmp.Or(known.Compare(a.id, b.id), int(a.id-b.id)) })
	// Paths that lie end to end are several times faster to go through, for the collector too.
	var paths strings.Builder
	paths.Grow(length)
	for i, file := range p.sorted {
		start := paths.Len()
		paths.WriteString(known.Path(file.id))
		p.sorted[i].path = paths.String()[start:]
	}
	return p.sorted
}

func (p *Rebuilt) files(yield func(rebuiltFile) bool) {
	// A setting is slow to read, and a job's files are nearly always on one file system.
	var scheme string
	var blockSize int64
	for id, spans := range p.contents.Spans.ByFile() {
		file := rebuiltFile{id: id, path: p.contents.Files.Path(id), size: spans.End(), spans: spans}
		if s := hadoop.Scheme(file.path); s != scheme || blockSize == 0 {
			scheme, blockSize = s, blockSizeOf(p.Config, file.path)
		}
		file.blockSize = blockSize
		if first := spans[0].Length; p.inferBlocks && first < file.size && first > 0 && first%(1<<20) == 0 {
			file.blockSize = first
		}
		listed := max(spans.Starts(), 1)
		if p.Rule == ByLines { // a first line of one byte gives two ranges that start at 0
			file.size, listed = hadoop.Sum(file.size, 1), 1
		}
		for range listed {
			if !yield(file) {
				return
			}
		}
	}
}

// findBlocks takes one of the files that Lend returned.
func (p *Rebuilt) findBlocks(file hadoop.FileStatus) []hadoop.Block {
	i := p.next
	// Files nearly always come in order. Of several with one path, the first counts.
	if i == 0 || i == len(p.sorted) || p.sorted[i].path != file.Path || p.sorted[i-1].path == file.Path {
		i, _ = slices.BinarySearchFunc(p.sorted, file.Path, func(f rebuiltFile, path string) int {
			return strings.Compare(f.path, path)
		})
	}
	p.next = i + 1
	return p.blocksOf(p.sorted[i])
}

func (p *Rebuilt) blocksOf(file rebuiltFile) []hadoop.Block {
	size, spans := file.blockSize, file.spans
	if !hasBlocks(file.path) {
		size = file.size
	}
	blocks := evenBlocks(file.size, size)
	hosts := make([]string, 0, 3*len(blocks)) // of all the blocks, end to end
	for i := range blocks {
		for len(spans) > 1 && spans[0].End() <= blocks[i].Offset {
			spans = spans[1:]
		}
		start := len(hosts)
		if hosts = p.contents.Hosts.Append(hosts, int(spans[0].Split)); len(hosts) > start {
			blocks[i].Hosts = slices.Clip(hosts[start:])
		}
	}
	return blocks
}

// regroupLines stands in for reading a file. The splits show where every so many lines end.
func (p *Rebuilt) regroupLines(file hadoop.FileStatus, n int64, end func(int64) bool) error {
	if n != p.lineStep && (n <= 0 || p.lineStep <= 0 || n%p.lineStep != 0) {
		return errors.New("the splits show only where every " + render.Count(p.lineStep, "line") +
			" end, so for another number than a multiple of that, name the files too")
	}
	if p.spansOfLines == nil {
		p.spansOfLines = map[string]figures.Spans{}
		for id, spans := range p.contents.Spans.ByFile() {
			p.spansOfLines[p.contents.Files.Path(id)] = spans
		}
	}
	for group := range slices.Chunk(p.spansOfLines[file.Path], int(max(n/cmp.Or(p.lineStep, 1), 1))) {
		if !end(group.End() + 1) {
			break
		}
	}
	return nil
}
