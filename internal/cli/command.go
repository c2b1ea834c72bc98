package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"splittool/internal/render"
	"splittool/internal/store"

	"github.com/urfave/cli/v2"
)

// A command is one of splittool's verbs. Unless it is plain, it also gets the shared flags.
type command struct {
	name     string
	summary  string
	operands string // "INPUT", "A B", "INPUT..."
	surplus  string // what someone who gives more operands needs to know
	about    string
	examples []string
	formats  []string // the first is the default; these add --format and --json
	flags    []cli.Flag
	run      func(*call) error
	plain    bool // reads no input, so takes no shared flags
}

var colorChoices = []string{"auto", "always", "never"}

func (cmd command) allFlags() []cli.Flag {
	var flags []cli.Flag
	if cmd.formats != nil {
		usage := "`FORMAT`: " + strings.Join(cmd.formats, ", ")
		flags = append(flags,
			&cli.StringFlag{Name: "format", Aliases: []string{"f"}, Value: cmd.formats[0], Usage: usage},
			boolFlag("json", "short for --format json"))
	}
	flags = append(flags, cmd.flags...)
	if cmd.plain {
		return flags
	}
	timeout := store.DefaultTimeout.String()
	return append(flags,
		boolFlag("show-secrets", "do not hide passwords"),
		&cli.StringFlag{Name: "color", Value: "auto", Usage: "`WHEN` to use colour: " + strings.Join(colorChoices, ", ")},
		&cli.StringFlag{Name: "width", Usage: "lay out for a terminal of `N` columns, even in a pipe"},
		&cli.StringFlag{Name: "timeout", Value: timeout, Usage: "give up on a cluster that is silent for `TIME`"},
		&cli.StringFlag{Name: "s3-endpoint", Usage: "read s3:// and s3a:// from the server at `URL`"})
}

func (cmd command) build(c *call) *cli.Command {
	return &cli.Command{
		Name:     cmd.name,
		Flags:    cmd.allFlags(),
		HideHelp: true,
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return usageError{cmd.name + " ", err}
		},
		Action: func(ctx *cli.Context) error {
			c.Context = ctx
			if err := cmd.prepare(c); err != nil {
				return err
			}
			return cmd.run(c)
		},
	}
}

// prepare checks the shared flags, and then the operands, one of which a flag may have swallowed.
func (cmd command) prepare(c *call) error {
	if !cmd.plain {
		if err := cmd.takeSharedFlags(c); err != nil {
			return err
		}
	}
	want := len(strings.Fields(cmd.operands))
	given := fmt.Sprintf("%s takes %s, but was given %s",
		cmd.name, cmp.Or(cmd.operands, "no operand"), render.Count(c.NArg(), "operand"))
	surplus := c.NArg() > want && !strings.Contains(cmd.operands, "...")
	want -= strings.Count(cmd.operands, "[") // those may be left out
	switch {
	case surplus && cmd.surplus != "":
		return c.usage("%s: %s", given, cmd.surplus)
	case surplus || c.NArg() < want:
		return c.usage("%s", given)
	case slices.Contains(c.Args().Slice(), ""):
		return c.usage("an operand is empty")
	}
	return nil
}

func (cmd command) takeSharedFlags(c *call) error {
	if err := cmp.Or(cmd.takeFormat(c), c.takeStoreFlags()); err != nil {
		return err
	}
	c.out.Screen.Open, c.err.Screen.Open = c.Bool("show-secrets"), c.Bool("show-secrets")
	width, err := c.positive("width")
	if err == nil {
		err = c.setUpTerminal(strings.ToLower(c.String("color")))
	}
	c.out.Width = cmp.Or(width, c.out.Width)
	if err == nil {
		c.load, err = c.loader()
	}
	return err
}

func (cmd command) takeFormat(c *call) error {
	c.format = strings.ToLower(c.String("format"))
	if c.Bool("json") {
		if c.IsSet("format") && c.format != "json" {
			return c.usage("--json contradicts --format %s", c.format)
		}
		c.format = "json"
	}
	switch {
	case cmd.formats == nil:
	case c.format == "text", c.format == "table": // either word means the format for people
		c.format = cmd.formats[0]
	case !slices.Contains(cmd.formats, c.format):
		return c.usage("--format: expected one of %s, found %q", strings.Join(cmd.formats, ", "), c.format)
	}
	return nil
}

// takeStoreFlags puts the flags into the context, where package store finds them.
func (c *call) takeStoreFlags() error {
	timeout, err := time.ParseDuration(c.String("timeout"))
	if err != nil || timeout <= 0 {
		return c.usage("--timeout: expected a time with its unit, such as 30s, found %q", c.String("timeout"))
	}
	c.Context.Context = store.WithTimeout(c.Context.Context, timeout)
	if !c.IsSet("s3-endpoint") {
		return nil
	}
	c.Context.Context, err = store.WithS3Endpoint(c.Context.Context, c.String("s3-endpoint"))
	if err != nil {
		return c.usage("--s3-endpoint: %v", err)
	}
	return nil
}

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// positive returns a string flag's value as a decimal number above zero, or 0 if it has none.
// An int flag would take 010 for 8.
func (c *call) positive(name string) (int, error) {
	n, err := strconv.Atoi(c.String(name))
	if c.IsSet(name) && (err != nil || n <= 0) {
		return 0, c.usage("--%s: expected a number above zero, found %q", name, c.String(name))
	}
	return n, nil
}

func (c *call) usage(format string, args ...any) error {
	return usageError{c.Command.Name + " ", fmt.Errorf(format, args...)}
}
