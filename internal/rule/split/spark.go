package split

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
)

// startSpark copies each spark.hadoop.X to X, as Spark does.
func (p *planner) startSpark() {
	p.Settings = p.Settings.Clone()
	for _, config := range []*conf.Conf{p.config, p.Settings} {
		for _, key := range config.Keys() {
			if name, ok := strings.CutPrefix(key, "spark.hadoop."); ok {
				config.Set(name, config.Raw(key))
			}
		}
	}
	p.Assumed = append(p.Assumed, "the rules of "+sparkrule.Release)
}

// sparkTextFile is sc.textFile, which asks the old API's TextInputFormat for its splits.
func (p *planner) sparkTextFile() error {
	if p.NamesFormat() {
		return errors.New("sc.textFile always reads through the old API's TextInputFormat, so no other can be given")
	}
	p.startSpark()
	hint, err := sparkrule.TextFileMinPartitions(p.config)
	if err != nil {
		return err
	}
	dropsEmpty, err := sparkrule.TextFileDropsEmptySplits(p.config)
	if err != nil {
		return err
	}
	p.config.Set(conf.KeyMaps, strconv.Itoa(hint))
	text, _ := rule.Named("text", true)
	client := &rule.Client{Format: text, Config: p.config}
	files, err := p.files(client)
	if err != nil {
		return err
	}
	if p.Maps > 0 {
		return errors.New("for sc.textFile, give the number as its second argument, minPartitions; " +
			"--maps is for the other engines")
	}
	err = client.Each(files, func(s rule.Split) {
		if s.Length() > 0 || !dropsEmpty {
			s.Hosts = sparkrule.TextFileHosts(s.Hosts)
			p.Splits = append(p.Splits, s)
		}
	})
	p.Title = "sc.textFile would make " + render.Count(len(p.Splits), "partition")
	p.explain(client, files)
	p.warnOfCuts(p.uncuttable(files, false))
	if dropsEmpty {
		p.Rule += " Spark makes no partition of an empty split."
	}
	return err
}

// sparkSQL is spark.read, for any of its file sources.
func (p *planner) sparkSQL() error {
	p.startSpark()
	p.warnOfIdleSettings("Spark SQL", []string{sparkrule.KeyMaxPartitionBytes, sparkrule.KeyOpenCost})
	files, err := p.sparkFiles()
	if err != nil {
		return err
	}
	path, kind := p.uncuttable(slices.Values(files), true)
	scan := sparkrule.Scan{Files: files, Config: p.config, Whole: p.Like != nil && p.Like.Whole}
	var set map[string]string
	if p.Maps > 0 {
		found, err := scan.Toward(p.Maps, kind != "")
		if errors.Is(err, sparkrule.ErrWouldCut) {
			return rule.NotToCut(path, kind)
		} else if err != nil {
			return err
		}
		p.Advice, set = &found, found.Values()
		p.warnOfReplacedSettings()
	}
	p.Splits, p.Rule, err = scan.Partitions(set)
	p.Title = "Spark SQL would make " + render.Count(len(p.Splits), "partition")
	p.warnOfCuts(path, kind)
	return err
}

func (p *planner) sparkFiles() ([]hadoop.FileStatus, error) {
	if p.rebuilt != nil {
		return slices.Collect(p.rebuilt.Located()), nil
	}
	patterns := make([]string, len(p.Paths))
	for i, path := range p.Paths {
		var err error
		if patterns[i], err = p.lister().Complete(path); err != nil {
			return nil, err
		}
	}
	return sparkrule.ListFiles(p.lister(), patterns)
}
