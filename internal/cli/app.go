// Package cli is the command line: flags, exit statuses and the terminal. Each command has a file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/urfave/cli/v2"

	"splittool/convert"
	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/load/lookup"
	"splittool/internal/output"
	"splittool/internal/records"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/view"
)

const (
	exitOK          = 0
	exitInvalid     = 1 // the input is damaged or invalid, or differs
	exitCannotRun   = 2
	exitInterrupted = 130
)

// A group is the commands that answer one question.
type group struct {
	question string
	commands []command
}

func groups() []group {
	return []group{
		{"What did a task read, and why did it fail?", []command{historyCommand(), blameCommand(), dumpCommand(), catCommand()}},
		{"Why are there this many tasks?", []command{statsCommand(), splitCommand(), diffCommand(), planCommand()}},
		{"What is wrong with a staging directory?", []command{checkCommand(), repairCommand(), listCommand()}},
		{"How do I pass a job on, or change its splits?", []command{reportCommand(), convertCommand()}},
		{"For your shell:", []command{completionCommand(), manCommand()}},
	}
}

func commands() (all []command) {
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return all
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	debug.SetGCPercent(150)        // a small job then ends before the first collection
	twwidth.SetCacheCapacity(0)    // cells seldom repeat, and every collection would scan the cache
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error like others, and temporary files get removed
	output.CleanupOnInterrupt(func() {
		if terminalWidth(os.Stderr) > 0 {
			fmt.Fprintln(os.Stderr) // or the prompt would follow a progress bar
		}
		os.Exit(exitInterrupted)
	})
	return Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs a command line, given without the program's name, and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	defer output.Cleanup(func() {})
	c := &call{words: args, stdin: stdin, out: view.View{Out: stdout}, err: view.View{Out: stderr, Width: terminalWidth(stderr)}}
	if template, m, asked := helpTopic(args); asked {
		return c.report(c.render(template, m))
	}
	app := newApp(c)
	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, args...))
	}
	return c.report(err)
}

func newApp(c *call) *cli.App {
	app := &cli.App{
		Name:                      "splittool",
		Version:                   version(),
		Writer:                    c.out.Out,
		ErrWriter:                 c.err.Out,
		HideHelp:                  true, // ours fits a terminal, and leaves an operand named "help" alone
		DisableSliceFlagSeparator: true, // layouts and globs hold commas
		Action:                    func(*cli.Context) error { return usageError{"", errors.New("expected a command")} },
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              func(_ *cli.Context, err error, _ bool) error { return usageError{"", err} },
	}
	for _, cmd := range commands() {
		app.Commands = append(app.Commands, cmd.build(c))
	}
	return app
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// A usageError is a mistake on the command line.
type usageError struct {
	command string
	error
}

// A status is an exit status for which all has been said already.
type status int

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// report tells the user of an error, and returns the exit status that goes with it.
func (c *call) report(err error) int {
	c.progress.clear()
	if s, ok := errors.AsType[status](err); ok {
		return int(s)
	}
	if err == nil || closedPipe(err) {
		return exitOK
	}
	if notFound, ok := errors.AsType[*lookup.NotFoundError](err); ok {
		c.say("splittool: ", notFound.What()+". Looked in:")
		for _, place := range notFound.Looked {
			c.say("  ", place)
		}
		c.say("", notFound.Advice())
	} else {
		c.say("splittool: ", message(err))
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		c.err.Hint(shell.Splittool(strings.Fields(usage.command + "--help")...))
	}
	for h, ok := errors.AsType[run.Hinted](err); ok; h, ok = errors.AsType[run.Hinted](h.Err) {
		c.err.Hint(h.Command)
	}
	if is[run.Invalid](err) || is[*records.Error](err) || is[*format.Error](err) ||
		is[*convert.Error](err) || is[*conf.Error](err) {
		return exitInvalid
	}
	return exitCannotRun
}

// message words an error, without the name of a system call that says nothing.
func message(err error) string {
	if pathErr, ok := err.(*fs.PathError); ok && (pathErr.Op == "stat" || pathErr.Op == "open") {
		return pathErr.Path + ": " + pathErr.Err.Error()
	}
	return err.Error()
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// closedPipe reports whether the reader of our output has gone, as head does.
func closedPipe(err error) bool {
	const windowsNoData = syscall.Errno(232)
	pathErr, ok := errors.AsType[*fs.PathError](err)
	return ok && pathErr.Op == "write" && (pathErr.Err == syscall.EPIPE || pathErr.Err == windowsNoData)
}

// verdict ends a command whose exit status is its answer, which a closed pipe must not change.
func verdict(code int, writeErr error) error {
	if writeErr != nil && !closedPipe(writeErr) {
		return writeErr
	}
	return status(code)
}

// collectEagerly suits the commands that keep a few numbers for each split. Those hold no pointers,
// so collecting is cheap, while the default would let the heap grow to twice their size.
func collectEagerly(percent int) { debug.SetGCPercent(percent) }
