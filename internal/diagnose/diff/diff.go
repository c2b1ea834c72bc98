// Package diff compares two jobs by what their splits read. The order of the splits means nothing,
// because a client sorts them by size.
package diff

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// Options adjusts a comparison.
type Options struct {
	Hosts  bool // compare the hosts of each split too
	Screen secret.Screen
}

// A Comparison gathers the splits of two jobs.
type Comparison struct {
	A, B *Side

	opts  Options
	seed  maphash.Seed
	files figures.Files // of both jobs, so that a file has the same number in each
}

// New returns an empty comparison.
func New(opts Options) *Comparison {
	c := &Comparison{opts: opts, seed: maphash.MakeSeed()}
	c.A, c.B = &Side{shared: c}, &Side{shared: c}
	return c
}

// A Diff is what changed from job A to job B. Its long lists are worked out as they are printed.
type Diff struct {
	Same     bool                         `json:"same"`
	A        Totals                       `json:"a"`
	B        Totals                       `json:"b"`
	Matched  int                          `json:"matched_splits"` // that read the same in both
	Files    render.JSONList[FileChange]  `json:"files"`
	Splits   render.JSONList[SplitChange] `json:"splits"` // those that Files does not explain
	Classes  []ClassChange                `json:"classes"`
	Settings []SettingChange              `json:"settings"`

	ComparedSettings bool `json:"compared_settings"` // both jobs have a job.xml

	sameBytes                 bool           // each byte of each file is read as often in A as in B
	fileChanges, splitChanges map[Change]int // how many there are of each kind
}

// A Change says how a file or a split differs.
type Change string

// The changes, as JSON has them.
const (
	Added   Change = "added"
	Removed Change = "removed"

	// Of files.
	Grown  Change = "grown"
	Shrunk Change = "shrunk"
	Recut  Change = "recut"

	// Of splits that read the same.
	OtherClass  Change = "class"
	OtherLength Change = "input_length"
	OtherFields Change = "fields"
	OtherHosts  Change = "hosts"
)

// Totals sum up one job.
type Totals struct {
	Splits     int   `json:"splits"`
	Files      int   `json:"files"`
	InputBytes int64 `json:"input_bytes"` // in files
}

// A ClassChange is a class that only one job has.
type ClassChange struct {
	Class string `json:"class"`
	A     int    `json:"a"` // splits in each job
	B     int    `json:"b"`
}

// A SettingChange is a property that shapes splits. Nil means that it is not set.
type SettingChange struct {
	Key string  `json:"key"`
	A   *string `json:"a"`
	B   *string `json:"b"`
}

// Diff compares what was added to each side. It may be called only once.
func (c *Comparison) Diff() *Diff {
	d := &Diff{
		A: c.A.totals(), B: c.B.totals(),
		Classes:          c.compareClasses(),
		ComparedSettings: c.A.Conf != nil && c.B.Conf != nil,
	}
	if d.ComparedSettings {
		d.Settings = c.compareSettings()
	}
	c.compareFiles(d)
	c.compareSplits(d)
	d.Same = len(d.fileChanges)+len(d.splitChanges)+len(d.Classes)+len(d.Settings) == 0
	return d
}

// compareSettings looks only at those that shape splits. Most others differ between any two runs.
func (c *Comparison) compareSettings() (changes []SettingChange) {
	shown := func(value string) *string {
		if value == "" {
			return nil
		}
		return new(c.opts.Screen.Text(value))
	}
	for _, key := range conf.SplitKeys {
		if a, b := c.A.Conf.Get(key), c.B.Conf.Get(key); a != b {
			changes = append(changes, SettingChange{key, shown(a), shown(b)})
		}
	}
	return changes
}

func (c *Comparison) compareClasses() (changes []ClassChange) {
	for _, class := range c.A.classes.BySplits() {
		if c.B.classes.Get(class.Name) == nil {
			changes = append(changes, ClassChange{Class: class.Name, A: class.Splits})
		}
	}
	for _, class := range c.B.classes.BySplits() {
		if c.A.classes.Get(class.Name) == nil {
			changes = append(changes, ClassChange{Class: class.Name, B: class.Splits})
		}
	}
	slices.SortFunc(changes, func(x, y ClassChange) int {
		return cmp.Or(y.A-x.A, strings.Compare(x.Class, y.Class))
	})
	return changes
}

// path returns a file's path for showing.
func (c *Comparison) path(file int32) string { return c.opts.Screen.Path(c.files.Path(file)) }
