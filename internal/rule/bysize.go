package rule

import (
	"math"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
)

const (
	// slop lets the last piece of a file be a tenth larger than the rest.
	slop = 1.1

	// syncInterval is the least that a split of a SequenceFile can be.
	syncInterval = 100 << 10

	keyIgnoreDirs = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"
)

// A sizeRule gives the size of a file's splits.
type sizeRule struct {
	min, max int64 // in the old API, max is the goal: the total divided by the hint
	hint     int64
}

func (r sizeRule) size(blockSize int64) int64 { return max(r.min, min(r.max, blockSize)) }

func (c *Client) sizeRule(files Files) (rule sizeRule, err error) {
	rule.min, err = c.Config.Long(conf.KeyMinSize, 1)
	if err != nil {
		return rule, err
	}
	rule.min = max(rule.min, 1)
	if c.Records == records.SequenceFile {
		rule.min = max(rule.min, syncInterval)
	}
	if !c.OldAPI {
		rule.max, err = c.Config.Long(conf.KeyMaxSize, math.MaxInt64)
		return rule, err
	}
	rule.hint, err = c.Config.Int32(conf.KeyMaps, 2)
	rule.max = c.totalSize(files) / max(rule.hint, 1)
	return rule, err
}

func totalSize(files Files) (total int64) {
	for file := range files {
		if !file.IsDir {
			total = hadoop.Sum(total, file.Size)
		}
	}
	return total
}

// pieces returns how many splits of a size a file gives. All but the last are of that size.
func pieces(fileSize, size int64) int64 {
	whole := max(fileSize/size-1, 0)
	for float64(fileSize-whole*size)/float64(size) > slop {
		whole++
	}
	return whole + 1
}

// IgnoresDirectories reports whether the job passes over a directory among its input files.
func (c *Client) IgnoresDirectories() bool { return c.Config.Bool(keyIgnoreDirs) }

// uncut returns how many splits a file gives if no size of split changes that. A directory may give none.
func (c *Client) uncut(file hadoop.FileStatus) (count int64, isUncut bool, err error) {
	switch {
	case file.IsDir && c.IgnoresDirectories():
		return 0, true, nil
	case file.IsDir && c.OldAPI:
		return 0, true, notAFile(file)
	case file.IsDir && file.Size > 0: // on a local disk, where it has a size but no blocks
		return 0, true, &ClientError{Exception: "NullPointerException", Cause: file.Path + " is a directory. " + readBelow}
	}
	return 1, file.Size == 0 || !c.CanSplit(file.Path), nil
}

// cut returns the size and number of a file's splits.
func (c *Client) cut(file hadoop.FileStatus, rule sizeRule) (size, count int64, err error) {
	if count, isUncut, err := c.uncut(file); isUncut {
		return file.Size, count, err
	}
	size = rule.size(file.BlockSize)
	return size, pieces(file.Size, size), nil
}

const readBelow = "Add --recursive (" + conf.KeyRecursive + "=true), or name the files with a glob"

func notAFile(dir hadoop.FileStatus) error {
	return &ClientError{"IOException", "Not a file: " + dir.Path, "That is a directory. " + readBelow}
}

func (c *Client) countBySize(files Files) (total int64, err error) {
	rule, err := c.sizeRule(files)
	if err != nil {
		return 0, err
	}
	if sizes := c.rememberedSizes(files); sizes != nil {
		return sizes.count(rule), nil
	}
	for file := range files {
		_, count, err := c.cut(file, rule)
		if err != nil {
			return 0, err
		}
		total = hadoop.Sum(total, count)
	}
	return total, nil
}

// cutBySize is FileInputFormat.getSplits.
func (c *Client) cutBySize(files Files, emit func(Split)) error {
	total, err := c.countBySize(files)
	if err != nil {
		return err
	}
	if total > MaxSplits {
		return &TooManyError{total, "split"}
	}
	rule, _ := c.sizeRule(files) // the count met any error
	for file := range c.located(files) {
		size, count, _ := c.cut(file, rule)
		for i := range count {
			r := format.Range{Path: file.Path, Start: i * size, Length: size}
			if i == count-1 {
				r.Length = file.Size - r.Start
			}
			emit(Split{[]format.Range{r}, c.hostsOf(file, r)})
		}
	}
	return nil
}
