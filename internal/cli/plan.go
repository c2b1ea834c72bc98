package cli

import (
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/run"
)

func planCommand() command {
	return command{
		name:     "plan",
		summary:  "show the stages and tasks that splits become, in MapReduce or Spark",
		operands: "INPUT",
		about: "INPUT is a staging directory or split file, the text of Spark's rdd.toDebugString, a Spark\n" +
			"event log (a file or a directory, compressed or not), or a lineage document:\n\n" +
			`  {"rdds": [{"id": 0, "class": "HadoopRDD", "partitions": 8},` + "\n" +
			`            {"id": 1, "deps": [{"parent": 0}]},` + "\n" +
			`            {"id": 2, "deps": [{"parent": 1, "kind": "shuffle"}], "partitions": 2}]}` + "\n\n" +
			"Nothing is run. What the input cannot tell is shown as unknown.",
		examples: []string{
			"plan . --tasks",
			"plan debug.txt",
			"plan hdfs://nn1:8020/spark-logs/eventlog_v2_application_1766620800000_0007",
			"plan lineage.json --splits 0=job.split --tasks",
			"plan lineage.json --format dot | dot -Tsvg > plan.svg",
		},
		formats: []string{"text", "json", "dot", "mermaid"},
		flags: inputFlags(
			boolFlag("tasks", "list each task with its split and preferred hosts"),
			listFlag("splits", "give a lineage's input RDD real splits: `RDD=INPUT`")),
		run: runPlan,
	}
}

func runPlan(c *call) error {
	listsTasks := c.Bool("tasks")
	if listsTasks && c.format != "text" && c.format != "json" {
		return c.usage("--tasks needs --format text or json")
	}
	in, err := c.load.Open(c.Args().First())
	if err != nil {
		return err
	}
	opts := plan.Options{Tasks: listsTasks || c.format == "json", Describe: c.out.Reads}
	if opts.Splits, err = c.rddSplits(opts); err != nil {
		return err
	}
	p, remarks, err := in.Plan(opts)
	c.remark(remarks...)
	if p != nil {
		if err := c.out.Plan(p, c.format, listsTasks); err != nil {
			return err
		}
		for _, warning := range p.Warnings {
			c.warn("%s: %s", in.Name(), warning)
		}
	}
	if is[plan.OptionError](err) {
		return c.usage("%v", err)
	}
	return err
}

// rddSplits reads the inputs that --splits names.
func (c *call) rddSplits(opts plan.Options) (map[int][]plan.Task, error) {
	splits := map[int][]plan.Task{}
	for _, spec := range c.StringSlice("splits") {
		name, operand, _ := strings.Cut(spec, "=")
		id, err := strconv.Atoi(strings.TrimSpace(name))
		if err != nil || operand == "" {
			return nil, c.usage("--splits: expected an RDD's id and an input, such as 0=job.split; found %q", spec)
		}
		if _, repeated := splits[id]; repeated {
			return nil, c.usage("--splits: RDD %d is given twice", id)
		}
		r, err := c.run(operand, run.NeedSplits)
		var stage *run.Stage
		if err == nil {
			stage, err = c.inputStage(r)
		}
		if err == nil {
			splits[id], err = plan.InputsOf(stage, opts)
		}
		if err != nil {
			return nil, err
		}
	}
	return splits, nil
}
