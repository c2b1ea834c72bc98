package inputtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"splittool/internal/conf"
	"splittool/internal/rule"
	"splittool/internal/store"
)

// TableAnswers are what the input formats of Parquet, ORC and Avro made of one tree of files.
type TableAnswers struct {
	Sizes   map[string]int64    `json:"sizes"`
	Stripes map[string][]Stripe `json:"stripes"`
	Cases   []TableCase         `json:"cases"`
}

// A Stripe is a part of an ORC file.
type Stripe struct {
	Start  int64 `json:"start"`
	Length int64 `json:"length"`
}

// A TableCase is one call of getSplits. Paths start at the root of the tree.
type TableCase struct {
	Class    string   `json:"class"`
	Input    string   `json:"input"`
	Settings []string `json:"settings"`
	Splits   []string `json:"splits"` // sorted, each as PATH:START+LENGTH
	Fails    bool     `json:"fails,omitempty"`
}

// Check requires the same answer of the rule, for the tree at root.
func (c TableCase) Check(t *testing.T, root string, stripes rule.StripeReader) {
	t.Helper()
	got, err := c.split(t, root, stripes)
	if (err != nil) != c.Fails || !slices.Equal(got, c.Splits) {
		t.Errorf("%s on %s with %q:\n got %v, %v\nwant %v, fails: %v", c.Class, c.Input, c.Settings, got, err, c.Splits, c.Fails)
	}
}

func (c TableCase) split(t *testing.T, root string, stripes rule.StripeReader) (ranges []string, err error) {
	choice := rule.Choice{Settings: conf.New(), Format: c.Class}
	for _, setting := range c.Settings {
		key, value, _ := strings.Cut(setting, "=")
		choice.Settings.Set(key, value)
	}
	paths := []string{rule.Qualify(root + c.Input)}
	choice.Settings.Set(conf.KeyInputDir, rule.SavePaths(paths))
	config, err := choice.Over(nil)
	if err != nil {
		return nil, err
	}
	client, err := rule.NewClient(config, nil)
	if err != nil {
		return nil, err
	}
	client.Stripes = stripes
	lister := rule.Lister{From: store.NewChosen(t.Context()), Config: config}
	lister.From.Allow(root)
	files, err := lister.Files(client.Format, paths)
	if err != nil {
		return nil, err
	}
	splits, err := client.Splits(slices.Values(files))
	for _, split := range splits {
		in := split.Inputs[0]
		ranges = append(ranges, fmt.Sprintf("%s:%d+%d", strings.TrimPrefix(in.Path, "file:"+root), in.Start, in.Length))
	}
	slices.Sort(ranges)
	return ranges, err
}
