// Package split answers "how many maps would this give?": it works out a job's splits before it is submitted.
package split

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/figures"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
)

// The engines whose rules are known.
const (
	MapReduce = "mapreduce"
	Streaming = "streaming"
	Spark     = "spark"
	SparkSQL  = "spark-sql"
)

// The engine that is taken if the user names none, and the one that a hint offers for data.
const DefaultEngine, SuggestedEngine = MapReduce, SparkSQL

// Engines lists the values of --engine.
var Engines = []string{MapReduce, Streaming, Spark, SparkSQL}

// A Request says what to split, and how.
type Request struct {
	Paths []string // as the user gave them
	rule.Choice
	Engine  string
	Options []string // for one of Spark's readers, each as KEY=VALUE
	Like    *Like    // a job to start from, or nil
	Maps    int64    // if above 0, the settings are changed to give about this many

	Files    records.Files
	Progress func(found int64)
}

// A Like is a job that was submitted.
type Like struct {
	Config   *conf.Conf // may be nil
	Contents *figures.Contents
	Engine   string // Spark or SparkSQL, or "" for a job of MapReduce
	Whole    bool   // its reader cuts no file
}

// A Result is the splits, and how they came about.
type Result struct {
	Splits rule.SplitList
	Class  string // of the splits, or "" if they are not of one of Hadoop's classes
	Title  string
	Rule   string
	Advice *rule.Advice // with Request.Maps

	ArePartitions     bool // of Spark
	Assumed, Warnings []string

	Config  *conf.Conf
	Scan    *sparkrule.Scan  // for Spark SQL
	Footers *records.Footers // if the files are of Parquet or ORC, and could be read
}

type planner struct {
	Request
	*Result
	rebuilt  *rule.Rebuilt // if the files are those of Like
	askedFor int           // the minPartitions that Like must have been given, or 0
}

// Run works out the splits.
func Run(req Request) (*Result, error) {
	p := &planner{Request: req, Result: new(Result)}
	if len(req.Options) > 0 && req.Engine != Spark && req.Engine != SparkSQL {
		return nil, errors.New("--option is for Spark's readers, so it needs --engine spark or spark-sql; " +
			"a job's settings go after -D")
	}
	if reader, ok := sparkrule.WholeReaders[req.Format]; ok {
		if req.Engine != Spark {
			return nil, fmt.Errorf("--input-format %s is %s, so it needs --engine spark", req.Format, reader.Name)
		}
		p.Format = "" // it is none of Hadoop's
	}
	base, err := p.baseSettings()
	if err != nil {
		return nil, err
	}
	if req.Engine == Streaming {
		p.Settings = p.Settings.Clone()
		p.Settings.Set(conf.KeyNewAPI, "false")
		p.Settings.Set("mapred.mapper.class", "org.apache.hadoop.streaming.PipeMapper")
	}
	p.Config, err = p.Over(base)
	if err != nil {
		return nil, err
	}
	switch req.Engine {
	case Spark:
		err = p.sparkContext(req.Format)
	case SparkSQL:
		err = p.sparkSQL()
	default:
		err = p.mapReduce()
	}
	return p.Result, err
}

// baseSettings returns those of the job to start from, or else those of this machine's client that bear on splits.
func (p *planner) baseSettings() (*conf.Conf, error) {
	if p.Like != nil {
		return p.recall()
	}
	site, err := conf.Site()
	for _, key := range site.Keys() {
		others := []string{conf.KeyMaxLocations, conf.KeyMetaLimit, conf.KeyCodecs}
		isBlockSize := strings.HasPrefix(key, "fs.") && strings.HasSuffix(key, ".block.size")
		if !strings.HasPrefix(key, "mapreduce.input.") && !isBlockSize && !slices.Contains(others, key) {
			site.Unset(key)
		}
	}
	return site, err
}

// recall works out the files of Like, and the settings that it was submitted with.
func (p *planner) recall() (*conf.Conf, error) {
	contents := p.Like.Contents
	if p.Paths == nil && contents.WithoutInputs > 0 {
		return nil, fmt.Errorf("no file is known for %s of that job; name its input as PATH",
			render.Count(contents.WithoutInputs, "split"))
	}
	config := p.Like.Config
	if config == nil {
		config = rule.GuessSettings(contents)
		p.Assumed = append(p.Assumed, "the job read text with Hadoop's default settings, as it has no job.xml")
	}
	_, class := config.InputFormat()
	own, known := rule.RuleOf(class)
	var err error
	p.rebuilt, err = rule.Rebuild(own, config, contents)
	if err != nil {
		return nil, err
	}
	if p.Like.Engine != "" {
		p.recallSpark()
	}
	if p.Paths != nil {
		config, p.rebuilt = p.rebuilt.Config, nil
		return config, nil
	}
	p.Assumed = append(p.Assumed, p.rebuilt.Assumed...)
	if known && !p.rebuilt.Matches && p.Like.Engine == "" {
		p.warn("with the job's own settings these files give %s, which differ from the job's own %s; "+
			"take the result as an estimate",
			render.Count(p.rebuilt.Maps, "split"), render.Number(contents.Splits))
	}
	return p.rebuilt.Config, nil
}

func (p *planner) lister() *rule.Lister {
	return &rule.Lister{From: p.Files.From, Config: p.Config, Progress: p.Progress, Skipped: func(path string) {
		p.warn("%q is left out: Hadoop passes over a name that is not UTF-8 without a word. Rename it", path)
	}}
}

// files lists the input of a client. Hadoop takes a list with commas for each path.
func (p *planner) files(client *rule.Client) (rule.Files, error) {
	if p.rebuilt != nil {
		return p.rebuilt.Lend(client), nil
	}
	var patterns []string
	for _, list := range p.Paths {
		for _, path := range rule.SplitPaths(list) {
			if path == "" {
				return nil, &rule.ClientError{Exception: "IllegalArgumentException",
					Message: "Can not create a Path from an empty string"}
			}
			full, err := p.lister().Complete(path)
			if err != nil {
				return nil, err
			}
			patterns = append(patterns, full)
		}
	}
	p.Config.Set(conf.KeyInputDir, rule.SavePaths(patterns))
	files, err := p.lister().Files(client.Format, patterns)
	p.warnOfInput(client, files)
	return slices.Values(files), err
}

func (p *planner) mapReduce() error {
	client, err := rule.NewClient(p.Config, rule.ReadLines(p.Files.From))
	if err != nil {
		return err
	}
	client.Stripes = p.Files.Groups
	if err := client.CheckSettings(); err != nil {
		return err
	}
	files, err := p.files(client)
	if err != nil {
		return err
	}
	var path, kind string
	if client.Records != records.SequenceFile {
		path, kind = p.uncuttable(files)
	}
	if own, ok := rule.Named(kind, client.OldAPI); ok && p.Like == nil && !p.NamesFormat() && !client.Records.HasRows() {
		p.Format = own.Class
		p.Assumed = append(p.Assumed, "the job reads through "+render.ShortClass(own.Class)+", as "+path+" is "+kind)
		if p.Config, err = p.Over(p.Config); err != nil {
			return err
		}
		return p.mapReduce()
	}
	if p.Maps > 0 && kind != "" {
		return cmp.Or(p.tooFewGroups(files, path, kind), rule.NotToCut(path, kind))
	}
	if p.Maps > 0 {
		client = client.Remembering()
		advice, err := client.Toward(files, p.Maps)
		if err != nil {
			return err
		}
		p.Advice, client = &advice, client.With(advice.Values())
		p.warnOfReplacedSettings()
	}
	p.Splits, err = client.List(files)
	if err != nil {
		return err
	}
	p.Config, p.Class = client.Config, client.SplitClass()
	p.Title = render.ShortClass(client.Class) + " would make " + render.Count(p.Splits.Len(), "split")
	p.explain(client, files)
	p.lookAtInput(files, path, kind, client.Records == records.Text && client.Class != rule.HiveCombining)
	if client.Class == rule.HiveCombining {
		p.Assumed = append(p.Assumed, "all files are of one table, as Hive combines each table's apart")
	}
	key, _ := p.Config.InputFormat()
	p.Config.Set(key, client.Class)
	p.noteFileCount(client, files)
	return nil
}

// noteFileCount sets what FileInputFormat.getSplits leaves in a job's settings.
func (p *planner) noteFileCount(client *rule.Client, files rule.Files) {
	p.Config.Unset(conf.KeyInputFiles)
	if client.Rule != rule.BySize {
		return
	}
	count := 0
	for file := range files {
		if !file.IsDir || !client.IgnoresDirectories() {
			count++
		}
	}
	p.Config.Set(conf.KeyInputFiles, strconv.Itoa(count))
}

// ErrCannotWrite says that no job could run the splits.
var ErrCannotWrite = errors.New("-o writes the files of Hadoop's own input formats, and not those of Spark or Hive")
