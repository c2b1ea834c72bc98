package cli

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/internal/conf"
	"splittool/internal/rule"
	"splittool/internal/rule/split"
)

// settingFlags are those with which a user describes a job.
func settingFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("D", "set a property, as `KEY=VALUE`"),
		&cli.StringFlag{Name: "input-format",
			Usage: "the input format: a `CLASS`, or a name such as text, nline or combine-text"},
		boolFlag("old-api", "use the classes of org.apache.hadoop.mapred"),
		&cli.StringFlag{Name: "max-size", Usage: "the maximum split `SIZE`, such as 256m"},
		&cli.StringFlag{Name: "min-size", Usage: "the minimum split `SIZE`"},
		boolFlag("recursive", "read directories below each PATH too"),
		listFlag("option", "give Spark's reader an option such as multiLine, as `KEY=VALUE`"),
		&cli.StringFlag{Name: "engine", Value: split.DefaultEngine, Usage: "`ENGINE`: " + strings.Join(split.Engines, ", ")},
	}
}

// choice gathers -D and its short forms.
func (c *call) choice() (rule.Choice, error) {
	choice := rule.Choice{Settings: conf.New(), Format: strings.TrimSpace(c.String("input-format"))}
	for _, define := range c.StringSlice("D") {
		key, value, ok := strings.Cut(define, "=")
		if !ok || strings.TrimSpace(key) == "" {
			return choice, c.usage("-D: expected KEY=VALUE, found %q", define)
		}
		choice.Settings.Set(key, value)
	}
	if c.Bool("old-api") {
		choice.Settings.Set(conf.KeyNewAPI, "false")
	}
	if c.Bool("recursive") {
		choice.Settings.Set(conf.KeyRecursive, "true")
	}
	for flag, key := range map[string]string{"max-size": conf.KeyMaxSize, "min-size": conf.KeyMinSize} {
		if !c.IsSet(flag) {
			continue
		}
		size, err := c.bytes(flag)
		if err != nil {
			return choice, err
		}
		choice.Settings.Set(key, strconv.FormatInt(size, 10))
	}
	return choice, nil
}

// bytes returns a flag's value as a number of bytes. As in Hadoop, units are powers of 1024.
func (c *call) bytes(flag string) (int64, error) {
	text := strings.NewReplacer(",", "", "_", "", " ", "").Replace(strings.ToLower(c.String(flag)))
	n, ok := conf.ParseBytes(strings.TrimSuffix(strings.TrimSuffix(text, "b"), "i"))
	if !ok || n < 0 {
		return 0, c.usage("--%s: expected a number of bytes, such as 1000 or 256m, found %q", flag, c.String(flag))
	}
	return n, nil
}
