package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// helpTopic reports whether a command line asks for help, and returns the manual that it means.
func helpTopic(args []string) (template string, m manual, asked bool) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	isHelp := func(arg string) bool { return arg == "--help" || arg == "-help" || arg == "-h" }
	if len(args) == 0 || args[0] != "help" && !slices.ContainsFunc(args, isHelp) {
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
		return nil, usageError{"", unknownCommand(app, args[0])}
	case at < 0:
		return args[:1], nil // --version, or a mistake
	}
	cmd := app.Command(args[at])
	flags, operands := []string{cmd.Name}, []string{"--"}
	for rest := slices.Delete(slices.Clone(args), at, at+1); len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		known := findFlag(cmd, name)
		switch {
		case arg == "--":
			return slices.Concat(flags, operands, rest[1:]), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case known < 0 && strings.HasPrefix(arg, "-D") && findFlag(cmd, "D") >= 0: // as Hadoop takes it: -Dkey=value
			flags = append(flags, "-D", arg[len("-D"):])
		case known < 0:
			return nil, usageError{cmd.Name + " ",
				fmt.Errorf("%s has no option %s; it has %s", cmd.Name, arg, optionNames(cmd))}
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

// findFlag returns the place of a flag among a command's, or -1.
func findFlag(cmd *cli.Command, name string) int {
	return slices.IndexFunc(cmd.Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
}

// dashed spells a flag as it is typed.
func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func unknownCommand(app *cli.App, typed string) error {
	distance := func(c *cli.Command) int { return smetrics.WagnerFischer(strings.ToLower(typed), c.Name, 1, 1, 1) }
	nearest := slices.MinFunc(app.Commands, func(a, b *cli.Command) int { return distance(a) - distance(b) })
	if len(typed) > 2 && distance(nearest) <= 2 {
		return fmt.Errorf("unknown command %q; did you mean %s?", typed, nearest.Name) //nolint:staticcheck // it is a question
	}
	return fmt.Errorf("unknown command %q; the commands are %s", typed, commandNames(app))
}

func commandNames(app *cli.App) string {
	var names []string
	for _, c := range app.Commands {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

func optionNames(cmd *cli.Command) string {
	var names []string
	for _, f := range cmd.Flags {
		names = append(names, dashed(f.Names()[0]))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
