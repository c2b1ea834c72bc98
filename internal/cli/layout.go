package cli

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"splittool/format"
	"splittool/internal/opened"
	"splittool/internal/render"
	"splittool/internal/textfile"
)

func layoutFlags(own ...cli.Flag) []cli.Flag {
	return append(own,
		listFlag("layout", "decode your own class, with `SPEC` as CLASS=name:type,..."),
		listFlag("layout-file", "read such layouts from `FILE`"))
}

// classes gathers the layouts of --layout-file and --layout.
func (c *call) classes() (*format.Classes, error) {
	if c.layouts != nil {
		return c.layouts, nil
	}
	classes := new(format.Classes)
	for _, name := range c.StringSlice("layout-file") {
		if err := c.defineFrom(classes, name); err != nil {
			return nil, err
		}
	}
	for _, spec := range c.StringSlice("layout") {
		if err := define(classes, spec); err != nil {
			return nil, c.usage("--layout: %v", err)
		}
	}
	c.layouts = classes
	return classes, nil
}

func define(classes *format.Classes, spec string) error {
	name, layout, ok := strings.Cut(spec, "=")
	if !ok {
		return fmt.Errorf("expected CLASS=name:type,..., found %q", spec)
	}
	return classes.Define(strings.TrimSpace(name), layout)
}

// defineFrom reads a file of layouts, each of which may go on over several lines. # starts a comment.
func (c *call) defineFrom(classes *format.Classes, name string) error {
	const limit = 1 << 20
	file, err := opened.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), limit+1))
	if err != nil {
		return err
	} else if len(data) > limit {
		return c.usage("%s: over the limit of %s for a file of layouts", name, render.Size(limit))
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	content = regexp.MustCompile(`#.*`).ReplaceAllString(content, "")
	starts := regexp.MustCompile(`(?m)^[ \t]*[^\s:,=]+[ \t]*=|\z`).FindAllStringIndex(content, -1)
	from := 0
	for _, next := range starts {
		if spec := strings.TrimSpace(content[from:next[0]]); spec != "" {
			if err := define(classes, spec); err != nil {
				return c.usage("%s, line %d: %v", name, 1+strings.Count(content[:from], "\n"), err)
			}
		}
		from = next[0]
	}
	return nil
}
