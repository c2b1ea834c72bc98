package split

import (
	"slices"
	"strconv"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/render"
	"splittool/internal/rule/sparkrule"
)

// startSpark copies each spark.hadoop.X to X, as Spark does. Unless it starts from a run, it takes from
// spark-defaults.conf the parallelism, and the properties that start with one of prefixes.
func (p *planner) startSpark(prefixes ...string) error {
	p.Settings, p.ArePartitions = p.Settings.Clone(), true
	for _, config := range []*conf.Conf{p.Config, p.Settings} {
		for _, key := range config.Keys() {
			if name, ok := strings.CutPrefix(key, "spark.hadoop."); ok {
				config.Set(name, config.Raw(key))
			}
		}
	}
	p.Assumed = append(p.Assumed, "the rules of "+sparkrule.Release)
	if p.Like != nil && p.Like.Engine != "" {
		return nil
	}
	defaults, err := conf.SparkDefaults()
	prefixes = append(prefixes, sparkrule.KeyParallelism)
	var taken []string
	for _, key := range defaults.Keys() {
		bears := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		if bears && !p.Config.Has(key) {
			p.Config.Set(key, defaults.Get(key))
			taken = append(taken, key+"="+defaults.Get(key))
		}
	}
	if taken != nil {
		p.Assumed = append(p.Assumed, strings.Join(taken, ", ")+", as in spark-defaults.conf")
	}
	return err
}

// minPartitions returns the second argument of sc.textFile and its kin.
func (p *planner) minPartitions() (int, error) {
	options, err := sparkrule.ContextOptions(p.Options)
	if err != nil || options.MinPartitions > 0 {
		return options.MinPartitions, err
	}
	if p.askedFor > 0 {
		p.Assumed = append(p.Assumed, "minPartitions is "+strconv.Itoa(p.askedFor)+", which gives the run's partitions")
		return p.askedFor, nil
	}
	return sparkrule.TextFileMinPartitions(p.Config)
}

// recallSpark keeps what the ranges of a Spark stage tell. They were rebuilt as those of sc.textFile.
func (p *planner) recallSpark() {
	hint, _ := p.rebuilt.Config.Int32(conf.KeyMaps, 0)
	usual, _ := sparkrule.TextFileMinPartitions(p.rebuilt.Config)
	if p.Like.Engine == Spark && p.rebuilt.Matches && hint != 2 && int(hint) != usual {
		p.askedFor = int(hint)
	}
	p.rebuilt.Assumed = []string{"the files are as long as the run's partitions show"}
	for file := range p.rebuilt.Files() {
		if p.Engine != SparkSQL {
			p.rebuilt.Assumed = append(p.rebuilt.Assumed, "blocks are of "+render.Size(file.BlockSize))
		}
		break
	}
}
