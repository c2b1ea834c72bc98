package split

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
)

func (p *planner) warn(text string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(text, args...))
}

// explain gives the rule, and warns of what the user will not have meant.
func (p *planner) explain(client *rule.Client, files rule.Files) {
	var keys []string
	p.Rule, keys = client.Explain(files)
	p.warnOfIdleSettings(client.Name(), keys)
	if p.Maps == 0 && p.Settings.Has(conf.KeyMaxSize) && client.Rule == rule.BySize && !client.OldAPI {
		p.warnOfHighMaximum(files)
	}
	if client.Records == records.FixedLength && !client.Config.Has(conf.KeyRecordLength) {
		p.warn("every map would fail, as %s is not set", conf.KeyRecordLength)
	}
}

// warnOfIdleSettings finds settings about splits that the user gave, but that the rule does not read.
// That includes misspelled ones.
func (p *planner) warnOfIdleSettings(name string, governing []string) {
	readElsewhere := []string{conf.KeyMaxLocations, conf.KeyMetaLimit}
	for _, key := range p.Settings.Keys() {
		isAboutSplits := strings.HasPrefix(key, "mapred") && strings.Contains(key, ".split.") ||
			key == conf.KeyMaps || key == conf.KeyLinesPerMap
		if isAboutSplits && !slices.Contains(governing, key) && !slices.Contains(readElsewhere, key) {
			p.warn("%s", rule.NoEffect(key, name, governing))
		}
	}
}

func (p *planner) warnOfReplacedSettings() {
	for _, key := range p.Settings.Keys() {
		if value, ok := p.Advice.Values()[key]; ok && value != p.Settings.Get(key) {
			p.warn("--maps replaces the value that you gave for %s", key)
		}
	}
}

func (p *planner) warnOfHighMaximum(files rule.Files) {
	most, _ := p.Config.Int(conf.KeyMaxSize)
	least, _ := p.Config.Int(conf.KeyMinSize)
	for file := range files {
		if file.Size > file.BlockSize && most > max(file.BlockSize, least) {
			p.warn("a maximum does not make a split larger than a block (%s); --min-size does",
				render.Size(file.BlockSize))
			return
		}
	}
}

func (p *planner) warnOfInput(client *rule.Client, files []hadoop.FileStatus) {
	if i := slices.IndexFunc(files, func(f hadoop.FileStatus) bool { return f.IsDir }); i >= 0 {
		effect := "the files in it are not read"
		if client.Rule == rule.BySize && !client.IgnoresDirectories() {
			effect = "Hadoop makes a split of it, whose map fails"
		}
		p.warn("%s is a directory, so %s; --recursive reads what it holds", files[i].Path, effect)
	}
	if slices.ContainsFunc(files, func(f hadoop.FileStatus) bool { return path.Base(f.Path) == format.SplitFile }) {
		p.warn("a job's own files were taken as input; to start from that job, put it after --like")
	}
}
