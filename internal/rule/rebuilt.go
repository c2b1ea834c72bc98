package rule

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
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
	sorted       []hadoop.FileStatus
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
	for file := range p.files(false) {
		if hasBlocks(file.Path) {
			left -= file.Size / file.BlockSize
		}
		if left < 0 {
			return true
		}
	}
	return false
}

// ShareLineEnds lets another client count lines as the splits show them.
func (p *Rebuilt) ShareLineEnds(to *Client) { to.Lines, to.lineStep = p.Lines, p.lineStep }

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
	return p.files(false)
}

// Located returns the job's files with their blocks, in the order in which HDFS lists them.
func (p *Rebuilt) Located() Files {
	if p.sorted == nil {
		p.sorted = slices.SortedStableFunc(p.files(true), func(a, b hadoop.FileStatus) int {
			return strings.Compare(a.Path, b.Path)
		})
	}
	return slices.Values(p.sorted)
}

func (p *Rebuilt) files(withBlocks bool) Files {
	return func(yield func(hadoop.FileStatus) bool) {
		// A setting is slow to read, and a job's files are nearly always on one file system.
		var scheme string
		var blockSize int64
		for id, spans := range p.contents.Spans.ByFile() {
			file := hadoop.FileStatus{Path: p.contents.Files.Path(id), Size: spans.End()}
			if s := hadoop.Scheme(file.Path); s != scheme || blockSize == 0 {
				scheme, blockSize = s, blockSizeOf(p.Config, file.Path)
			}
			file.BlockSize = blockSize
			if first := spans[0].Length; p.inferBlocks && first < file.Size && first > 0 && first%(1<<20) == 0 {
				file.BlockSize = first
			}
			if p.Rule == ByLines {
				file.Size = hadoop.Sum(file.Size, 1)
			}
			if withBlocks {
				file.Blocks = p.blocksOf(file, spans)
			}
			listed := max(spans.Starts(), 1)
			if p.Rule == ByLines { // a first line of one byte gives two ranges that start at 0
				listed = 1
			}
			for range listed {
				if !yield(file) {
					return
				}
			}
		}
	}
}

func (p *Rebuilt) blocksOf(file hadoop.FileStatus, spans figures.Spans) []hadoop.Block {
	size := file.BlockSize
	if !hasBlocks(file.Path) {
		size = file.Size
	}
	blocks := evenBlocks(file.Size, size)
	for i := range blocks {
		for len(spans) > 1 && spans[0].End() <= blocks[i].Offset {
			spans = spans[1:]
		}
		blocks[i].Hosts = p.contents.Hosts.Append(nil, int(spans[0].Split))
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
