package split

import (
	"errors"
	"slices"
	"strconv"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
)

// sparkContext is the methods of SparkContext that read files.
func (p *planner) sparkContext(format string) error {
	reader, whole := sparkrule.WholeReaders[format]
	if !whole && p.NamesFormat() {
		return errors.New("sc.textFile always reads through the old API's TextInputFormat. " +
			"For Spark's other readers, give --input-format binary-files or whole-text-files")
	}
	if p.Maps > 0 {
		return errors.New("sc.textFile and its kin take the number in code, as minPartitions: try one with " +
			"--option minPartitions=N. sc.textFile never puts two files in one task. spark.read.text does, " +
			"and --engine spark-sql finds its settings")
	}
	if err := p.startSpark(reader.Keys...); err != nil {
		return err
	}
	minPartitions, err := p.minPartitions()
	if err != nil {
		return err
	}
	if whole {
		return p.sparkWholeFiles(reader, minPartitions)
	}
	return p.sparkTextFile(minPartitions)
}

// sparkTextFile is sc.textFile, which asks the old API's TextInputFormat for its splits.
func (p *planner) sparkTextFile(minPartitions int) error {
	dropsEmpty, err := sparkrule.TextFileDropsEmptySplits(p.Config)
	if err != nil {
		return err
	}
	p.Config.Set(conf.KeyMaps, strconv.Itoa(minPartitions))
	text, _ := rule.Named("text", true)
	client := &rule.Client{Format: text, Config: p.Config, OfSpark: true}
	files, err := p.files(client)
	if err != nil {
		return err
	}
	dropped := false
	p.Splits = client.EmptyList(files)
	err = client.Each(files, func(s rule.Split) {
		if s.Length() == 0 && dropsEmpty {
			dropped = true
			return
		}
		s.Hosts = sparkrule.TextFileHosts(s.Hosts)
		p.Splits.Add(s)
	})
	p.Title = "sc.textFile would make " + render.Count(p.Splits.Len(), "partition")
	p.Rule, _ = client.Explain(files)
	p.warnOfIdleSettings("sc.textFile", []string{conf.KeyMinSize, "minPartitions"})
	path, kind := p.uncuttable(files)
	p.lookAtInput(files, path, kind, true)
	if dropped {
		p.Rule += " Spark then drops the empty ones."
	}
	return err
}

func (p *planner) sparkWholeFiles(reader sparkrule.WholeReader, minPartitions int) error {
	files, err := p.files(reader.Client(p.Config))
	if err != nil {
		return err
	}
	p.warnOfIdleSettings(reader.Name, slices.Concat(reader.Keys, []string{conf.KeyMinPerNode, conf.KeyMinPerRack}))
	partitions, why, err := reader.Partitions(files, p.Config, minPartitions)
	p.Splits, p.Rule = rule.ListOf(partitions), why
	p.Title = reader.Name + " would make " + render.Count(p.Splits.Len(), "partition")
	return err
}

// sparkSQL is spark.read, for any of its file sources.
func (p *planner) sparkSQL() error {
	options, err := sparkrule.SourceOptions(p.Options)
	if err != nil {
		return err
	}
	if err := p.startSpark("spark.sql.files.", sparkrule.KeyLeafParallelism); err != nil {
		return err
	}
	if options.Recursive != nil {
		p.Config.Set(conf.KeyRecursive, strconv.FormatBool(*options.Recursive))
		if p.rebuilt != nil {
			p.warn("recursiveFileLookup has no effect on the files of a run; name its input as PATH")
		}
	}
	p.warnOfIdleSettings("Spark SQL", []string{sparkrule.KeyMaxPartitionBytes, sparkrule.KeyOpenCost})
	files, err := p.sparkFiles()
	if err == nil && options.NameGlob != "" {
		files, err = rule.KeepNamed(files, options.NameGlob)
	}
	if err != nil {
		return err
	}
	path, kind := p.uncuttable(slices.Values(files))
	scan := sparkrule.Scan{Files: files, Config: p.Config, Whole: p.Like != nil && p.Like.Whole}
	if _, hasRows := records.TableFormat(kind); hasRows {
		scan.Whole = false // their readers have no such option
	} else if options.Whole != nil {
		scan.Whole = *options.Whole
	}
	var set map[string]string
	if p.Maps > 0 {
		found, err := scan.Toward(p.Maps, rule.WhyNotCut(kind) != "")
		if errors.Is(err, sparkrule.ErrWouldCut) {
			if err = p.tooFewGroups(slices.Values(files), path, kind); err == nil {
				found, err = scan.TowardRows(p.Maps, p.withRows)
			}
		}
		if err != nil {
			return err
		}
		p.Advice, set = &found, found.Values()
		p.warnOfReplacedSettings()
	}
	p.Scan = &scan
	p.Splits, p.Rule, err = scan.Partitions(set)
	p.Title = "Spark SQL would make " + render.Count(p.Splits.Len(), "partition")
	if !scan.Whole || kind != "" {
		p.lookAtInput(slices.Values(files), path, kind, kind == "")
	}
	if p.Advice != nil && p.Advice.Maps < int64(p.Splits.Len()) {
		p.Title += ", " + render.Number(p.Advice.Maps) + " of them with rows,"
	}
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
