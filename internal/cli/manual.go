package cli

import (
	"embed"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"
)

// The help, the man page and the completions are all made from the commands' own descriptions.
// urfave/cli's stock completion is not used: it runs the command line being completed.

//go:embed templates
var templates embed.FS

// A manual is what the templates know of the program, or of one command.
type manual struct {
	Name, Summary, Operands, About, Version string
	Question                                string // of the group that the command starts
	Examples                                []string
	Options                                 []option
	Commands                                []manual
}

type option struct {
	Long, Short, Value, Usage, Default string
	Choices                            []string
}

// Spelled returns the option as the help shows it: "-o, --output PATH".
func (o option) Spelled() string {
	spelled := strings.TrimSpace(dashed(o.Long) + " " + o.Value)
	if o.Short != "" {
		return "-" + o.Short + ", " + spelled
	}
	return spelled
}

// TakesPath reports whether the option's value is completed from the file system.
func (o option) TakesPath() bool { return o.Value == "PATH" || o.Value == "DIR" || o.Value == "FILE" }

func (cmd command) manual() manual {
	m := manual{Name: cmd.name, Summary: cmd.summary, Operands: cmd.operands, About: cmd.about, Examples: cmd.examples}
	for _, flag := range cmd.allFlags() {
		doc := flag.(cli.DocGenerationFlag)
		o := option{Long: flag.Names()[0], Usage: strings.ReplaceAll(doc.GetUsage(), "`", "")}
		if names := flag.Names(); len(names) > 1 {
			o.Short = names[1]
		}
		if quoted := strings.Split(doc.GetUsage(), "`"); len(quoted) == 3 {
			o.Value, o.Default = quoted[1], doc.GetValue()
		}
		o.Choices = map[string][]string{"format": cmd.formats, "color": colorChoices}[o.Long]
		m.Options = append(m.Options, o)
	}
	return m
}

func programManual() manual {
	m := manual{
		Name: "splittool", Version: version(),
		Summary: "follow a Spark or Hadoop job's splits, from their rule to their records and tasks",
		About: "INPUT is the id of a job or an application, its event log, history or logs, a staging directory,\n" +
			"a split file, a JSON document from convert, a .zip or .tar of those, or - for standard input.\n" +
			"A path may be an hdfs://, webhdfs://, swebhdfs://, s3://, s3a:// or file: URL.\n\n" +
			"Exit status: 0 fine; 1 damage, a fault, a difference or a suspect was found; 2 could not run.",
	}
	for _, g := range groups() {
		first := len(m.Commands)
		for _, cmd := range g.commands {
			m.Commands = append(m.Commands, cmd.manual())
		}
		m.Commands[first].Question = g.question
	}
	return m
}

func (c *call) render(name string, m manual) error {
	t, err := template.New(name).Funcs(template.FuncMap{
		"dashed": dashed,
		"join":   strings.Join,
		"quoted": strings.NewReplacer("'", `'\''`).Replace,
		"zsh":    strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`).Replace,
		"roff":   strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n\n", "\n.PP\n", "\n.", "\n\\&.").Replace,
	}).ParseFS(templates, "templates/"+name)
	if err != nil {
		return err
	}
	return t.Execute(c.out.Out, m)
}

func completionCommand() command {
	return command{
		name:     "completion",
		summary:  "print the completion script for bash, zsh or fish",
		operands: "SHELL",
		about:    "The .deb and .rpm packages install these already.",
		examples: []string{"completion bash > ~/.local/share/bash-completion/completions/splittool",
			"completion fish | source"},
		plain: true,
		run: func(c *call) error {
			shell := c.Args().First()
			if shell != "bash" && shell != "zsh" && shell != "fish" {
				return c.usage("expected bash, zsh or fish, found %q", shell)
			}
			return c.render(shell, programManual())
		},
	}
}

func manCommand() command {
	return command{
		name:     "man",
		summary:  "print the man page",
		about:    "The .deb and .rpm packages install it already.",
		examples: []string{"man | man -l -"},
		plain:    true,
		run:      func(c *call) error { return c.render("man", programManual()) },
	}
}
