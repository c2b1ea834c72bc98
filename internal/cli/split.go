package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/dump"
	"splittool/internal/hadoop"
	"splittool/internal/history"
	"splittool/internal/inputformat"
	"splittool/internal/render"
	"splittool/internal/split"
	"splittool/internal/stats"
)

var engines = []string{split.MapReduce, split.Streaming, split.Spark, split.SparkSQL}

func splitCommand() command {
	return command{
		name:     "split",
		summary:  "work out the splits that files and settings would give",
		operands: "[PATH...]",
		about: "Computes what Hadoop's client would, with no JVM. A PATH is a file, a directory or a Hadoop\n" +
			"glob, local or by URL. The splits are shown as dump shows them, and the rule behind their\n" +
			"number goes to standard error.",
		examples: []string{
			"split hdfs://nn1:8020/data/clicks --input-format combine-text --max-size 256m",
			"split --like job_1766620800000_0007 --maps 200",
			"split 'logs/2026-{01,02}-*' --engine spark-sql -D spark.default.parallelism=64",
		},
		formats: []string{"table", "json", "jsonl", "csv"},
		flags: slices.Concat(settingFlags(), []cli.Flag{
			&cli.StringFlag{Name: "max-size", Usage: "the maximum split `SIZE`, such as 256m"},
			&cli.StringFlag{Name: "min-size", Usage: "the minimum split `SIZE`"},
			boolFlag("recursive", "read directories below each PATH too"),
			&cli.StringFlag{Name: "like",
				Usage: "start from the settings of the job `INPUT`, and without PATH from its files"},
			&cli.StringFlag{Name: "maps", Usage: "find the settings that give about `N` maps"},
			&cli.StringFlag{Name: "engine", Value: split.MapReduce, Usage: "`ENGINE`: " + strings.Join(engines, ", ")},
			logsFlag(), mapPathFlag(),
		}, layoutFlags(outputFlags("write the split files and a job.xml to `DIR`")...)),
		run: runSplit,
	}
}

func runSplit(r *run) error {
	req, err := r.splitRequest()
	if err != nil {
		return err
	}
	out, err := r.output()
	if err != nil {
		return err
	}
	if r.IsSet("like") {
		req.Like, err = r.like()
	}
	if err != nil {
		return err
	}
	result, err := split.Run(req)
	if is[*inputformat.UnknownFormatError](err) {
		return fmt.Errorf("%w. To try a rule that is, give --input-format with one of %s",
			err, strings.Join(inputformat.ShortNames(), ", "))
	}
	if is[*inputformat.UnreachableError](err) || is[*inputformat.NoAdviceError](err) {
		return invalid{err}
	}
	if err == nil && out.Path != "" {
		err = out.WriteDir(result.Write)
	}
	if err != nil {
		return err
	}
	return r.showSplits(result, out.Path)
}

// like reads the job that --like names. If it never had a task, its settings will do beside a PATH.
func (r *run) like() (*split.Like, error) {
	j, err := r.openAny(r.String("like"))
	if unstarted, ok := errors.AsType[*history.UnstartedError](err); ok && unstarted.Config != nil {
		if r.NArg() == 0 {
			return nil, fmt.Errorf("%w; name its input as PATH", err)
		}
		return &split.Like{Config: unstarted.Config, Contents: new(hadoop.Contents)}, nil
	}
	if err != nil {
		return nil, err
	}
	st, err := r.stats(j, stats.Options{OnlyContents: true})
	if err != nil {
		return nil, err
	}
	return &split.Like{Config: st.Config, Contents: st.Contents}, nil
}

func (r *run) splitRequest() (split.Request, error) {
	req := split.Request{Engine: strings.ToLower(r.String("engine"))}
	if r.NArg() > 0 {
		req.Paths = r.Args().Slice()
	} else if !r.IsSet("like") {
		return req, r.usage("split takes a PATH, or a job after --like")
	}
	if !slices.Contains(engines, req.Engine) {
		return req, r.usage("--engine: expected one of %s, found %q", strings.Join(engines, ", "), req.Engine)
	}
	maps, mapsErr := r.positive("maps")
	choice, choiceErr := r.choice()
	from, fromErr := r.chosen()
	req.Maps, req.Choice, req.From = int64(maps), choice, from
	req.Progress = func(found int64) { r.progress.set("listing", found, -1, false) }
	return req, cmp.Or(mapsErr, choiceErr, fromErr)
}

// showSplits prints the answer, and then on standard error what it rests on.
func (r *run) showSplits(result *split.Result, writtenTo string) (err error) {
	src := inputformat.NewSource(result.Splits, result.Class)
	switch {
	case result.Advice != nil && r.format == "table":
		_, err = io.WriteString(r.out, result.AdviceText(r.width, r.paint)+"\n")
	case result.Advice != nil && r.format == "json":
		err = render.WriteJSON(r.out, result.Advice)
	case writtenTo == "" || r.format != "table":
		opts := dump.Options{Width: r.width, Color: bool(r.paint), ShowSecrets: r.showSecrets, Title: result.Title}
		err = r.show(src, opts)
		if result.Advice != nil {
			r.say("settings: ", strings.Join(render.Options(result.Advice.Offer), " "))
		}
	}
	if err == nil && writtenTo != "" && r.format == "table" {
		_, err = io.WriteString(r.out,
			render.Paragraph("", "Wrote "+render.Count(len(result.Splits), "split")+" to "+writtenTo, r.width))
	}
	if err != nil {
		return err
	}
	r.say("rule: ", result.Rule)
	if result.Assumed != nil {
		r.say("assumed: ", strings.Join(result.Assumed, "; ")+".")
	}
	metaSize, err := src.MetaSize()
	for _, warning := range append(result.Warnings, result.OverLimit(metaSize)) {
		if warning != "" {
			r.warn("%s", warning)
		}
	}
	return err
}
