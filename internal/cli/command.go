package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/internal/staging"
	"splittool/internal/text"
)

// A command is one of splittool's verbs. Those that take operands also get --color, --width and --timeout.
type command struct {
	name     string
	summary  string
	operands string // "INPUT", "A B", "INPUT..."
	about    string
	examples []string
	formats  []string // the first is the default; these add --format and --json
	flags    []cli.Flag
	run      func(*run) error
	plain    bool // reads no input, so takes no shared flags
}

var colorChoices = []string{"auto", "always", "never"}

func (c command) allFlags() []cli.Flag {
	var flags []cli.Flag
	if c.formats != nil {
		flags = append(flags,
			&cli.StringFlag{Name: "format", Aliases: []string{"f"}, Value: c.formats[0], Usage: "`FORMAT`: " + strings.Join(c.formats, ", ")},
			boolFlag("json", "short for --format json"))
	}
	if flags = append(flags, c.flags...); !c.plain {
		flags = append(flags,
			&cli.StringFlag{Name: "color", Value: "auto", Usage: "`WHEN` to use colour: " + strings.Join(colorChoices, ", ")},
			&cli.StringFlag{Name: "width", Usage: "lay out for a terminal of `N` columns, even in a pipe"},
			&cli.DurationFlag{Name: "timeout", Value: staging.DefaultTimeout, Usage: "give up on a cluster that is silent for `TIME`"})
	}
	return flags
}

func (c command) build(r *run) *cli.Command {
	return &cli.Command{
		Name:     c.name,
		Flags:    c.allFlags(),
		HideHelp: true,
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return usageError{c.name + " ", err}
		},
		Action: func(ctx *cli.Context) error {
			r.Context = ctx
			if err := c.prepare(r); err != nil {
				return err
			}
			return c.run(r)
		},
	}
}

// prepare checks the operands and the shared flags.
func (c command) prepare(r *run) error {
	want := len(strings.Fields(c.operands))
	if r.NArg() < want || r.NArg() > want && !strings.HasSuffix(c.operands, "...") {
		return r.usage("%s takes %s, but was given %s", c.name, orNothing(c.operands), text.Count(r.NArg(), "operand"))
	}
	if c.plain {
		return nil
	}
	if r.format = strings.ToLower(r.String("format")); r.Bool("json") {
		if r.IsSet("format") && r.format != "json" {
			return r.usage("--json contradicts --format %s", r.format)
		}
		r.format = "json"
	}
	if c.formats != nil && !slices.Contains(c.formats, r.format) {
		return r.usage("--format: expected one of %s, found %q", strings.Join(c.formats, ", "), r.format)
	}
	if r.Duration("timeout") <= 0 {
		return r.usage("--timeout: expected a time above zero, such as 30s")
	}
	r.Context.Context = staging.WithTimeout(r.Context.Context, r.Duration("timeout"))
	width, err := r.positive("width")
	if err == nil {
		err = r.setUpTerminal(strings.ToLower(r.String("color")))
	}
	r.width = cmp.Or(width, r.width)
	return err
}

func orNothing(operands string) string {
	if operands == "" {
		return "no operand"
	}
	return operands
}

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// positive returns a string flag's value as a decimal number above zero, or 0 if it is not set.
// An int flag would take 010 for 8.
func (r *run) positive(name string) (int, error) {
	n, err := strconv.Atoi(r.String(name))
	if r.IsSet(name) && (err != nil || n <= 0) {
		return 0, r.usage("--%s: expected a number above zero, found %q", name, r.String(name))
	}
	return n, nil
}

func (r *run) usage(format string, args ...any) error {
	return usageError{r.Command.Name + " ", fmt.Errorf(format, args...)}
}

// helpTopic reports whether a command line asks for help, and returns the manual that it means.
func helpTopic(args []string) (template string, m manual, asked bool) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if len(args) == 0 || args[0] != "help" && !slices.ContainsFunc(args, func(arg string) bool { return arg == "--help" || arg == "-help" || arg == "-h" }) {
		return "", m, false
	}
	m = programManual()
	for _, arg := range args {
		if i := slices.IndexFunc(m.Commands, func(c manual) bool { return c.Name == arg }); i >= 0 {
			return "command", m.Commands[i], true
		}
	}
	return "help", m, true
}

// flagsFirst puts a command line in the only order that urfave/cli takes: command, flags, operands.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	at := slices.IndexFunc(args, func(arg string) bool { return app.Command(arg) != nil })
	switch {
	case len(args) == 0:
		return nil, usageError{"", errors.New("expected a command: " + commandNames(app))}
	case !strings.HasPrefix(args[0], "-") && at != 0:
		return nil, usageError{"", fmt.Errorf("unknown command %q; the commands are %s", args[0], commandNames(app))}
	case at < 0:
		return args[:1], nil // --version, or a mistake
	}
	cmd := app.Command(args[at])
	flags, operands := []string{cmd.Name}, []string{"--"}
	for rest := slices.Delete(slices.Clone(args), at, at+1); len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		known := slices.IndexFunc(cmd.Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
		switch {
		case arg == "--":
			return slices.Concat(flags, operands, rest[1:]), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case known < 0:
			return nil, usageError{cmd.Name + " ", fmt.Errorf("%s has no option %s", cmd.Name, arg)}
		case hasValue || !cmd.Flags[known].(cli.DocGenerationFlag).TakesValue():
			flags = append(flags, arg)
		case len(rest) == 1:
			return nil, usageError{cmd.Name + " ", fmt.Errorf("%s needs a value", arg)}
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	return append(flags, operands...), nil
}

func commandNames(app *cli.App) string {
	var names []string
	for _, c := range app.Commands {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}
