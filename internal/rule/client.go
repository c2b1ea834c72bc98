package rule

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/records/codec"
	"splittool/internal/render"
)

// MaxSplits is the most splits, and the most files, that are worked out.
const MaxSplits = 10_000_000

// Files are a job's input, in the order of the listing. They may be gone through more than once.
type Files = iter.Seq[hadoop.FileStatus]

// A Split is what one map reads.
type Split struct {
	Inputs []format.Range
	Hosts  []string
}

// Length returns how many bytes the split has.
func (s Split) Length() int64 { return hadoop.Length(s.Inputs) }

// A Client makes splits as Hadoop's does when it submits a job.
type Client struct {
	Format
	Config  *conf.Conf
	Lines   LineCounter  // only the rule ByLines needs one
	Stripes StripeReader // only the rule ByStripes needs one

	Whole   bool // it cuts no file
	OfSpark bool // Explain uses Spark's words

	lineStep int64 // if above 0, Lines can only make groups of a multiple of this

	blocks func(hadoop.FileStatus) []hadoop.Block // if not nil, it gives the blocks that the files lack
	memo   *memo                                  // if not nil, every call is about the same files
}

// located gives the files their blocks.
func (c *Client) located(files Files) Files {
	if c.blocks == nil {
		return files
	}
	return func(yield func(hadoop.FileStatus) bool) {
		for file := range files {
			file.Blocks = c.blocks(file)
			if !yield(file) {
				return
			}
		}
	}
}

// A ClientError is what Hadoop's client throws in place of making splits.
type ClientError struct {
	Exception, Message string
	Cause              string // in our words, with what to do; may be empty
}

func (e *ClientError) Error() string {
	text := "Hadoop's client would fail with " + e.Exception
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.Cause != "" {
		text += ". " + e.Cause
	}
	return text
}

// An UnknownFormatError says that a job's input format has a rule of its own.
type UnknownFormatError struct{ Class string }

func (e *UnknownFormatError) Error() string {
	return "the rule by which " + e.Class + " makes its splits is not known"
}

// A TooManyError says that the settings give more than MaxSplits.
type TooManyError struct {
	Count int64
	What  string
}

func (e *TooManyError) Error() string {
	return fmt.Sprintf("these settings would make %s, over splittool's limit of %s; sizes are in bytes",
		render.Count(e.Count, e.What), render.Number(MaxSplits))
}

// NewClient returns the client of the input format that a job's settings name.
func NewClient(config *conf.Conf, lines LineCounter) (*Client, error) {
	key, class := config.InputFormat()
	f, ok := RuleOf(class)
	if !ok {
		return nil, &UnknownFormatError{class}
	}
	if f.OldAPI != (key == conf.KeyOldFormat) {
		return nil, fmt.Errorf("%s is %s, a class of the other API; %s chooses the API", key, class, conf.KeyNewAPI)
	}
	return &Client{Format: f, Config: config, Lines: lines}, nil
}

// With returns the client of the same job with some settings changed.
func (c *Client) With(set map[string]string) *Client {
	changed := *c
	changed.Config = c.Config.Clone()
	for key, value := range set {
		changed.Config.Set(key, value)
	}
	if f, ok := RuleOf(set[c.formatKey()]); ok {
		changed.Format = f
	}
	return &changed
}

func (f Format) formatKey() string {
	if f.OldAPI {
		return conf.KeyOldFormat
	}
	return conf.KeyNewFormat
}

// setIn makes f the input format of a job.
func (f Format) setIn(config *conf.Conf) {
	config.Set(conf.KeyNewAPI, strconv.FormatBool(!f.OldAPI))
	config.Set(f.formatKey(), f.Class)
}

// CheckSettings returns the error that Hadoop's client meets before it lists any file.
func (c *Client) CheckSettings() (err error) {
	if c.OldAPI {
		if _, err := c.Config.Int32(conf.KeyMaps, 0); err != nil {
			return err
		}
	}
	if err := c.checkParquet(); err != nil {
		return err
	}
	switch {
	case c.Rule == ByStripes:
		_, err = c.stripeRule()
	case c.Rule == Combined:
		_, err = c.combineLimits()
	case c.Rule == ByLines:
		_, err = c.Config.Int32(conf.KeyLinesPerMap, 1)
	case !c.OldAPI:
		_, err = c.sizeRule(nil)
	}
	return err
}

// Each makes the splits in the order of getSplits.
func (c *Client) Each(files Files, emit func(Split)) error {
	switch c.Rule {
	case Combined:
		_, err := c.combine(files, emit)
		return err
	case ByStripes:
		return c.cutByStripes(c.located(files), emit)
	case ByLines:
		return c.cutByLines(files, emit)
	}
	return c.cutBySize(files, emit)
}

// Count returns how many splits there would be.
func (c *Client) Count(files Files) (count int64, err error) {
	switch c.Rule {
	case BySize:
		return c.countBySize(files)
	case Combined:
		return c.combine(files, nil)
	}
	err = c.Each(files, func(Split) { count++ })
	return count, err
}

// Codec returns the codec that the job picks for a file, or nil.
func Codec(config *conf.Conf, path string) *codec.Codec {
	if addOn := codec.AddOnForPath(path); addOn != nil && strings.Contains(config.Get(conf.KeyCodecs), addOn.Class) {
		return addOn
	}
	return codec.ForPath(path)
}

// CanSplit is the format's isSplitable.
func (c *Client) CanSplit(path string) bool {
	used := Codec(c.Config, path)
	switch {
	case c.Whole:
		return false
	case c.Records.HasRows():
		return !c.isParquetsOwn() || isOn(c.Config, keyParquetSplits)
	case used == nil || c.Records == records.SequenceFile && c.Rule == BySize:
		return true
	case c.Records == records.FixedLength:
		return false
	}
	return used.Splittable || used.SplitByAddOn(c.Config.Get(conf.KeyCodecs))
}
