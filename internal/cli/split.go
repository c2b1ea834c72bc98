package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/figures"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/split"
	"splittool/internal/run"
)

func splitCommand() command {
	return command{
		name:     "split",
		summary:  "work out the splits that files and settings would give",
		operands: "[PATH...]",
		about: "Computes what Hadoop's client or Spark would, with no JVM. A PATH is a file, a directory or a\n" +
			"Hadoop glob, local or by URL. The splits are shown as dump shows them, and the rule behind their\n" +
			"number goes to standard error. With --maps, it finds the settings for a number of tasks.",
		examples: []string{
			"split hdfs://nn1:8020/data/clicks --input-format combine-text --max-size 256m",
			"split --like job_1766620800000_0007 --maps 200",
			"split 'logs/2026-{01,02}-*' --engine spark-sql -D spark.default.parallelism=64",
		},
		formats: []string{"table", "json", "jsonl", "csv"},
		flags: slices.Concat(settingFlags(), []cli.Flag{
			&cli.StringFlag{Name: "like",
				Usage: "start from the settings of the job `INPUT`, and without PATH from its files"},
			&cli.StringFlag{Name: "maps", Usage: "find the settings that give about `N` tasks with records"},
		}, inputFlags(outputFlags("write the split files and a job.xml to `DIR`")...)),
		run: runSplit,
	}
}

func runSplit(c *call) error {
	req, err := c.splitRequest()
	if err != nil {
		return err
	}
	out, err := c.output()
	if err != nil {
		return err
	}
	if c.IsSet("like") {
		err = c.like(&req)
	}
	if err != nil {
		return err
	}
	result, err := predict(req)
	if err == nil && out.Path != "" {
		err = out.WriteDir(result.Write)
	}
	if err != nil {
		return err
	}
	return c.showSplits(result, out.Path)
}

func predict(req split.Request) (*split.Result, error) {
	result, err := split.Run(req)
	if is[*rule.UnknownFormatError](err) {
		err = fmt.Errorf("%w. To try a rule that is, give --input-format with one of %s", err, strings.Join(rule.ShortNames(), ", "))
	} else if is[*rule.UnreachableError](err) || is[*rule.NoAdviceError](err) {
		err = run.Invalid{Err: err}
	}
	return result, err
}

// predicted returns the run that would read the operands.
func (c *call) predicted() (*run.Run, error) {
	req, err := c.splitRequest()
	if err != nil {
		return nil, err
	}
	result, err := predict(req)
	if err != nil {
		return nil, err
	}
	r := c.load.Predicted(strings.Join(req.Paths, " "), result)
	c.remark(r.Remarks...)
	return r, nil
}

func (c *call) splitRequest() (split.Request, error) {
	req := split.Request{Engine: strings.ToLower(c.String("engine"))}
	if c.NArg() > 0 {
		req.Paths = c.Args().Slice()
	} else if !c.IsSet("like") {
		return req, c.usage("split takes a PATH, or a job after --like")
	}
	if !slices.Contains(split.Engines, req.Engine) {
		return req, c.usage("--engine: expected one of %s, found %q", strings.Join(split.Engines, ", "), req.Engine)
	}
	req.Options = c.StringSlice("option")
	for _, option := range req.Options {
		if !strings.Contains(option, "=") {
			return req, c.usage("--option: expected KEY=VALUE, found %q", option)
		}
	}
	maps, err := c.positive("maps")
	req.Maps, req.Choice = int64(maps), c.load.Engine.Choice
	req.Files = records.Files{From: c.load.Engine.From, Progress: c.load.Progress}
	req.Progress = func(found int64) { c.progress.set("listing", found, -1, false) }
	return req, err
}

// showSplits prints the answer, and then on standard error what it rests on.
func (c *call) showSplits(result *split.Result, writtenTo string) (err error) {
	src := result.Source()
	switch {
	case result.Advice != nil && c.format == "table":
		err = c.out.Advice(result.Title, result.Advice)
	case result.Advice != nil && c.format == "json":
		err = c.out.JSON(result.Advice)
	case writtenTo == "" || c.format != "table":
		opts := c.out.DumpOptions()
		opts.Title, opts.Partitions = result.Title, result.ArePartitions
		if result.Footers != nil {
			opts.Records = func(s *format.Split) int64 { return result.Footers.Rows(s.Inputs...) }
		}
		err = c.show(src, opts)
		if result.Advice != nil {
			c.say("settings: ", strings.Join(c.out.Options(result.Advice.Offer), " "))
		}
	}
	if err == nil && writtenTo != "" && c.format == "table" {
		err = c.out.Print(c.out.Paragraph("", "Wrote "+render.Count(result.Splits.Len(), "split")+" to "+writtenTo))
	}
	if err != nil {
		return err
	}
	c.say("rule: ", result.Rule)
	if result.Assumed != nil {
		c.say("assumed: ", strings.Join(result.Assumed, "; ")+".")
	}
	c.warnOfRows(result)
	var metaSize int64
	if result.MayBeOverLimit() {
		metaSize, err = src.MetaSize()
	}
	for _, warning := range append(result.Warnings, result.OverLimit(metaSize)) {
		if warning != "" {
			c.warn("%s", warning)
		}
	}
	return err
}

// warnOfRows gives what stats would find in the footers.
func (c *call) warnOfRows(result *split.Result) {
	if result.Footers == nil {
		return
	}
	if st, _ := diagnose.StatsOf(c.load.Predicted("", result).InputStage(), run.How{}); st != nil {
		c.remark(st.Remarks...)
		if f := st.RowCause(); f != nil {
			c.warn("%s %s", f.Message, f.Fix)
		}
	}
}

// like reads the job that --like names. If it never had a task, its settings will do beside a PATH.
func (c *call) like(req *split.Request) error {
	collectEagerly(20) // the job and its new splits are both held
	r, err := c.run(c.String("like"), run.NeedSettings)
	if err != nil {
		return err
	}
	stage, err := c.inputStage(r)
	if err != nil {
		return err
	}
	if r.HasNumberedStages() && stage.Like.Rule == "" {
		return fmt.Errorf("the rule behind the tasks of stage %s is not known, so other settings cannot be tried", stage.ID)
	}
	if !c.IsSet("engine") {
		req.Engine = cmp.Or(stage.Like.Rule, req.Engine)
	}
	req.Like = &split.Like{Config: stage.Settings, Contents: new(figures.Contents),
		Engine: stage.Like.Rule, Whole: stage.Like.Whole}
	st, err := diagnose.Measure(stage, run.How{})
	switch neverRan := r.Started && stage.Count == run.Unknown && stage.Settings != nil; {
	case err == nil:
		c.remark(st.Remarks...)
		req.Like.Contents = st.Contents
	case neverRan && c.NArg() > 0:
		return nil
	case neverRan:
		return fmt.Errorf("%w; name its input as PATH", err)
	}
	return err
}
